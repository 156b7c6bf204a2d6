//! Random programs and machines: `structure` against a naive run, and SPIN against `structure`.

use std::collections::BTreeMap;

use fastrand::Rng;
use orhalt_flow::{Answer, Flow, Occurrence, Step, Thread};
use orhalt_policy::bind::{Action, Case, Machine};
use orhalt_policy::language::{Automaton, State, Word};
use orhalt_policy::syntax::{Change, Comparison, Condition};

use crate::build::{self, contains, count, name};
use crate::naive::{self, Edge, Program, VALUES};
use crate::{by_spin, by_structure, kind, spin_cases, trace};

struct Sample {
    program: Program,
    flow: Flow,
    machine: Machine,
    /// Nothing is in it that the back ends only approximate.
    is_exact: bool,
}

fn sample(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let is_exact = rng.bool();
    let threads = if is_exact { 1 } else { rng.usize(1..=3) };
    let program: Program = (0..threads).map(|_| thread(rng, threads)).collect();
    let blur = if !is_exact && rng.bool() { 0.2 } else { 0.0 };
    let threads = program.iter().map(|it| abstracted(rng, it, blur));
    Sample {
        flow: Flow {
            threads: threads.collect(),
        },
        machine: machine(rng, is_exact),
        program,
        is_exact,
    }
}

fn thread(rng: &mut Rng, threads: usize) -> Vec<Vec<Edge>> {
    let size = rng.usize(1..7);
    let edge = |rng: &mut Rng, from: usize| Edge {
        step: match rng.u8(..20) {
            0 | 1 => Step::Return,
            2 if rng.bool() => Step::Exit,
            2 => Step::Fail,
            3..6 => Step::Silent,
            6..11 if threads > 1 => Step::Spawn(rng.usize(1..threads)),
            _ => Step::Event(Occurrence {
                trigger: rng.usize(..4),
                facts: Vec::new(),
                is_chosen: Vec::new(),
            }),
        },
        arguments: [rng.usize(..VALUES), rng.usize(..VALUES)],
        facts: [rng.u8(..4) > 0, rng.u8(..4) > 0],
        to: if rng.u8(..3) > 0 {
            from + 1
        } else {
            rng.usize(..size)
        },
    };
    let mut nodes: Vec<Vec<_>> = (0..size)
        .map(|from| (0..rng.usize(1..3)).map(|_| edge(rng, from)).collect())
        .collect();
    nodes.push(Vec::new());
    nodes
}

/// One copy of the thread for each choice of the chosen value. `blur` is the share that is forgotten.
fn abstracted(rng: &mut Rng, thread: &[Vec<Edge>], blur: f32) -> Thread {
    let mut nodes = vec![Vec::new()];
    for chosen in 0..=VALUES {
        let first = nodes.len();
        nodes[0].push(build::edge(Step::Silent, first, 0));
        for (node, edges) in thread.iter().enumerate() {
            let edges = edges.iter().map(|edge| {
                let (mut step, mut known) =
                    (edge.step.clone(), |it| (rng.f32() >= blur).then_some(it));
                if let Step::Event(event) = &mut step {
                    event.facts = edge.facts.map(&mut known).to_vec();
                    event.is_chosen = edge.arguments.map(|it| known(it == chosen)).to_vec();
                }
                build::edge(step, first + edge.to, node)
            });
            nodes.push(edges.collect());
        }
    }
    Thread { nodes }
}

fn machine(rng: &mut Rng, is_exact: bool) -> Machine {
    let size = rng.u32(1..4);
    let state = |rng: &mut Rng| State {
        edges: [0, 1, 2, rng.u32(..3)]
            .map(|letter| (letter, rng.u32(..size)))
            .into_iter()
            .filter(|_| rng.u8(..8) > 0)
            .collect(),
        is_final: rng.u8(..4) > 0,
        is_recurring: rng.u8(..3) > 0,
    };
    let mut states: Vec<_> = (0..size).map(|_| state(rng)).collect();
    states[0].is_final = true;
    let machine = build::machine_of(Automaton {
        letters: 3,
        starts: vec![0],
        states,
    });
    let mut machine = build::keyed(machine, rng.usize(..if is_exact { 2 } else { 3 }));
    (machine.is_per_thread, machine.is_monitored) = (rng.bool(), rng.bool());
    if rng.bool() {
        machine.counters.push("n".to_owned());
        machine.sets.push(("s".to_owned(), build::rust()));
    }
    for input in &mut machine.inputs {
        for _ in 0..rng.u8(..3) {
            let case = Case {
                facts: [vec![0], vec![1], vec![0, 1]][rng.usize(..3)].clone(),
                letter: rng.u32(..3),
                actions: Vec::new(),
            };
            input.cases.insert(0, case);
        }
        for case in input.cases.iter_mut().filter(|_| !machine.sets.is_empty()) {
            case.actions = (0..rng.u8(..3)).map(|_| action(rng, is_exact)).collect();
        }
    }
    machine
}

fn action(rng: &mut Rng, is_exact: bool) -> Action {
    Action::Change(match rng.u8(..10) {
        0..3 => {
            let only = is_exact.then(|| rng.usize(..2));
            let mut check = build::check(condition(rng, 2, only));
            if let Action::Check { facts, .. } = &mut check {
                facts.fill_with(|| rng.usize(..2));
            }
            return check;
        }
        3 if !is_exact => Change::Subtract(name("n"), [1, 2, 11, 30][rng.usize(..4)]),
        3..6 => Change::Add(name("n"), [1, 1, 2, 13][rng.usize(..4)]),
        6 => Change::Assign(name("n"), rng.u64(..6)),
        7 => Change::Remove(name("s"), rng.usize(..2)),
        _ => Change::Insert(name("s"), rng.usize(..2)),
    })
}

/// `only` is the one argument that the set may be asked about.
fn condition(rng: &mut Rng, depth: u8, only: Option<usize>) -> Condition {
    use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    let part = |rng: &mut Rng| condition(rng, depth - 1, only);
    match rng.u8(..if depth == 0 { 3 } else { 7 }) {
        0 => {
            let all = [Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater];
            count(all[rng.usize(..6)], rng.u64(..4))
        }
        1 => contains(only.unwrap_or_else(|| rng.usize(..2))),
        2 => Condition::Rust(build::rust()),
        3 => build::not(part(rng)),
        4 => Condition::All(vec![part(rng), part(rng)]),
        _ => Condition::Any(vec![part(rng), part(rng)]),
    }
}

/// The word of a cycle of one thread must be one that the language lacks.
fn check_cycle(sample: &Sample, answer: &Answer, seed: u64) {
    let Some((steps, Some(cycle))) = trace(answer).map(|it| (&it.steps, it.cycle)) else {
        return;
    };
    let letters = |steps: &[orhalt_flow::TraceStep]| {
        let position = |text: &str| ["a", "b", "c"].iter().position(|it| *it == text);
        let each = steps.iter().filter_map(|it| position(&it.event));
        each.map(|it| it as u32).collect()
    };
    let word = Word {
        prefix: letters(&steps[..cycle]),
        cycle: letters(&steps[cycle..]),
    };
    let is_lacking = !sample.machine.language.accepts(&word);
    assert!(
        is_lacking || sample.program.len() > 1,
        "seed {seed}: {answer:?}"
    );
}

fn tally(answers: &mut BTreeMap<String, u64>, answer: &Answer) {
    let is_cycle = trace(answer).is_some_and(|it| it.cycle.is_some());
    let kind = if is_cycle { "cycle" } else { kind(answer) };
    *answers.entry(kind.to_owned()).or_default() += 1;
}

#[test]
fn structure_agrees_with_a_naive_run() {
    let cases = spin_cases().map_or(600, |it| 100 * it.max(6));
    let mut answers = BTreeMap::new();
    for seed in 0..cases {
        let sample = sample(seed);
        let (program, machine) = (&sample.program, &sample.machine);
        let answer = by_structure(&sample.flow, machine);
        let runs = naive::run(program, machine, if sample.is_exact { 300 } else { 100 });
        let is_right = match &answer {
            Answer::Holds => !runs.halts && !naive::stalls(&program[0], machine, &mut Vec::new()),
            Answer::Breaks(_) => runs.halts && !runs.gets_away && runs.is_complete,
            Answer::MayBreak(trace) if trace.cycle.is_some() => !runs.halts,
            Answer::MayBreak(_) => runs.halts || !sample.is_exact || !runs.is_complete,
            Answer::Unknown { .. } => false,
        };
        assert!(is_right, "seed {seed}: {answer:?}, {runs:?}");
        check_cycle(&sample, &answer, seed);
        tally(&mut answers, &answer);
    }
    println!("{answers:?}");
    assert!(
        answers.len() == 4 && answers.values().all(|it| *it > cases / 50),
        "{answers:?}"
    );
}

#[test]
#[ignore = "needs spin and cc in PATH"]
fn spin_agrees_with_structure() {
    let mut answers = BTreeMap::new();
    for seed in 0..spin_cases().unwrap_or(12) {
        let sample = sample(seed);
        let ours = by_structure(&sample.flow, &sample.machine);
        let theirs = by_spin(&sample.flow, &sample.machine);
        assert_eq!(kind(&ours), kind(&theirs), "seed {seed}");
        check_cycle(&sample, &theirs, seed);
        tally(&mut answers, &theirs);
    }
    println!("{answers:?}");
}

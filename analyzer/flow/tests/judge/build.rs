//! Small flows and machines. The event `a` is trigger 0 and letter 0, `b` is 1, and so on.

use orhalt_flow::{Edge, Flow, Occurrence, Step, Thread};
use orhalt_policy::bind::{Action, Case, Enforcement, Input, Machine, Meaning};
use orhalt_policy::language::{Automaton, State};
use orhalt_policy::refine::Refinement;
use orhalt_policy::syntax::{Comparison, Condition, Name, Rust};
use orhalt_policy::{Link, Operator, Span};

pub fn name(text: &str) -> Name {
    Name {
        text: text.to_owned(),
        span: Span::default(),
    }
}

pub fn rust() -> Rust {
    Rust {
        text: "_".to_owned(),
        span: Span::default(),
    }
}

pub fn enforcement() -> Enforcement {
    Enforcement {
        refinement: Refinement {
            policy: name("test"),
            text: String::new(),
            span: Span::default(),
            levels: Vec::new(),
            leaves: Link::Join(Operator::Both, Vec::new()),
            vacuities: Vec::new(),
        },
        goals: Link::Join(Operator::Both, Vec::new()),
        machines: Vec::new(),
        triggers: Vec::new(),
        uses: Vec::new(),
        absent: Vec::new(),
    }
}

pub fn edge(step: Step, to: usize, line: usize) -> Edge {
    let line = line as u32;
    let span = orhalt_ir::Span {
        file: "main.rs".into(),
        line,
        column: 1,
        end_line: line,
        end_column: 2,
    };
    Edge { step, to, span }
}

/// Threads are parted by `|`, and paths by `,`. A path is nodes and steps, such as `0 a b 2 exit`,
/// with a new node between two steps. Each step is on a line of its own, from 1.
///
/// `-` is silent, and `spawn1` starts thread 1. `a:yn/?` has two arguments, of which the first is
/// the chosen value, and one fact that may be either.
pub fn flow(text: &str) -> Flow {
    const NAMED_NODES: usize = 10;
    let mut line = 0;
    let threads = text.split('|').map(|text| {
        let mut nodes = vec![Vec::new(); NAMED_NODES];
        for path in text.split(',') {
            let mut words = path.split_whitespace().peekable();
            let mut from = words.next().unwrap().parse::<usize>().unwrap();
            while let Some(word) = words.next() {
                let named = words.next_if(|it| it.parse::<usize>().is_ok());
                let to = named.map_or(nodes.len(), |it| it.parse().unwrap());
                nodes.push(Vec::new());
                line += 1;
                nodes[from].push(edge(step(word), to, line));
                from = to;
            }
        }
        Thread { nodes }
    });
    Flow {
        threads: threads.collect(),
    }
}

fn step(word: &str) -> Step {
    let answers = |mark| {
        let text = word.split_once(mark).map_or("", |(_, rest)| rest);
        let each = text.chars().take_while(|it| *it != '/');
        each.map(|it| (it != '?').then_some(it == 'y')).collect()
    };
    match word {
        "-" => Step::Silent,
        "return" => Step::Return,
        "exit" => Step::Exit,
        "fail" => Step::Fail,
        _ if word.starts_with("spawn") => Step::Spawn(word[5..].parse().unwrap()),
        _ => Step::Event(Occurrence {
            trigger: usize::from(word.as_bytes()[0] - b'a'),
            facts: answers('/'),
            is_chosen: answers(':'),
        }),
    }
}

/// Each edge is like `0a1`. It starts in state 0, and hears the events `a`, `b` and `c`.
pub fn machine(edges: &str, accepting: &[usize]) -> Machine {
    let mut states = vec![State::default(); 10];
    for edge in edges.split_whitespace().map(str::as_bytes) {
        let to = (u32::from(edge[1] - b'a'), u32::from(edge[2] - b'0'));
        states[usize::from(edge[0] - b'0')].edges.push(to);
    }
    for state in accepting {
        (states[*state].is_final, states[*state].is_recurring) = (true, true);
    }
    machine_of(Automaton {
        letters: 3,
        starts: vec![0],
        states,
    })
}

pub fn machine_of(language: Automaton) -> Machine {
    let letters = 0..language.letters;
    let inputs = letters.clone().map(|letter| Input {
        trigger: letter as usize,
        keys: Vec::new(),
        cases: vec![Case {
            facts: Vec::new(),
            letter,
            actions: Vec::new(),
        }],
    });
    let meanings = letters.map(|letter| {
        let text = char::from(b'a' + letter as u8).to_string();
        Meaning {
            allowed_as: text.clone(),
            forbidden_as: text.clone(),
            text,
        }
    });
    Machine {
        name: "test".to_owned(),
        level: 0,
        keys: Vec::new(),
        is_per_thread: false,
        counters: Vec::new(),
        sets: Vec::new(),
        inputs: inputs.collect(),
        letters: meanings.collect(),
        table: language.table().unwrap(),
        language,
        is_monitored: false,
    }
}

/// `(a b)^w`
pub fn pairs() -> Machine {
    machine("0a1 1b0", &[0])
}

/// `G(a -> F b)`
pub fn answered() -> Machine {
    machine("0b0 0c0 0a1 1a1 1c1 1b0", &[0])
}

/// The first arguments of `a` and `b` are the keys. `c` is for all their values.
pub fn keyed(mut machine: Machine, keys: usize) -> Machine {
    machine.keys = (0..keys).map(|it| (format!("k{it}"), None)).collect();
    for input in &mut machine.inputs[..2] {
        input.keys = (0..keys).collect();
    }
    machine
}

/// Allows any order. It has the counter `n` and the set `s`, and these actions for its events.
pub fn acting(actions: [Vec<Action>; 3]) -> Machine {
    let mut machine = machine("0a0 0b0 0c0", &[0]);
    machine.counters.push("n".to_owned());
    machine.sets.push(("s".to_owned(), rust()));
    for (input, actions) in machine.inputs.iter_mut().zip(actions) {
        input.cases[0].actions = actions;
    }
    machine
}

/// Each Rust expression in it is the next fact, from 0.
pub fn check(condition: Condition) -> Action {
    Action::Check {
        event: "guard".to_owned(),
        text: "condition".to_owned(),
        facts: (0..expressions(&condition)).collect(),
        condition,
    }
}

fn expressions(condition: &Condition) -> usize {
    match condition {
        Condition::Rust(_) => 1,
        Condition::Count(..) | Condition::Contains(..) => 0,
        Condition::Not(inner) => expressions(inner),
        Condition::All(parts) | Condition::Any(parts) => parts.iter().map(expressions).sum(),
    }
}

pub fn count(comparison: Comparison, number: u64) -> Condition {
    Condition::Count(name("n"), comparison, number)
}

pub fn contains(argument: usize) -> Condition {
    Condition::Contains(name("s"), argument)
}

pub fn not(condition: Condition) -> Condition {
    Condition::Not(Box::new(condition))
}

//! Runs a program with real values and real threads against a real monitor, every way that it goes.

use std::collections::{BTreeSet, HashSet};

use orhalt_flow::Step;
use orhalt_policy::bind::{Action, Case, Machine};
use orhalt_policy::language::{Letter, Word};
use orhalt_policy::syntax::{Change, Comparison, Condition};

/// The values that a program uses. The monitor has one more, which no event has.
pub const VALUES: usize = 2;
const MOST_THREADS: usize = 4;

/// The edges from each node of each thread.
pub type Program = Vec<Vec<Vec<Edge>>>;

#[derive(Clone, Debug)]
pub struct Edge {
    /// Of an event, only the trigger counts.
    pub step: Step,
    pub arguments: [usize; 2],
    pub facts: [bool; 2],
    pub to: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct World {
    /// Each one's code and node, until it ends.
    threads: Vec<Option<(usize, usize)>>,
    /// By thread and by slice. A global machine uses those of the first thread.
    rows: Vec<Vec<u32>>,
    counter: u64,
    set: BTreeSet<usize>,
}

enum After {
    Running(World),
    Ended,
    Halted,
}

#[derive(Default, Debug)]
pub struct Runs {
    pub halts: bool,
    /// Some run ends, waits, or comes round to where it was, and has not halted.
    pub gets_away: bool,
    /// There were no more states to visit.
    pub is_complete: bool,
}

fn slices(machine: &Machine) -> usize {
    (VALUES + 1).pow(machine.keys.len() as u32)
}

/// The case of an event, and the slices that read its letter.
fn heard<'a>(machine: &'a Machine, edge: &Edge) -> Option<(&'a Case, Vec<usize>)> {
    let Step::Event(event) = &edge.step else {
        return None;
    };
    let input = machine
        .inputs
        .iter()
        .find(|it| it.trigger == event.trigger)?;
    let fits = |case: &&Case| case.facts.iter().all(|it| edge.facts[*it]);
    let keys = input.keys.iter().map(|it| edge.arguments[*it]);
    let slices = match keys.reduce(|slice, value| slice * (VALUES + 1) + value) {
        Some(slice) => vec![slice],
        None => (0..slices(machine)).collect(),
    };
    Some((input.cases.iter().find(fits)?, slices))
}

fn holds(
    condition: &Condition,
    world: &World,
    edge: &Edge,
    facts: &mut std::slice::Iter<usize>,
) -> bool {
    let mut each = |parts: &[Condition]| -> Vec<_> {
        parts
            .iter()
            .map(|it| holds(it, world, edge, facts))
            .collect()
    };
    match condition {
        Condition::All(parts) => !each(parts).contains(&false),
        Condition::Any(parts) => each(parts).contains(&true),
        Condition::Not(inner) => !holds(inner, world, edge, facts),
        Condition::Rust(_) => edge.facts[*facts.next().unwrap()],
        Condition::Contains(_, argument) => world.set.contains(&edge.arguments[*argument]),
        Condition::Count(_, comparison, number) => match comparison {
            Comparison::Less => world.counter < *number,
            Comparison::LessOrEqual => world.counter <= *number,
            Comparison::Equal => world.counter == *number,
            Comparison::NotEqual => world.counter != *number,
            Comparison::GreaterOrEqual => world.counter >= *number,
            Comparison::Greater => world.counter > *number,
        },
    }
}

fn take(machine: &Machine, mut world: World, thread: usize, edge: &Edge) -> After {
    let own = if machine.is_per_thread { thread } else { 0 };
    let may_end = |rows: &Vec<u32>| rows.iter().all(|it| machine.table.may_end[*it as usize]);
    world.threads[thread].as_mut().unwrap().1 = edge.to;
    match edge.step {
        Step::Fail if thread == 0 => return After::Ended,
        Step::Return | Step::Fail if thread != 0 => {
            let is_judged = edge.step == Step::Return || machine.is_monitored;
            if machine.is_per_thread && is_judged && !may_end(&world.rows[own]) {
                return After::Halted;
            }
            world.threads[thread] = None;
        }
        Step::Return | Step::Exit => {
            let mut all = world.rows.iter().zip(&world.threads);
            let cuts_off = machine.is_per_thread && machine.is_monitored;
            let is_pending = !may_end(&world.rows[own])
                || (cuts_off && all.any(|(rows, place)| place.is_some() && !may_end(rows)));
            return if is_pending {
                After::Halted
            } else {
                After::Ended
            };
        }
        Step::Spawn(code) if world.threads.len() < MOST_THREADS => {
            world.threads.push(Some((code, 0)));
            world.rows.push(vec![0; slices(machine)]);
        }
        _ => {}
    }
    let Some((case, slices)) = heard(machine, edge) else {
        return After::Running(world);
    };
    for action in &case.actions {
        match action {
            Action::Check {
                condition, facts, ..
            } => {
                if !holds(condition, &world, edge, &mut facts.iter()) {
                    return After::Halted;
                }
            }
            Action::Change(Change::Add(_, by)) => world.counter += by,
            Action::Change(Change::Subtract(_, by)) => {
                world.counter = world.counter.saturating_sub(*by)
            }
            Action::Change(Change::Assign(_, to)) => world.counter = *to,
            Action::Change(Change::Insert(_, at)) => _ = world.set.insert(edge.arguments[*at]),
            Action::Change(Change::Remove(_, at)) => _ = world.set.remove(&edge.arguments[*at]),
        }
    }
    for slice in slices {
        let row = &mut world.rows[own][slice];
        match machine.table.next[*row as usize][case.letter as usize] {
            Some(next) => *row = next,
            None => return After::Halted,
        }
    }
    After::Running(world)
}

/// Visits at most so many states, nearest first.
pub fn run(program: &Program, machine: &Machine, most: usize) -> Runs {
    let mut worlds = vec![World {
        threads: vec![Some((0, 0))],
        rows: vec![vec![0; slices(machine)]],
        counter: 0,
        set: BTreeSet::new(),
    }];
    let mut seen: HashSet<_> = worlds.iter().cloned().collect();
    let mut runs = Runs::default();
    for position in 0..most {
        let Some(world) = worlds.get(position).cloned() else {
            runs.is_complete = true;
            break;
        };
        let mut waits = true;
        for (thread, place) in world.threads.iter().enumerate() {
            for edge in place.iter().flat_map(|(code, node)| &program[*code][*node]) {
                waits = false;
                match take(machine, world.clone(), thread, edge) {
                    After::Halted => runs.halts = true,
                    After::Ended => runs.gets_away = true,
                    After::Running(next) if next == world => runs.gets_away = true,
                    After::Running(next) => {
                        worlds.extend(seen.insert(next.clone()).then_some(next))
                    }
                }
            }
        }
        runs.gets_away |= waits;
    }
    runs
}

/// Whether the main thread has a short path into a loop with events, whose word the language lacks.
pub fn stalls<'a>(
    main: &'a [Vec<Edge>],
    machine: &Machine,
    path: &mut Vec<(usize, &'a Edge)>,
) -> bool {
    const LONGEST: usize = 5;
    let node = path.last().map_or(0, |(_, edge)| edge.to);
    let word = |part: &[(usize, &Edge)], slice| -> Vec<Letter> {
        let events = part.iter().filter_map(|(_, edge)| heard(machine, edge));
        let events = events.filter(|(_, slices)| slices.contains(&slice));
        events.map(|(case, _)| case.letter).collect()
    };
    for start in (0..path.len()).filter(|it| path[*it].0 == node) {
        let (prefix, cycle) = path.split_at(start);
        let is_lacking = |slice| {
            !machine.language.accepts(&Word {
                prefix: word(prefix, slice),
                cycle: word(cycle, slice),
            })
        };
        let has_events = cycle.iter().any(|(_, edge)| heard(machine, edge).is_some());
        if has_events && (0..slices(machine)).any(is_lacking) {
            return true;
        }
    }
    let goes_on = |edge: &&Edge| !matches!(edge.step, Step::Return | Step::Exit | Step::Fail);
    path.len() < LONGEST
        && main[node].iter().filter(goes_on).any(|edge| {
            path.push((node, edge));
            let found = stalls(main, machine, path);
            path.pop();
            found
        })
}

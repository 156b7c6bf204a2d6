//! Moves the inputs of a run towards chosen values, as far as the run still meets its goal.
//!
//! A solver's own values are arbitrary. These are at the ends of their ranges, or follow the seed.

use crate::circuit::{Program, Wire};
use crate::system::{System, Trace};

/// The work grows with the square of a run's length, so a longer one is left as it is.
const MOST_STEPS: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    Low,
    High,
    Random,
}

/// An input in a step.
type Cell = (usize, usize);

pub fn steer(
    system: &System<'_>,
    program: &mut Program,
    goal: Wire,
    trace: &mut Trace,
    heading: Heading,
    dice: &mut fastrand::Rng,
) {
    let variables = &system.machine.variables;
    if trace.len() > MOST_STEPS {
        return;
    }
    let mut inputs =
        Vec::from_iter((0..variables.len()).filter(|it| variables[*it].role.is_given()));
    dice.shuffle(&mut inputs);
    let cells = (0..trace.len())
        .rev()
        .flat_map(|step| inputs.iter().map(move |id| (step, *id)));
    let targets = Vec::from_iter(cells.map(|cell| {
        let (variable, (low, high)) = (&variables[cell.1], variables[cell.1].range);
        let target = match heading {
            _ if variable.role.is_event() && variable.event.is_none() => 0,
            Heading::Low => low,
            Heading::High => high,
            // Small numbers are easier to read, and the ends have their own tests.
            Heading::Random => dice.i128(
                variable.absent().saturating_sub(100).max(low)..=high.min(variable.absent() + 100),
            ),
        };
        (cell, target)
    }));
    let mut meets = |trace: &Trace| system.meets(program, trace, goal);
    // One input's move can make room for another's.
    for _ in 0..2 {
        for &((step, id), target) in &targets {
            let (value, variable) = (trace[step][id], &variables[id]);
            let is_fixed = variable.event.is_some_and(|it| trace[step][it] == 0)
                || (step == 0 && variable.initial.is_some());
            if value == target || is_fixed {
                continue;
            }
            // A cell may be unable to move without the steps around it, or without its equals.
            let is_alike =
                |it: &Cell| trace[it.0][it.1] == value && variables[it.1].ty == variable.ty;
            let alike = Vec::from_iter(targets.iter().map(|it| it.0).filter(is_alike));
            let own = Vec::from_iter(alike.iter().copied().filter(|it| it.1 == id));
            let in_step = Vec::from_iter(alike.iter().copied().filter(|it| it.0 == step));
            let mut groups = vec![own, vec![(step, id)]];
            if variable.ty.is_int() {
                groups.extend([in_step, alike]);
            }
            groups.dedup();
            groups
                .iter()
                .any(|group| approach(trace, group, target, &mut meets));
        }
    }
}

/// Gives the cells, which are equal, one value that is nearer the target. Says whether they moved.
fn approach(
    trace: &mut Trace,
    cells: &[Cell],
    target: i128,
    meets: &mut impl FnMut(&Trace) -> bool,
) -> bool {
    let first = trace[cells[0].0][cells[0].1];
    let set = |trace: &mut Trace, value| cells.iter().for_each(|it| trace[it.0][it.1] = value);
    let mut allows = |trace: &mut Trace, value| {
        set(trace, value);
        meets(trace)
    };
    let (mut good, mut bad) = (first, target);
    let toward = (target - first).signum();
    if allows(trace, target) {
        good = target;
    } else if first + toward != target && allows(trace, target - toward) {
        good = target - toward;
    } else if first + toward != target && allows(trace, first + toward) {
        good = first + toward;
        while (bad - good).abs() > 1 {
            let middle = good + (bad - good) / 2;
            *(if allows(trace, middle) {
                &mut good
            } else {
                &mut bad
            }) = middle;
        }
    }
    set(trace, good);
    good != first
}

//! Breadth-first search of the reachable states, for machines whose inputs can be listed.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Outcome, Proof};
use crate::circuit::{Program, Wire};
use crate::model::Role;
use crate::system::{System, Trace};

/// The most different inputs of one step.
const MOST_CHOICES: usize = 4096;
const MOST_STATES: usize = 100_000;
/// The most operations of one search.
const MOST_WORK: usize = 50_000_000;

/// Goals that depend on the same registers are sought together.
pub fn explore(system: &System<'_>, goals: &[Wire]) -> Vec<Option<Outcome>> {
    let mut groups: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
    for (at, goal) in goals.iter().enumerate() {
        let registers = system.program([*goal]).registers().collect();
        groups.entry(registers).or_default().push(at);
    }
    let mut outcomes = vec![None; goals.len()];
    for group in groups.values() {
        let own = Vec::from_iter(group.iter().map(|at| goals[*at]));
        for (at, outcome) in group.iter().zip(search(system, &own)) {
            outcomes[*at] = outcome;
        }
    }
    outcomes
}

/// Every admitted value of the inputs that the program reads, and more. `None` if they are too many.
fn choices(system: &System<'_>, program: &Program) -> Option<Vec<Vec<i128>>> {
    let machine = system.machine;
    let vary = |all: Vec<Vec<i128>>, id: usize| {
        let (low, high) = machine.variables[id].range;
        let count = usize::try_from(high - low + 1)
            .ok()?
            .checked_mul(all.len())?;
        let varied = all.iter().flat_map(|inputs| {
            (low..=high).map(move |value| [&inputs[..id], &[value], &inputs[id + 1..]].concat())
        });
        (count <= MOST_CHOICES).then(|| varied.collect())
    };
    let mut monitored = program
        .inputs()
        .filter(|it| machine.variables[*it].role == Role::Monitored);
    let quiet: Vec<Vec<i128>> = monitored.try_fold(vec![system.plain_inputs()], vary)?;
    let mut all = quiet.clone();
    for event in machine.input_events() {
        let mut own = quiet.clone();
        own.iter_mut().for_each(|it| it[event] = 1);
        all.extend(machine.arguments(event).try_fold(own, vary)?);
        if all.len() > MOST_CHOICES {
            return None;
        }
    }
    Some(all)
}

fn search(system: &System<'_>, goals: &[Wire]) -> Vec<Option<Outcome>> {
    let mut outcomes = vec![None; goals.len()];
    let mut program = system.program(goals.iter().copied());
    let Some(choices) = choices(system, &program) else {
        return outcomes;
    };
    // Each state with the state and the choice that first led to it.
    let mut states: IndexMap<Vec<i128>, (usize, usize), FxBuildHasher> = IndexMap::default();
    states.insert(program.state.clone(), (0, 0));
    let (mut from, mut work) = (0, 0);
    while from < states.len() {
        for (choice, inputs) in choices.iter().enumerate() {
            program
                .state
                .clone_from(states.get_index(from).expect("it is below the length").0);
            program.step(inputs);
            if !program.holds(system.admits) {
                continue;
            }
            for (goal, outcome) in goals.iter().zip(&mut outcomes) {
                if outcome.is_none() && program.holds(*goal) {
                    let parents = |it: &(usize, usize)| (it.0 != 0).then(|| states[it.0]);
                    let way = std::iter::successors(Some((from, choice)), parents);
                    let mut trace: Trace = way.map(|it| choices[it.1].clone()).collect();
                    trace.reverse();
                    *outcome = Some(Outcome::Reached(trace));
                }
            }
            if program.holds(system.behaviour.is_specified) && !states.contains_key(&program.state)
            {
                states.insert(program.state.clone(), (from, choice));
            }
        }
        (from, work) = (from + 1, work + choices.len() * program.size());
        if outcomes.iter().all(Option::is_some) || states.len() > MOST_STATES || work > MOST_WORK {
            return outcomes;
        }
    }
    let exhausted = Some(Outcome::Impossible(Proof::Exhaustion));
    Vec::from_iter(outcomes.into_iter().map(|it| it.or(exhausted.clone())))
}

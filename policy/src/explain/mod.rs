//! Shows a security owner what became of a policy at each level.

mod diagram;
mod dot;
mod eliminate;
mod examples;
mod spelling;
mod text;
mod tree;

pub use dot::dot;
pub use text::text;

use indexmap::IndexSet;

use crate::bind::Enforcement;
use crate::refine::{Leaf, Level, Refinement, Value};

/// Such as `[2] map reads`.
fn level_name(refinement: &Refinement, at: usize) -> String {
    let (level, number) = (&refinement.levels[at], at + 1);
    match &level.step {
        None => format!("[{number}] policy {}", level.policy.text),
        Some(step) if level.parents.len() == 1 => format!("[{number}] map {}", step.text),
        Some(step) => format!("[{number}] {}", step.text),
    }
}

/// What follows `for each`, which may be nothing.
fn slices(level: &Level) -> String {
    let keys = level.keys.iter().map(|it| it.text.as_str());
    listed(keys.chain(level.is_per_thread.then_some("thread")))
}

fn constants(level: &Level) -> String {
    let values = level.alphabet.iter().flat_map(|it| &it.values);
    listed(values.filter_map(|value| match value {
        Value::Constant(name) => Some(name.as_str()),
        _ => None,
    }))
}

/// The goals have the shape of the leaves that they were made from.
fn leaves_of(enforcement: &Enforcement, machine: usize) -> Vec<&Leaf> {
    let pairs = enforcement
        .goals
        .leaves()
        .into_iter()
        .zip(enforcement.refinement.leaves.leaves());
    pairs
        .filter(|it| it.0.machine == machine)
        .map(|it| it.1)
        .collect()
}

fn bindings(enforcement: &Enforcement, machine: usize) -> String {
    let names = leaves_of(enforcement, machine)
        .into_iter()
        .flat_map(|it| &it.bindings);
    listed(names.map(|it| it.text.as_str()))
}

fn back_ends(enforcement: &Enforcement, machine: usize) -> String {
    listed(
        leaves_of(enforcement, machine)
            .iter()
            .map(|it| it.back_end.keyword()),
    )
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(names.collect::<IndexSet<_>>()).join(", ")
}

//! Tells whether a machine is broken whichever way the program goes.

use indexmap::IndexSet;
use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

use super::{Label, MOST_STATES, Model, Reach};

/// Whether each path of `main` comes to a step that is sure to break the machine.
///
/// A path gets away if it may first panic, wait, loop, or start a thread, which could do anything.
pub fn every_run_breaks(model: &Model) -> bool {
    let table = &model.machine.table;
    let mut states = IndexSet::from([(0, 0, vec![0; model.variables.len()])]);
    let mut steps = Vec::new();
    let mut from = 0;
    while let Some((node, row, values)) = states.get_index(from).cloned() {
        if model.main[node].is_empty() || states.len() > MOST_STATES {
            return false;
        }
        for edge in &model.main[node] {
            let (row, after) = match edge.label {
                Label::Return | Label::Exit if !table.may_end[row] => continue,
                Label::Return | Label::Exit | Label::Fail | Label::Spawn(_) => return false,
                Label::Silent => (row, vec![values.clone()]),
                Label::Effect(effect) => {
                    let effect = &model.effects[effect];
                    let row = match (effect.reach, table.next[row][effect.letter as usize]) {
                        (Reach::Read, None) => continue,
                        (Reach::Read, Some(next)) => next as usize,
                        (Reach::OtherValue | Reach::OtherThread, _) => row,
                    };
                    let Ok(outcome) = effect.apply(&model.variables, &values) else {
                        return false;
                    };
                    (row, outcome.after)
                }
            };
            for values in after {
                steps.push((from, states.insert_full((edge.to, row, values)).0));
            }
        }
        from += 1;
    }
    toposort(&DiGraph::<(), (), usize>::from_edges(steps), None).is_ok()
}

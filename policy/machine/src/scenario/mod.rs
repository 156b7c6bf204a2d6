//! Scenarios: the inputs of a run, as `spec simulate` reads them and as traces are shown.

mod play;

use std::fmt::Write;

use crate::model::{Machine, Role, VariableId};
pub use play::{Played, play};

/// Each variable after a step, or `None` where the tables leave it open.
pub type Step = Vec<Option<i128>>;

/// The steps as a scenario, with what each changes as a comment.
pub fn written(machine: &Machine, steps: &[Step]) -> String {
    write(machine, steps, usize::MAX)
}

/// The same, with a `repeat` for each long stretch of equal inputs.
pub fn abridged(machine: &Machine, steps: &[Step]) -> String {
    write(machine, steps, 5)
}

fn write(machine: &Machine, steps: &[Step], shortest_repeat: usize) -> String {
    let before = |at: usize| at.checked_sub(1).map(|it| &steps[it]);
    let inputs =
        Vec::from_iter((0..steps.len()).map(|at| changes(machine, before(at), &steps[at], true)));
    let (mut text, mut at) = (String::new(), 0);
    while at < steps.len() {
        // The last step is the one that matters, and stands alone.
        let ahead = &inputs[at..steps.len() - 1];
        let alike = match shortest_repeat {
            usize::MAX => 0,
            _ => ahead.iter().take_while(|it| **it == inputs[at]).count(),
        };
        let (verb, count) = match at {
            0 => ("start".to_owned(), 1),
            _ if alike >= shortest_repeat => (format!("repeat {alike}"), alike),
            _ => ("step".to_owned(), 1),
        };
        let _ = write!(text, "{};", format!("{verb} {}", inputs[at]).trim_end());
        let results = changes(machine, before(at), &steps[at + count - 1], false);
        let _ = writeln!(
            text,
            "{}{results}",
            if results.is_empty() { "" } else { "  // " }
        );
        at += count;
    }
    text
}

/// The events of a step and the variables that it changes: those that are given, or the others.
fn changes(machine: &Machine, before: Option<&Step>, step: &Step, is_given: bool) -> String {
    let show = |id: VariableId| match step[id] {
        Some(value) => machine.show(machine.variables[id].ty, value),
        None => "?".to_owned(),
    };
    let each = machine
        .variables
        .iter()
        .enumerate()
        .filter_map(|(id, variable)| {
            if variable.role.is_given() != is_given || variable.event.is_some() {
                return None;
            }
            if variable.role.is_event() && step[id].is_some() {
                let arguments = Vec::from_iter(machine.arguments(id).map(show)).join(", ");
                let call = format!("{}({arguments})", variable.name);
                return (step[id] == Some(1)).then(|| call.trim_end_matches("()").to_owned());
            }
            let is_news = match before {
                Some(before) => before[id] != step[id],
                None => variable.role != Role::Monitored || variable.initial.is_none(),
            };
            is_news.then(|| format!("{} = {}", variable.name, show(id)))
        });
    Vec::from_iter(each).join(", ")
}

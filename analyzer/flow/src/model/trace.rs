//! Tells a path of the model in the words of the policy, with the places in the source.

use std::collections::VecDeque;

use orhalt_policy::bind::{Machine, Meaning};
use orhalt_policy::language::Letter;

use super::{Effect, Label, Model, Operation, Reach, Role, Transition};
use crate::{Trace, TraceStep};

/// A path that a search has found.
pub struct Counterexample {
    pub moves: Vec<Move>,
    pub fault: Fault,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub process: usize,
    pub transition: Transition,
}

/// What is wrong with the last move, or with all from some position on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The position of the check among the operations of its effect.
    Check(usize),
    Forbidden,
    Pending,
    Cycle(usize),
}

/// It is `None` if the moves are no path, or do not end as the fault says.
pub fn describe(model: &Model, found: &Counterexample) -> Option<Trace> {
    let machine = model.machine;
    let roles = || (found.moves.iter()).map(|it| &model.processes[it.process].role);
    let start = roles().find_map(|role| match role {
        Role::Each(span) => Some(TraceStep {
            event: "the thread starts".to_owned(),
            abstractly: None,
            span: span.clone(),
        }),
        _ => None,
    });
    let mut steps = Vec::from_iter(start);
    let cycle = match found.fault {
        Fault::Cycle(position) => Some(steps.len() + position),
        _ => None,
    };

    let mut nodes = vec![0; model.processes.len()];
    let mut row = 0;
    for (position, step) in found.moves.iter().enumerate() {
        // Merged nodes can take the same steps, so one of the real edges always fits.
        let (process, Transition { label, to }) = (&model.processes[step.process], step.transition);
        let mut edges = process.unmerged[nodes[step.process]].iter();
        let edge = edges.find(|it| it.label == label && process.merged[it.to] == to)?;
        nodes[step.process] = edge.to;

        let is_refused = position + 1 == found.moves.len() && cycle.is_none();
        let (mut event, mut abstractly) = (happening(label, &process.role).to_owned(), None);
        if let Some(effect) = effect(model, step) {
            let meaning = &machine.letters[effect.letter as usize];
            event.clone_from(&meaning.text);
            abstractly = abstraction(meaning, is_refused);
            if effect.reach == Reach::OtherValue {
                let keys: Vec<_> = machine.keys.iter().map(|(name, _)| &**name).collect();
                event = format!("{event} for another {}", keys.join(" or "));
            } else if effect.reach == Reach::Read && !is_refused {
                row = machine.table.next[row][effect.letter as usize]? as usize;
            }
        }
        if matches!(process.role, Role::Single | Role::Many) {
            event += " in another thread";
        }
        steps.push(TraceStep {
            event,
            abstractly,
            span: edge.span.clone(),
        });
    }

    let mut failure = failure(model, found, row)?;
    if roles().any(|it| *it == Role::Many) {
        failure += ", if the events of other threads can come in any order";
    }
    Some(Trace {
        steps,
        cycle,
        failure,
    })
}

fn effect<'a>(model: &'a Model, step: &Move) -> Option<&'a Effect> {
    match step.transition.label {
        Label::Effect(effect) => Some(&model.effects[effect]),
        _ => None,
    }
}

fn happening(label: Label, role: &Role) -> &'static str {
    match (label, role) {
        (Label::Spawn(_), _) => "a thread is started",
        (Label::Return, Role::Each(_)) => "the thread ends",
        _ => "the program exits",
    }
}

fn abstraction(meaning: &Meaning, is_refused: bool) -> Option<String> {
    let text = if is_refused {
        &meaning.forbidden_as
    } else {
        &meaning.allowed_as
    };
    (!text.is_empty() && *text != meaning.text).then(|| text.clone())
}

/// `row` is the state of the table before a step that is refused, or else at the end.
fn failure(model: &Model, found: &Counterexample, row: usize) -> Option<String> {
    let (machine, last) = (model.machine, found.moves.last()?);
    let name = |letter: Letter, is_refused| {
        let meaning = &machine.letters[letter as usize];
        // A name that other events have where they are allowed would not tell what is wrong.
        let is_clear = |name: &String| {
            let mut others = machine.letters.iter().filter(|it| it.text != meaning.text);
            others.all(|it| it.allowed_as != *name)
        };
        (abstraction(meaning, is_refused).filter(is_clear)).unwrap_or_else(|| meaning.text.clone())
    };
    let owed = || match awaited(machine, row) {
        Some(letter) => format!("the policy still waits for `{}`", name(letter, false)),
        None => "the policy allows no end".to_owned(),
    };
    match found.fault {
        Fault::Check(position) => {
            let effect = effect(model, last)?;
            let Operation::Check { event, text, .. } = effect.operations.get(position)? else {
                return None;
            };
            let before = &machine.letters[effect.letter as usize].text;
            Some(format!(
                "`{before}` needs the check `{event}`, and `{text}` may be false"
            ))
        }
        Fault::Forbidden => {
            let letter = effect(model, last)?.letter;
            let is_forbidden = machine.table.next[row][letter as usize].is_none();
            is_forbidden.then(|| format!("the policy forbids `{}` here", name(letter, true)))
        }
        Fault::Pending => {
            let label = last.transition.label;
            let end = happening(label, &model.processes[last.process].role);
            (label.is_last() && !machine.table.may_end[row])
                .then(|| format!("{end} while {}", owed()))
        }
        Fault::Cycle(position) if position >= found.moves.len() => None,
        Fault::Cycle(_) => Some(match awaited(machine, row) {
            Some(_) => format!("this can repeat for ever, while {}", owed()),
            None => "this can repeat for ever, which the policy does not allow".to_owned(),
        }),
    }
}

/// The first letter of a shortest way to a row where the word may end, unless it may end here.
fn awaited(machine: &Machine, row: usize) -> Option<Letter> {
    let table = &machine.table;
    let mut seen = vec![false; table.next.len()];
    let mut pending = VecDeque::from([(row, None)]);
    while let Some((row, first)) = pending.pop_front() {
        if table.may_end[row] {
            return first;
        }
        for (letter, next) in (0..).zip(&table.next[row]) {
            if let Some(next) = next.map(|it| it as usize)
                && !std::mem::replace(&mut seen[next], true)
            {
                pending.push_back((next, first.or(Some(letter))));
            }
        }
    }
    None
}

//! What an event may do to a machine, in a run that follows one chosen value.

use std::collections::BTreeSet;

use orhalt_policy::bind::{Action, Case, Input, Machine};
use orhalt_policy::language::Letter;
use orhalt_policy::syntax::{Change, Condition, Name};

use super::MOST_STATES;
use super::condition::{Formula, Known, Test, leaves};
use crate::Occurrence;

/// How far a counter that also goes down stays exact above the largest number that it is compared
/// with. Without it, `depth > 0` could not be told after two steps up and one down.
const HEADROOM: u64 = 8;

/// The most arguments of an event that may or may not be the chosen value.
const MOST_UNDECIDED: usize = 8;

/// A counter, or a set that is 1 while it holds the chosen value. It starts at 0.
pub struct Variable {
    pub name: String,
    /// Its largest value, which in a counter stands for all larger ones too.
    pub top: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub letter: Letter,
    pub reach: Reach,
    /// They come before the letter. All values and threads share the variables.
    pub operations: Vec<Operation>,
}

/// Whether the table that is being judged reads an event's letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    Read,
    OtherValue,
    OtherThread,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Check {
        event: String,
        text: String,
        surely: Test,
        possibly: Test,
    },
    Add(usize, u64),
    Subtract(usize, u64),
    Assign(usize, u64),
}

/// What may come of the operations of an effect.
pub struct Outcome {
    /// The position of the first check that may fail.
    pub failed: Option<usize>,
    /// The values of the variables, if all the checks pass.
    pub after: Vec<Vec<u64>>,
}

impl Effect {
    pub fn apply(&self, variables: &[Variable], values: &[u64]) -> Result<Outcome, String> {
        let (mut failed, mut after) = (None, vec![values.to_vec()]);
        for (position, operation) in self.operations.iter().enumerate() {
            match *operation {
                Operation::Check {
                    ref surely,
                    ref possibly,
                    ..
                } => {
                    if !after.iter().all(|it| surely.passes(it)) {
                        failed.get_or_insert(position);
                    }
                    after.retain(|it| possibly.passes(it));
                }
                Operation::Add(at, number) => {
                    for values in &mut after {
                        values[at] = values[at].saturating_add(number).min(variables[at].top);
                    }
                }
                Operation::Assign(at, number) => {
                    for values in &mut after {
                        values[at] = number.min(variables[at].top);
                    }
                }
                Operation::Subtract(at, number) => {
                    after = subtract(&after, at, &variables[at], number)?;
                }
            }
        }
        Ok(Outcome { failed, after })
    }
}

/// A counter at its top may be any distance above it, so it may also stay there.
fn subtract(
    before: &[Vec<u64>],
    at: usize,
    Variable { name, top }: &Variable,
    number: u64,
) -> Result<Vec<Vec<u64>>, String> {
    let mut after = BTreeSet::new();
    for values in before {
        let least = values[at].saturating_sub(number);
        let most = if values[at] == *top { *top } else { least };
        if most - least >= MOST_STATES.saturating_sub(after.len()) as u64 {
            return Err(format!("the counter `{name}` has too many values"));
        }
        after.extend((least..=most).map(|value| {
            let mut values = values.clone();
            values[at] = value;
            values
        }));
    }
    Ok(after.into_iter().collect())
}

pub fn counter(machine: &Machine, name: &Name) -> Option<usize> {
    machine.counters.iter().position(|it| *it == name.text)
}

pub fn set(machine: &Machine, name: &Name) -> Option<usize> {
    let position = machine.sets.iter().position(|(it, _)| *it == name.text)?;
    Some(machine.counters.len() + position)
}

fn actions(input: &Input) -> impl Iterator<Item = &Action> {
    input.cases.iter().flat_map(|it| &it.actions)
}

pub fn variables(machine: &Machine) -> Vec<Variable> {
    let counters = machine.counters.iter().map(|name| {
        let (mut largest, mut headroom) = (0, 0);
        for action in machine.inputs.iter().flat_map(actions) {
            match action {
                Action::Check { condition, .. } => {
                    for leaf in leaves(condition) {
                        if let Condition::Count(counter, _, number) = leaf
                            && counter.text == *name
                        {
                            largest = largest.max(*number);
                        }
                    }
                }
                Action::Change(Change::Subtract(counter, _)) if counter.text == *name => {
                    headroom = HEADROOM;
                }
                Action::Change(_) => {}
            }
        }
        (name, largest.saturating_add(headroom + 1))
    });
    let all = counters.chain(machine.sets.iter().map(|(name, _)| (name, 1)));
    all.map(|(name, top)| Variable {
        name: name.clone(),
        top,
    })
    .collect()
}

/// The arguments of a trigger that must be compared with the chosen value, for this machine.
pub fn tracked(machine: &Machine, trigger: usize) -> Vec<usize> {
    let mut arguments = BTreeSet::new();
    for input in machine.inputs.iter().filter(|it| it.trigger == trigger) {
        arguments.extend(input.keys.first());
        for action in actions(input) {
            match action {
                Action::Check { condition, .. } => {
                    arguments.extend(leaves(condition).into_iter().filter_map(|it| match it {
                        Condition::Contains(_, argument) => Some(*argument),
                        _ => None,
                    }));
                }
                Action::Change(Change::Insert(name, at) | Change::Remove(name, at)) => {
                    arguments.extend(set(machine, name).map(|_| *at));
                }
                Action::Change(_) => {}
            }
        }
    }
    arguments.into_iter().collect()
}

/// Each effect that an occurrence may have. There is at least one, which is `None` if the machine
/// is deaf to it.
pub fn effects(machine: &Machine, occurrence: &Occurrence) -> Result<Vec<Option<Effect>>, String> {
    let mut inputs = (machine.inputs.iter()).filter(|it| it.trigger == occurrence.trigger);
    let Some(input) = inputs.next() else {
        return Ok(vec![None]);
    };
    let malformed = || format!("the machine `{}` is malformed", machine.name);
    if inputs.next().is_some() || input.cases.last().is_none_or(|it| !it.facts.is_empty()) {
        return Err(malformed());
    }
    let given = |list: &[Option<bool>], at: usize| list.get(at).copied().flatten();
    let mut undecided = tracked(machine, occurrence.trigger);
    undecided.retain(|it| given(&occurrence.is_chosen, *it).is_none());
    if undecided.len() > MOST_UNDECIDED {
        return Err(format!(
            "an event has more than {MOST_UNDECIDED} arguments that are keys or in sets"
        ));
    }

    let mut effects = Vec::new();
    for (position, case) in input.cases.iter().enumerate() {
        let fact = |at| given(&occurrence.facts, at).or(case.facts.contains(&at).then_some(true));
        let fits = |case: &Case| case.facts.iter().all(|it| fact(*it) == Some(true));
        if !fits(case) || input.cases[..position].iter().any(fits) {
            continue;
        }
        for choice in (0..1_u32 << undecided.len()).rev() {
            let is_chosen = |at| match undecided.iter().position(|it| *it == at) {
                Some(bit) => choice >> bit & 1 == 1,
                None => given(&occurrence.is_chosen, at) == Some(true),
            };
            let known = Known {
                fact: &fact,
                is_chosen: &is_chosen,
            };
            let operations = operations(machine, case, &known).ok_or_else(malformed)?;
            let reaches: &[Reach] = match input.keys[..] {
                [first, ..] if !is_chosen(first) => &[Reach::OtherValue],
                [] | [_] => &[Reach::Read],
                // The chosen value is that of the first key. Nothing is known of the others.
                _ => &[Reach::Read, Reach::OtherValue],
            };
            effects.extend(reaches.iter().map(|&reach| {
                Some(Effect {
                    letter: case.letter,
                    reach,
                    operations: operations.clone(),
                })
            }));
        }
    }
    Ok(effects)
}

fn operations(machine: &Machine, case: &Case, known: &Known) -> Option<Vec<Operation>> {
    let mut operations = Vec::new();
    for action in &case.actions {
        operations.extend(match action {
            Action::Check {
                event,
                text,
                condition,
                facts,
            } => {
                let formula = Formula::new(machine, condition, true, &mut facts.iter().copied())?;
                let surely = formula.surely(known);
                (surely != Test::Constant(true)).then(|| Operation::Check {
                    event: event.clone(),
                    text: text.clone(),
                    surely,
                    possibly: formula.possibly(known),
                })
            }
            Action::Change(change) => operation(machine, change, known),
        });
    }
    Some(operations)
}

/// There is none for what no check reads, or for an element that is not the chosen value.
fn operation(machine: &Machine, change: &Change, known: &Known) -> Option<Operation> {
    Some(match change {
        Change::Add(name, number) => Operation::Add(counter(machine, name)?, *number),
        Change::Subtract(name, number) => Operation::Subtract(counter(machine, name)?, *number),
        Change::Assign(name, number) => Operation::Assign(counter(machine, name)?, *number),
        Change::Insert(_, at) | Change::Remove(_, at) if !(known.is_chosen)(*at) => return None,
        Change::Insert(name, _) => Operation::Assign(set(machine, name)?, 1),
        Change::Remove(name, _) => Operation::Assign(set(machine, name)?, 0),
    })
}

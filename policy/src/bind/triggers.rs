//! The triggers of an enforcement, and the facts that its machines ask of each.

use std::collections::BTreeSet;

use super::arguments::{Source, Step};
use super::cases::Test;
use super::roles::{Role, Roles, mentions};
use super::{Action, BoundTrigger, Fact, Names};
use crate::Diagnostic;
use crate::refine::Refinement;
use crate::syntax::{Change, Check, Condition, Rust, Trigger, did_you_mean};

pub struct Triggers(pub Vec<BoundTrigger>);

impl Triggers {
    /// In the order in which they are written.
    pub fn heard_in(refinement: &Refinement) -> Self {
        let (leaves, mut heard) = (refinement.leaves.leaves(), BTreeSet::new());
        for leaf in &leaves {
            let alphabet = &refinement.levels[leaf.level].alphabet;
            let events: BTreeSet<_> = alphabet.iter().map(|it| &it.event).collect();
            let own = leaf
                .binding
                .triggers
                .iter()
                .filter(|it| events.contains(&it.event.text));
            heard.extend(own.map(|it| it.span));
        }
        let mut names = Names::default();
        let written = leaves.iter().flat_map(|it| &it.binding.triggers);
        let bound = written
            .filter(|it| heard.remove(&it.span))
            .map(|trigger| BoundTrigger {
                name: names.fresh(&trigger.event.text),
                trigger: trigger.clone(),
                facts: Vec::new(),
            });
        Self(bound.collect())
    }

    pub fn listen<'a>(&'a mut self, trigger: &Trigger, roles: &'a Roles) -> (usize, Listener<'a>) {
        let position = self.0.iter().position(|it| it.trigger.span == trigger.span);
        let position = position.expect("a machine hears it");
        let bound = &mut self.0[position];
        (position, Listener { bound, roles })
    }
}

/// One machine's use of one trigger.
pub struct Listener<'a> {
    bound: &'a mut BoundTrigger,
    roles: &'a Roles<'a>,
}

impl<'a> Listener<'a> {
    pub fn tests(&mut self, tests: &[Test]) -> Result<Vec<usize>, Diagnostic> {
        let mut facts = Vec::new();
        for &(position, constant) in tests {
            let fact = Fact::Is(position, constant.to_owned(), self.value(constant)?.clone());
            facts.push(intern(&mut self.bound.facts, fact));
        }
        if let [(at, one), (other_at, other)] = *tests
            && at == other_at
            && let (first, second) = (self.value(one)?, self.value(other)?)
            && first.text == second.text
        {
            let policy = &self.roles.level.policy.text;
            let message =
                format!("`{one}` and `{other}` are one value, but `{policy}` tells them apart");
            let error = Diagnostic::new(second.span, message).note(first.span, "this is the other");
            return Err(error.help("give them different values, or use one constant"));
        }
        Ok(facts)
    }

    fn value(&self, constant: &str) -> Result<&'a Rust, Diagnostic> {
        let values = &self.roles.binding.values;
        if let Some((_, value)) = values.iter().find(|it| it.0.text == constant) {
            return Ok(value);
        }
        let event = &self.bound.trigger.event;
        let message = format!(
            "`{}` depends on the constant `{constant}`, which has no value",
            event.text
        );
        let mut error = Diagnostic::new(event.span, message);
        let mut near = values
            .iter()
            .filter_map(|it| Some((it.0.span, did_you_mean(&it.0.text, [constant])?)));
        error.notes.extend(near.next());
        Err(error.help(format!("add `value {constant} = ..;` to the binding")))
    }

    pub fn actions(&mut self, steps: &[Step]) -> Result<Vec<Action>, Diagnostic> {
        let mut actions = Vec::new();
        for step in steps {
            let mut positions = Vec::new();
            for source in &step.sources {
                positions.push(match *source {
                    Some(Source::Argument(position)) => position,
                    Some(Source::Constant(name)) => {
                        let value = self.value(name)?.clone();
                        intern(&mut self.bound.trigger.arguments, value)
                    }
                    // Nothing reads it.
                    None => 0,
                });
            }
            match &self.roles.events[step.event] {
                Role::Check(check) => {
                    let mut facts = Vec::new();
                    actions.push(Action::Check {
                        event: step.event.to_owned(),
                        text: check.text.clone(),
                        condition: self.condition(
                            &check.condition,
                            (check, &positions),
                            &mut facts,
                        ),
                        facts,
                    });
                }
                Role::Update(update) => actions.extend(update.changes.iter().map(|change| {
                    let mut change = change.clone();
                    if let Change::Insert(_, at) | Change::Remove(_, at) = &mut change {
                        *at = positions[*at];
                    }
                    Action::Change(change)
                })),
                Role::Heard(_) | Role::Absent(_) => unreachable!("a step is inserted"),
            }
        }
        Ok(actions)
    }

    /// With the trigger's positions in place of the check's.
    fn condition(
        &mut self,
        condition: &Condition,
        (check, positions): (&Check, &[usize]),
        facts: &mut Vec<usize>,
    ) -> Condition {
        let mut inner = |it| self.condition(it, (check, positions), facts);
        match condition {
            Condition::Count(..) => condition.clone(),
            Condition::Contains(set, at) => Condition::Contains(set.clone(), positions[*at]),
            Condition::Not(it) => Condition::Not(Box::new(inner(it))),
            Condition::All(all) => Condition::All(all.iter().map(inner).collect()),
            Condition::Any(all) => Condition::Any(all.iter().map(inner).collect()),
            Condition::Rust(rust) => {
                let read = check
                    .parameters
                    .iter()
                    .zip(positions)
                    .filter(|it| mentions(rust, it.0));
                let names = read.map(|(name, at)| (name.text.clone(), *at)).collect();
                facts.push(intern(
                    &mut self.bound.facts,
                    Fact::Holds(rust.clone(), names),
                ));
                condition.clone()
            }
        }
    }
}

fn intern<T: PartialEq>(all: &mut Vec<T>, new: T) -> usize {
    all.iter().position(|it| *it == new).unwrap_or_else(|| {
        all.push(new);
        all.len() - 1
    })
}

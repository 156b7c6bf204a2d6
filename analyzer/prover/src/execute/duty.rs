//! Tests a `requires` at each call, for a proof that its callers always meet it.

use std::collections::BTreeSet;
use std::sync::Arc;

use orhalt_ir::{Clause, Name, Obligation, Path, Type};

use super::call::Site;
use super::variables::Variables;
use super::{Cause, Event, EventKind, Flow, Machine};
use crate::index::Item;
use crate::memory::{State, Value};
use crate::term::Term;
use crate::typing::Callee;

/// What the root owes the functions that it calls.
pub struct Duty<'p> {
    pub obligation: &'p Obligation,
    /// The clauses whose checks are neither run nor lemmas.
    pub is_ignored: &'p (dyn Fn(&Clause) -> bool + Sync),
    /// The functions that make such calls, and leave it to their own callers.
    pub helpers: BTreeSet<&'p Name>,
    /// The trait and the name of each method that is a helper or has the `requires`.
    pub methods: BTreeSet<(&'p Name, &'p Arc<str>)>,
}

impl Duty<'_> {
    /// The codes of its failures: the predicate does not hold, or nothing can be said.
    pub const UNMET: &'static str = "unmet-check";
    pub const UNSEEN: &'static str = "unseen-check";

    /// Whether it is one of those failures. Unlike after any other, a proof's path goes on.
    pub fn is_about(event: &Event) -> bool {
        [Self::UNMET, Self::UNSEEN].contains(&event.cause.code)
    }

    pub fn clauses(&self, item: Item<'_>) -> impl Iterator<Item = usize> {
        let all = item.clauses().iter().enumerate();
        all.filter(|it| it.1.obligation == *self.obligation)
            .map(|it| it.0)
    }
}

impl<'a, 'p> Machine<'a, 'p> {
    /// Any other function answers for its calls in a proof of its own.
    fn duty_here(&self) -> Option<&'a Duty<'p>> {
        let mut callees = self.stack.iter().skip(1);
        let duty = self.duty.filter(|_| self.predicates == 0)?;
        (callees.all(|it| duty.helpers.contains(&it.item.function.name))).then_some(duty)
    }

    /// Records each way in which the call may fail the duty.
    pub(super) fn test_duty(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        values: &[Value],
    ) -> Flow<()> {
        let Some(duty) = self.duty_here() else {
            return Ok(());
        };
        let Callee::Item(item, arguments) = &site.callee else {
            if let Type::Function(path) = &site.function
                && let Path::Trait(owner, method, _) = &**path
                && duty.methods.contains(&(&owner.name, method))
            {
                self.lose_sight(state, format!("cannot tell which impl `{path}` calls"));
            }
            return Ok(());
        };
        for at in duty.clauses(*item) {
            let variables = Variables::new(*item, arguments, &site.inputs, values, state);
            let Some(judgement) = (variables.ok()).and_then(|it| self.meaning(state, &it, at))
            else {
                self.lose_sight(state, "cannot analyse the call's arguments".to_owned());
                continue;
            };
            let unmet = self.cause(Duty::UNMET, "the check is false");
            self.report(state, EventKind::Failure, judgement.fails, unmet.clone());
            self.trace.events.extend(judgement.events.iter().map(|it| {
                let cause = Cause {
                    code: match it.kind {
                        EventKind::Failure => Duty::UNMET,
                        _ => Duty::UNSEEN,
                    },
                    message: format!("in the check, {}", it.cause.message),
                    span: unmet.span.clone(),
                };
                Event {
                    kind: EventKind::Failure,
                    condition: it.condition,
                    cause: cause.into(),
                }
            }));
            // What a run does after its first failure must cast no doubt on it.
            if !self.is_proof() {
                state.path.assume(judgement.holds)?;
            }
        }
        Ok(())
    }

    /// Records that a call was not followed, if the calls in it were the root's to answer for.
    pub(super) fn neglect_duty(&mut self, state: &State, site: &Site<'p>, why: &Cause) {
        if let (Some(duty), Callee::Item(item, _)) = (self.duty_here(), &site.callee)
            && duty.helpers.contains(&item.function.name)
        {
            self.lose_sight(state, why.message.clone());
        }
    }

    fn lose_sight(&mut self, state: &State, why: String) {
        let cause = self.cause(Duty::UNSEEN, why);
        self.report(state, EventKind::Failure, Term::TRUE, cause);
    }
}

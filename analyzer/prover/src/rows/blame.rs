//! Says why a proof failed, at the line where something can be done about it.

use std::rc::Rc;

use orhalt_ir::Span;
use orhalt_obligations::Remark;

use super::attempt::Attempt;
use super::proof::Gap;
use crate::execute::{Cause, EventKind};
use crate::remark::{remark, with_hints};
use crate::smt::{Answer, Oracle};
use crate::term::Term;

impl Gap {
    /// `row` is where the obligation is named.
    pub(super) fn blame(&self, oracle: &Oracle<'_>, row: &Span) -> Remark {
        let (code, why, span) = match (&self.answer, &self.case.event, &self.guess) {
            (Answer::Unknown(why), ..) if oracle.breakdown.as_ref() == Some(why) => {
                ("solver-failure", why.as_str(), row)
            }
            (_, Some((EventKind::Unknown | EventKind::Endless, cause)), _) => {
                return Remark::from(&**cause);
            }
            (Answer::Unknown(why), ..) => ("solver-limit", why.as_str(), row),
            (_, _, Some(cause)) => (cause.code, cause.message.as_str(), &cause.span),
            _ => (
                "not-found",
                "neither a proof nor a counterexample was found",
                row,
            ),
        };
        let found = match &self.case.event {
            Some((EventKind::Failure, failure)) => remark(
                code,
                format!(
                    "cannot rule out a failure here ({}): {why}",
                    failure.message
                ),
                &failure.span,
            ),
            _ => remark(code, why, span),
        };
        match code {
            "loop" if self.is_hinted => with_hints(found),
            _ => found,
        }
    }
}

impl Attempt<'_, '_> {
    /// Why the newest symbol in the term that stands for something unknown does so.
    pub(super) fn latest_guess(&self, term: Term) -> Option<Rc<Cause>> {
        let trace = &self.machine.trace;
        term.symbols().into_iter().rev().find_map(|symbol| {
            let guess = trace
                .guesses
                .iter()
                .find(|it| (it.first..it.end).contains(&symbol));
            let of_loop = || {
                trace
                    .loops
                    .iter()
                    .find(|it| it.owns(symbol))
                    .map(|it| it.cause.clone())
            };
            guess.map(|it| it.cause.clone()).or_else(of_loop)
        })
    }

    pub(super) fn is_hinted_loop(&self, cause: &Rc<Cause>) -> bool {
        let mut loops = self.machine.trace.loops.iter();
        loops.any(|it| it.is_hinted && Rc::ptr_eq(&it.cause, cause))
    }
}

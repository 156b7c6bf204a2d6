//! The ways in which two runs can look unlike.
//!
//! A formula covers more than the real runs, so that it can always deny that the second run gets
//! somewhere. Each way therefore says what the second run does instead.

use std::rc::Rc;

use orhalt_ir::{Secrecy, Span, Type};

use super::{Relation, Twin, View};
use crate::execute::{Cause, Loop, Outlet};
use crate::term::Term;

/// One way, and the condition on both runs for it.
pub struct Difference {
    pub condition: Term,
    /// The term of the first run that is to blame.
    pub core: Term,
    pub sign: Sign,
}

/// What the observer might notice.
pub enum Sign {
    /// Whatever code that was not read shows.
    Unknown(Rc<Cause>),
    /// The output of this name and type, which cannot be compared.
    Blind(String, Type),
    Output(String),
    Failure(Rc<Cause>),
    /// The text of a panic.
    Message(Span),
    /// That one run stays in this loop.
    Endless(Span),
}

/// `may_fail` is a condition without which the function is known to have no panic or halt.
pub fn differences(
    view: &View,
    twin: &Twin,
    relation: &Relation<'_>,
    (secrecy, may_fail): (&Secrecy, Term),
) -> Vec<Difference> {
    let mut all = Vec::new();
    let mut add = |condition: Term, core: Term, sign: Sign| {
        if condition != Term::FALSE {
            all.push(Difference {
                condition,
                core,
                sign,
            });
        }
    };
    for event in &view.unknowns {
        add(
            event.condition,
            Term::TRUE,
            Sign::Unknown(event.cause.clone()),
        );
    }
    for blind in &view.blinds {
        let sign = Sign::Blind(blind.spot.name.clone(), blind.ty.clone());
        add(view.exit & blind.spot.guard, Term::TRUE, sign);
    }
    let returns = twin.both(view.exit);
    for (_, leaf) in &view.outputs {
        let sign = Sign::Output(leaf.spot.name.clone());
        add(returns & !twin.agree(leaf), leaf.term, sign);
    }
    let ends = twin.of(view.ends());
    for event in view.failures.iter().chain(&view.wraps) {
        let alone = event.condition & !twin.of(event.condition);
        let sign = Sign::Failure(event.cause.clone());
        add(may_fail & alone & ends, event.condition, sign);
    }
    for event in &view.cleanups {
        add(
            may_fail & event.condition,
            Term::TRUE,
            Sign::Unknown(event.cause.clone()),
        );
    }
    for shown in &view.disclosures {
        if let (Outlet::Message, [span, ..]) =
            (shown.disclosure.outlet, &shown.disclosure.calls[..])
        {
            let differs = shown.is_blind | !twin.all_agree(&shown.leaves);
            let condition = may_fail & twin.both(shown.disclosure.path) & differs;
            add(condition, Term::TRUE, Sign::Message(span.clone()));
        }
    }
    let loops = relation.loops.iter();
    for endless in loops.filter(|it| it.limit.is_none() && !secrecy.ignores_termination) {
        let sign = Sign::Endless(endless.cause.span.clone());
        add(stays(view, twin, relation, endless), Term::TRUE, sign);
    }
    all
}

/// What must happen if the first run stays in this loop for ever, and the second ends. Going inwards
/// from the outermost loop, the second run fails to enter one, or leaves one that the first goes on in.
fn stays(view: &View, twin: &Twin, relation: &Relation<'_>, endless: &Loop) -> Term {
    let (mut ways, mut ends, mut is_aligned) = (Vec::new(), view.ends(), Term::TRUE);
    for own in relation.around(endless.count) {
        let is_level = own.count.term().equals(twin.of(own.count.term()));
        let parts = (own.entry & !twin.of(own.entry)) | (own.back & is_level);
        ways.push(is_aligned & twin.of(ends) & parts);
        ends = own.back | Term::any(Relation::stops(view, own));
        is_aligned = is_aligned & is_level;
    }
    Term::any(ways)
}

//! Shows that one function meets a `requires` at each of its calls.

use orhalt_ir::{Clause, Name};
use orhalt_obligations::{Counterexample, Lemma, Remark};

use super::attempt::{Attempt, Case};
use super::proof::Depth;
use crate::execute::{Duty, Standings, Subject};
use crate::index::{Index, Item};
use crate::remark::location;
use crate::smt::Oracle;
use crate::solver::Account;
use crate::witness::{Aim, Finder};

/// Why some calls are not shown to meet a `requires`.
#[derive(Debug)]
pub struct Lapse {
    pub reason: Remark,
    /// The path of a function, and an input on which it makes a call that does not.
    pub example: Option<(String, Counterexample)>,
}

impl From<Remark> for Box<Lapse> {
    fn from(reason: Remark) -> Self {
        let example = None;
        Self::new(Lapse { reason, example })
    }
}

pub fn meets<'p>(
    tools: (&'p Index<'p>, &Account<'_>),
    item: Item<'p>,
    duty: &Duty<'p>,
) -> Result<Vec<Lemma>, Box<Lapse>> {
    super::with_oracle(tools, &Standings::new(), item, |subject, oracle| {
        let subject = Subject {
            duty: Some(duty),
            ..subject
        };
        decide(subject, oracle, duty.is_ignored)
    })
}

fn decide(
    subject: Subject<'_, '_>,
    oracle: &mut Oracle<'_>,
    is_ignored: &dyn Fn(&Clause) -> bool,
) -> Result<Vec<Lemma>, Box<Lapse>> {
    let function = subject.item.function;
    oracle.label = format!("{} calls", function.path);
    let attempt = Attempt::of_calls(subject)?;
    let events = attempt.machine.trace.events.iter();
    let owed = events.filter(|it| Duty::is_about(it));
    let cases = Vec::from_iter(owed.map(Case::from));
    let mut lemmas = attempt.lemmas(|_| true);
    lemmas.retain(|Lemma { row, .. }| {
        let owner = subject.typing.index.function(&Name::new(&*row.function));
        (owner.and_then(|it| it.clauses().get(row.clause))).is_none_or(|it| !is_ignored(it))
    });
    let mut proof = attempt.prove(oracle, &cases, &lemmas, Depth::Direct);
    if proof.is_err() && attempt.has_loops() {
        proof = attempt.prove(oracle, &cases, &lemmas, Depth::Inferred);
    }
    let mut gap = match proof {
        Ok(proof) => return Ok(proof.lemmas.into_iter().collect()),
        Err(gap) => gap,
    };
    let mut finder = Finder::new(subject, Aim::Duty);
    let example = (finder.along(oracle, gap.formula, &attempt.inputs))
        .or_else(|| finder.nearby(oracle))
        .map(|it| finder.describe(it));
    let reason = match (&example, gap.case.event.take()) {
        (Some(example), _) => example.failure.clone(),
        (_, Some((_, cause))) if cause.code == Duty::UNSEEN => Remark::from(&*cause),
        (_, call) => Remark {
            location: location(call.as_ref().map_or(&function.span, |it| &it.1.span)),
            ..gap.blame(oracle, &function.span)
        },
    };
    let example = example.map(|it| (function.path.clone(), it));
    Err(Box::new(Lapse { reason, example }))
}

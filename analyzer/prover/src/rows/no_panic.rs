//! Settles `no_panic`.

use orhalt_obligations::{Outcome, Remark};

use super::attempt::Attempt;
use super::proof::{Depth, Lemmas, Proof};
use super::{Verdict, Verdicts, traits};
use crate::execute::{Standing, Subject};
use crate::remark::without_checks;
use crate::smt::Oracle;
use crate::witness::{Aim, Finder};

pub(super) fn settle(
    subject: Subject<'_, '_>,
    oracle: &mut Oracle<'_>,
    rows: &[usize],
) -> Verdicts {
    oracle.label = format!("{} no_panic", subject.item.function.path);
    let mut verdict = |row: usize| {
        let mut offered = Lemmas::new();
        let outcome = decide(subject, oracle, row, &mut offered)
            .unwrap_or_else(|reason| Outcome::Undecided(without_checks(reason)));
        let standing = Standing::Proved {
            rests_on_own_checks: false,
        };
        Verdict {
            standing: matches!(outcome, Outcome::Holds(_)).then_some(standing),
            available: offered.into_iter().map(|it| it.row).collect(),
            ..outcome.into()
        }
    };
    rows.iter().map(|row| (*row, verdict(*row))).collect()
}

fn decide(
    subject: Subject<'_, '_>,
    oracle: &mut Oracle<'_>,
    row: usize,
    offered: &mut Lemmas,
) -> Result<Outcome, Remark> {
    traits::admits_all_inputs(subject.item, row)?;
    let accept = |oracle: &mut Oracle<'_>, attempt: &Attempt<'_, '_>, proof: Proof| match attempt
        .vacuity(oracle, &proof)
    {
        Some(vacuity) => Err(vacuity),
        None => Ok(Outcome::Holds(proof.lemmas.into_iter().collect())),
    };
    let (mut finder, mut reason) = (Finder::new(subject, Aim::Panic), None);
    for modular in [true, false] {
        let attempt = Attempt::of_panics(subject, modular)?;
        let (cases, lemmas) = (attempt.panics(), attempt.lemmas(|_| true));
        offered.extend(lemmas.iter().cloned());
        let mut gap = match attempt.prove(oracle, &cases, &lemmas, Depth::Direct) {
            Ok(proof) => return accept(oracle, &attempt, proof),
            Err(gap) => gap,
        };
        if let Some(example) = finder
            .along(oracle, gap.formula, &attempt.inputs)
            .or_else(|| finder.nearby(oracle))
        {
            return Ok(Outcome::Broken(finder.describe(example)));
        }
        if attempt.has_loops() {
            gap = match attempt.prove(oracle, &cases, &lemmas, Depth::Inferred) {
                Ok(proof) => return accept(oracle, &attempt, proof),
                Err(gap) => gap,
            };
            if let Some(example) = finder.along(oracle, gap.formula, &attempt.inputs) {
                return Ok(Outcome::Broken(finder.describe(example)));
            }
        }
        reason = Some(gap.blame(oracle, &subject.item.clauses()[row].span));
        if !attempt.machine.was_modular {
            break;
        }
    }
    match finder.further(oracle) {
        Some(example) => Ok(Outcome::Broken(finder.describe(example))),
        None => Err(reason.expect("the first attempt gave a reason")),
    }
}

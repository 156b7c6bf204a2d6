//! Warns of hints that fail, and of checkers that may overflow. No verdict depends on either.

use orhalt_ir::ClauseKind;
use orhalt_obligations::{Outcome, Remark};

use super::Verdicts;
use super::attempt::Attempt;
use crate::execute::{Event, Subject};
use crate::infer::infer;
use crate::remark::remark;
use crate::smt::{Effort, Oracle};
use crate::term::{Substitution, Term};

/// Adds the warnings about rows to their verdicts, and gives the others.
pub(super) fn review(
    subject: Subject<'_, '_>,
    oracle: &mut Oracle<'_>,
    verdicts: &mut Verdicts,
) -> Vec<Remark> {
    let Ok(attempt) = Attempt::of_predicates(subject, true) else {
        return Vec::new();
    };
    oracle.label = format!("{} warnings", subject.item.function.path);
    let is_requires = |clause: usize| subject.item.clauses()[clause].kind == ClauseKind::Requires;
    let switches = attempt.switches(&attempt.lemmas(|it| is_requires(it.row.clause)));
    let of_checks = attempt
        .checks
        .iter()
        .map(|(row, check)| (*row, &check.events));
    for (row, events) in attempt
        .run
        .admission
        .iter()
        .map(|(row, events)| (*row, events))
        .chain(of_checks)
    {
        let verdict = verdicts
            .entry(row)
            .or_insert_with(|| Outcome::Assumed.into());
        // A checker that is itself proved does not overflow.
        if !matches!(verdict.outcome, Outcome::Holds(_))
            || subject.meaning(row).definition.is_some()
        {
            verdict.warnings.extend(overflow(oracle, &switches, events));
        }
    }
    failed_hints(oracle, &attempt, &switches)
}

fn overflow(oracle: &mut Oracle<'_>, switches: &Substitution, events: &[Event]) -> Option<Remark> {
    let mut overflows = events.iter().filter(|it| it.cause.code == "overflow");
    let event =
        overflows.find(|it| !oracle.refutes(switches.apply(it.condition), Effort::Light))?;
    Some(remark(
        "checker-overflow",
        "the checker may overflow here",
        &event.cause.span,
    ))
}

fn failed_hints(
    oracle: &mut Oracle<'_>,
    attempt: &Attempt<'_, '_>,
    switches: &Substitution,
) -> Vec<Remark> {
    let trace = &attempt.machine.trace;
    let cases: Vec<Term> = trace
        .hints
        .iter()
        .map(|it| switches.apply(it.path & !it.claim))
        .collect();
    let invariants = infer(oracle, trace, switches, &cases);
    let mut warnings: Vec<Remark> = Vec::new();
    for (hint, case) in trace.hints.iter().zip(cases) {
        let message = match hint.is_on_entry {
            Some(true) => "this hint is not shown to hold on entry to the loop",
            Some(false) => "this hint is not shown to hold after an iteration",
            None => "this hint is not shown to hold",
        };
        let warning = remark("failed-hint", message, &hint.span);
        let is_new = warnings.iter().all(|it| it.location != warning.location);
        if is_new && !invariants.ask(oracle, case, Effort::Full).is_impossible() {
            warnings.push(warning);
        }
    }
    warnings
}

//! Warns of hints that fail, and of checkers that overflow or halt. No verdict depends on these.

use orhalt_ir::ClauseKind;
use orhalt_obligations::{Counterexample, Outcome, Remark};

use super::Verdicts;
use super::attempt::Attempt;
use crate::execute::{Event, Subject};
use crate::infer::infer;
use crate::remark::remark;
use crate::smt::{Effort, Oracle};
use crate::term::{Substitution, Term};
use crate::witness::{Aim, Finder};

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
    for (row, verdict) in verdicts
        .iter_mut()
        .filter(|(_, it)| matches!(it.outcome, Outcome::Holds(_)))
    {
        verdict
            .warnings
            .extend(needless_halt(oracle, &attempt, &switches, *row));
    }
    failed_hints(oracle, &attempt, &switches)
}

/// A proved row's check runs in a plain build, and may say something else than the row means.
fn needless_halt(
    oracle: &mut Oracle<'_>,
    attempt: &Attempt<'_, '_>,
    switches: &Substitution,
    row: usize,
) -> Option<Remark> {
    let (check, meaning) = (attempt.checks.get(&row)?, attempt.meanings.get(&row)?);
    let is_same = attempt.subject.meaning(row).definition.is_none() && attempt.run.keeps_exactly();
    if is_same || check.holds == meaning.holds {
        return None;
    }
    let formula = switches.apply(attempt.exit & !check.holds);
    let mut finder = Finder::new(attempt.subject, Aim::Halts(row));
    let example = finder
        .along(oracle, formula, &attempt.inputs)
        .or_else(|| finder.nearby(oracle))?;
    let Counterexample {
        inputs,
        mut failure,
        ..
    } = finder.describe(example);
    let inputs: Vec<String> = inputs
        .iter()
        .map(|(name, value)| format!(" {name} = {value}"))
        .collect();
    let when = if inputs.is_empty() { "" } else { " for" };
    failure.code = "needless-halt".to_owned();
    failure.message = format!(
        "the obligation is proved, but its check halts{when}{}",
        inputs.join(",")
    );
    Some(failure)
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

//! Shows that the check of a proved row does nothing, so that a build may leave it out.
//!
//! The row's proof is not enough. A checker may be stricter than its definition, and a clone or a
//! snapshot runs on entry, where it could panic, and so spare other proofs some inputs.

use orhalt_ir::{ClauseKind, Moment};
use orhalt_obligations::{Basis, Lemma, Outcome};

use super::Verdicts;
use super::attempt::{Attempt, Case};
use super::proof::Depth;
use crate::execute::{Subject, clauses};
use crate::smt::Oracle;

/// The positions of the proved clauses whose code is idle.
pub(super) fn idle_clauses(
    subject: Subject<'_, '_>,
    oracle: &mut Oracle<'_>,
    verdicts: &Verdicts,
) -> Vec<usize> {
    oracle.label = format!("{} removal", subject.item.function.path);
    let mut attempt = None;
    let is_idle = |row: &usize| {
        let Some(Outcome::Holds(lemmas)) = verdicts.get(row).map(|it| &it.outcome) else {
            return false;
        };
        let meaning = subject.meaning(*row);
        let Some(checker) = meaning.checker else {
            return true;
        };
        let contract = subject.item.function.contract.iter();
        let keeps_nothing = checker.inputs.iter().all(|input| {
            let mut parameters = contract.clone().flat_map(|it| &it.parameters).flatten();
            let is_parameter = parameters.any(|it| it.is_read_by(input));
            input.snapshot.is_none() && (input.moment == Moment::Exit || !is_parameter)
        });
        // The proof was then of the very code that runs.
        if meaning.definition.is_none() && keeps_nothing {
            return true;
        }
        let attempt = attempt.get_or_insert_with(|| Attempt::of_predicates(subject, true).ok());
        (attempt.as_mut()).is_some_and(|it| does_nothing(it, oracle, *row, lemmas))
    };
    let rows = clauses(subject.item, ClauseKind::Satisfies);
    rows.filter(is_idle).collect()
}

/// Assumes only the `requires`, the row itself and the lemmas of its proof, all of which stand
/// wherever the row is proved.
fn does_nothing(
    attempt: &mut Attempt<'_, '_>,
    oracle: &mut Oracle<'_>,
    row: usize,
    of_proof: &[Lemma],
) -> bool {
    let Ok(on_entry) = (attempt.machine).keeping(&attempt.inputs, &attempt.run, row) else {
        return false;
    };
    let (Some(check), Some(meaning)) = (attempt.checks.get(&row), attempt.meanings.get(&row))
    else {
        return false;
    };
    let subject = attempt.subject;
    let mut cases: Vec<Case> = on_entry.iter().map(Case::from).collect();
    if subject.meaning(row).definition.is_some() || !attempt.run.keeps_exactly() {
        let denial = (check.holds != meaning.holds).then_some(Case {
            condition: check.fails,
            core: check.fails,
            event: None,
        });
        let on_exit = check.events.iter().map(Case::from).chain(denial);
        cases.extend(on_exit.map(|it| Case {
            condition: it.condition & attempt.exit,
            ..it
        }));
    }
    let mut lemmas = attempt.lemmas(|_| true);
    lemmas.retain(|it| {
        let is_own = it.row.function == subject.item.function.name.as_str();
        let is_premise = || subject.item.clauses()[it.row.clause].kind == ClauseKind::Requires;
        let is_itself = it.row.clause == row && it.basis == Basis::Proof;
        of_proof.contains(it) || (is_own && (is_itself || is_premise()))
    });
    let mut holds = |depth| attempt.prove(oracle, &cases, &lemmas, depth).is_ok();
    cases.is_empty() || holds(Depth::Direct) || (attempt.has_loops() && holds(Depth::Inferred))
}

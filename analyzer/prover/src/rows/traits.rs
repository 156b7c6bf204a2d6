//! What a row says because of a trait: that a check is not run, or that a proof assumes its impls.

use orhalt_ir::{Clause, ClauseKind, Name, Origin, Type};
use orhalt_obligations::{Outcome, Remark};

use super::Verdict;
use crate::execute::ALL_IMPLS;
use crate::index::{Index, Item};
use crate::remark::remark;

/// Refuses a trait's `no_panic` in an impl that halts on inputs which the trait allows.
pub(super) fn admits_all_inputs(item: Item<'_>, row: usize) -> Result<(), Remark> {
    let (inherited, own) = item.clauses().split_at(item.inherited());
    match own.iter().find(|it| it.kind == ClauseKind::Requires) {
        Some(clause) if row < inherited.len() => {
            let message = "this may halt on an input for which the trait promises `no_panic`";
            Err(remark("stronger-requires", message, &clause.span))
        }
        _ => Ok(()),
    }
}

/// Turns each lemma that a trait has no other impls into a warning.
pub(super) fn state_assumptions(clause: &Clause, verdict: &mut Verdict) {
    verdict.available.retain(|row| row.clause != ALL_IMPLS);
    let Outcome::Holds(lemmas) = &mut verdict.outcome else {
        return;
    };
    for assumed in lemmas.extract_if(.., |it| it.row.clause == ALL_IMPLS) {
        let message = format!(
            "the proof assumes that any impl of `{}` outside the analysed crates meets its \
             obligations",
            Type::Adt(Name::new(assumed.row.function), Vec::new())
        );
        (verdict.warnings).push(remark("unseen-impls", message, &clause.span));
    }
}

/// Says how to get the check of a trait's clause that this impl does not run.
pub(super) fn explain_skipped<'p>(
    index: &Index<'p>,
    item: Item<'p>,
    clause: &'p Clause,
    outcome: &mut Outcome,
) {
    if clause.origin != Origin::Skipped {
        return;
    }
    let message = "this impl does not run the trait's check";
    let skipped = remark("not-enforced", message, &item.function.span);
    let written = Clause {
        origin: Origin::Own,
        ..clause.clone()
    };
    let meaning = index.meaning(&written, item.owner);
    let has_checker = meaning.checker.is_some() || !meaning.extras.is_empty();
    let help = (skipped.help.as_ref()).map(|how| format!("{message}; to run it, {how}"));
    match outcome {
        _ if clause.kind == ClauseKind::Requires => *outcome = Outcome::Undecided(skipped),
        Outcome::Undecided(reason) if has_checker => reason.help = help,
        Outcome::Broken(example) if has_checker => {
            example.failure.help = help.map(|it| format!("fix the function; {it}"));
        }
        _ => {}
    }
}

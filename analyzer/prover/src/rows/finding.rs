//! Describes a row in the terms of the report.

use orhalt_ir::{Clause, ClauseKind, FunctionKind, Origin, Predicate, Role, Secrecy};
use orhalt_obligations::{Code, Finding, Kept, Kind, Meaning, Remark, RowId};

use super::{Verdict, traits};
use crate::index::{Index, Item, is_no_panic, is_noninterference};
use crate::remark::{location, remark};

pub(super) fn row_id(item: Item<'_>, clause: usize) -> RowId {
    let function = item.function.name.to_string();
    RowId { function, clause }
}

pub(super) fn finding<'p>(
    index: &Index<'p>,
    item: Item<'p>,
    at: usize,
    mut verdict: Verdict,
) -> Finding {
    let clause = &item.clauses()[at];
    let meaning = index.meaning(clause, item.owner);
    traits::state_assumptions(clause, &mut verdict);
    traits::explain_skipped(index, item, clause, &mut verdict.outcome);
    verdict.warnings.extend(cancellation(item, clause));
    let place = |predicate: &Predicate| location(&predicate.span);
    let certain = meaning.extras.iter().filter(|(_, is_certain)| *is_certain);
    Finding {
        id: row_id(item, at),
        package: item.owner.package.clone(),
        function: item.function.path.clone(),
        obligation: clause.written.clone(),
        kind: match clause.kind {
            ClauseKind::Requires => Kind::Requires,
            ClauseKind::Satisfies if is_no_panic(clause) => Kind::NoPanic,
            ClauseKind::Satisfies if is_noninterference(clause) => Kind::Noninterference,
            ClauseKind::Satisfies => Kind::Satisfies,
        },
        selected: item.owner.role == Role::Selected,
        location: location(&clause.span),
        attribute_line: clause.attribute_line,
        meaning: Meaning {
            text: (clause.secrecy.as_ref()).map_or_else(|| meaning.text.to_owned(), promise),
            definition: meaning.definition.map(place),
            checker: meaning.checker.map(place),
            extras: certain.map(|(predicate, _)| place(predicate)).collect(),
            fail_stop: item.owner.fail_stop,
            is_skipped: verdict.is_uncovered
                || matches!(clause.origin, Origin::Skipped | Origin::Struct),
            is_invariant: false,
            policy: None,
            releases: verdict.releases,
        },
        outcome: verdict.outcome,
        available: verdict.available.into_iter().collect(),
        warnings: verdict.warnings,
        code: Code {
            site: clause.site.clone(),
            obstacle: (!meaning.extras.is_empty())
                .then_some(Kept::ExtraChecker)
                .or((clause.origin != Origin::Own).then_some(Kept::Inherited)),
            ..Code::default()
        },
        signoff: None,
        seal: verdict.seal,
    }
}

/// The text of `noninterference`.
fn promise(secrecy: &Secrecy) -> String {
    let rest = match (secrecy.ignores_panics, secrecy.ignores_termination) {
        (false, false) => "Nor do its panics and halts, or whether it ends.",
        (false, true) => "Nor do its panics and halts. Whether it ends may.",
        (true, false) => "Nor does whether it ends. Its panics and halts may.",
        (true, true) => "Its panics and halts may, and so may whether it ends.",
    };
    format!("Its public outputs do not depend on its secrets, beyond what it releases. {rest}")
}

/// A future that is dropped never gets to its checks.
fn cancellation(item: Item<'_>, clause: &Clause) -> Option<Remark> {
    let is_exposed = item.function.kind == FunctionKind::Async
        && clause.kind == ClauseKind::Satisfies
        && clause.origin != Origin::Struct
        && !clause.obligation.is_ownerless()
        && !clause.obligation.is_pure()
        && !item.function.contract.as_ref()?.halts_on_cancel;
    let message = "cancellation is not covered: a future that is dropped is not checked";
    is_exposed.then(|| remark("cancellation", message, &clause.span))
}

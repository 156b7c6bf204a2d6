//! Describes a row in the terms of the report.

use orhalt_ir::{ClauseKind, Predicate, Role};
use orhalt_obligations::{Code, Finding, Kept, Kind, Meaning, RowId};

use super::Verdict;
use crate::index::{Index, Item, is_no_panic};
use crate::remark::location;

pub(super) fn row_id(item: Item<'_>, clause: usize) -> RowId {
    let function = item.function.name.to_string();
    RowId { function, clause }
}

pub(super) fn finding<'p>(
    index: &Index<'p>,
    item: Item<'p>,
    at: usize,
    verdict: Verdict,
) -> Finding {
    let clause = &item.clauses()[at];
    let meaning = index.meaning(clause, item.owner);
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
            ClauseKind::Satisfies => Kind::Satisfies,
        },
        selected: item.owner.role == Role::Selected,
        location: location(&clause.span),
        attribute_line: clause.attribute_line,
        meaning: Meaning {
            text: meaning.text.to_owned(),
            definition: meaning.definition.map(place),
            checker: meaning.checker.map(place),
            extras: certain.map(|(predicate, _)| place(predicate)).collect(),
            fail_stop: item.owner.fail_stop,
        },
        outcome: verdict.outcome,
        available: verdict.available.into_iter().collect(),
        warnings: verdict.warnings,
        code: Code {
            site: clause.site.clone(),
            obstacle: (!meaning.extras.is_empty()).then_some(Kept::ExtraChecker),
            ..Code::default()
        },
    }
}

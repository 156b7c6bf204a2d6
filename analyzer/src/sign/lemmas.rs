//! The rows that a signer could assume. A sign-off lasts only while they are met.
//!
//! No digest shows that: a struct's invariant falls with a function that the row never reaches, and
//! a signed lemma with its entry.

use std::collections::BTreeSet;

use orhalt_obligations::{Finding, Kind, Rows};

use super::file::{Subject, printable};
use super::subject_of;
use crate::report::{Implication, Report};

fn name(finding: &Finding) -> String {
    let subject = subject_of(finding);
    format!("{} of {}", subject.obligation, subject.function)
}

/// What the report prints under "left to show". A `requires` cannot cease to be met.
pub(super) fn offered(report: &Report, subject: &Subject) -> Vec<String> {
    let rows = report
        .rows
        .selected()
        .filter(|it| subject_of(&it.finding) == *subject);
    let lemmas = rows
        .filter_map(|it| Implication::of(report, it))
        .flat_map(|it| it.lemmas);
    let lemmas = lemmas.map(|it| &it.row.finding);
    let others = lemmas.filter(|it| it.kind != Kind::Requires && subject_of(it) != *subject);
    Vec::from_iter(BTreeSet::from_iter(others.map(name)))
}

/// Decides the statuses, with each sign-off stale that has lost a lemma, directly or not.
pub fn decide(mut findings: Vec<Finding>) -> Rows {
    let is_exposed = |it: &Finding| {
        it.signoff
            .iter()
            .any(|it| it.is_current() && !it.lemmas.is_empty())
    };
    while findings.iter().any(is_exposed) {
        let rows = orhalt_obligations::decide(findings.clone());
        let unmet = rows.all().iter().filter(|it| !it.status.is_met());
        let unmet = BTreeSet::from_iter(unmet.map(|it| name(&it.finding)));
        let mut is_settled = true;
        let signoffs = findings.iter_mut().flat_map(|it| &mut it.signoff);
        for signoff in signoffs.filter(|it| it.is_current()) {
            let lost = signoff.lemmas.iter().filter(|it| unmet.contains(*it));
            let lost = lost.map(|it| format!("the lemma `{}` is no longer met", printable(it)));
            signoff.changes.extend(lost);
            is_settled &= signoff.is_current();
        }
        if is_settled {
            return rows;
        }
    }
    orhalt_obligations::decide(findings)
}

//! The one place where statuses and removals are decided.

use std::collections::BTreeMap;

use crate::proofs::{self, Flaw, Judgement};
use crate::{Finding, Kind, Lemma, Outcome, Remark, Row, RowId, Rows, Status, removal};

/// Gives each finding its status, and says whether its check may be removed.
///
/// A proof counts only when its lemmas stand, and no two rows justify each other except by
/// induction. The statuses do not depend on the order of the findings.
pub fn decide(mut findings: Vec<Finding>) -> Rows {
    let positions = unique_positions(&findings);
    crate::invariants::gather(&mut findings, &positions);
    let judgements = proofs::judge(&findings, &positions);
    let reasons: Vec<_> = (findings.iter().zip(&judgements))
        .map(|(finding, judgement)| reason(finding, judgement, &findings, &judgements))
        .collect();
    let mut rows: Vec<Row> = (findings.into_iter().zip(&judgements).zip(reasons))
        .map(|((finding, judgement), reason)| {
            let status = status(&finding, judgement);
            Row {
                relies_on: relies_on(&finding, status, &positions),
                finding,
                status,
                reason,
                signed_lemmas: Vec::new(),
                kept: None,
            }
        })
        .collect();
    crate::signoff::trace(&mut rows, &positions);
    for (kept, row) in removal::kept(&rows).into_iter().zip(&mut rows) {
        row.kept = kept;
    }
    Rows { rows, positions }
}

/// An id that occurs twice names no row, so that a proof never rests on the wrong one.
fn unique_positions(findings: &[Finding]) -> BTreeMap<RowId, usize> {
    let mut positions = BTreeMap::new();
    for (position, finding) in findings.iter().enumerate() {
        positions
            .entry(&finding.id)
            .and_modify(|known| *known = None)
            .or_insert(Some(position));
    }
    positions
        .into_iter()
        .filter_map(|(id, position)| Some((id.clone(), position?)))
        .collect()
}

fn status(finding: &Finding, judgement: &Judgement) -> Status {
    if finding.kind == Kind::Requires && finding.has_check() {
        Status::Checked
    } else if let Some(Ok(_)) = judgement {
        Status::Proved
    } else if let Outcome::Broken(_) = finding.outcome {
        Status::Refuted
    } else if finding.has_check() {
        Status::Checked
    } else if finding.is_signed() {
        Status::Signed
    } else if finding.signoff.is_some() {
        Status::Stale
    } else {
        Status::Open
    }
}

fn relies_on(finding: &Finding, status: Status, positions: &BTreeMap<RowId, usize>) -> Vec<Lemma> {
    let (Status::Proved, Outcome::Holds(lemmas)) = (status, &finding.outcome) else {
        return Vec::new();
    };
    let mut lemmas = lemmas.clone();
    // The order of ids differs between machines, and that of the findings does not.
    lemmas.sort_by_key(|lemma| (positions[&lemma.row], lemma.basis));
    // A check sorts first, and is the basis to keep: it must stay in the build.
    lemmas.dedup_by(|later, earlier| later.row == earlier.row);
    lemmas
}

fn reason(
    finding: &Finding,
    judgement: &Judgement,
    findings: &[Finding],
    all: &[Judgement],
) -> Option<Remark> {
    match (&finding.outcome, judgement) {
        // An invariant's own row is not listed, so this says what is wrong with it.
        (_, Some(Err(Flaw::UnprovedLemma(at)))) if findings[*at].meaning.is_invariant => {
            let invariant = &findings[*at];
            let mut why = match &all[*at] {
                Some(Err(flaw)) => describe(*flaw, invariant, findings),
                _ => reason(invariant, &None, findings, all)?,
            };
            let (name, structure) = (&invariant.obligation, &invariant.function);
            let cause = why.message.replace("its proof needs", "that needs");
            why.message =
                format!("its proof needs `{name}` to hold of every `{structure}`, but {cause}");
            "unproved-lemma".clone_into(&mut why.code);
            Some(why)
        }
        (_, Some(Err(flaw))) => Some(describe(*flaw, finding, findings)),
        (Outcome::Undecided(remark), _) => Some(remark.clone()),
        (Outcome::Broken(example) | Outcome::Halts(example), _) => Some(example.failure.clone()),
        (Outcome::Assumed, _) if finding.kind != Kind::Requires => Some(Remark {
            code: "not-attempted".to_owned(),
            message: "no proof was attempted".to_owned(),
            location: finding.location.clone(),
            help: None,
        }),
        (Outcome::Assumed | Outcome::Holds(_), _) => None,
    }
}

fn describe(flaw: Flaw, finding: &Finding, findings: &[Finding]) -> Remark {
    let name = |row: &Finding| format!("`{}` of `{}`", row.obligation, row.function);
    let remark = |code: &str, at: &Finding, message, help| Remark {
        code: code.to_owned(),
        message,
        location: at.location.clone(),
        help,
    };
    match flaw {
        Flaw::UnknownLemma => {
            let message = "its proof needs a row that this run does not have".to_owned();
            remark("unknown-lemma", finding, message, None)
        }
        Flaw::UnprovedLemma(lemma) => {
            let lemma = &findings[lemma];
            let message = format!("its proof needs {}, which is not proved", name(lemma));
            let help = format!("settle {} first", name(lemma));
            remark("unproved-lemma", lemma, message, Some(help))
        }
        Flaw::UncheckedLemma(lemma) => {
            let lemma = &findings[lemma];
            let (fault, help) = if lemma.meaning.is_skipped {
                ("is not enforced", format!("settle {} first", name(lemma)))
            } else if !lemma.has_check() {
                ("has no checker", format!("settle {} first", name(lemma)))
            } else if !lemma.meaning.fail_stop {
                let help = "build without `--cfg orhalt_on_violation=\"panic\"`";
                ("does not halt when it fails", help.to_owned())
            } else {
                ("is refuted", format!("settle {} first", name(lemma)))
            };
            let message = format!("its proof needs {}, which {fault}", name(lemma));
            remark("unchecked-lemma", lemma, message, Some(help))
        }
        Flaw::Circular(other) => {
            let other = &findings[other];
            let message = if other.id == finding.id {
                "its proof rests on itself".to_owned()
            } else {
                format!("it and {} would justify each other", name(other))
            };
            remark("circular-proof", other, message, None)
        }
    }
}

//! Phrases that every format shares, so that all say the same. None is escaped for any format.

use orhalt_obligations::{
    Basis, Counterexample, Kind, Location, Requirement, Row, Signoff, Split, Status,
};

use super::{Report, policy, printable};
use crate::gate::Change;

pub fn name(row: &Row) -> String {
    format!("`{}` of `{}`", row.finding.obligation, row.finding.function)
}

pub fn position(location: &Location) -> String {
    format!("{}:{}", location.file, location.line)
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Prose that was wrapped in its file, on one line and safe for a terminal.
pub fn one_line(text: &str) -> String {
    printable(&Vec::from_iter(text.split_whitespace()).join(" "))
}

/// What the obligation says.
pub fn text(row: &Row) -> &str {
    match row.finding.meaning.text.trim() {
        "" if row.finding.kind == Kind::NoPanic => {
            "No panic, overflow or halt on any input that meets the `requires`."
        }
        text => text,
    }
}

/// What the row's status rests on, or why it has no better one.
pub fn detail(report: &Report, row: &Row) -> String {
    match (row.status, &row.finding.signoff, &row.reason) {
        (Status::Signed, Some(signoff), _) => signature(signoff),
        (Status::Stale, Some(signoff), _) => signoff.changes.join("; "),
        (_, _, Some(reason)) => reason.message.clone(),
        _ if row.finding.kind == Kind::Requires => "required on entry".to_owned(),
        _ => support(report, row, "`"),
    }
}

/// What a proof rests on, with `mark` around each name.
pub fn support(report: &Report, row: &Row, mark: &str) -> String {
    let marked = |name: &str| format!("{mark}{name}{mark}");
    let short = |lemma: &Row| match lemma.finding.id.function == row.finding.id.function {
        true => marked(&lemma.finding.obligation),
        false => format!(
            "{} of {}",
            marked(&lemma.finding.obligation),
            marked(&lemma.finding.function)
        ),
    };
    let direct = (report.rows.lemmas_of(row))
        .filter(|(lemma, basis)| lemma.finding.id != row.finding.id && *basis != Basis::Signoff)
        .map(|(lemma, _)| short(lemma));
    let signed = (report.signed_lemmas(row)).map(|it| format!("the sign-off of {}", short(it)));
    let lemmas: Vec<String> = direct.chain(signed).collect();
    let lemmas = (!lemmas.is_empty()).then(|| format!("rests on {}", lemmas.join(", ")));
    let mut places =
        Vec::from_iter((row.finding.meaning.releases.iter()).map(|it| position(&it.location)));
    places.dedup();
    let releases = (!places.is_empty()).then(|| format!("releases at {}", places.join(", ")));
    let phrases = policy::support(row)
        .into_iter()
        .chain(releases)
        .chain(lemmas);
    Vec::from_iter(phrases).join("; ")
}

/// What an argument for a row starts from, besides lemmas.
pub fn ground(report: &Report, row: &Row) -> String {
    let Some(requirement) = report.split_by(row) else {
        return format!("the code of `{}`", row.finding.function);
    };
    let parts = (requirement.parts.iter()).map(|it| &report.case.requirements[*it].id);
    let names = requirement
        .obligations
        .iter()
        .map(|it| &it.name)
        .chain(parts);
    let names = Vec::from_iter(names.map(|it| format!("`{it}`"))).join(" and ");
    format!("{names}, of the same values")
}

/// How a proof uses a lemma.
pub fn role(lemma: &Row, basis: Basis) -> &'static str {
    match (basis, lemma.finding.kind) {
        (Basis::Check, Kind::Requires) => "checked on entry",
        (Basis::Check, _) => "its run-time check",
        (Basis::Signoff, _) => "its sign-off",
        (Basis::Proof, _) => "its proof",
        (Basis::Induction, _) if lemma.finding.meaning.is_invariant => "the struct's invariant",
        (Basis::Induction, _) => "assumed of recursive calls, by induction",
    }
}

pub fn signature(signoff: &Signoff) -> String {
    let day = signoff.date.split(['T', ' ']).next().unwrap_or_default();
    format!("signed by {} on {day}", signoff.by)
}

pub fn execution(example: &Counterexample) -> Vec<String> {
    let list = |values: &[(String, String)]| {
        let each = values.iter().map(|(name, it)| format!("{name} = {it}"));
        each.collect::<Vec<_>>().join(", ")
    };
    let mut notes = vec![match example.inputs.as_slice() {
        [] => "the function takes no input".to_owned(),
        inputs => format!("called with {}", list(inputs)),
    }];
    if !example.outputs.is_empty() {
        notes.push(format!("returns with {}", list(&example.outputs)));
    }
    if let Some(other) = &example.other {
        notes.push(format!("but called with {}", list(&other.inputs)));
        notes.push(match other.outputs.as_slice() {
            [] => "it fails".to_owned(),
            outputs => format!("it returns with {}", list(outputs)),
        });
        if example.outputs.is_empty() {
            notes.insert(1, "it fails".to_owned());
        }
    }
    notes
}

/// Whether the theorem holds and if not why, without a full stop.
pub fn verdict(report: &Report) -> String {
    match (report.case.holds, report.case.gaps.as_slice()) {
        (true, _) => "The theorem holds".to_owned(),
        (false, []) => "The theorem is not shown to hold".to_owned(),
        (false, gaps) => format!("The theorem is not shown to hold: {}", gaps.join("; ")),
    }
}

pub fn standing(requirement: &Requirement) -> &'static str {
    match (requirement.is_met, requirement.is_assessed) {
        (true, _) => "met",
        (false, true) => "unmet",
        (false, false) => "unknown",
    }
}

/// Why a requirement's parts and obligations are enough.
pub fn split(report: &Report, requirement: &Requirement) -> String {
    match &requirement.split {
        Split::ByArgument => "the split is by argument only".to_owned(),
        Split::Row(id) => match report.rows.get(id) {
            Some(row) => format!("the split is {}", row.status),
            None => "the split is not shown".to_owned(),
        },
    }
}

/// A row's status in the baseline, and now.
pub fn transition(report: &Report, change: &Change) -> [String; 2] {
    let now = change.now.as_ref().and_then(|id| report.rows.get(id));
    [
        change.before.clone().unwrap_or_else(|| "new".to_owned()),
        now.map_or_else(|| "gone".to_owned(), |row| row.status.to_string()),
    ]
}

/// The parts of a text, each with whether it stood between backticks. None that did is blank.
pub fn spans(text: &str) -> Vec<(bool, &str)> {
    let parts = Vec::from_iter(text.split('`'));
    let mut inner = parts.iter().skip(1).take(parts.len().saturating_sub(2));
    if parts.len() % 2 == 0 || inner.any(|it| it.trim().is_empty()) {
        return vec![(false, text)];
    }
    (parts
        .into_iter()
        .enumerate()
        .map(|(at, it)| (at % 2 == 1, it)))
    .collect()
}

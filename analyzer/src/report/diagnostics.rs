//! Whatever needs attention, as values that several formats render.

use std::collections::HashSet;

use orhalt_obligations::{Kind, Location, Remark, Row, Status};

use super::implication::{Implication, sign_command};
use super::{Report, fail_stop_is_off, policy, printable, words};

/// How much a diagnostic matters. Exactly the errors fail the run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Note,
    Warning,
    Error,
}

/// A message about places in the source.
pub struct Diagnostic<'a> {
    pub level: Level,
    pub code: String,
    pub title: String,
    /// Places with their labels. The first is the primary one.
    pub labels: Vec<(Location, String)>,
    /// These and `help` are safe for a terminal. Only our own layout breaks their lines.
    pub notes: Vec<String>,
    pub help: Vec<String>,
    /// The row whose status it explains.
    pub row: Option<&'a Row>,
}

impl Level {
    /// The word that rustc, SARIF and GitHub have for a warning or an error.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// The warnings, then the errors, so that in a terminal those are nearest to the table.
pub fn all<'a>(report: &Report, rows: &[&'a Row]) -> Vec<Diagnostic<'a>> {
    let mut all = remarks(report, rows);
    let shortfalls = rows.iter().filter_map(|row| shortfall(report, row));
    let first_error = all.partition_point(|it| it.level < Level::Error);
    all.splice(
        first_error..first_error,
        shortfalls.filter(|it| it.level > Level::Note),
    );
    all.sort_by_key(|it| it.level);
    all
}

/// The warnings and then the errors that explain no row's status.
pub fn remarks<'a>(report: &Report, rows: &[&Row]) -> Vec<Diagnostic<'a>> {
    let of_rows = rows.iter().flat_map(|row| &row.finding.warnings);
    // A remark on a checker comes with each row that uses the checker.
    let mut seen = HashSet::new();
    let warnings = (report.warnings.iter().chain(of_rows))
        .filter(|it| seen.insert(format!("{it:?}")))
        .map(warning);
    (fail_stop_is_off(rows).then(fail_stop_warning).into_iter())
        .chain(warnings)
        .chain(report.errors.iter().map(error))
        .chain(report.lacks_rows().then(emptiness))
        .collect()
}

pub fn warning<'a>(remark: &Remark) -> Diagnostic<'a> {
    Diagnostic {
        labels: vec![(remark.location.clone(), String::new())],
        help: remark.help.iter().map(|it| printable(it)).collect(),
        ..Diagnostic::new(Level::Warning, &remark.code, &remark.message)
    }
}

fn error<'a>(remark: &Remark) -> Diagnostic<'a> {
    Diagnostic {
        level: Level::Error,
        ..warning(remark)
    }
}

fn fail_stop_warning<'a>() -> Diagnostic<'a> {
    let title = "fail-stop is off: a violation panics, and the program may go on";
    let note = "the build sets `--cfg orhalt_on_violation=\"panic\"`, so checks are no lemmas";
    Diagnostic {
        notes: vec![note.to_owned()],
        ..Diagnostic::new(Level::Warning, "fail-stop-off", title)
    }
}

/// Where a message about the whole run is shown.
pub fn manifest() -> Location {
    Location {
        file: "Cargo.toml".to_owned(),
        line: 1,
        column: 1,
        end_line: 1,
        end_column: 1,
    }
}

pub const NO_OBLIGATIONS: &str = "no-obligations";

pub fn emptiness<'a>() -> Diagnostic<'a> {
    let help = "annotate a function with `#[satisfies(..)]`, select more with `--workspace` or \
                `--features`, or pass `--allow-empty`";
    Diagnostic {
        help: vec![help.to_owned()],
        ..Diagnostic::new(Level::Error, NO_OBLIGATIONS, "no obligations were found")
    }
}

/// Why a row is not proved, or fails the run although it is.
pub fn shortfall<'a>(report: &Report, row: &'a Row) -> Option<Diagnostic<'a>> {
    let level = if report.fails(row) {
        Level::Error
    } else if !row.status.is_met() || row.counterexample().is_some() {
        Level::Warning
    } else if row.status == Status::Checked && row.reason.is_some() {
        Level::Note
    } else {
        return None;
    };
    let code = match (row.status, &row.reason) {
        (Status::Stale, _) => "stale-sign-off",
        (Status::Signed, _) | (_, None) => "denied",
        (_, Some(reason)) => &reason.code,
    };
    Some(Diagnostic {
        level,
        code: code.to_owned(),
        title: title(row),
        labels: labels(row),
        notes: notes(report, row),
        help: help(report, row),
        row: Some(row),
    })
}

fn title(row: &Row) -> String {
    let (function, obligation) = (&row.finding.function, &row.finding.obligation);
    let name = words::name(row);
    match (row.status, row.counterexample()) {
        (Status::Open, _) if row.finding.meaning.policy.is_some() => {
            format!("{name} is not shown to hold")
        }
        (Status::Proved, _) if row.signed_lemmas.is_empty() => format!("{name} is proved"),
        (Status::Proved, _) => format!("the proof of {name} rests on a sign-off"),
        (Status::Signed, _) => format!("{name} is signed off, but neither proved nor checked"),
        (Status::Stale, _) => format!("the sign-off of {name} is stale"),
        (Status::Refuted, _) => format!("`{function}` breaks `{obligation}`"),
        (Status::Open, _) => format!("{name} is neither proved nor checked"),
        (Status::Checked, Some(_)) => {
            format!("an input makes `{function}` fail its check of `{obligation}`")
        }
        (Status::Checked, None) => format!("{name} is checked, but not proved"),
    }
}

fn labels(row: &Row) -> Vec<(Location, String)> {
    let cause = (row.reason.iter()).map(|it| (it.location.clone(), it.message.clone()));
    let mut labels = Vec::from_iter(cause);
    if labels.iter().all(|(at, _)| *at != row.finding.location) {
        labels.push((row.finding.location.clone(), "the obligation".to_owned()));
    }
    labels
}

fn notes(report: &Report, row: &Row) -> Vec<String> {
    let mut notes = (row.counterexample().map(words::execution)).unwrap_or_default();
    if let (Status::Signed | Status::Stale, Some(signoff)) = (row.status, &row.finding.signoff) {
        let (signature, at) = (words::signature(signoff), &signoff.location);
        let reason = words::one_line(&signoff.reason);
        notes.push(format!("{signature} ({}): {reason}", words::position(at)));
        notes.extend(signoff.changes.iter().map(|it| format!("since then, {it}")));
    }
    let signed = report.signed_lemmas(row).map(words::name);
    notes.extend(signed.map(|name| format!("it rests on the sign-off of {name}")));
    match report.gate.failing.get(&row.finding.id) {
        Some(Some(phrase)) => notes.push(format!("it fails the run: {phrase}")),
        None if !row.status.is_met() => notes.push("it does not fail this run".to_owned()),
        _ => {}
    }
    let mut notes: Vec<String> = notes.iter().map(|it| printable(it)).collect();
    notes.extend(policy::notes(row));
    if let Some(implication) = Implication::of(report, row).filter(|_| !row.status.is_met()) {
        let lines = implication.lines().into_iter();
        let lines = lines.map(|it| format!("\n  {}", printable(&it)));
        notes.push(format!("left to show:{}", String::from_iter(lines)));
    }
    notes
}

fn help(report: &Report, row: &Row) -> Vec<String> {
    let advice = row.reason.as_ref().and_then(|it| it.help.clone());
    let advice = advice.or_else(|| next_step(row));
    let mut help = Vec::from_iter(advice.as_deref().map(printable));
    help.extend(sign_command(report, row).map(|command| {
        let command = printable(&command);
        format!("or show it yourself, and sign it off with your reason:\n  {command}")
    }));
    help
}

/// Advice for a row whose reason brings none.
fn next_step(row: &Row) -> Option<String> {
    if row.counterexample().is_some() {
        Some("fix the function, or rule the input out with `#[requires(..)]`".to_owned())
    } else if row.status.is_met() || row.finding.meaning.policy.is_some() {
        None
    } else if let Kind::NoPanic | Kind::Noninterference = row.finding.kind {
        let name = &row.finding.obligation;
        Some(format!(
            "`{name}` has no checker: simplify this code, or add a `#[requires(..)]`"
        ))
    } else {
        let name = &row.finding.obligation;
        Some(format!(
            "enforce it at run time with a `#[checks({name:?})]` function"
        ))
    }
}

impl Diagnostic<'_> {
    pub fn new(level: Level, code: &str, title: &str) -> Self {
        Self {
            level,
            code: code.to_owned(),
            title: title.to_owned(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
            row: None,
        }
    }

    /// The primary place, for the formats that need one.
    pub fn place(&self) -> Location {
        (self.labels.first()).map_or_else(manifest, |(at, _)| at.clone())
    }

    /// All that it says, for the formats that show the source themselves.
    pub fn message(&self) -> String {
        let mut first = self.title.clone();
        if self.row.is_some_and(|row| row.reason.is_some()) {
            first = format!("{first}: {}", self.labels[0].1);
        }
        let mut lines = vec![printable(&first)];
        lines.extend(self.notes.iter().map(|it| format!("note: {it}")));
        lines.extend(self.help.iter().map(|it| format!("help: {it}")));
        lines.join("\n")
    }
}

//! What a row means, what it rests on, and what is missing.

use std::collections::BTreeSet;

use orhalt_obligations::{Basis, Kind, Lemma, Location, Release, Row, RowId, Rows, Status};

use super::table::{BOLD, style};
use super::{Report, diagnostics, policy, printable, suites, words};

/// A predicate that is longer is cut short.
const MOST_SOURCE_LINES: usize = 20;

pub fn explain(report: &Report, rows: &[&Row]) -> String {
    let sections = rows.iter().flat_map(|row| sections(report, row));
    sections.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn sections(report: &Report, row: &Row) -> Vec<String> {
    let style = style(row.status);
    let mut sections = vec![format!(
        "{BOLD}{}{BOLD:#} is {style}{}{style:#} ({})\n{}",
        name(row),
        row.status,
        position(&row.finding.location),
        verdict(row),
    )];
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            let indented = lines
                .iter()
                .map(|line| format!("  {line}").trim_end().to_owned());
            let body = indented.collect::<Vec<_>>().join("\n");
            sections.push(format!("{BOLD}{title}{BOLD:#}\n{body}"));
        }
    };
    section("What it means", meaning(report, row));
    let releases = row.finding.meaning.releases.iter();
    let release = |it: &Release| {
        format!(
            "in `{}` ({})",
            printable(&it.function),
            position(&it.location)
        )
    };
    section("What it releases", releases.map(release).collect());
    section("What each back end says", policy::answers(row));
    section("Its sign-off", signoff(row));
    if row.status == Status::Proved {
        section("What it rests on", support(&report.rows, row));
    } else {
        let available = row
            .finding
            .available
            .iter()
            .filter_map(|id| report.rows.get(id));
        let describe = |lemma: &Row| format!("{}: {}", name(lemma), lemma.status);
        section("What a proof could use", available.map(describe).collect());
    }
    section("Test evidence", suites::of_row(report, row));
    section("In `cargo obligations build`", fate(&report.rows, row));
    let render = |diagnostic: diagnostics::Diagnostic| {
        let text = diagnostic.render(&report.sources);
        text.lines().map(str::to_owned).collect::<Vec<_>>()
    };
    section(
        "What is missing",
        diagnostics::shortfall(report, row)
            .map(render)
            .unwrap_or_default(),
    );
    let warnings = row.finding.warnings.iter().map(diagnostics::warning);
    section("Warnings", warnings.flat_map(render).collect());
    sections
}

fn name(row: &Row) -> String {
    printable(&words::name(row))
}

fn position(location: &Location) -> String {
    printable(&words::position(location))
}

fn verdict(row: &Row) -> String {
    let moment = match row.finding.kind {
        Kind::Requires => "entry",
        Kind::Satisfies | Kind::NoPanic | Kind::Noninterference => "return",
    };
    let consequence = if row.finding.meaning.fail_stop {
        "halts the program"
    } else {
        "panics, since fail-stop is off"
    };
    let is_of_policy = row.finding.meaning.policy.is_some();
    match row.status {
        Status::Checked if is_of_policy => {
            format!("A monitor hears each event, and a violation {consequence}.")
        }
        Status::Proved if is_of_policy && row.signed_lemmas.is_empty() => {
            "Every run of the program meets it, without a monitor.".to_owned()
        }
        Status::Refuted if is_of_policy => "Every run of the program breaks it.".to_owned(),
        Status::Open if is_of_policy => "It is not shown as its `enforce` asks.".to_owned(),
        Status::Proved if !row.signed_lemmas.is_empty() => {
            "It holds if the sign-offs that its proof rests on are right.".to_owned()
        }
        Status::Proved if row.finding.kind == Kind::NoPanic => {
            "It holds for every input.".to_owned()
        }
        Status::Proved if row.finding.kind == Kind::Noninterference => {
            "It holds of every two inputs that differ only in secrets.".to_owned()
        }
        Status::Refuted if row.finding.kind == Kind::Noninterference => {
            "Two real inputs that differ only in secrets can be told apart.".to_owned()
        }
        Status::Proved => "It holds on every normal return, without a check of its own.".to_owned(),
        Status::Checked => {
            format!("It is checked on every {moment}, and a violation {consequence}.")
        }
        Status::Signed => "It is not proved or checked, but a sign-off covers it.".to_owned(),
        Status::Stale => "Its sign-off predates a change.".to_owned(),
        Status::Refuted => "A real input breaks it, and no check stops that.".to_owned(),
        Status::Open => "It may be true, but nothing shows or enforces that.".to_owned(),
    }
}

fn signoff(row: &Row) -> Vec<String> {
    let Some(signoff) = &row.finding.signoff else {
        return Vec::new();
    };
    let (signature, at) = (words::signature(signoff), position(&signoff.location));
    let mut lines = vec![format!("It was {signature} ({at}).")];
    lines.push(format!("Reason: {}", words::one_line(&signoff.reason)));
    lines.extend(signoff.evidence.iter().map(|it| format!("Evidence: {it}")));
    lines.extend(
        signoff
            .changes
            .iter()
            .map(|it| format!("Since then, {it}.")),
    );
    lines.iter().map(|it| printable(it)).collect()
}

/// What becomes of a proved row's check.
fn fate(all: &Rows, row: &Row) -> Vec<String> {
    if row.status != Status::Proved || !row.finding.has_check() {
        return Vec::new();
    }
    let Some(kept) = row.kept else {
        return vec!["Its check is removed. Plain `cargo build` keeps it.".to_owned()];
    };
    let is_this_check = |it: &Lemma| it.row == row.finding.id && it.basis == Basis::Check;
    let users = (all.all().iter()).filter(|it| it.relies_on.iter().any(is_this_check));
    let mut lines = vec![format!("Its check stays: {kept}.")];
    lines.extend(users.map(|it| format!("  {} rests on it", name(it))));
    lines
}

fn meaning(report: &Report, row: &Row) -> Vec<String> {
    let meaning = &row.finding.meaning;
    // In the log of GitHub Actions, a line that starts with `::` is a command.
    let defused = |line: &str| match line.trim_start().starts_with("::") {
        true => line.replacen("::", "\\::", 1),
        false => line.to_owned(),
    };
    let mut lines = Vec::from_iter(words::text(row).lines().map(|it| defused(&printable(it))));
    let predicates = (meaning.definition.iter().map(|at| ("Defined", at)))
        .chain(meaning.checker.iter().map(|at| ("Checked", at)))
        .chain(meaning.extras.iter().map(|at| ("Also checked", at)));
    for (role, location) in predicates {
        lines.push(format!("{role} at {}", position(location)));
        let Some(excerpt) = report.sources.excerpt(&[location]) else {
            continue;
        };
        let source = excerpt
            .text
            .lines()
            .map(|line| printable(&line.replace('\t', "    ")));
        let mut numbered = (excerpt.first_line..).zip(source);
        for (number, line) in numbered.by_ref().take(MOST_SOURCE_LINES) {
            lines.push(format!("{number:>5} | {line}"));
        }
        lines.extend(numbered.next().map(|_| "  ...".to_owned()));
    }
    lines
}

/// The tree of lemmas under a proved row. A row's own lemmas are shown only once.
fn support(all: &Rows, row: &Row) -> Vec<String> {
    let mut lines = Vec::new();
    let mut shown: BTreeSet<&RowId> = BTreeSet::from([&row.finding.id]);
    let mut open = vec![all.lemmas_of(row)];
    while let Some(lemmas) = open.last_mut() {
        let Some((lemma, basis)) = lemmas.next() else {
            open.pop();
            continue;
        };
        let role = words::role(lemma, basis);
        let indent = 2 * (open.len() - 1);
        lines.push(format!("{:indent$}{}: {role}", "", name(lemma)));
        if basis.needs_proof() && shown.insert(&lemma.finding.id) {
            open.push(all.lemmas_of(lemma));
        }
    }
    if lines.is_empty() {
        lines.push("The code alone.".to_owned());
    }
    lines
}

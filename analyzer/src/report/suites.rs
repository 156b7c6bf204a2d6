//! Test evidence, in words that every format shares.

use orhalt_obligations::Row;

use super::table::BOLD;
use super::{Report, words};
use crate::testing::evidence::{Coverage, Outcome, Reason, Recorded, SubjectKind, Suite};

pub const CAVEAT: &str = "Tests change no status.";

/// A list of tests or failures that is longer is cut short.
const MOST_LISTED: usize = 5;

pub fn name(suite: &Suite) -> String {
    match suite.subject.kind {
        SubjectKind::Machine => format!("`{}` ({})", suite.subject.name, suite.subject.file),
        SubjectKind::Function => format!("`{}`", suite.subject.name),
    }
}

/// How many tests ended in each way.
pub fn results(suite: &Suite) -> String {
    let others = [
        (suite.failed, "failed"),
        (suite.skipped, "skipped"),
        (suite.not_run, "not run"),
    ];
    let others = others.iter().filter(|(count, _)| *count > 0);
    let others = others.map(|(count, word)| format!(", {count} {word}"));
    let passed = words::count(suite.passed, "test");
    format!("{passed} passed{}", String::from_iter(others))
}

/// A phrase for each criterion.
pub fn coverage(suite: &Suite) -> Vec<String> {
    suite.coverage.iter().map(coverage_phrase).collect()
}

pub fn coverage_phrase(it: &Coverage) -> String {
    let rest = [
        (it.infeasible, "infeasible"),
        (it.unspecified, "unspecified"),
        (it.incomplete, "incomplete"),
    ];
    let rest = rest.iter().filter(|(count, _)| *count > 0);
    let rest = String::from_iter(rest.map(|(count, word)| format!(", {count} {word}")));
    format!(
        "{}: {} of {} covered{rest}",
        it.criterion, it.covered, it.total
    )
}

/// All that qualifies the counts.
pub fn notes(suite: &Suite) -> Vec<String> {
    let failures = suite.failures.iter();
    let failures = failures.map(|it| format!("`{}` failed: {}", it.test, it.message));
    let reason = |what: &str, it: &Reason| {
        let tests = shortened(it.tests.iter().map(|it| format!("`{it}`")), "tests");
        match tests.is_empty() {
            true => format!("{what}: {}", it.reason),
            false => format!("{what}: {} ({})", it.reason, tests.join(", ")),
        }
    };
    let mut notes = shortened(failures, "failures");
    notes.extend(suite.skips.iter().map(|it| reason("not tested", it)));
    notes.extend((suite.known_differences.iter()).map(|it| reason("known difference", it)));
    if !suite.unread_variables.is_empty() {
        let names = Vec::from_iter(suite.unread_variables.iter().map(|it| format!("`{it}`")));
        notes.push(format!("no test reads {}", names.join(", ")));
    }
    let limits = suite.limits.iter().map(|it| format!("incomplete: {it}"));
    notes.extend(shortened(limits, "limits"));
    notes
}

fn shortened(all: impl ExactSizeIterator<Item = String>, noun: &str) -> Vec<String> {
    let rest = all.len().saturating_sub(MOST_LISTED);
    let rest = (rest > 0).then(|| format!("and {rest} more {noun}"));
    all.take(MOST_LISTED).chain(rest).collect()
}

/// A heading, and under it the coverage and the notes. Safe for a terminal.
fn lines(suite: &Suite, outcome: Outcome) -> Vec<String> {
    let (name, word) = (name(suite), outcome.as_str());
    let heading = format!("{word}: {name}: {}, seed {}", results(suite), suite.seed);
    let details = coverage(suite).into_iter().chain(notes(suite));
    let details = details.map(|it| format!("    {}", words::one_line(&it)));
    [words::one_line(&heading)]
        .into_iter()
        .chain(details)
        .collect()
}

/// What a terminal is shown of a suite that has just run.
pub fn summary(suite: &Suite) -> String {
    lines(suite, suite.outcome()).join("\n") + "\n"
}

/// The suites that bear on a row, in full.
pub fn of_row(report: &Report, row: &Row) -> Vec<String> {
    let own = (report.tests.iter()).filter(|it| it.suite.bears_on(&row.finding));
    let mut all = Vec::from_iter(own.flat_map(|it| lines(&it.suite, it.outcome)));
    all.extend((!all.is_empty()).then(|| CAVEAT.to_owned()));
    all
}

/// An entry for each machine, and one for all the functions of a package that have one outcome.
pub fn section(report: &Report) -> Option<String> {
    let is_function = |it: &Recorded| it.suite.subject.kind == SubjectKind::Function;
    let mut all = Vec::from_iter(&report.tests);
    all.sort_by_key(|it| (&it.suite.package, is_function(it).then_some(it.outcome)));
    let groups = all.chunk_by(|a, b| {
        is_function(a) && (&a.suite.package, a.outcome) == (&b.suite.package, b.outcome)
    });
    let entries = groups.flat_map(|group| {
        let (first, total) = (group[0], total(group));
        let subject = match group.len() {
            1 => name(&first.suite),
            count => format!("{count} functions of `{}`", first.suite.package),
        };
        let mut counts = results(&total);
        if !total.known_differences.is_empty() {
            counts += &format!(
                ", {}",
                words::count(total.known_differences.len(), "known difference")
            );
        }
        let heading = format!("{}: {subject}: {counts}", first.outcome.as_str());
        let coverage = (first.outcome != Outcome::OutOfDate).then(|| coverage(&total));
        let coverage = coverage.into_iter().flatten();
        [format!("\n  {}", words::one_line(&heading))]
            .into_iter()
            .chain(coverage.map(|it| format!("\n    {}", words::one_line(&it))))
    });
    let entries = Some(String::from_iter(entries)).filter(|it| !it.is_empty())?;
    Some(format!("{BOLD}Test evidence{BOLD:#}{entries}\n  {CAVEAT}"))
}

fn total(group: &[&Recorded]) -> Suite {
    let mut total = Suite::default();
    for Recorded { suite, .. } in group {
        total.passed += suite.passed;
        total.failed += suite.failed;
        total.skipped += suite.skipped;
        total.not_run += suite.not_run;
        (total.known_differences).extend_from_slice(&suite.known_differences);
        for own in &suite.coverage {
            let mut all = total.coverage.iter_mut();
            match all.find(|it| it.criterion == own.criterion) {
                Some(sum) => {
                    sum.total += own.total;
                    sum.covered += own.covered;
                    sum.infeasible += own.infeasible;
                    sum.incomplete += own.incomplete;
                }
                None => total.coverage.push(own.clone()),
            }
        }
    }
    total
}

//! The requirements, the differences from the baseline and the theorem, for the terminal.

use clap_cargo::style::{ERROR, GOOD, WARN};
use orhalt_obligations::{Owed, Status};

use super::table::BOLD;
use super::words::{self, one_line};
use super::{Report, printable};

/// The tree of requirements, each with its obligations.
pub fn requirements(report: &Report) -> Option<String> {
    let mut lines = vec![format!("{BOLD}Requirements{BOLD:#}")];
    for (depth, at) in report.outline() {
        let requirement = &report.case.requirements[at];
        let style = match (requirement.is_met, requirement.is_assessed) {
            (true, _) => GOOD,
            (false, true) => ERROR,
            (false, false) => WARN,
        };
        let indent = " ".repeat(2 * depth);
        let source = (requirement.source.iter()).map(|it| format!(" ({})", one_line(it)));
        lines.push(format!(
            "{style}{:7}{style:#}  {indent}{BOLD}{}{BOLD:#}: {}{}",
            words::standing(requirement),
            printable(&requirement.id),
            one_line(&requirement.text),
            String::from_iter(source),
        ));
        let owed = requirement.obligations.iter().map(|it| owed(report, it));
        let details = owed.chain([words::split(report, requirement)]);
        lines.extend(details.map(|it| format!("{:9}{indent}  - {it}", "")));
    }
    (lines.len() > 1).then(|| lines.join("\n"))
}

fn owed(report: &Report, owed: &Owed) -> String {
    let counts = Status::ALL.into_iter().filter_map(|status| {
        let rows = report.find(&owed.rows).filter(|row| row.status == status);
        Some(rows.count())
            .filter(|count| *count > 0)
            .map(|count| format!("{count} {status}"))
    });
    let counts = Vec::from_iter(counts).join(", ");
    let name = printable(&owed.name);
    match counts.is_empty() {
        true => format!("`{name}`: no function in this run satisfies it"),
        false => format!("`{name}`: {counts}"),
    }
}

pub fn changes(report: &Report) -> Option<String> {
    let changes = report.gate.changes.as_ref()?;
    if changes.is_empty() {
        return Some("No row differs from the baseline.".to_owned());
    }
    let mut lines = vec![format!("{BOLD}Since the baseline{BOLD:#}")];
    for change in changes {
        let [before, now] = words::transition(report, change);
        let mark = match change.is_worse {
            true => format!("{ERROR}worse{ERROR:#}"),
            false => "other".to_owned(),
        };
        let (obligation, function) = (&change.obligation, &change.function);
        let line = format!("{before} -> {now}: `{obligation}` of `{function}`");
        lines.push(format!("{mark}  {}", printable(&line)));
    }
    Some(lines.join("\n"))
}

/// Says how the run ends, where the theorem would suggest the opposite.
pub fn outcome(report: &Report) -> Option<String> {
    match (report.passes(), report.case.holds) {
        (true, false) => Some("The run passes, although the theorem is not shown.".to_owned()),
        (false, true) => Some(format!(
            "{ERROR}The run fails{ERROR:#}, although the theorem holds."
        )),
        _ => None,
    }
}

/// The theorem, whether it holds, and every assumption.
pub fn theorem(report: &Report) -> String {
    let case = &report.case;
    let style = if case.holds { GOOD } else { ERROR };
    let ending = match (case.assumptions.is_empty(), case.holds) {
        (true, _) => ".",
        (false, true) => ", assuming:",
        (false, false) => ".\nIt assumes:",
    };
    let mut lines = vec![
        format!("{BOLD}Theorem{BOLD:#}: {}", one_line(&case.theorem)),
        format!(
            "{style}{}{style:#}{ending}",
            one_line(&words::verdict(report))
        ),
    ];
    for assumption in &case.assumptions {
        let place = (assumption.location.iter()).map(|at| format!(" ({})", words::position(at)));
        let line = assumption.text.clone() + &String::from_iter(place);
        lines.push(format!("  - {}", one_line(&line)));
    }
    lines.join("\n")
}

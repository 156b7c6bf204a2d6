//! The table of rows, and their counts.

use anstyle::Style;
use clap_cargo::style::{ERROR, GOOD, VALID, WARN};
use orhalt_obligations::{Remark, Row, Status};
use unicode_width::UnicodeWidthStr;

use super::{Report, printable, words};

pub const BOLD: Style = Style::new().bold();

/// One very long name overflows its column instead of widening every line.
const WIDEST_COLUMN: usize = 48;

pub fn style(status: Status) -> Style {
    match status {
        Status::Proved => GOOD,
        Status::Checked | Status::Signed => VALID,
        Status::Refuted => ERROR,
        Status::Stale | Status::Open => WARN,
    }
}

pub fn table(report: &Report, rows: &[&Row]) -> String {
    let header = ["status", "function", "obligation", "detail"].map(str::to_owned);
    let mut lines = vec![(BOLD, BOLD, header)];
    for row in rows {
        let cells = [
            row.status.to_string(),
            printable(&row.finding.function),
            printable(&row.finding.obligation),
            printable(&match row.status {
                Status::Proved => words::support(report, row, ""),
                _ => words::detail(report, row),
            }),
        ];
        lines.push((style(row.status), Style::new(), cells));
    }
    let widths = [0, 1, 2].map(|column| {
        let widths = lines.iter().map(|(_, _, cells)| cells[column].width());
        widths
            .filter(|&width| width <= WIDEST_COLUMN)
            .max()
            .unwrap_or(0)
    });
    let line = |(first, others, cells): &(Style, Style, [String; 4])| {
        let [status, function, obligation] = [0, 1, 2].map(|column| {
            let padding = widths[column].saturating_sub(cells[column].width());
            format!("{}{:padding$}", cells[column], "")
        });
        let rest = format!("{function}  {obligation}  {}", cells[3]);
        format!(
            "{first}{status}{first:#}  {others}{}{others:#}",
            rest.trim_end()
        )
    };
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn summary(rows: &[&Row]) -> String {
    let count = |status| {
        let count = rows.iter().filter(|row| row.status == status).count();
        let style = if count == 0 {
            Style::new()
        } else {
            style(status)
        };
        format!("{style}{count} {status}{style:#}")
    };
    let plural = if rows.len() == 1 { "" } else { "s" };
    let counts = Status::ALL.map(count).join(", ");
    format!("{} obligation{plural}: {counts}", rows.len())
}

/// Continues the summary of a run that fails for more than its rows.
pub fn error_count(errors: &[Remark]) -> String {
    match errors.len() {
        0 => String::new(),
        1 => format!("; {ERROR}1 error{ERROR:#}"),
        count => format!("; {ERROR}{count} errors{ERROR:#}"),
    }
}

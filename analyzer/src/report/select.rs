//! Finds the rows that a user names.

use std::collections::BTreeSet;

use anyhow::bail;
use orhalt_obligations::Row;

use super::{Report, printable};

/// The rows of an obligation, or of one function's. Either name may leave out leading segments.
pub fn select<'a>(
    report: &'a Report,
    obligation: &str,
    function: Option<&str>,
) -> anyhow::Result<Vec<&'a Row>> {
    let mut rows: Vec<&Row> = (report.rows.selected())
        .filter(|row| is_named(row, obligation))
        .collect();
    if rows.is_empty() {
        let known = report.rows.selected().map(|row| &row.finding.obligation);
        bail!(
            "no function has the obligation `{obligation}`{}",
            offer(obligation, known)
        );
    }
    if let Some(function) = function {
        let help = offer(function, rows.iter().map(|row| &row.finding.function));
        rows.retain(|row| ends_with_path(&row.finding.function, function));
        if rows.is_empty() {
            bail!("no function `{function}` has the obligation `{obligation}`{help}");
        }
    }
    Ok(rows)
}

/// The rows of the functions whose paths end so.
pub fn select_function<'a>(report: &'a Report, function: &str) -> anyhow::Result<Vec<&'a Row>> {
    let is_its = |row: &&Row| ends_with_path(&row.finding.function, function);
    let rows = Vec::from_iter(report.rows.selected().filter(is_its));
    if rows.is_empty() {
        let known = report.rows.selected().map(|row| &row.finding.function);
        bail!(
            "no annotated function is called `{function}`{}",
            offer(function, known)
        );
    }
    Ok(rows)
}

/// In its own crate an obligation is written without the crate's name, and elsewhere with it.
fn is_named(row: &Row, name: &str) -> bool {
    let written = &row.finding.obligation;
    let own_crate = row.finding.package.replace('-', "_");
    ends_with_path(written, name) || name.split_once("::") == Some((&own_crate, written))
}

fn ends_with_path(path: &str, end: &str) -> bool {
    (path.strip_suffix(end)).is_some_and(|start| start.is_empty() || start.ends_with("::"))
}

/// A line of help with the names that are nearest to a wrong one.
fn offer<'a>(wrong: &str, known: impl Iterator<Item = &'a String>) -> String {
    let mut known = Vec::from_iter(known.collect::<BTreeSet<_>>());
    known.sort_by_cached_key(|name| strsim::levenshtein(wrong, name));
    let quote = |name: &&String| format!("`{}`", printable(name));
    let nearest: Vec<String> = known.iter().take(5).map(quote).collect();
    if nearest.is_empty() {
        return "\nhelp: the selected packages have no obligations; try `--workspace`".to_owned();
    }
    format!("\nhelp: the nearest names are {}", nearest.join(", "))
}

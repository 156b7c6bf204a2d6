//! One report and its renderings. Those for the terminal have styles that the console may strip.

mod built;
mod certificates;
mod diagnostics;
mod explain;
mod github;
mod html;
mod implication;
mod json;
mod junit;
mod markdown;
mod matrix;
mod messages;
mod policy;
mod sarif;
mod select;
mod snippets;
mod sources;
mod suites;
mod table;
#[cfg(test)]
mod tests;
mod theorem;
mod words;

use std::path::PathBuf;

use orhalt_frontend::Product;
use orhalt_obligations::{Case, Location, Remark, Requirement, Row, RowId, Rows, Split};
use orhalt_prover::Analysis;

use crate::case::Certificate;
use crate::gate::Gate;
use crate::testing::evidence::Recorded;

pub use diagnostics::manifest;
pub use diagnostics::{Diagnostic, Level};
pub use explain::explain;
pub use github::github;
pub use html::html;
pub use implication::Implication;
pub use json::json;
pub use junit::junit;
pub use markdown::markdown;
pub use matrix::{cell, csv, spreadsheet};
pub use messages::{failure, messages};
pub use sarif::sarif;
pub use select::{select, select_function};
pub use sources::Sources;
pub use suites::{coverage_phrase, summary as suite_summary};

/// All that a run found.
pub struct Report {
    pub rows: Rows,
    /// Remarks that belong to no row.
    pub warnings: Vec<Remark>,
    /// Such remarks that fail the run.
    pub errors: Vec<Remark>,
    pub case: Case,
    pub gate: Gate,
    /// What was built, if anything was.
    pub products: Option<Vec<Product>>,
    /// What earlier runs of generated tests have recorded.
    pub tests: Vec<Recorded>,
    pub certificates: Vec<Certificate>,
    pub sources: Sources,
    /// Whether a run without rows may pass.
    pub allows_empty: bool,
    /// Whether a terminal is shown what each back end says of each policy.
    pub lists_answers: bool,
    /// The flags with which another command would analyse the same program.
    pub selection: Vec<String>,
}

impl Report {
    /// Decides the status of each finding. Paths in the findings are relative to `root`.
    pub fn new(analysis: Analysis, root: PathBuf) -> Self {
        // Every shard has the same errors, and several programs can have one fault.
        let mut errors = analysis.errors;
        errors.sort_by_cached_key(|it| format!("{it:?}"));
        errors.dedup();
        Self {
            rows: crate::sign::decide(analysis.findings),
            warnings: analysis.warnings,
            errors,
            case: Case::default(),
            gate: Gate::default(),
            products: None,
            tests: Vec::new(),
            certificates: Vec::new(),
            sources: Sources::new(root),
            allows_empty: false,
            lists_answers: false,
            selection: Vec::new(),
        }
    }

    /// Whether the run succeeds.
    pub fn passes(&self) -> bool {
        !self.lacks_rows() && self.gate.failing.is_empty() && self.errors.is_empty()
    }

    /// Whether the run fails for having found nothing.
    pub fn lacks_rows(&self) -> bool {
        !self.allows_empty && self.rows.selected().next().is_none()
    }

    /// The files that its sign-offs cite, and those of its certificates.
    pub fn evidence(&self) -> impl Iterator<Item = PathBuf> {
        let signoffs = self.rows.all().iter().flat_map(|it| &it.finding.signoff);
        let cited = signoffs.flat_map(|it| &it.evidence).map(String::as_str);
        let certified = self.certificates.iter().flat_map(Certificate::files);
        cited.chain(certified).map(|file| self.sources.path(file))
    }

    fn fails(&self, row: &Row) -> bool {
        self.gate.failing.contains_key(&row.finding.id)
    }

    fn find<'a>(&'a self, ids: &'a [RowId]) -> impl Iterator<Item = &'a Row> {
        ids.iter().filter_map(|id| self.rows.get(id))
    }

    /// The requirement whose split a row is.
    fn split_by(&self, row: &Row) -> Option<&Requirement> {
        let is_its =
            |it: &&Requirement| matches!(&it.split, Split::Row(id) if *id == row.finding.id);
        self.case.requirements.iter().find(is_its)
    }

    fn signed_lemmas<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a Row> {
        self.find(&row.signed_lemmas)
    }

    /// The depth and position of each requirement, followed by its parts. A shared part is listed once.
    fn outline(&self) -> Vec<(usize, usize)> {
        let all = &self.case.requirements;
        let mut is_listed = vec![false; all.len()];
        let mut pending = Vec::from_iter((0..all.len()).rev().map(|at| (0, at)));
        let mut outline = Vec::new();
        while let Some((depth, at)) = pending.pop() {
            if !std::mem::replace(&mut is_listed[at], true) {
                outline.push((depth, at));
                pending.extend(all[at].parts.iter().rev().map(|part| (depth + 1, *part)));
            }
        }
        outline
    }
}

/// Diagnostics for whatever needs attention, the table of `rows`, and at the end the theorem.
pub fn human(report: &Report, rows: &[&Row]) -> String {
    let mut all = diagnostics::all(report, rows);
    // That error goes to standard error, whatever the format.
    all.retain(|it| it.code != diagnostics::NO_OBLIGATIONS);
    let mut sections = Vec::from_iter(all.iter().map(|it| it.render(&report.sources)));
    if report.lists_answers {
        sections.extend(rows.iter().filter_map(|it| policy::section(it)));
    }
    if !rows.is_empty() {
        sections.push(table::table(report, rows));
    }
    sections.extend(suites::section(report));
    sections.extend(certificates::section(report));
    sections.extend(theorem::requirements(report));
    sections.extend(theorem::changes(report));
    sections.push(table::summary(rows) + &table::error_count(&report.errors));
    sections.extend((report.products.as_ref()).map(|it| built::built(&report.rows, it)));
    sections.extend(theorem::outcome(report));
    sections.push(theorem::theorem(report));
    sections.join("\n\n") + "\n"
}

/// The error of a run that found nothing.
pub fn emptiness() -> anyhow::Error {
    let error = diagnostics::emptiness();
    anyhow::anyhow!("{}\nhelp: {}", error.title, error.help.concat())
}

/// An error that ends the run, with the lines that it is about.
pub fn fault(
    title: &str,
    labels: Vec<(Location, String)>,
    help: Option<&str>,
    root: PathBuf,
) -> anyhow::Error {
    let diagnostic = diagnostics::Diagnostic {
        labels,
        help: help.into_iter().map(printable).collect(),
        ..diagnostics::Diagnostic::new(diagnostics::Level::Error, "fault", title)
    };
    let text = plain(&diagnostic.render(&Sources::new(root)));
    anyhow::anyhow!("{}", text.trim_start_matches("error[fault]: "))
}

/// A rendering without its styles.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Whether some of the rows have checks that panic instead of halting.
fn fail_stop_is_off(rows: &[&Row]) -> bool {
    rows.iter().any(|row| !row.finding.meaning.fail_stop)
}

/// A control character, or one that reorders the text around it or that XML forbids.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// Users' text, with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> String {
    let mut printable = String::new();
    for character in text.chars() {
        if is_invisible(character) {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}

//! One report and its renderings. Each is a string, with styles that the console may strip.

mod built;
mod diagnostics;
mod explain;
mod json;
mod select;
mod sources;
mod table;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use orhalt_frontend::Product;
use orhalt_obligations::{Case, Remark, Row, Rows};
use orhalt_prover::Analysis;

use crate::gate::Gate;

pub use explain::explain;
pub use json::json;
pub use select::select;
pub use sources::Sources;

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
    pub sources: Sources,
}

impl Report {
    /// Decides the status of each finding. Paths in the findings are relative to `root`.
    pub fn new(analysis: Analysis, root: PathBuf) -> Self {
        // Every shard has the same errors, and several programs can have one fault.
        let mut errors = analysis.errors;
        errors.sort_by_cached_key(|it| format!("{it:?}"));
        errors.dedup();
        Self {
            rows: orhalt_obligations::decide(analysis.findings),
            warnings: analysis.warnings,
            errors,
            case: Case::default(),
            gate: Gate::default(),
            products: None,
            sources: Sources::new(root),
        }
    }

    /// Whether the run succeeds.
    pub fn passes(&self, allow_empty: bool) -> bool {
        (allow_empty || self.rows.selected().next().is_some())
            && self.gate.failing.is_empty()
            && self.errors.is_empty()
    }
}

/// Diagnostics for whatever needs attention, then the table of `rows` and their counts.
pub fn human(report: &Report, rows: &[&Row]) -> String {
    let mut sections = diagnostics::all(report, rows);
    if !rows.is_empty() {
        sections.push(table::table(&report.rows, rows));
    }
    sections.push(table::summary(rows) + &table::error_count(&report.errors));
    sections.extend((report.products.as_ref()).map(|it| built::built(&report.rows, it)));
    sections.join("\n\n") + "\n"
}

/// Whether some of the rows have checks that panic instead of halting.
fn fail_stop_is_off(rows: &[&Row]) -> bool {
    rows.iter().any(|row| !row.finding.meaning.fail_stop)
}

/// Users' text, with nothing in it that a terminal would act on.
fn printable(text: &str) -> String {
    let mut printable = String::new();
    for character in text.chars() {
        if character.is_control() {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}

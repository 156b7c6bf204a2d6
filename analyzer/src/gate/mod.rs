//! Decides which rows fail a run.

use std::collections::BTreeMap;

use clap::Args;
use orhalt_obligations::RowId;

use crate::report::Report;

#[derive(Debug, Args)]
pub struct Options {}

/// What the flags and the baseline ask for.
pub struct Policy {}

/// What a policy makes of a report.
#[derive(Debug, Default)]
pub struct Gate {
    /// The rows that fail the run, each with a lowercase phrase if its status does not say why.
    pub failing: BTreeMap<RowId, Option<String>>,
    /// The differences from the baseline, if there is one.
    pub changes: Option<Vec<Change>>,
}

/// A row that is not as the baseline has it.
#[derive(Debug)]
pub struct Change {
    pub package: String,
    pub function: String,
    pub obligation: String,
    /// The status in the baseline, unless the row is new.
    pub before: Option<String>,
    /// The row, unless it is gone.
    pub now: Option<RowId>,
    pub is_worse: bool,
}

impl Policy {
    pub fn read(_options: &Options) -> anyhow::Result<Self> {
        Ok(Self {})
    }

    pub fn judge(&self, report: &Report) -> Gate {
        let unmet = report.rows.selected().filter(|row| !row.status.is_met());
        Gate {
            failing: unmet.map(|row| (row.finding.id.clone(), None)).collect(),
            changes: None,
        }
    }
}

//! `spec check`: whether the tables are consistent, and what holds of the machine's runs.

mod runs;
mod tables;

use orhalt_policy::Span;

use crate::finding::Finding;
use crate::model::Machine;
use crate::search::{DEFAULT_DEPTH, Search, Solver};
use crate::system::System;

/// All that a check has found.
#[derive(Default)]
pub struct Checked {
    pub findings: Vec<Finding>,
    pub assertions: Vec<Assertion>,
}

pub struct Assertion {
    pub name: String,
    pub title: String,
    pub span: Span,
    pub verdict: Verdict,
}

/// Each but a proof comes with a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// With how, such as `by induction`.
    Proved(&'static str),
    Refuted,
    Incomplete,
}

/// Finds missing cases and overlapping rows.
pub fn consistency(machine: &Machine, solver: Solver<'_>) -> Vec<Finding> {
    tables::check(
        &mut Search {
            solver,
            depth: DEFAULT_DEPTH,
        },
        &mut System::new(machine),
    )
}

/// `depth` is how many steps after the start the solver looks.
pub fn check(machine: &Machine, solver: Solver<'_>, depth: usize) -> Checked {
    let (mut search, mut system) = (Search { solver, depth }, System::new(machine));
    let mut checked = Checked {
        findings: tables::check(&mut search, &mut system),
        assertions: Vec::new(),
    };
    let mut system = search.simplest(machine);
    runs::check(&mut search, &mut system, &mut checked);
    checked
}

//! Reads `obligations.toml`, and states the theorem.

use std::path::Path;

use clap::Args;
use orhalt_ir::{Clause, Crate, Function, Program};
use orhalt_prover::Analysis;

use crate::console::Console;
use crate::report::Report;

#[derive(Debug, Args)]
pub struct Init {}

#[derive(Debug, Default)]
pub struct Requirements {}

impl Requirements {
    pub fn read(_root: &Path) -> anyhow::Result<Self> {
        Ok(Self {})
    }

    /// Adds a function for each split that must be shown.
    pub fn extend(&self, _program: &mut Program) {}

    /// Adds what the report will need to know of the program, since `merge` has only the analysis.
    pub fn complete(&self, _analysis: &mut Analysis, _program: &Program) {}

    /// The id and text of each requirement that a clause of a function of `owner` serves.
    pub fn texts(
        &self,
        _owner: &Crate,
        _function: &Function,
        _clause: &Clause,
    ) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Fills in the report's case, and adds its errors.
    pub fn assess(&self, _report: &mut Report) {}
}

pub fn init(_: &Init, _: &Path, _: &Report, _: &Console) -> anyhow::Result<()> {
    anyhow::bail!("`init` is not available")
}

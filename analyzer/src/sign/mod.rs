//! Reads and writes `signoffs.toml`.

use clap::Args;
use orhalt_frontend::Loaded;
use orhalt_prover::Analysis;

use crate::case::Requirements;
use crate::console::Console;
use crate::report::Report;

#[derive(Debug, Args)]
pub struct Arguments {}

/// The sign-offs, compared with the program.
pub struct Review {}

impl Review {
    /// Sets `is_signed` on each clause whose sign-off is current.
    pub fn of(_loaded: &mut Loaded, _requirements: &Requirements) -> anyhow::Result<Self> {
        Ok(Self {})
    }

    /// Gives the findings their sign-offs.
    pub fn complete(&self, _analysis: &mut Analysis) {}
}

/// Warns of the sign-offs that no row needs.
pub fn add_unused(_report: &mut Report) {}

pub fn run(
    _: &Arguments,
    _: &Review,
    _: &Loaded,
    _: &Requirements,
    _: &Report,
    _: &Console,
) -> anyhow::Result<()> {
    anyhow::bail!("`sign` is not available")
}

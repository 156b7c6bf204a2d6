//! Runs counterexamples against the compiled code.

use clap::Args;
use orhalt_ir::Program;

use crate::arguments::Options;
use crate::console::Console;
use crate::report::Report;

#[derive(Debug, Args)]
pub struct Arguments {}

/// Says whether the run succeeds.
pub fn run(
    _arguments: &Arguments,
    _options: &Options,
    _program: &Program,
    _report: &Report,
    _console: &Console,
) -> anyhow::Result<bool> {
    anyhow::bail!("counterexamples cannot be replayed yet")
}

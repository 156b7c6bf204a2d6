//! Generates tests, runs them, and keeps what came of them as evidence for the report.

pub mod evidence;
pub mod functions;
mod stamp;
pub mod store;

use std::path::PathBuf;

use clap::Args;

#[derive(Debug, Args)]
#[group(skip)]
pub struct Arguments {
    /// A state machine to generate them from, instead of the annotated functions
    pub file: Option<PathBuf>,
    /// Only for the function whose path ends so
    #[arg(long, value_name = "PATH_END", conflicts_with = "file")]
    pub function: Option<String>,
    /// Decides the choices that are free; the same seed gives the same tests
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Run the tests, and record the results for the report
    #[arg(long)]
    pub run: bool,
    /// Succeed though a limit has left some goals without a test
    #[arg(long)]
    pub allow_incomplete: bool,
    /// Make no tests for mutants of the machine, which take the longest to find
    #[arg(long, requires = "file")]
    pub no_mutants: bool,
    #[command(flatten)]
    pub target: crate::spec::Target,
    #[command(flatten)]
    pub depth: crate::spec::Depth,
}

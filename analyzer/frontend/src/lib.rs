//! Reads cargo workspaces into the IR of cargo-obligations.

mod request;

use std::path::PathBuf;
use std::process::ExitCode;

use orhalt_ir::Program;

pub use request::Request;

/// A workspace that was read.
#[derive(Debug)]
pub struct Loaded {
    pub program: Program,
    pub workspace_root: PathBuf,
    /// The analysis's own directory, `obligations` under the workspace's target directory.
    pub target_directory: PathBuf,
}

/// Why a workspace could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("this build has no front end")]
    Missing,
}

/// Does the work of the compiler wrapper, if this process was started as that.
pub fn wrapper_main() -> Option<ExitCode> {
    None
}

/// Checks the workspace with cargo and reads it.
pub fn load(_request: &Request) -> Result<Loaded, Error> {
    Err(Error::Missing)
}

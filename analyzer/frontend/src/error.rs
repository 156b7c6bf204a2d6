//! Why a workspace could not be read.

use std::io;
use std::path::PathBuf;
use std::process::Command;

/// Why a workspace could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Cargo refused the request, in these words.
    #[error("{0}")]
    Cargo(String),
    /// Cargo has printed the errors.
    #[error("`cargo check` failed, so nothing was analysed")]
    Build,
    #[error("could not run `{program}`: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("the compiler could not print the crate for analysis:\n{0}")]
    Compiler(String),
    #[error("the analysis of `{name}` is missing or damaged; delete `{}` and run again", directory.display())]
    Damaged { name: String, directory: PathBuf },
    #[error("the selection holds no library or binary of this workspace")]
    NothingSelected,
    #[error(
        "the selected packages have no binary to run\nhelp: choose one with `-p` or `--example`"
    )]
    NoBinary,
    #[error("there are several binaries to run: {0}\nhelp: choose one with `--bin`")]
    SeveralBinaries(String),
    #[error("the compiler prints two crates as `{0}`; rename one, or analyse them one at a time")]
    Namesakes(String),
    /// The macros wrote something that this front end does not know.
    #[error(
        "could not read the annotations of `{0}`; use the same version of `orhalt` and `cargo-obligations`"
    )]
    Annotation(String),
    #[error("could not use the analysis's files: {0}")]
    Io(#[from] io::Error),
}

impl Error {
    pub(crate) fn start(command: &Command, cause: io::Error) -> Self {
        Self::Start {
            program: command.get_program().to_string_lossy().into_owned(),
            cause,
        }
    }
}

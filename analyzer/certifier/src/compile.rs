//! Has rustc make a shared library that is nothing but one function and its constants.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use crate::{Failure, FailureKind};

const FLAGS: [&str; 17] = [
    "--edition=2024",
    "--crate-type=cdylib",
    "--crate-name=step",
    "--target=x86_64-unknown-linux-gnu",
    "-Cpanic=abort",
    "-Coverflow-checks=off",
    "-Cdebug-assertions=off",
    // What is left of a panic is then a call without data, which would need relocations.
    "-Clto",
    "-Cstrip=symbols",
    // The verifier knows no vector arithmetic, and no jump through a table.
    "-Cno-vectorize-slp",
    "-Cno-vectorize-loops",
    "-Cllvm-args=-min-jump-table-entries=1000000",
    // The loader has nothing to run, to link or to protect, and one way to find the function.
    "-Crelro-level=off",
    "-Clink-arg=-nostartfiles",
    "-Clink-arg=-nostdlib",
    "-Clink-arg=-Wl,--build-id=none",
    "-Clink-arg=-Wl,--hash-style=sysv",
];

fn failure(error: io::Error) -> Failure {
    Failure::new(
        FailureKind::Unusable,
        format!("cannot run rustc in a temporary directory: {error}"),
    )
}

/// The library that the root of a crate compiles to.
pub fn compile(source: &Path, opt_level: &str) -> Result<Vec<u8>, Failure> {
    let directory = tempfile::tempdir().map_err(failure)?;
    let library = directory.path().join("step.so");
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    rustc
        .args(FLAGS)
        .arg(format!("-Copt-level={opt_level}"))
        .arg("-o")
        .arg(&library);
    let output = rustc.arg("--").arg(source).output().map_err(failure)?;
    if !output.status.success() {
        let log = String::from_utf8_lossy(&output.stderr);
        let message = format!(
            "rustc cannot compile the step function\n\n{}",
            log.trim_end()
        );
        return Err(Failure::new(FailureKind::Unusable, message));
    }
    fs::read(library).map_err(failure)
}

pub fn text(source: &str, opt_level: &str) -> Result<Vec<u8>, Failure> {
    let directory = tempfile::tempdir().map_err(failure)?;
    let file = directory.path().join("step.rs");
    fs::write(&file, source).map_err(failure)?;
    compile(&file, opt_level)
}

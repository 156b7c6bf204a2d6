//! What the tests that run cargo have in common.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Where `tests/project.rs` has the command build, so that the macros are compiled once.
pub fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("shared target/obligations")
}

pub fn host() -> String {
    let version = Command::new(env!("CARGO")).arg("-vV").output().unwrap();
    let version = String::from_utf8(version.stdout).unwrap();
    let host = version.lines().find_map(|it| it.strip_prefix("host: "));
    host.unwrap().to_owned()
}

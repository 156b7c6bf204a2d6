//! Measures what checks cost beside `assert!`, `contracts` and `anodized`, and prints the tables of
//! `docs/performance.md`.
//!
//! The argument `calls`, `compiling` or `monitors` picks one part. It needs valgrind, and Rust 1.93.

mod calls;
mod compiling;
mod monitors;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn main() {
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    for (name, table) in [
        ("calls", calls::table as fn()),
        ("compiling", compiling::table),
        ("monitors", monitors::table),
    ] {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            table();
            println!();
        }
    }
}

/// The package whose variants are measured.
fn program() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/checks/program")
}

fn scratch() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("checks")
}

/// Runs a command, which must succeed.
fn run(command: &mut Command) -> Output {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [text, log] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(
        output.status.success(),
        "{command:?} failed:\n{text}\n{log}"
    );
    output
}

fn print_row(label: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {label} | {} |", Vec::from_iter(cells).join(" | "));
}

fn print_heading(label: &str, columns: &[&str]) {
    print_row(label, columns.iter().map(|it| it.to_string()));
    println!("|---|{}", "---|".repeat(columns.len()));
}

//! Bad input gives a plain message and exit 2, or an open row where only rows are affected.

use crate::project::{Project, STOCK};

const SOURCE: &str = r#"
#[orhalt::satisfies("no_panic")]
pub fn distance(a: u64, b: u64) -> u64 {
    if a < b { b - a } else { a - b }
}
"#;

#[test]
fn code_that_does_not_compile() {
    let project = Project::library("mistyped", "pub fn f() -> u8 { \"text\" }\n");
    project.run(&["--allow-empty"]).refuses("mismatched types");
    project.json(&["--quiet"]).refuses("mismatched types");
}

#[test]
fn code_that_stops_compiling_gets_no_stale_report() {
    let project = Project::library("regressed", SOURCE);
    project.run(&[]).exits(0);
    project.package("regressed", "", &SOURCE.replace("b - a", "c - a"));
    project.run(&[]).refuses("cannot find value `c`");
}

#[test]
fn an_obligation_that_nothing_declares() {
    let project = Project::library("undeclared", &SOURCE.replace("no_panic", "nowhere"));
    project.run(&[]).refuses("nowhere");
}

#[test]
fn no_manifest() {
    let project = Project::empty();
    project.run(&[]).refuses("could not find `Cargo.toml`");
    project
        .run(&["--manifest-path", "gone/Cargo.toml"])
        .refuses("gone/Cargo.toml");
}

#[test]
fn a_malformed_manifest() {
    Project::empty()
        .write("Cargo.toml", "[package\n")
        .run(&[])
        .refuses("Cargo.toml:1");
}

#[test]
fn unknown_flags_and_values() {
    let project = Project::empty();
    project.run(&["--frobnicate"]).refuses("--frobnicate");
    project.run(&["--format", "xml"]).refuses("xml");
    project.run(&["-j", "0"]).refuses("other than 0");
    project
        .run(&["--release", "--profile", "dev"])
        .refuses("cannot be used with");
    project.run(&["explian"]).refuses("explain");
    project.run(&["explain"]).refuses("<OBLIGATION>");
}

#[test]
fn an_unknown_package_feature_profile_or_target() {
    let project = Project::library("unknowns", SOURCE);
    for flag in ["--package", "--features", "--profile", "--target"] {
        project.run(&[flag, "nonesuch"]).refuses("nonesuch");
    }
}

#[test]
fn a_lock_file_that_would_change() {
    Project::library("unlocked", SOURCE)
        .run(&["--locked"])
        .refuses("--locked");
}

#[test]
fn a_directory_for_queries_that_cannot_be_made() {
    let project = Project::library("unsaved", SOURCE);
    let run = project.run(&["--emit-smt", "Cargo.toml/smt"]);
    run.refuses("cannot save queries in `Cargo.toml/smt`");
}

#[test]
fn a_solver_that_runs_out_of_memory_leaves_the_row_open() {
    let run = Project::library("starved", STOCK)
        .json(&["--solver-memory", "1"])
        .exits(1);
    let row = run.row("middle", "no_panic");
    assert_eq!(row["status"], "open");
    assert!(row["reason"].as_str().unwrap().contains("memory"), "{row}");
}

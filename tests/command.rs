//! What the command prints, and how it exits.

use std::fs;

use orhalt_prover::solver::Solver;
use serde_json::json;

use crate::project::{Project, Run, lemmas, repository, status_line};

const MET: &str = r#"use orhalt::{checks, defines, requires, satisfies};

#[requires("ordered" = |lo, hi| lo <= hi)]
#[satisfies(
    "no_panic",
)]
pub fn width(lo: u8, hi: u8) -> u8 {
    hi - lo
}

#[satisfies("tiny", "small")]
pub fn process() -> u32 {
    std::process::id()
}

#[checks("tiny")]
fn tiny(result: u32) -> bool {
    result < 10
}

/// It has at most two digits.
#[defines("small")]
fn small(result: u32) -> bool {
    result < 100
}
"#;

const UNMET: &str = r#"use orhalt::{checks, defines, satisfies};

#[satisfies("no_panic")]
pub fn next(count: Option<u8>) -> u8 {
    match count {
        Some(count) => count + 1,
        None => 0,
    }
}

#[satisfies("even")]
pub fn process() -> u32 {
    std::process::id()
}

#[defines("even")]
fn even(result: u32) -> bool {
    result % 2 == 0
}

#[satisfies("nonzero" = |result| *result != 0)]
pub fn flip(bits: u8) -> u8 {
    !bits
}

#[checks("forgotten")]
fn forgotten(result: u8) -> bool {
    result > 0
}
"#;

#[test]
fn met_obligations_give_a_table_and_exit_0() {
    let run = Project::library("table", MET).run(&[]).exits(0);
    let lines: Vec<Vec<&str>> = (run.stdout.lines())
        .map(|line| line.split_whitespace().collect())
        .collect();
    assert!(lines.contains(&vec![
        "proved",
        "table::process",
        "small",
        "rests",
        "on",
        "tiny"
    ]));
    assert!(!run.stdout.contains('\u{1b}') && !run.stderr.contains("Proving"));
    run.prints("4 obligations: 2 proved, 2 checked, 0 signed, 0 stale, 0 refuted, 0 open\n");
}

#[test]
fn unmet_obligations_give_diagnostics_and_exit_1() {
    (Project::library("faults", UNMET).run(&[]).exits(1))
        .prints("`faults::next` breaks `no_panic`\n --> crates/faults/src/lib.rs:6:24\n")
        .prints("Some(count) => count + 1,")
        .prints("called with count = Some(255)")
        .prints("`even` of `faults::process` is neither proved nor checked")
        .prints("--> crates/faults/src/lib.rs:13:5")
        .prints("an input makes `faults::flip` fail its check of `nonzero`")
        .prints("called with bits = 255")
        .prints("`forgotten`")
        .prints("3 obligations: 0 proved, 1 checked, 0 signed, 0 stale, 1 refuted, 1 open\n");
}

#[test]
fn json_has_the_documented_fields_and_no_color() {
    let run = Project::library("fields", MET)
        .json(&["--color", "always"])
        .exits(0);
    assert_eq!(run.document()["format"], 1);
    let row = run.row("process", "small");
    let expected = json!({
        "package": "fields", "function": "fields::process", "obligation": "small",
        "file": "crates/fields/src/lib.rs", "line": 11, "status": "proved",
        "reason": null, "counterexample": null, "text": "It has at most two digits.",
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(row.get(field), Some(value), "{field}");
    }
    assert_eq!(lemmas(&row), ["process tiny checked"]);
    assert_eq!(run.row("width", "no_panic")["line"], 4);
    assert_eq!(run.row("width", "ordered")["status"], "checked");
}

#[test]
fn json_has_counterexamples_causes_and_warnings() {
    let project = Project::library("causes", UNMET);
    let run = project.json(&["-j", "1"]).exits(1);
    let inputs = &run.row("next", "no_panic")["counterexample"]["inputs"];
    assert_eq!(*inputs, json!([{"name": "count", "value": "Some(255)"}]));
    let open = run.row("process", "even");
    assert!(open["reason"].is_string() && open["counterexample"].is_null());
    assert_eq!(open["cause"]["line"], 13);
    assert!(run.document()["warnings"].to_string().contains("forgotten"));
    assert_eq!(project.json(&["-j", "4"]).stdout, run.stdout);
}

#[test]
fn color_and_quiet_are_obeyed() {
    let project = Project::library("colors", MET);
    let run = project
        .run(&["--color", "always", "--quiet"])
        .exits(0)
        .prints("\u{1b}[");
    assert_eq!(run.stderr, "");
    Run::of(project.command(&[]).env("CARGO_TERM_COLOR", "always")).prints("\u{1b}[");
}

#[test]
fn finding_nothing_fails_unless_that_is_allowed() {
    let project = Project::library("plain", "pub fn plain() {}\n");
    assert!(project.run(&[]).exits(1).stderr.contains("--allow-empty"));
    assert!(project.json(&[]).exits(1).rows().is_empty());
    project
        .run(&["--allow-empty"])
        .exits(0)
        .prints("0 obligations");
}

#[test]
fn explain_gives_meaning_and_support() {
    let project = Project::library("meaning", MET);
    (project.run(&["explain", "small", "-p", "meaning"]).exits(0))
        .prints("`small` of `meaning::process` is proved")
        .prints("It has at most two digits.")
        .prints("Defined at crates/meaning/src/lib.rs:2")
        .prints("`tiny` of `meaning::process`: its run-time check");
    let run = project.json(&["-p", "meaning", "explain", "no_panic", "width"]);
    assert_eq!(run.statuses(), ["width no_panic proved"]);
    project
        .run(&["explain", "smal"])
        .refuses("the nearest names are `small`");
}

#[test]
fn explain_says_what_is_missing() {
    (Project::library("missing", UNMET)
        .run(&["explain", "even"])
        .exits(0))
    .prints("`even` of `missing::process` is open")
    .prints("What is missing")
    .prints("std::process::id()");
}

#[test]
fn saved_queries_run_by_themselves() {
    let project = Project::library("queries", MET);
    project.run(&["--emit-smt", "saved/smt files"]).exits(0);
    let mut solver = Solver::new(&crate::solver::settings());
    let mut answers = String::new();
    for entry in fs::read_dir(project.path("saved/smt files")).unwrap() {
        let script = fs::read_to_string(entry.unwrap().path()).unwrap();
        answers += &solver.run("saved", &script).unwrap();
    }
    assert!(answers.lines().any(|line| line == "unsat"), "{answers}");
}

#[test]
fn the_ir_can_be_printed() {
    let run = Project::library("printed", MET)
        .run(&["--emit-ir"])
        .exits(0);
    assert!(!run.stdout.contains("4 obligations"));
    run.prints("printed::width");
}

#[test]
fn help_and_version_need_no_workspace() {
    let project = Project::empty();
    let help = project
        .run(&["--help"])
        .exits(0)
        .prints("Usage: cargo obligations");
    assert!(!help.prints("--emit-smt").stdout.contains("--emit-ir"));
    project
        .run(&["--version"])
        .exits(0)
        .prints(env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_reader_that_leaves_does_not_change_the_exit_code() {
    let project = Project::library("piped", MET);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Run::of(project.command(&[]).stdout(writer)).exits(0);
}

#[test]
fn a_file_with_a_byte_order_mark_and_crlf_reads_like_a_clean_one() {
    let source = UNMET.replace("count", "zähler");
    let project = Project::library("saved", &source);
    let clean = project.run(&[]).exits(1).prints("zähler = Some(255)");
    project.package(
        "saved",
        "",
        &format!("\u{feff}{}", source.replace('\n', "\r\n")),
    );
    assert_eq!(project.run(&[]).stdout, clean.stdout);
}

#[test]
fn without_fail_stop_a_check_is_no_lemma() {
    let project = Project::library("panicking", MET);
    let run = project.without_fail_stop(&[]).exits(1);
    assert_eq!(run.document()["fail_stop"], false);
    assert_eq!(run.row("process", "small")["status"], "open");
}

#[test]
fn the_sort_example_is_proved_from_one_check() {
    let manifest = repository().join("examples/sort/Cargo.toml");
    let arguments = ["--locked", "--manifest-path", manifest.to_str().unwrap()];
    let run = Project::empty().json(&arguments).exits(0);
    assert_eq!(run.row("sort", "permutation")["status"], "proved");
    let sort = run.row("sort", "sort");
    assert_eq!(sort["status"], "proved");
    let order = status_line(&run.row("sort", "sortedOrder"));
    assert!(lemmas(&sort).contains(&order), "{sort}");
}

#[test]
fn the_example_in_the_readme_does_what_it_says() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let mut blocks = readme.split("```");
    let source = blocks.find_map(|block| block.strip_prefix("rust")).unwrap();
    let run = Project::library("readme", source).json(&[]).exits(0);
    assert_eq!(run.row("sort", "same_items")["status"], "proved");
    assert_eq!(run.row("sort", "sorted")["status"], "proved");
}

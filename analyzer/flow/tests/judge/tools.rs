//! Whatever goes wrong with SPIN, the compiler or the verifier, the answer is unknown.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use orhalt_flow::spin::{self, Tools};
use tempfile::TempDir;

use crate::build::{answered, flow};
use crate::{kind, told};

/// Prints the lines of a search that is complete and finds nothing.
const CLEAN: &str = "echo 'Full statespace search for:
    assertion violations	+
    acceptance   cycles 	+ (fairness disabled)
State-vector 44 byte, depth reached 9, errors: 0
pan: elapsed time 0 seconds'";

/// Another process writes it, since a file that this one has had open may be too busy to run.
fn script(folder: &Path, name: &str, body: &str) -> PathBuf {
    let (text, path) = (folder.join("text"), folder.join(name));
    fs::write(&text, format!("#!/bin/sh\n{body}\n")).unwrap();
    let status = Command::new("install").args([&text, &path]).status();
    assert!(status.unwrap().success());
    path
}

/// Mocks of all three, where the verifier runs `verifier` and a replay runs `replay`.
fn mocks(verifier: &str, replay: &str) -> (TempDir, Tools) {
    let folder = tempfile::Builder::new()
        .prefix("mock tools")
        .tempdir()
        .unwrap();
    script(folder.path(), "verifier", verifier);
    let spin = format!("if [ $1 = -a ]; then touch pan.c; else {replay}; fi");
    let tools = Tools {
        compiler: script(folder.path(), "cc", r#"cp "${0%/*}/verifier" pan"#),
        ..Tools::new(&script(folder.path(), "spin", &spin))
    };
    (folder, tools)
}

fn ask(tools: &Tools) -> orhalt_flow::Answer {
    spin::check_with(tools, &flow("0 a 1 b 0 return, 1 return"), &answered())
}

#[track_caller]
fn expect_unknown(tools: &Tools, reason: &str) {
    let answer = ask(tools);
    assert!(kind(&answer).contains(reason), "{answer:?}");
}

#[test]
fn only_a_report_of_a_full_search_passes() {
    assert_eq!(kind(&ask(&mocks(CLEAN, ":").1)), "holds");
    let unsure = "did not report a full search";
    for (verifier, reason) in [
        (
            format!("{CLEAN}; exit 3"),
            "verifier failed (exit status: 3)",
        ),
        (
            format!("{CLEAN}; kill -KILL $$"),
            "verifier failed (signal: 9",
        ),
        (
            format!("echo 'error: max search depth too small'; {CLEAN}"),
            "depth limit",
        ),
        (
            format!("echo 'pan: reached -DMEMLIM bound'; {CLEAN}"),
            "memory limit",
        ),
        (
            format!("echo 'pan: out of memory'; {CLEAN}"),
            "out of memory",
        ),
        (
            format!("echo 'Warning: Search not completed'; {CLEAN}"),
            "not completed",
        ),
        (
            format!("echo 'pan: something new' >&2; {CLEAN}"),
            "said `pan: something new`",
        ),
        (CLEAN.replace("errors: 0", "errors: 10"), "errors: 10"),
        (CLEAN.replace("Full", "Bit"), unsure),
        (CLEAN.replace("+ (fairness", "- (not"), unsure),
        (CLEAN.replace("violations\t+", "violations\t-"), unsure),
        (format!("{CLEAN} | head -n 4"), unsure),
        (r"printf '\377\376'".to_owned(), unsure),
        (":".to_owned(), unsure),
    ] {
        expect_unknown(&mocks(&verifier, ":").1, reason);
    }
}

#[test]
fn a_trail_must_be_a_path_that_breaks_the_machine() {
    let replaying = |lines: &str| {
        let replay = format!("printf 'orhalt %s\\n' {lines}");
        mocks("echo 'pan:1: assertion violated 0 (at depth 9)'", &replay)
    };
    let promela = spin::model(
        &flow("0 a 1 b 0 return, 1 return"),
        &crate::build::enforcement(),
        &answered(),
    );
    assert!(promela.unwrap().contains(",3 -> goto n0 /* return */"));
    let answer = ask(&replaying("'edge 0' 'edge 3' pending").1);
    assert!(told(&answer).starts_with("a @1; the program exits @4; "));

    for lines in [
        "'edge 3' pending",
        "'edge 1' pending",
        "'edge 0' forbidden",
        "'edge 0' 'check 0'",
        "pending",
    ] {
        expect_unknown(&replaying(lines).1, "not one of the program");
    }
    for lines in ["'edge 99' pending", "'edge 0'", "what"] {
        expect_unknown(&replaying(lines).1, "trail could not be read");
    }
}

#[test]
fn a_program_that_is_missing_or_fails_is_named() {
    let (folder, tools) = mocks(CLEAN, ":");
    let with_spin = |spin| Tools {
        spin,
        ..tools.clone()
    };
    let with_compiler = |compiler| Tools {
        compiler,
        ..tools.clone()
    };
    let (absent, mock) = (folder.path().join("absent"), |body| {
        script(folder.path(), "other", body)
    });
    expect_unknown(&with_spin(absent.clone()), "absent` was not found");
    expect_unknown(&with_spin(folder.path().join("text")), "could not be run");
    expect_unknown(
        &with_spin(mock("echo bad; exit 1")),
        "failed (exit status: 1): bad",
    );
    expect_unknown(
        &with_spin(mock("touch pan.c; echo 'Error: syntax'")),
        "said `Error: syntax`",
    );
    expect_unknown(&with_spin(mock(CLEAN)), "SPIN said");
    expect_unknown(&with_spin(mock(":")), "wrote no verifier");
    expect_unknown(&with_compiler(absent), "absent` was not found");
    expect_unknown(&with_compiler(mock("exit 1")), "other` failed");
    expect_unknown(&with_compiler(mock(":")), "verifier was not found");
}

#[test]
fn a_search_that_does_not_end_is_stopped() {
    let (_folder, mut tools) = mocks(&format!("{CLEAN}; exec sleep 600"), ":");
    tools.time_limit = Duration::from_millis(200);
    expect_unknown(&tools, "did not end within the limit of 200ms");
}

#[test]
#[ignore = "needs spin and cc in PATH"]
fn the_real_verifier_tells_of_its_limits() {
    let judged = |tools| spin::check_with(&tools, &flow("0 a b a c b 0"), &answered());
    let tools = Tools::new(Path::new("spin"));
    let shallow = Tools {
        depth_limit: 10,
        ..tools.clone()
    };
    assert_eq!(
        kind(&judged(shallow)),
        "SPIN's search reached its depth limit"
    );
    let small = Tools {
        memory_limit: 1,
        ..tools
    };
    let answer = judged(small);
    assert!(
        kind(&answer).contains("memory") || kind(&answer).contains("MEMLIM"),
        "{answer:?}"
    );
}

//! Programs in which a panic aborts, or a violation panics.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::child::{Ended, run};
use crate::package::{Package, assert_refused};
use crate::record::{fresh, records};

pub const PANIC_ON_VIOLATION: &str = "--cfg orhalt_on_violation=\"panic\"";

fn aborting(arguments: &[&str]) -> Ended {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
        Package::of_program("aborting", "aborting.rs", "", "panic = 'abort'").build("")
    });
    run(Command::new(&*PROGRAM).args(arguments))
}

fn panicking(scenario: &str) -> Ended {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
        Package::of_program("panicking", "panicking.rs", "", "").build(PANIC_ON_VIOLATION)
    });
    run(Command::new(&*PROGRAM).arg(scenario))
}

#[test]
fn where_panics_abort_a_panicking_checker_still_runs_the_hooks() {
    aborting(&["checker"])
        .halted_by("no_panic")
        .said("  message:  panicked: unlucky\n")
        .marked(&["hook"]);
}

#[test]
fn where_panics_abort_a_panicking_checker_is_still_recorded() {
    let path = fresh("aborting");
    aborting(&["record", path.to_str().unwrap()]).halted_by("no_panic");
    assert_eq!(records(&path)[0]["message"], "panicked: unlucky");
}

#[test]
fn where_panics_abort_a_panicking_hook_does_not_stop_the_next() {
    aborting(&["hook"])
        .halted_by("lucky")
        .said(" panicked: no valve\n")
        .marked(&["hook"]);
}

#[test]
fn where_panics_abort_a_panicking_message_is_still_reported() {
    aborting(&["message"])
        .halted_by("by hand")
        .said("  message:  [incomplete]\n");
}

#[test]
fn where_panics_abort_a_const_check_keeps_its_obligation() {
    aborting(&["const"]).halted_by("small").marked(&["hook"]);
}

#[test]
fn main_cannot_return_during_a_halt() {
    aborting(&["main"]).halted_by("lucky").marked(&["hook"]);
}

#[test]
fn a_violation_can_panic_with_its_report_and_run_no_hook() {
    panicking("caught").exited_with(0).marked(&[
        "orhalt: halting, obligation \"positive\" was violated",
        "orhalt: halting, obligation \"by hand\" was violated",
        "an ordinary panic",
    ]);
}

#[test]
fn where_violations_panic_a_missed_deadline_reaches_its_owner() {
    let first = "orhalt: halting, obligation \"first\" was violated";
    let second = "orhalt: halting, obligation \"second\" was violated";
    panicking("deadline").exited_with(0).marked(&[
        "watchdog",
        first,
        "watchdog",
        second,
        "unwinding",
    ]);
}

#[test]
fn where_violations_panic_one_during_unwinding_halts() {
    panicking("unwinding")
        .halted_by("positive")
        .marked(&["hook"]);
}

#[test]
fn where_violations_panic_halting_tests_still_tell_right_from_wrong() {
    let package = Package::of_program("panicking-tests", "panicking.rs", "", "");
    let output = package.cargo("test", PANIC_ON_VIOLATION).output().unwrap();
    let summary = String::from_utf8_lossy(&output.stdout);
    assert!(summary.contains("ok. 4 passed"), "{output:?}");
}

#[test]
fn any_other_choice_does_not_compile() {
    let package = Package::of_program("mistyped", "panicking.rs", "", "");
    let mut cargo = package.cargo("build", "--cfg orhalt_on_violation=\"log\"");
    assert_refused(&mut cargo, &["`orhalt_on_violation` cannot be \"log\""]);
}

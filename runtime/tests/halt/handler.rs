//! `#[orhalt::halt_handler]`, in a program that can unwind and could therefore swallow a halt.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::builds::PANIC_ON_VIOLATION;
use crate::child::{Ended, run};
use crate::package::{Package, assert_refused};

const WITHOUT_STD: &str = "default-features = false";

fn without_std(scenario: &str) -> Ended {
    static PROGRAM: LazyLock<PathBuf> =
        LazyLock::new(|| Package::of_program("handled", "handled.rs", WITHOUT_STD, "").build(""));
    run(Command::new(&*PROGRAM).arg(scenario))
}

#[test]
fn a_handler_that_panics_cannot_be_caught() {
    without_std("panic").aborted().marked(&["positive"]);
}

#[test]
fn a_handler_that_violates_is_not_entered_again() {
    without_std("violate")
        .aborted()
        .said("obligation \"positive\" was violated during a halt")
        .marked(&["positive"]);
}

#[test]
fn a_checker_that_unwinds_reaches_the_handler() {
    without_std("checker").aborted().marked(&["positive"]);
}

#[test]
fn with_std_the_handler_runs_as_a_hook() {
    let program = Package::of_program("handled-with-std", "handled.rs", "", "").build("");
    run(Command::new(program).arg("panic"))
        .halted_by("positive")
        .said("handled.rs:12 panicked: no valve\n")
        .marked(&["positive"]);
}

#[test]
fn where_violations_panic_no_handler_is_needed() {
    let package = Package::of_program("unhandled-panicking", "unhandled.rs", WITHOUT_STD, "");
    run(&mut Command::new(package.build(PANIC_ON_VIOLATION)))
        .exited_with(101)
        .said("obligation \"by hand\" was violated");
}

#[test]
fn a_missing_handler_is_a_link_error_that_says_so() {
    let package = Package::of_program("unhandled", "unhandled.rs", WITHOUT_STD, "");
    assert_refused(
        &mut package.cargo("build", ""),
        &["without_std_a_program_needs_one_orhalt_halt_handler"],
    );
}

#[test]
fn a_handler_with_another_signature_does_not_compile() {
    let package = Package::of_program("mishandled", "mishandled.rs", WITHOUT_STD, "");
    let messages = [
        "5:1: error: a halt handler is a `fn(&orhalt::Violation) -> !`, which cannot return",
        "8:4: error[E0308]: mismatched types",
        "12:24: error: `halt_handler` takes no arguments",
    ];
    let mut cargo = package.cargo("build", "");
    assert_refused(cargo.arg("--message-format=short"), &messages);
}

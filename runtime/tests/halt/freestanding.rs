//! `examples/freestanding`, which has no std, no allocator and no C library.

#![cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::child::{Ended, run};
use crate::package::{Package, RUNTIME};

const HALTED: i32 = 70;

/// Builds a copy, so that no lock file appears in the repository.
fn build(name: &'static str, flags: &str) -> PathBuf {
    let read = |file| fs::read_to_string(format!("{RUNTIME}/../examples/freestanding/{file}"));
    let manifest = read("Cargo.toml").unwrap();
    let manifest = manifest.replace("\"../../runtime\"", &format!("{RUNTIME:?}"));
    let package = Package::new(name, &manifest.replace("freestanding", name));
    for file in ["build.rs", "src/main.rs", "src/linux.rs", "src/support.rs"] {
        package.write(file, &read(file).unwrap());
    }
    package.build(flags)
}

/// How a debug build and an optimised one end.
fn both(arguments: &[&str]) -> [Ended; 2] {
    static PROGRAMS: LazyLock<[PathBuf; 2]> = LazyLock::new(|| {
        // `--release` would compile the macros once more.
        [
            build("freestanding", ""),
            build("optimised", "-Copt-level=3 -Cdebug-assertions=off"),
        ]
    });
    let programs = PROGRAMS.each_ref();
    programs.map(|program| run(Command::new(program).args(arguments)))
}

#[test]
fn correct_code_exits_with_zero() {
    for ended in both(&[]) {
        assert_eq!(ended.exited_with(0).errors, "throttle at 55%\n");
    }
}

#[test]
fn the_static_checker_reaches_the_handler() {
    for ended in both(&["too-high"]) {
        ended
            .exited_with(HALTED)
            .said("\"in_range\" was violated\n")
            .said("::throttle\n  location: src/main.rs:")
            .said("  message:  the checker returned false\n");
    }
}

#[test]
fn the_extra_checker_reaches_the_handler() {
    for ended in both(&["stalled"]) {
        ended
            .exited_with(HALTED)
            .said("\"in_range\" was violated\n")
            .said("  message:  the engine would stall\n");
    }
}

#[test]
fn a_panicking_checker_reaches_the_handler_through_the_panic_handler() {
    for ended in both(&["panic"]) {
        ended
            .exited_with(HALTED)
            .said("\"no_panic\" was violated\n")
            .said("the sensor has failed\n");
    }
}

#[test]
fn a_halt_by_hand_reaches_the_handler() {
    for ended in both(&["by-hand"]) {
        ended
            .exited_with(HALTED)
            .said("\"fuel\" was violated\n  location: src/main.rs:");
    }
}

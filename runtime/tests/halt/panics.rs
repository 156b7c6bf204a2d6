//! `halt_on_panic`.

use std::panic::{self, catch_unwind};
use std::thread;

use orhalt::{halt_on_panic, on_halt};

use crate::child::{Ended, hang, in_child, mark, mark_on_halt, positive};

#[test]
fn a_caught_panic_halts() {
    let line = line!() + 4;
    in_child(|| {
        halt_on_panic();
        mark_on_halt("hook");
        let _ = catch_unwind(|| panic!("{} left", line));
    })
    .halted_by("no_panic")
    .said(&format!("  location: {}:{line}\n", file!()))
    .said(&format!("  message:  panicked: {line} left\n"))
    .marked(&["hook"]);
}

#[test]
fn a_panic_on_another_thread_halts_whatever_its_payload() {
    in_child(|| {
        halt_on_panic();
        let _ = thread::spawn(|| panic::panic_any(7)).join();
    })
    .halted_by("no_panic");
}

#[orhalt::requires("small" = |x| *x < 10)]
const fn small(x: u8) -> u8 {
    x
}

#[test]
fn a_const_check_halts_as_its_panic_unwinds() {
    in_child(|| {
        mark_on_halt("hook");
        let _ = catch_unwind(|| small(10));
    })
    .halted_by("small")
    .marked(&["hook"]);
}

#[test]
fn the_panic_of_a_const_check_keeps_its_obligation() {
    in_child(|| {
        halt_on_panic();
        small(10);
    })
    .halted_by("small");
}

#[test]
fn a_hook_that_panics_starts_no_second_halt() {
    in_child(|| {
        halt_on_panic();
        on_halt(|_| panic!("no valve"));
        mark_on_halt("next");
        positive(0);
    })
    .halted_by("positive")
    .said(" panicked: no valve\n")
    .marked(&["next"]);
}

/// The earlier panic hook runs once, after the safe-state hook, and then calls `rest`.
#[track_caller]
fn after_panic_hook(rest: fn()) -> Ended {
    in_child(|| {
        panic::set_hook(Box::new(move |_| {
            mark("earlier");
            rest();
        }));
        halt_on_panic();
        halt_on_panic();
        mark_on_halt("safe");
        panic!("a defect");
    })
    .marked(&["safe", "earlier"])
}

#[test]
fn the_earlier_panic_hook_runs_last() {
    after_panic_hook(|| {}).halted_by("no_panic");
}

#[test]
fn the_earlier_panic_hook_may_exit() {
    after_panic_hook(|| std::process::exit(0)).halted_by("no_panic");
}

#[test]
fn the_earlier_panic_hook_may_hang() {
    after_panic_hook(|| hang()).halted_by("no_panic");
}

#[test]
fn the_earlier_panic_hook_may_panic() {
    after_panic_hook(|| panic!("again")).halted_by("no_panic");
}

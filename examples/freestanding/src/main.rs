//! Checks and halts with no std, no allocator and no C library, on x86-64 Linux.
//!
//! `cargo run` sets a throttle correctly and exits with 0. With an argument it commits that fault:
//! `too-high`, `stalled`, `panic` or `by-hand`.

#![no_std]
#![no_main]

mod linux;
mod support;

use core::fmt::Write;
use core::panic::PanicInfo;
use core::sync::atomic::{AtomicBool, Ordering};

use orhalt::{Violation, checks, satisfies};

use crate::linux::{StandardError, exit};

const HALTED: u8 = 70;
const PANICKED: u8 = 71;
const MISUSED: u8 = 2;

#[satisfies("in_range")]
fn throttle(demand: u8, trim: u8) -> u8 {
    demand.saturating_add(trim)
}

/// The throttle is at most fully open.
#[checks("in_range")]
fn at_most_full(result: u8) -> bool {
    assert!(result != u8::MAX, "the sensor has failed");
    result <= 100
}

/// The throttle stays open enough for the engine to run.
#[checks("in_range", extra)]
fn above_idle(result: u8) -> Result<(), &'static str> {
    match result {
        0..10 => Err("the engine would stall"),
        _ => Ok(()),
    }
}

fn run(fault: &[u8]) -> u8 {
    let setting = match fault {
        b"" => throttle(50, 5),
        b"too-high" => throttle(99, 5),
        b"stalled" => throttle(0, 5),
        b"panic" => throttle(u8::MAX, 0),
        b"by-hand" => orhalt::halt("fuel", "the tank is empty"),
        _ => return MISUSED,
    };
    let _ = writeln!(StandardError, "throttle at {setting}%");
    0
}

#[orhalt::halt_handler]
fn stop(violation: &Violation) -> ! {
    let _ = writeln!(StandardError, "{violation}");
    exit(HALTED)
}

/// Without std nothing can catch a checker's panic, so it arrives here.
#[panic_handler]
fn panicked(panic: &PanicInfo) -> ! {
    // The handler could panic in turn.
    static HAS_PANICKED: AtomicBool = AtomicBool::new(false);
    if !HAS_PANICKED.swap(true, Ordering::Relaxed) {
        orhalt::halt("no_panic", panic);
    }
    exit(PANICKED)
}

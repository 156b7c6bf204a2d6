//! The instructions and time of one call.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{print_heading, print_row, program, run, scratch};

/// Each case's name in the program, its heading, and how many calls are counted.
const CASES: [(&str, &str, u32); 4] = [
    ("scalar", "Scalar function", 100_000),
    ("slice", "Slice of 1,000", 1_000),
    ("loop", "Hot loop", 100_000),
    ("threads", "Two threads", 100_000),
];

/// A timed run makes this many times the calls.
const LONGER: u32 = 200;
const REPEATS: usize = 7;

pub fn table() {
    let target = scratch().join("target");
    for mut builder in [
        Command::new(env!("CARGO")),
        Command::new(env!("CARGO_BIN_EXE_cargo-obligations")),
    ] {
        builder.args(["build", "--profile", "release", "--locked"]);
        run(builder
            .current_dir(program())
            .env("CARGO_TARGET_DIR", &target));
    }
    let checked = target.join("release/checks");
    let proved: PathBuf = target.join("obligations/release/checks");
    print_heading("Instructions (ns) per call", &CASES.map(|case| case.1));
    for (label, binary, variant) in [
        ("No check", &checked, "unchecked"),
        ("`assert!`", &checked, "by_hand"),
        ("`contracts`", &checked, "with_contracts"),
        ("`anodized`", &checked, "with_anodized"),
        ("Checker in place", &checked, "in_place"),
        ("`#[checks]`", &checked, "declared"),
        ("Two `assert!`s", &checked, "by_hand_twice"),
        ("`#[checks]` and one `extra`", &checked, "with_an_extra"),
        ("`#[checks]`, proved and removed", &proved, "declared"),
    ] {
        let cells = CASES.map(|(case, _, calls)| {
            let count = |calls| instructions(binary, [variant, case], calls);
            let each = (count(2 * calls) - count(calls)) / f64::from(calls);
            let times = (0..REPEATS).map(|_| nanoseconds(binary, [variant, case], calls * LONGER));
            format!("{each:.0} ({:.1})", times.fold(f64::INFINITY, f64::min))
        });
        print_row(label, cells);
    }
}

/// Of a whole run.
pub fn instructions(binary: &Path, arguments: [&str; 2], calls: u32) -> f64 {
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=callgrind", "--callgrind-out-file=/dev/null"]);
    let output = run(valgrind.arg(binary).args(arguments).arg(calls.to_string()));
    let log = String::from_utf8_lossy(&output.stderr);
    let count = log.lines().find_map(|line| line.split_once("Collected : "));
    count.expect("callgrind's total").1.trim().parse().unwrap()
}

/// Of one call.
fn nanoseconds(binary: &Path, arguments: [&str; 2], calls: u32) -> f64 {
    let output = run(Command::new(binary).args(arguments).arg(calls.to_string()));
    let total: f64 = String::from_utf8_lossy(&output.stdout)
        .trim()
        .parse()
        .unwrap();
    total / f64::from(calls)
}

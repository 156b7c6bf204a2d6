//! The cost of a monitor's step, and the memory of one for each value. It fails past their limits.

use std::path::Path;
use std::process::Command;

use crate::calls::instructions;
use crate::{print_heading, print_row, program, run, scratch};

const STEPS: u32 = 100_000;
const VALUES: u32 = 1_000_000;
const MOST_INSTRUCTIONS: f64 = 20.0;
const MOST_BYTES_PER_VALUE: f64 = 100.0;
/// What an empty monitor may keep.
const SPARE_BYTES: f64 = 4096.0;

pub fn table() {
    let target = scratch().join("target");
    run(Command::new(env!("CARGO"))
        .args(["build", "--release", "--locked"])
        .current_dir(program().with_file_name("monitored"))
        .env("CARGO_TARGET_DIR", &target));
    let binary = target.join("release/monitored");
    steps(&binary);
    println!();
    memory(&binary);
}

fn steps(binary: &Path) {
    let cost = |kind| {
        let count = |steps| instructions(binary, ["steps", kind], steps);
        (count(2 * STEPS) - count(STEPS)) / f64::from(STEPS)
    };
    let call = cost("unchecked");
    print_heading("One step", &["Instructions", "ns", "Allocations"]);
    for (label, kind) in [
        ("Global, of 2 events", "global"),
        ("Global, of 11 events", "wide"),
        ("With a counter", "counted"),
        ("For each thread", "threads"),
        ("For each `u64`", "values"),
    ] {
        let each = (cost(kind) - call).round();
        let runs = Vec::from_iter((0..7).map(|_| figures(binary, ["steps", kind], 20 * STEPS)));
        let time = runs.iter().map(|it| it[0]).fold(f64::INFINITY, f64::min);
        let (time, allocations) = (time / f64::from(20 * STEPS), runs[0][1]);
        let cells = [
            each.to_string(),
            format!("{time:.1}"),
            allocations.to_string(),
        ];
        print_row(label, cells);
        assert!(!label.starts_with("Global") || (each <= MOST_INSTRUCTIONS && allocations == 0.0));
    }
}

fn memory(binary: &Path) {
    print_heading("Live values", &["Bytes held"]);
    let held = figures(binary, ["memory", "live"], VALUES);
    for (live, bytes) in [VALUES, VALUES / 10, VALUES / 1000, 0]
        .into_iter()
        .zip(held)
    {
        print_row(&live.to_string(), [bytes.to_string()]);
        assert!(bytes <= f64::from(live) * MOST_BYTES_PER_VALUE + SPARE_BYTES);
    }
    let most = figures(binary, ["memory", "brief"], VALUES)[0];
    print_row(&format!("{VALUES}, one at a time"), [most.to_string()]);
    assert!(most <= SPARE_BYTES);
}

fn figures(binary: &Path, arguments: [&str; 2], count: u32) -> Vec<f64> {
    let output = run(Command::new(binary).args(arguments).arg(count.to_string()));
    let text = String::from_utf8_lossy(&output.stdout);
    (text.split_whitespace().map(|it| it.parse().unwrap())).collect()
}

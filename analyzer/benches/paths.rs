//! Times `cargo obligations tests` on tables with 1,000 paths, and prints the table of
//! `docs/performance.md`.

use std::fs;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

/// One row with ten choices for each of three inputs, as the grant model has 2, 3 and 5.
fn product() -> String {
    let any = |name: &str| {
        Vec::from_iter((0..10).map(|it| format!("{name} == {}", 7 * it + 1))).join(" || ")
    };
    format!(
        "monitored a: u8; monitored b: u16; monitored c: u32;
        controlled ok: bool {{ true when ({}) && ({}) && ({}); false otherwise; }}",
        any("a"),
        any("b"),
        any("c")
    )
}

/// Ten conditions on each path, and so ten negations.
fn long() -> String {
    let inputs: String = (0..10)
        .map(|it| format!("monitored p{it}: bool; monitored q{it}: bool;"))
        .collect();
    let all = Vec::from_iter((0..10).map(|it| format!("(p{it} || q{it})"))).join(" && ");
    format!("{inputs} controlled ok: bool {{ true when {all}; false otherwise; }}")
}

/// Forty tariffs of 25 rows, each row a band of a 32-bit amount.
fn bands() -> String {
    let table = |table: u32| {
        let edge = |row: u32| row * 1000 + table;
        let rows = (1..24).map(|it| {
            format!(
                "{it} when amount >= {} && amount < {};",
                edge(it),
                edge(it + 1)
            )
        });
        let rows: String = rows.collect();
        format!(
            "controlled fee{table}: u8 {{ 0 when amount < {}; {rows} 24 when amount >= {}; }}",
            edge(1),
            edge(24)
        )
    };
    format!(
        "monitored amount: u32; {}",
        (0..40).map(table).collect::<String>()
    )
}

fn main() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("bench.machine");
    println!("| Tables | Paths | Goals | Incomplete | Tests | Time |\n|---|---|---|---|---|---|");
    for (name, machine) in [
        ("One row of 10 x 10 x 10 choices", product()),
        ("One row of ten pairs", long()),
        ("40 tables of 25 bands", bands()),
    ] {
        fs::write(&file, format!("machine bench; {machine}")).unwrap();
        let mut runs = Vec::from_iter((0..3).map(|_| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-obligations"));
            let start = Instant::now();
            let output = command
                .args(["tests", "--format=json", "--seed=1"])
                .arg(&file)
                .output();
            (start.elapsed(), output.unwrap().stdout)
        }));
        assert!(
            runs.iter().all(|it| it.1 == runs[0].1),
            "the seed does not repeat"
        );
        runs.sort();
        let document: Value = serde_json::from_slice(&runs[0].1).unwrap();
        let [goals, tests] = ["goals", "tests"].map(|it| document[it].as_array().unwrap());
        let count = |field: &str, value: &str| goals.iter().filter(|it| it[field] == value).count();
        println!(
            "| {name} | {} | {} | {} | {} | {:.1} s |",
            count("criterion", "path"),
            goals.len(),
            count("status", "incomplete"),
            tests.len(),
            runs[1].0.as_secs_f64()
        );
    }
}

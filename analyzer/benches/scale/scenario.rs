//! A generated crate, and the runs that a developer would make on it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::measure::{Cost, measure};

const MODULE: &str = include_str!("module.rs");
const FUNCTIONS_PER_MODULE: usize = 10;

/// How many modules one chain of calls goes through.
const CHAIN: usize = 10;

/// How often an unchanged run is repeated.
const REPEATS: usize = 9;

struct Package {
    root: PathBuf,
}

impl Package {
    fn new(modules: usize) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scale");
        let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        for stale in ["src", "cache"] {
            let _ = fs::remove_dir_all(root.join(stale));
        }
        fs::create_dir_all(root.join("src")).unwrap();
        fs::copy(repository.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        let package = Self { root };
        let runtime = Value::from(repository.join("runtime").to_str().unwrap());
        let manifest = format!(
            "[workspace]\n[package]\nname = \"scale\"\nedition = \"2024\"\n\
             [dependencies]\norhalt = {{ path = {runtime} }}\n"
        );
        package.write("Cargo.toml", &manifest);
        let list: String = (1..=modules)
            .map(|at| format!("pub mod m{at};\n"))
            .collect();
        package.write("src/lib.rs", &list);
        for number in 1..=modules {
            package.write(&format!("src/m{number}.rs"), &module(number));
        }
        package
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.root.join(file), text).unwrap();
    }

    fn run(&self, command: &mut Command) -> Cost {
        command.current_dir(&self.root).args(["--quiet", "-j2"]);
        command.env("CARGO_TARGET_DIR", self.root.join("target"));
        measure(command, &self.root)
    }

    fn check(&self) -> Cost {
        self.run(Command::new(env!("CARGO")).args(["check", "--release"]))
    }

    fn analyse(&self, cache: &str) -> Cost {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-obligations"));
        command.env("ORHALT_LOG", "orhalt_prover::solver=debug");
        self.run(command.args(["--format=json", cache]))
    }
}

fn module(number: usize) -> String {
    let previous = match number % CHAIN {
        1 => "weight".to_owned(),
        _ => format!("crate::m{}::step(head, weight)", number - 1),
    };
    (MODULE.replace("NUMBER", &number.to_string())).replace("PREVIOUS", &previous)
}

/// The name and value of each figure for a crate of this size.
pub fn run(functions: usize) -> Vec<(&'static str, String)> {
    const CACHED: &str = "--cache-dir=cache";
    // The dependencies and the models of std are not measured.
    let warming = Package::new(1);
    warming.check();
    warming.analyse("--no-cache");

    let package = Package::new(functions.div_ceil(FUNCTIONS_PER_MODULE));
    let check = package.check();
    let first = package.analyse(CACHED);
    let cache_entries = fs::read_dir(package.root.join("cache/v1")).unwrap().count();
    let proving = package.analyse("--no-cache");
    assert_eq!(first.output, proving.output);
    let repeat = |_| (package.check().seconds, package.analyse(CACHED).seconds);
    let (checks, reruns): (Vec<_>, Vec<_>) = (0..REPEATS).map(repeat).unzip();
    let edited = module(1).replace("(high - low) / (2 +", "(high - low) / (900 +");
    package.write("src/m1.rs", &edited);
    let edit = package.analyse(CACHED);

    let report: Value = serde_json::from_str(&first.output).unwrap();
    let rows = Vec::from_iter(report["obligations"].as_array().unwrap());
    let solving = milliseconds_by_label(&proving.log);
    let of_row = |row: &&Value| {
        let [function, name] = ["function", "obligation"].map(|it| row[it].as_str().unwrap());
        solving.get(&*format!("{function} {name}")).copied()
    };
    let claims = || rows.iter().filter(|row| row["kind"] == "satisfies");
    let asking: Vec<f64> = claims().filter_map(of_row).collect();
    let slowest = asking.iter().copied().fold(0.0, f64::max);
    let labels = milliseconds_by_label(&edit.log).into_keys();
    let again = BTreeSet::from_iter(labels.filter_map(|label| label.split(' ').next()));

    let time = |cost: &Cost| format!("{:.1} s ({:.1} s)", cost.seconds, cost.processor_seconds);
    let memory = |mebibytes: u64| format!("{mebibytes} MiB");
    let proved = &report["summary"]["proved"];
    vec![
        ("Annotated functions", functions.to_string()),
        (
            "`satisfies` rows proved",
            format!("{proved} of {}", claims().count()),
        ),
        ("Rows that need the solver", asking.len().to_string()),
        (
            "Solving, median of those",
            format!("{:.0} ms", median(asking)),
        ),
        ("Solving, slowest row", format!("{slowest:.0} ms")),
        ("First `cargo check`", time(&check)),
        ("First run", time(&first)),
        ("Unchanged run with `--no-cache`", time(&proving)),
        (
            "Unchanged `cargo check`",
            format!("{:.2} s", median(checks)),
        ),
        ("Unchanged run", format!("{:.2} s", median(reruns))),
        ("Run after an edit of `m1::middle`", time(&edit)),
        (
            "Functions solved again",
            Vec::from_iter(again).join(", ").replace("scale::", ""),
        ),
        ("Memory of the first `cargo check`", memory(check.mebibytes)),
        ("Memory of the first run", memory(first.mebibytes)),
        ("Memory while proving", memory(first.proving_mebibytes)),
        ("Cache entries", cache_entries.to_string()),
    ]
}

/// A label is a function's path and what is asked of it.
fn milliseconds_by_label(log: &str) -> BTreeMap<&str, f64> {
    let mut totals = BTreeMap::new();
    for line in log.lines() {
        if let Some((_, event)) = line.split_once("] ")
            && let Some((label, time)) = event.split_once(": solved in ")
        {
            let microseconds: f64 = time.trim_end_matches(" µs").parse().unwrap();
            *totals.entry(label).or_default() += microseconds / 1000.0;
        }
    }
    totals
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

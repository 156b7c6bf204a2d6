//! Counts the instructions of the same work with no checks, with all checks, and after
//! `cargo obligations build`, and prints a table. It needs valgrind.
//!
//! `CARGO_OBLIGATIONS` may name the command, which is otherwise built from this workspace.

mod builds;
mod count;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use count::Cost;

/// Each case's arguments, its heading, and how many rounds are counted.
const CASES: [([&str; 2], &str, u32); 4] = [
    (["station", "idle"], "Core, idle step", 10_000),
    (["station", "entry"], "Core, whole entry", 100),
    (["controller", "idle"], "Controller, idle cycle", 10_000),
    (["controller", "entry"], "Controller, whole entry", 100),
];

fn main() -> Result<()> {
    let baseline = measure(&builds::unchecked()?)?;
    let headings = CASES.map(|(_, heading, _)| heading.to_owned());
    print_row("Instructions, without signatures", headings);
    println!("|---|{}", "---|".repeat(CASES.len()));
    print_row(
        "No checks",
        baseline.iter().map(|it| format!("{:.0}", it.own)),
    );
    let checked = measure(&builds::checked()?)?;
    print_comparison("All checks", &checked, &baseline, |it| it.own);
    let proved = measure(&builds::proved()?)?;
    print_comparison("`cargo obligations build`", &proved, &baseline, |it| it.own);

    println!();
    let headings = CASES.map(|(_, heading, _)| heading.to_owned());
    print_row("Instructions, with signatures", headings);
    println!("|---|{}", "---|".repeat(CASES.len()));
    print_row(
        "No checks",
        baseline.iter().map(|it| format!("{:.0}", it.total)),
    );
    print_comparison("All checks", &checked, &baseline, |it| it.total);
    print_comparison("`cargo obligations build`", &proved, &baseline, |it| {
        it.total
    });
    Ok(())
}

fn measure(workload: &Path) -> Result<Vec<Cost>> {
    let cost = |&(case, _, rounds)| count::one_round(workload, case, rounds);
    CASES.iter().map(cost).collect()
}

fn print_comparison(label: &str, costs: &[Cost], baseline: &[Cost], part: fn(&Cost) -> f64) {
    let cell = |(cost, base)| {
        let (cost, base) = (part(cost), part(base));
        format!("{cost:.0} ({:+.1}%)", 100.0 * (cost / base - 1.0))
    };
    print_row(label, costs.iter().zip(baseline).map(cell));
}

fn print_row(label: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {label} | {} |", Vec::from_iter(cells).join(" | "));
}

fn scratch() -> std::path::PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("step")
}

/// Runs a command, which must succeed.
fn run(command: &mut Command) -> Result<()> {
    let output = (command.output()).with_context(|| format!("cannot run {command:?}"))?;
    let [text, log] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{text}\n{log}"
    );
    Ok(())
}

//! Policies, from their files to the report and the running program.

mod back_ends;
mod command;
mod studies;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::project::{Project, Run};

/// A program that does not exist.
const NO_SPIN: &str = "--spin=no-such-spin";

/// `.ci/run` installs it. Without it, the tests expect no answer from it.
fn has_spin() -> bool {
    Command::new("spin").arg("-V").output().is_ok()
}

/// A workspace of one binary, whose policy is applied.
fn applied(name: &str, source: &str, policy: &str) -> Project {
    let project = Project::workspace("");
    project.binary(name, "", source);
    project.write(&format!("crates/{name}/policies/main.policy"), policy);
    project.run(&["policy", "apply"]).exits(0);
    project
}

#[track_caller]
fn policy_row(run: &Run, name: &str) -> Value {
    run.row("{program}", &format!("policy.{name}"))
}

/// Each answer as its policy, its back end and its verdict.
fn verdicts(row: &Value) -> Vec<String> {
    let line = |it: &Value| {
        ["policy", "back_end", "verdict"]
            .map(|key| text(&it[key]))
            .join(" ")
    };
    answers(row).iter().map(line).collect()
}

fn answers(row: &Value) -> &[Value] {
    row["policy"]["answers"].as_array().unwrap()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn read(project: &Project, file: &str) -> String {
    fs::read_to_string(project.path(file)).unwrap()
}

fn play(project: &Project, binary: &Path, input: &str) -> Run {
    let input = File::open(project.write("input.txt", input).path("input.txt"));
    Run::of(Command::new(binary).stdin(input.unwrap()))
}

/// Builds with plain cargo, and without the optimisation that takes longer than any run.
fn build_quickly(project: &Project, name: &str) -> std::path::PathBuf {
    let setting = format!("--config=profile.release.package.{name}.opt-level=0");
    Run::of(&mut project.cargo(&["build", "--bin", name, &setting])).exits(0);
    Project::built(name)
}

#[track_caller]
fn assert_halts(run: &Run, words: &str) {
    assert!(!matches!(run.code, Some(0 | 101)), "{}", run.stdout);
    assert!(run.stderr.contains(words), "no {words:?} in {}", run.stderr);
}

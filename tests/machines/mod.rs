//! State-machine specifications: `spec`, and `tests FILE`.

mod bad_input;
mod cases;
mod check;
mod examples;
mod generate;
mod operators;
pub mod random;
mod simulate;

use std::fs;

use serde_json::Value;

use crate::project::{Project, Run, repository};

fn example(file: &str) -> String {
    fs::read_to_string(repository().join("examples").join(file)).unwrap()
}

/// A directory with `m.machine`. `text` need not name the machine.
fn with(text: &str) -> Project {
    let (project, is_named) = (
        Project::empty(),
        text.lines().any(|it| it.starts_with("machine ")),
    );
    project.write(
        "m.machine",
        &format!("{}{text}", if is_named { "" } else { "machine m;\n" }),
    );
    project
}

fn check(text: &str) -> Run {
    with(text).json(&["spec", "check", "m.machine"])
}

fn list(run: &Run, field: &str) -> Vec<Value> {
    run.document()[field].as_array().unwrap().clone()
}

fn codes(run: &Run) -> Vec<String> {
    Vec::from_iter(
        list(run, "findings")
            .iter()
            .map(|it| text(&it["code"]).to_owned()),
    )
}

/// The one finding that has the code.
#[track_caller]
fn finding(run: &Run, code: &str) -> Value {
    let mut all = list(run, "findings");
    all.retain(|it| it["code"] == code);
    assert_eq!(all.len(), 1, "{code} in {}", run.stdout);
    all.remove(0)
}

/// Each assertion's name and status.
fn verdicts(run: &Run) -> Vec<String> {
    let each = list(run, "assertions").into_iter();
    each.map(|it| format!("{} {}", text(&it["name"]), text(&it["status"])))
        .collect()
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
fn replaced(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?}");
    text.replacen(old, new, 1)
}

//! `orhalt::pure`: what callers may conclude from its sign-off, and for how long.

use std::fs;

use serde_json::Value;

use crate::project::{Project, Run, lemmas};

fn sign(project: &Project, function: &str) -> Run {
    let signature = ["--reason", "I read it.", "--by", "reviewer"];
    let mut command = project.command(&["sign", "orhalt::pure", "--function", function]);
    Run::of(command.args(signature))
}

#[test]
fn calls_agree_only_where_their_arguments_do() {
    let project = Project::library("pure_calls", include_str!("samples/pure.rs"));
    sign(&project, "digest").exits(0);
    sign(&project, "name").exits(0);
    let rows = project.json(&[]).exits(1).rows();
    let within = |module: &str| {
        let is_inside = |row: &&Value| row["function"].as_str().unwrap().contains(module);
        let owed = rows.iter().filter(|row| row["obligation"] != "valid");
        Vec::from_iter(owed.filter(is_inside))
    };
    let (same, different) = (within("::same::"), within("::different::"));
    assert_eq!((same.len(), different.len()), (9, 17));
    for row in same {
        assert_eq!(row["status"], "proved", "{row}");
        assert!(lemmas(row)[0].ends_with("orhalt::pure signed"), "{row}");
    }
    for row in different {
        assert_eq!(row["status"], "open", "{row}");
    }
}

const CALLER: &str = r#"
#[orhalt::satisfies("orhalt::pure")]
pub fn hidden(x: u8) -> u8 { x ^ align_of_val(&x) as u8 }

#[orhalt::satisfies("again" = |x, result| *result == hidden(*x))]
pub fn caller(x: u8) -> u8 { hidden(x) }

#[orhalt::satisfies("orhalt::pure")]
pub fn share(x: u8) -> u8 { 100 / x }
"#;

#[test]
fn a_proof_lasts_as_long_as_the_sign_off() {
    let project = Project::library("pure_life", CALLER);
    let statuses = || {
        let run = project.json(&[]);
        [("hidden", "orhalt::pure"), ("caller", "again")]
            .map(|(function, obligation)| run.row(function, obligation)["status"].take())
    };
    assert_eq!(statuses(), ["open", "checked"]);
    let explained = (project.run(&["explain", "orhalt::pure", "hidden"]))
        .prints("==> `orhalt::pure`: It returns with no panic")
        .prints("cargo obligations sign orhalt::pure");
    assert!(!explained.stdout.contains("checker") && !explained.stdout.contains("#[checks"));

    sign(&project, "hidden").exits(0);
    assert_eq!(statuses(), ["signed", "proved"]);

    // The cache now has that proof.
    let (file, source) = (project.path("signoffs.toml"), "crates/pure_life/src/lib.rs");
    let signoffs = fs::read_to_string(&file).unwrap();
    fs::remove_file(&file).unwrap();
    assert_eq!(statuses(), ["open", "checked"]);

    fs::write(&file, signoffs).unwrap();
    project.write(source, &CALLER.replace('^', "|"));
    assert_eq!(statuses(), ["stale", "checked"]);

    let share = project.json(&[]).row("share", "orhalt::pure");
    assert_eq!(share["status"], "refuted");
    assert_eq!(share["counterexample"]["inputs"][0]["value"], "0");
}

#[test]
fn a_function_without_a_model_has_a_readable_name() {
    let source = r#"
        #[orhalt::satisfies("no_panic")]
        pub fn stop(deadline: orhalt::Deadline) { deadline.cancel(); }
    "#;
    let row = Project::library("unmodelled", source)
        .json(&[])
        .row("stop", "no_panic");
    assert_eq!(
        row["reason"],
        "the method `cancel` in `orhalt::deadline` has no model"
    );
}

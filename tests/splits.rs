//! The row that shows a requirement's definition from its obligations and parts.

use serde_json::{Value, json};

use crate::case::{assumptions, requirements};
use crate::project::{Project, repository, status_line};

const SOURCE: &str = include_str!("samples/splits.rs");

/// Each requirement, how it is split, and the status and cause of its row.
const SPLITS: &[(&str, &str, &str)] = &[
    (
        "whole",
        "obligations = ['at_least', 'at_most', 'no_panic']",
        "proved",
    ),
    ("half", "obligations = ['at_least']", "refuted false"),
    (
        "nested",
        "parts = ['plain']\nobligations = ['at_most']",
        "proved",
    ),
    // A part with a definition gives no more than that.
    ("forgetful", "parts = ['plain', 'small']", "refuted false"),
    ("small", "obligations = ['at_most']", "proved"),
    (
        "contradictory",
        "obligations = ['at_least', 'below_ten']",
        "open vacuous",
    ),
    (
        "mistyped",
        "obligations = ['at_least', 'wide']",
        "open split-types",
    ),
    (
        "prose",
        "parts = ['small']\nobligations = ['at_least', 'reviewed']",
        "open split-premise",
    ),
    ("unlike", "obligations = ['own']", "open split-premise"),
    (
        "like",
        "obligations = [{ name = 'own', functions = ['ten'] }, 'at_most']",
        "proved",
    ),
    ("grows", "obligations = ['added']", "proved"),
    (
        "grows_if_checked",
        "obligations = ['wrapped']",
        "refuted false",
    ),
    ("unchanged", "obligations = ['added']", "refuted false"),
    ("generic", "obligations = ['filled']", "proved"),
    ("borrowed", "obligations = ['started']", "proved"),
    ("never_back", "obligations = ['steps']", "proved"),
    // A constructor owes no rule.
    ("always", "obligations = ['steps']", "open split-premise"),
    ("frozen", "obligations = ['steps']", "refuted false"),
    ("narrowed", "obligations = ['started']", "open split-types"),
    // An obligation about another type of `self` is no premise.
    ("counted", "obligations = ['read', 'greeted']", "proved"),
    (
        "uncounted",
        "obligations = ['greeted']",
        "open split-premise",
    ),
    // Below a part's definition it still counts, as what that part is about.
    ("tiny", "obligations = ['greeted']", "proved"),
    (
        "borrows_tiny",
        "parts = ['tiny']\nobligations = ['read']",
        "proved",
    ),
];

fn project(name: &str) -> Project {
    let project = Project::library(name, SOURCE);
    let others = [
        ("plain", "obligations = ['at_least']"),
        ("at_most", "obligations = ['at_most']"),
    ];
    let all = SPLITS.iter().map(|it| (it.0, it.1)).chain(others);
    project.write("obligations.toml", &requirements(&Vec::from_iter(all)));
    project
}

fn verdict(row: &Value) -> String {
    let words = [&row["status"], &row["cause"]["code"]];
    Vec::from_iter(words.into_iter().filter_map(Value::as_str)).join(" ")
}

#[test]
fn a_definition_must_follow_from_the_obligations_and_parts() {
    let project = project("split_up");
    let run = project.json(&[]).exits(1);
    let found = SPLITS
        .iter()
        .map(|it| (it.0, verdict(&run.row("{split}", it.0))));
    let expected = SPLITS.iter().map(|it| (it.0, it.2.to_owned()));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
    // Neither a premise nor a definition that is owed outright has a row of this kind.
    let is_split = |row: &&Value| row["function"] == "split_up::{split}";
    assert_eq!(run.rows().iter().filter(is_split).count(), SPLITS.len());

    let half = run.row("{split}", "half");
    let inputs = json!([{"name": "result", "value": "21"}]);
    assert_eq!(half["counterexample"]["inputs"], inputs);
    assert_eq!(
        (&half["file"], &half["line"]),
        (&json!("obligations.toml"), &json!(7))
    );
    let reason = "the variable `result` is `u8` in `at_least` and `u32` in `wide`";
    assert_eq!(run.row("{split}", "mistyped")["reason"], reason);

    let premises = run.row("{split}", "prose")["may_assume"].take();
    let premises = premises.as_array().unwrap().iter().map(status_line);
    assert_eq!(
        Vec::from_iter(premises),
        ["limit at_least proved", "{split} small proved"]
    );

    let report = run.document();
    let requirement = |id: &str| {
        let mut all = report["requirements"].as_array().unwrap().iter();
        all.find(|it| it["id"] == id).unwrap()
    };
    assert_eq!(requirement("whole")["met"], true);
    assert_eq!(requirement("half")["met"], false);
    assert_eq!(
        requirement("at_most")["split"]["function"],
        "split_up::limit"
    );
    let across = assumptions(&report, "split-across-functions");
    let is_listed = |id: &str| {
        across
            .iter()
            .any(|it| it.contains(&format!(" of {id} hold")))
    };
    assert!(is_listed("like") && !is_listed("whole"), "{across:?}");
    assert!(
        is_listed("borrows_tiny") && !is_listed("counted"),
        "{across:?}"
    );
    assert_eq!(assumptions(&report, "struct-writers").len(), 1);
    let argued = assumptions(&report, "split-by-argument");
    assert!(
        matches!(argued[..], [only] if only.starts_with("plain ")),
        "{argued:?}"
    );
}

#[test]
fn the_other_commands_cope_with_a_split() {
    let project = project("split_again");
    let whole = project.json(&[]).exits(1);
    let cached = project.logged(&["--format=json"]).equals(&whole);
    assert!(cached.examined().is_empty());

    (project.run(&["explain", "half"]).exits(0)).prints("result = 21");
    (project.run(&["replay", "half"]).exits(0)).prints("there is no function to call");

    // The shards carry all that the theorem needs.
    let elsewhere = Project::empty();
    for number in ["1", "2"] {
        let shard = project.run(&[&format!("--shard={number}/2")]).exits(0);
        elsewhere.write(number, &shard.stdout);
    }
    elsewhere.json(&["merge", "1", "2"]).equals(&whole);
    let file = std::fs::read_to_string(project.path("obligations.toml")).unwrap();
    project.write("obligations.toml", &file.replace("Text.", "Other"));
    elsewhere.write("2", &project.run(&["--shard=2/2"]).exits(0).stdout);
    (elsewhere.run(&["merge", "1", "2"])).refuses("differ in their requirements");
}

#[test]
fn the_sort_example_has_requirements_of_its_own_in_this_workspace() {
    let manifest = repository().join("Cargo.toml");
    let arguments = [
        "--locked",
        "-p",
        "sort",
        "--manifest-path",
        manifest.to_str().unwrap(),
    ];
    let run = Project::empty().json(&arguments).exits(0);
    assert_eq!(run.row("{split}", "sort")["status"], "proved");
    assert_eq!(run.document()["theorem"]["holds"], true);
    assert_eq!(run.document()["warnings"], json!([]));
}

//! `--shard` and `merge`.

use std::fs;

use serde_json::Value;

use crate::project::{Project, Run, STOCK, lemmas, repository};

/// Runs one shard and saves what it prints.
fn shard(project: &Project, file: &str, arguments: &[&str]) -> Run {
    let run = project.logged(arguments).exits(0);
    project.write(file, &run.stdout);
    run
}

#[test]
fn merged_shards_give_the_report_of_one_run() {
    let project = Project::library("divided", STOCK);
    let whole = ["human", "json"].map(|format| (format, project.run(&["--format", format])));
    // The last count is more than there are functions.
    for count in [1, 3, 10] {
        let files = Vec::from_iter((1..=count).rev().map(|number| {
            let file = format!("{number}.json");
            shard(&project, &file, &[&format!("--shard={number}/{count}")]);
            file
        }));
        for (format, whole) in &whole {
            let mut merge = project.command(&["merge", "--format", format]);
            Run::of(merge.args(&files)).equals(whole).exits(1);
        }
    }
}

#[test]
fn a_shard_examines_only_its_functions_and_their_callees() {
    let project = Project::library("halved", STOCK);
    let [first, second] = ["--shard=1/2", "--shard=2/2"]
        .map(|part| shard(&project, "unused.json", &[part, "--no-cache"]));
    assert!(!first.examined().is_empty() && !second.examined().is_empty());
    assert!(first.examined().is_disjoint(&second.examined()));
}

#[test]
fn shards_of_different_machines_rest_on_each_other() {
    let library = "#[orhalt::satisfies(\"even\" = |result| *result % 2 == 0)]
        pub fn process() -> u32 { std::process::id() }";
    let binary = "#[orhalt::satisfies(\"odd\" = |result| *result % 2 == 1)]
        fn after() -> u32 { spread::process() + 1 }
        fn main() { after(); }";
    let [here, there] = [(); 2].map(|()| Project::library("spread", library));
    for project in [&here, &there] {
        project.write("crates/spread/src/main.rs", binary);
    }
    shard(&here, "1.json", &["--shard=1/2"]);
    let second = there.logged_elsewhere(&["--shard=2/2", "--no-cache"]);
    here.write("2.json", &second.exits(0).stdout);
    let merged = here.json(&["merge", "1.json", "2.json"]).exits(0);
    let after = merged.equals(&here.json(&[])).row("after", "odd");
    assert_eq!(lemmas(&after), ["process even checked"]);
}

#[test]
fn merge_takes_each_shard_of_one_run_once() {
    let project = Project::workspace("");
    project.package("ill_matched", "[features]\nfast = []", STOCK);
    shard(&project, "1", &["--shard=1/2"]);
    let merge = |other: &str| project.run(&["merge", "1", other]);
    project.run(&["merge", "1"]).refuses("shard 2/2 is missing");
    merge("1").refuses("shard 1/2 is given twice");

    let others: [(&[&str], _); 3] = [
        (
            &["--shard=2/3"],
            "`1` is one of 2 shards, but `2` is one of 3",
        ),
        (&["--shard=2/2", "--solver-memory=999"], "in their solver"),
        (&["--shard=2/2", "--features=fast"], "in their flags"),
    ];
    for (arguments, cause) in others {
        shard(&project, "2", arguments);
        merge("2").refuses(cause);
    }
    project.package("ill_matched", "", &STOCK.replace("1000", "999"));
    shard(&project, "2", &["--shard=2/2"]);
    merge("2").refuses("differ in their program");
    merge(&sample(2)).refuses("differ in their version of cargo-obligations");
}

fn sample(number: u8) -> String {
    let path = repository().join(format!("tests/samples/shard-{number}-of-2.json"));
    path.to_str().unwrap().to_owned()
}

#[test]
fn shards_of_the_first_format_merge_without_a_workspace() {
    let project = Project::empty();
    let merged = project.json(&["merge", &sample(1), &sample(2)]).exits(1);
    let summary = serde_json::json!({"proved": 10, "checked": 2, "signed": 0, "stale": 0, "refuted": 1, "open": 1});
    assert_eq!(merged.document()["summary"], summary);
    let after = merged.row("after_process", "odd");
    assert_eq!(lemmas(&after), ["process even checked"]);
    (project.run(&["merge", &sample(1), &sample(2)]).exits(1)).prints("count = Some(255)");
}

#[test]
fn a_shard_may_be_reformatted_but_not_changed() {
    let project = Project::empty();
    let text = fs::read_to_string(sample(2)).unwrap();
    let merge = |text: &str| project.write("2", text).json(&["merge", &sample(1), "2"]);
    let whole = merge(&text);
    let value: Value = serde_json::from_str(&text).unwrap();
    merge(&format!("\u{feff}{value:#}").replace('\n', "\r\n")).equals(&whole);

    for foreign in ["", "[]", "7", &text[..text.len() / 2], &whole.stdout] {
        merge(foreign).refuses("cannot merge `2`: it is not the whole output of `--shard`");
    }
    let mut changed = value.clone();
    changed["analysis"]["findings"]
        .as_array_mut()
        .unwrap()
        .pop();
    merge(&changed.to_string()).refuses("it was changed after it was written");
    changed["format"] = 2.into();
    merge(&changed.to_string()).refuses("it has format 2");
    project.run(&["merge", "3"]).refuses("cannot merge `3`");
}

#[test]
fn a_shard_is_one_of_a_count() {
    let project = Project::empty();
    for part in ["0/2", "3/2", "1/0", "1", "a/b", "1/2/3"] {
        project.run(&["--shard", part]).refuses("expected K/N");
    }
    (project.run(&["explain", "a", "--shard=1/2"])).refuses("with a subcommand");
}

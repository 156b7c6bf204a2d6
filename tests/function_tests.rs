//! Tests that are generated from annotated functions, and their results in the report.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::project::{Project, Run, own_name};

/// `FAULT` names the seeded fault, if any. The analysis sees none, since it is not under test.
const FAULTY: &str = r#"
use orhalt::{checks, defines, requires, satisfies, spec::implies};

#[cfg(test)]
fn is(fault: &str) -> bool { std::env::var("FAULT").is_ok_and(|it| it == fault) }
#[cfg(not(test))]
fn is(_: &str) -> bool { false }

pub enum Order { Plain(u32), Gift }

#[requires("small" = |days| *days < 30)]
#[satisfies("tariff")]
pub fn fee(order: &Order, days: u8) -> u32 {
    match order {
        Order::Gift if is("variant") => 1,
        Order::Gift => 0,
        Order::Plain(u32::MAX) if is("end") => 5,
        Order::Plain(1000) if is("boundary") => 5,
        Order::Plain(1000..) => 0,
        Order::Plain(_) if days == 0 && !is("premise") => 9,
        Order::Plain(_) if days == 29 && is("required") => 0,
        Order::Plain(_) => 5,
    }
}

#[defines("tariff")]
fn tariff(order: &Order, days: u8, result: u32) -> bool {
    match order {
        Order::Plain(price) if *price < 1000 => implies(days == 0, result == 9) && (days == 0 || result == 5),
        _ => result == 0,
    }
}

#[satisfies("bounds")]
pub fn largest(items: &[i8]) -> Option<i8> {
    match items.len() {
        0 if is("empty") => Some(0),
        1 if is("single") => None,
        2.. if is("several") => Some(items[0].min(items[1])),
        _ => items.iter().fold(None, |most, it| most.max(Some(*it))),
    }
}

#[checks("bounds")]
fn bounds(items: &[i8], result: Option<i8>) -> bool {
    result.map_or(items.is_empty(), |most| items.contains(&most) && items.iter().all(|it| *it <= most))
}
"#;

const MIXED: &str = r#"#![allow(dead_code)]
use orhalt::{defines, requires, satisfies};

#[satisfies("halved")]
pub fn half(x: u16) -> u16 { (x as f32 * 0.5) as u16 }

#[defines("halved")]
fn halved(x: u16, result: u16) -> bool { result == x / 2 }

#[satisfies("larger")]
pub fn next(x: i8) -> i8 { if x == 77 { x } else { x.saturating_add(1) } }

#[defines("larger")]
fn larger(x: i8, result: i8) -> bool { result > x || x == i8::MAX }

#[requires("some" = |items| !items.is_empty() && items.len() <= 20)]
#[satisfies("among" = |items, result| items.iter().any(|it| it == result))]
pub fn last(items: &[u8]) -> u8 { items[items.len() - 1] }

#[satisfies("no_panic")]
pub fn log(level: u8) { std::fs::write("log", [level]).ok(); }

#[satisfies("no_panic")]
pub fn count<T>(items: &[T]) -> usize { items.len() }

mod inner { pub struct Sealed(u8); }

#[satisfies("no_panic")]
pub fn open(_sealed: inner::Sealed) {}
"#;

fn all(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn function<'a>(document: &'a Value, name: &str) -> &'a Value {
    let mut functions = all(&document["functions"]).iter();
    functions.find(|it| own_name(it) == name).unwrap()
}

/// The status of the one goal with this text, and its cause.
fn goal(function: &Value, text: &str) -> String {
    let goals = Vec::from_iter(
        all(&function["goals"])
            .iter()
            .filter(|it| it["text"] == text),
    );
    assert_eq!(goals.len(), 1, "{text} in {function:#}");
    let [status, cause] = ["status", "cause"].map(|it| goals[0][it].as_str().unwrap_or_default());
    format!("{status} {cause}")
}

/// Each recorded suite as its function's own name and its outcome.
fn outcomes(report: &Run) -> Vec<String> {
    let line = |it: &Value| {
        let name = it["subject"]["name"].as_str().unwrap().rsplit("::").next();
        format!("{} {}", name.unwrap(), it["outcome"].as_str().unwrap())
    };
    all(&report.document()["tests"]).iter().map(line).collect()
}

fn warnings(report: &Run) -> Vec<Value> {
    let document = report.document();
    Vec::from_iter(
        all(&document["warnings"])
            .iter()
            .map(|it| it["code"].clone()),
    )
}

#[test]
fn printed_tests_repeat_for_a_seed_and_catch_seeded_faults() {
    let project = Project::library("seeded_faults", FAULTY);
    let printed = project.run(&["tests", "--seed", "7"]).exits(0);
    assert!(!printed.stdout.contains("incomplete"), "{}", printed.stdout);
    (project.run(&["tests", "--seed", "7", "--no-cache", "-j1"])).equals(&printed);

    let vectors = project.run(&["tests", "--function", "largest", "--format", "csv"]);
    let mut reader = csv::Reader::from_reader(vectors.stdout.as_bytes());
    let records = Vec::from_iter(reader.records().map(Result::unwrap));
    assert!(records.iter().all(|it| &it[1] == "seeded_faults::largest"));
    let inputs = records.iter().filter(|it| &it[2] == "input");
    let lines = Vec::from_iter(inputs.map(|it| format!("let {} = {};", &it[4], &it[5])));
    assert!(lines.contains(&"let items = [];".to_owned()));
    let is_of_other_seed = |line: &String| !printed.stdout.contains(line);
    assert!(lines.iter().any(is_of_other_seed));

    project.package("seeded_faults", "", &format!("{FAULTY}{}", printed.stdout));
    let mut cargo = project.cargo(&["test", "--lib", "--no-run", "--message-format=json"]);
    let built = Run::of(&mut cargo).exits(0).stdout;
    let messages = built
        .lines()
        .map(|it| serde_json::from_str::<Value>(it).unwrap());
    let program = { messages }.find_map(|it| Some(it["executable"].as_str()?.to_owned()));
    let run = |fault: &str| Run::of(Command::new(program.as_ref().unwrap()).env("FAULT", fault));
    let count = printed.stdout.matches("::test]").count();
    run("none").exits(0).prints(&format!("{count} passed"));
    for fault in ["variant", "end", "boundary", "premise", "required"] {
        (run(fault).exits(101)).prints("`tariff`: the definition returns false");
    }
    for fault in ["empty", "single", "several"] {
        assert!(
            run(fault).stderr.contains("\"bounds\" was violated"),
            "{fault}"
        );
    }
}

#[test]
fn a_run_is_evidence_that_changes_no_status_and_goes_out_of_date() {
    let project = Project::library("test_evidence", MIXED);
    let before = project.json(&[]);
    assert_eq!(before.document()["tests"], json!([]));
    let run = project.json(&["tests", "--run"]).exits(1).document();

    let last = function(&run, "last");
    for (text, standing) in [
        ("`items.len() <= 20` has equal sides", "covered"),
        (
            "`items.len() <= 20` is false",
            "infeasible no call that meets",
        ),
        (
            "`items.iter().any(|it| it == result)` ranges over no item",
            "infeasible",
        ),
        (
            "`items.iter().any(|it| it == result)` ranges over one item",
            "covered",
        ),
        ("`it == result` is false", "covered"),
    ] {
        assert!(
            goal(last, text).starts_with(standing),
            "{}",
            goal(last, text)
        );
    }
    let half = function(&run, "half");
    assert!(
        all(&half["tests"])
            .iter()
            .all(|it| it["outcome"] == "passed")
    );
    assert!(goal(half, "`result == x / 2` is true").starts_with("incomplete it may depend on"));
    assert!(
        goal(half, "`result == x / 2` is false").starts_with("infeasible only a call that breaks")
    );
    let failed = all(&function(&run, "next")["tests"]).iter();
    let failed = Vec::from_iter(failed.filter(|it| it["outcome"] == "failed"));
    assert!(failed.iter().any(|it| it["refutes"] == "larger"));
    assert!(failed.iter().all(|it| it["inputs"][0]["value"] == "77"));
    let logged = goal(function(&run, "log"), "`level` is 0");
    assert!(logged.starts_with("incomplete it may have outside effects"));
    assert_eq!(
        function(&run, "count")["omissions"],
        json!(["it is generic"])
    );
    assert_eq!(
        function(&run, "open")["omissions"],
        json!(["a value of `_sealed` cannot be written in its module"])
    );

    let after = project.json(&[]);
    assert_eq!(after.rows(), before.rows());
    assert_eq!(after.row("half", "halved")["status"], "open");
    let expected = [
        "half incomplete",
        "next failed",
        "last passed",
        "log incomplete",
        "count incomplete",
        "open incomplete",
    ];
    assert_eq!(outcomes(&after), expected);
    assert_eq!(warnings(&after), ["failed-test"]);
    (project.run(&["explain", "among"])).prints("Test evidence\n  passed: `test_evidence::last`");

    // This run has no test to build, and replaces only its own record.
    let generic = ["tests", "--run", "--function", "count"];
    project.run(&generic).exits(1).prints("it is generic");
    project
        .run(&[&generic[..], &["--allow-incomplete"]].concat())
        .exits(0);
    assert_eq!(outcomes(&project.json(&[])), expected);
    project
        .run(&["tests", "--function", "cuont"])
        .refuses("`test_evidence::count`");
    project.run(&["tests", "--format", "html"]).refuses("`csv`");

    project.package("test_evidence", "", &MIXED.replace("x == 77", "false"));
    let edited = project.json(&[]);
    assert_eq!(outcomes(&edited).len(), expected.len());
    assert!(
        outcomes(&edited)
            .iter()
            .all(|it| it.ends_with(" out-of-date"))
    );
    assert!(warnings(&edited).is_empty());

    let store = Project::own_directory().join("tests");
    for directory in fs::read_dir(store).unwrap().map(|it| it.unwrap().path()) {
        if directory.to_str().unwrap().contains("/test_evidence-") {
            fs::write(directory.join("machine-0.json"), r#"{"format": 2}"#).unwrap();
        }
    }
    let damaged = project.json(&[]);
    assert_eq!(warnings(&damaged), ["unreadable-test-record"]);
    assert_eq!(damaged.rows(), edited.rows());
}

//! `--baseline` and `--deny`.

use serde_json::Value;

use crate::project::{Project, Run, own_name, repository};

const SOURCE: &str = r#"
use orhalt::{checks, requires, satisfies};

#[satisfies("no_panic")]
pub fn old_fault(x: u8) -> u8 { x + 1 }

#[satisfies("no_panic")]
pub fn sound(x: u8) -> u8 { x / 2 }

#[satisfies("small" = |result| *result < 200)]
pub fn halting(x: u8) -> u8 { x }

#[requires("positive" = |x| *x > 0)]
#[satisfies("small" = |result| *result < 200)]
pub fn watched(x: u32) -> u32 { std::process::id() % 300 / x }

#[checks("spare")]
fn spare(x: u8) -> bool { x > 0 }
"#;

fn failing(run: &Run) -> Vec<String> {
    let rows = run.rows();
    let failing = rows.iter().filter(|it| it["fails"] == true);
    failing.map(|it| own_name(it).to_owned()).collect()
}

fn changes(run: &Run) -> Vec<String> {
    let words = |it: &Value| {
        let [before, now] = ["before", "now"].map(|field| it[field].as_str().unwrap_or("-"));
        format!("{} {before} {now} {}", own_name(it), it["worse"])
    };
    let report = run.document();
    report["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(words)
        .collect()
}

#[test]
fn a_baseline_fails_only_what_got_worse() {
    let project = Project::library("adopted", SOURCE);
    let first = project.json(&[]).exits(1);
    project.write(
        "before.json",
        &format!("\u{feff}{}", first.stdout.replace('\n', "\r\n")),
    );
    let against = |source: &str, arguments: &[&str]| {
        project.package("adopted", "", source);
        project.json(&[arguments, &["--baseline=before.json"]].concat())
    };

    let moved = format!("\n\n\n{SOURCE}");
    let strictest = ["--deny=signed,halts,checked", "--deny=warnings"];
    assert_eq!(changes(&against(&moved, &strictest).exits(0)), [""; 0]);
    let built = against(&moved, &["build"]).exits(0).document();
    assert_eq!(built["build"]["removed"], 0);
    assert_eq!(built["theorem"]["holds"], false);

    let edited = (SOURCE.replace("x / 2", "2 / x"))
        .replace("old_fault", "renamed")
        .replace("u8 { x }", "u8 { x / 2 }");
    let worse = against(&edited, &["build"]).exits(1);
    assert_eq!(failing(&worse), ["renamed", "sound"]);
    let expected = [
        "renamed - refuted true",
        "sound proved refuted true",
        "halting checked proved false",
        "old_fault refuted - false",
    ];
    assert_eq!(changes(&worse), expected);
    assert_eq!(worse.document()["build"], Value::Null);
}

#[test]
fn deny_picks_what_else_fails() {
    let project = Project::library("denied", &SOURCE.replace("x + 1", "x"));
    project.run(&[]).exits(0);
    project.run(&["--deny=signed"]).exits(0);
    let deny = |what| project.json(&["--deny", what]).exits(1);
    assert_eq!(failing(&deny("halts")), ["halting"]);
    let checked = deny("checked");
    assert_eq!(failing(&checked), ["halting", "watched"]);
    assert_eq!(checked.document()["theorem"]["holds"], true);
    let warned = deny("warnings");
    assert_eq!(failing(&warned), ["halting"]);
    assert_eq!(warned.document()["errors"][0]["code"], "unused-checker");
}

#[test]
fn a_stored_baseline_serves_merge() {
    let sample = |name: &str| repository().join("tests/samples").join(name);
    let project = Project::empty();
    let mut merge = project.command(&["merge", "--format=json", "--baseline"]);
    merge.args(["baseline.json", "shard-1-of-2.json", "shard-2-of-2.json"].map(sample));
    let run = Run::of(&mut merge).exits(0);
    assert_eq!(changes(&run), [""; 0]);
    assert_eq!(run.document()["summary"]["refuted"], 1);
}

#[test]
fn a_faulty_baseline_or_flag_is_refused() {
    let project = Project::empty();
    let report = include_str!("samples/baseline.json");
    let faults = [
        ("", "it is empty"),
        (&report[..200], "EOF while parsing"),
        ("7", "expected a report"),
        (
            include_str!("samples/shard-1-of-2.json"),
            "missing field `obligations`",
        ),
        (
            &report.replace("\"format\": 1", "\"format\": 2"),
            "it has format 2",
        ),
        (
            &report.replace("\"open\",", "\"fine\","),
            "unknown status `fine` at line",
        ),
    ];
    for (text, cause) in faults {
        (project.write("b.json", text).run(&["--baseline=b.json"])).refuses(cause);
    }
    (project.run(&["--baseline=none.json"])).refuses("cannot use the baseline `none.json`");
    (project.run(&["--deny=singed"])).refuses("a similar value exists: 'signed'");
    (project.run(&["--deny=halts", "--shard=1/2"])).refuses("cannot be used with");
}

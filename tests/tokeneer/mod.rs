//! The door controller's assurance case, and the faults that are seeded in it.
//!
//! The ignored tests take minutes. `CARGO_OBLIGATIONS` names a faster build of the command for them.

mod fault;
mod scratch;

use std::collections::BTreeSet;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use serde_json::{Value, json};

use crate::project::repository;
use fault::Fault;
use scratch::Scratch;

/// The obligations that the paper leaves to run time.
const AT_RUN_TIME: [&str; 2] = ["legal_change", "secure_in_time"];

fn read(file: &str) -> String {
    fs::read_to_string(repository().join(file)).unwrap()
}

#[test]
fn every_patch_applies() {
    let scratch = Scratch::new();
    let faults = Fault::all();
    assert!(faults.len() >= 20);
    for fault in faults {
        scratch.with(&fault, || {});
    }
}

#[test]
fn the_manual_lists_each_fault_as_its_patch_describes_it() {
    let page = read("docs/tokeneer.md");
    let (_, section) = page.split_once("## Seeded faults\n").unwrap();
    let lines = section.lines().take_while(|it| !it.starts_with("## "));
    let mut listed = Vec::from_iter(lines.filter(|it| it.starts_with("| [")));
    let mut expected = Vec::from_iter(Fault::all().iter().map(Fault::table_row));
    listed.sort();
    expected.sort();
    assert_eq!(listed, expected);
}

#[test]
fn the_station_is_proved() {
    let run = Scratch::new().prove().exits(0);
    for requirement in ["R1", "R1.start", "R2", "P2"] {
        assert_eq!(run.row("{split}", requirement)["status"], "proved");
    }
    let report = run.document();
    assert_eq!(report["theorem"]["holds"], true);
    for status in ["stale", "refuted", "open"] {
        assert_eq!(report["summary"][status], 0, "{status}");
    }

    let mut rows = run.rows();
    rows.retain(|row| {
        row["kind"] != "requires" && AT_RUN_TIME.iter().all(|it| row["obligation"] != *it)
    });
    let proved = rows.iter().filter(|it| it["status"] == "proved").count();
    assert!(proved * 100 >= rows.len() * 96, "{proved}/{}", rows.len());
}

#[test]
fn the_fault_of_the_demo_halts_with_the_door_locked() {
    let demo = read("scripts/demo");
    let name = demo.lines().find_map(|it| it.strip_prefix("fault="));
    let fault = Fault::named(name.unwrap());
    assert!(fault.scenario().contains("expect unlocks 0\n"));
    let scratch = Scratch::new();
    scratch.with(&fault, || assert_halts(&scratch, &fault));
}

#[test]
#[ignore = "builds the daemon for each fault"]
fn each_fault_that_is_left_to_a_check_halts_the_daemon() {
    let scratch = Scratch::new();
    let faults = Vec::from_iter(Fault::all().into_iter().filter(Fault::halts));
    // It is the fault that halts the daemon, and not the scenario.
    for fault in &faults {
        let scenario = fault.scenario();
        let (steps, _) = scenario.split_once("expect halt").unwrap();
        scratch.play(steps).exits(0);
    }
    assert_each(&scratch, faults, assert_halts);
}

#[test]
#[ignore = "proves the station again for each fault"]
fn each_other_fault_fails_the_command_at_its_row() {
    let scratch = Scratch::new();
    scratch.prove().exits(0);
    let faults = Fault::all().into_iter().filter(|it| !it.halts());
    assert_each(&scratch, faults.collect(), assert_fails);
}

#[test]
#[ignore = "proves the station again for each part"]
fn r1_needs_each_of_its_parts() {
    const FILE: &str = "examples/tokeneer/obligations.toml";
    let scratch = Scratch::new();
    let whole: toml::Table = read(FILE).parse().unwrap();
    assert_eq!(whole["requirement"][0]["id"].as_str(), Some("R1"));
    let parts = whole["requirement"][0]["parts"].as_array().unwrap();
    assert_eq!(parts.len(), 5);
    for part in parts {
        let mut file = whole.clone();
        let rest = file["requirement"][0]["parts"].as_array_mut().unwrap();
        rest.retain(|it| it != part);
        scratch.write(FILE, &file.to_string());
        let split = scratch.prove().exits(1).row("{split}", "R1");
        println!("without {part}: {}", split["status"]);
        assert_eq!(split["fails"], true, "without {part}");
    }
}

/// Goes on after a fault that is missed, since the run is long.
fn assert_each(scratch: &Scratch, faults: Vec<Fault>, assert_caught: fn(&Scratch, &Fault)) {
    assert!(!faults.is_empty());
    let mut missed = BTreeSet::new();
    for fault in faults {
        let began = Instant::now();
        scratch.with(&fault, || {
            if catch_unwind(AssertUnwindSafe(|| assert_caught(scratch, &fault))).is_err() {
                missed.insert(fault.name.clone());
            }
        });
        println!("{}: {:.0?}", fault.name, began.elapsed());
    }
    assert!(missed.is_empty(), "not caught as described: {missed:?}");
}

fn assert_halts(scratch: &Scratch, fault: &Fault) {
    let scenario = fault.scenario();
    let obligation = fault.field("Obligation");
    let ending =
        format!("expect halt {obligation}\nexpect latch locked\nexpect siren on\nexpect unlocks ");
    assert!(scenario.contains(&ending), "{scenario}");
    scratch.play(&scenario).exits(0);
}

fn assert_fails(scratch: &Scratch, fault: &Fault) {
    let mut rows = scratch.prove().exits(1).rows();
    rows.retain(|row| row["fails"] == true);
    let describe = |row: &Value| json!([row["function"], row["obligation"], row["status"]]);
    let failures = Value::from_iter(rows.iter().map(describe));
    let function = format!("::{}", fault.field("Function"));
    let is_expected = |row: &Value| {
        row["function"].as_str().unwrap().ends_with(&function)
            && row["obligation"] == fault.field("Obligation")
            && row["status"] == fault.field("Caught")
    };
    println!("{} fails {failures}", fault.name);
    assert!(rows.iter().any(is_expected), "{}", fault.name);
}

//! The door controller's assurance case, and the faults that are seeded in it.
//!
//! The ignored tests are long. `CARGO_OBLIGATIONS` names a faster build of the command for them,
//! and `FAULTS` the only patches to try.

mod fault;
mod scratch;

use std::collections::BTreeSet;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use serde_json::Value;

use crate::project::{repository, status_line};
use fault::Fault;
use scratch::Scratch;

/// The obligations that the paper leaves to run time.
const AT_RUN_TIME: [&str; 2] = ["legal_change", "secure_in_time"];

fn read(file: &str) -> String {
    fs::read_to_string(repository().join(file)).unwrap()
}

#[test]
fn every_patch_applies_and_says_what_catches_it() {
    let scratch = Scratch::new();
    let faults = Fault::all();
    assert!(faults.len() >= 20);
    for fault in faults {
        let is_caught = fault.failing_row().is_some() || fault.halts_at().is_some();
        assert!(is_caught, "{} names nothing that catches it", fault.name);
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
    let step = run.rows().into_iter().find(|it| {
        it["function"] == "tokeneer::station::Station::step"
            && it["obligation"] == "noninterference"
    });
    let step = step.unwrap();
    assert_eq!(step["status"], "proved");
    assert_eq!(step["releases"].as_array().unwrap().len(), 3);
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
#[ignore = "builds the daemon"]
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
fn each_fault_that_breaks_a_check_halts_the_daemon() {
    let scratch = Scratch::new();
    let mut faults = Fault::chosen();
    faults.retain(|it| it.halts_at().is_some());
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
fn each_fault_gets_the_report_that_its_patch_describes() {
    let scratch = Scratch::new();
    scratch.prove().exits(0);
    assert_each(&scratch, Fault::chosen(), assert_reported);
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
    let obligation = fault.halts_at().unwrap();
    let ending =
        format!("expect halt {obligation}\nexpect latch locked\nexpect siren on\nexpect unlocks ");
    assert!(scenario.contains(&ending), "{scenario}");
    scratch.play(&scenario).exits(0);
}

fn assert_reported(scratch: &Scratch, fault: &Fault) {
    let expected = fault.failing_row();
    let mut rows = scratch.prove().exits(expected.is_some().into()).rows();
    rows.retain(|row| row["status"] != "proved");
    let unproved = Vec::from_iter(rows.iter().map(status_line));
    if let Some([status, obligation, function]) = expected {
        let ending = format!("::{function}");
        let is_expected = |row: &Value| {
            row["function"].as_str().unwrap().ends_with(&ending)
                && row["obligation"] == obligation
                && row["status"] == status
                && row["fails"] == true
        };
        assert!(rows.iter().any(is_expected), "{unproved:#?}");
    }
    // To prove it would be wrong, and `cargo obligations build` would remove the check.
    if let Some(obligation) = fault.halts_at() {
        let is_checked =
            |row: &Value| row["obligation"] == obligation && row["status"] == "checked";
        assert!(rows.iter().any(is_checked), "{unproved:#?}");
    }
}

//! Each value of the configuration, on both sides of its range.

use tokeneer::documents;
use tokeneer::station::{Class, Config, Kind, Latch, Role, Settings};
use tokeneer::storage::Document;

use crate::rig::{CONFIG, Design, Rig, SECOND, defaults, installed, quiet};

/// The default file, with other values for some keys.
fn with(changes: &[(&str, &str)]) -> String {
    let change = |line: &str| match changes.iter().find(|(key, _)| line.starts_with(key)) {
        Some((key, value)) => format!("{key} = {value}\n"),
        None => format!("{line}\n"),
    };
    CONFIG.lines().map(change).collect()
}

fn read(changes: &[(&str, &str)]) -> Result<Config, String> {
    Ok(Config::new(&documents::parse(with(changes).as_bytes())?)?)
}

/// An error must name the key or its line.
#[track_caller]
fn assert_range(key: &str, good: &[&str], bad: &[&str]) {
    for value in good {
        assert_eq!(read(&[(key, value)]).err(), None, "{key} = {value}");
    }
    let line = 1 + CONFIG
        .lines()
        .position(|line| line.starts_with(key))
        .unwrap();
    for value in bad {
        let error = read(&[(key, value)]).expect_err(value);
        let is_named = error.contains(key) || error.starts_with(&format!("line {line}:"));
        assert!(is_named, "{key} = {value}: {error}");
    }
}

#[test]
fn the_defaults_are_those_of_the_sample() {
    assert_eq!(Config::new(&defaults()), Ok(Config::default()));
}

#[test]
fn a_wait_is_from_0_to_200_seconds() {
    // Ten times the third is 4 in 32 bits.
    let bad = [
        "-1",
        "201",
        "429496730",
        "4294967295",
        "4294967296",
        "1.5",
        "'1'",
        "",
    ];
    for wait in [
        "alarm_silent",
        "latch_unlock",
        "token_removal",
        "finger_wait",
    ] {
        assert_range(&format!("{wait}_seconds"), &["0", "200"], &bad);
    }
}

#[test]
fn a_time_is_from_0000_to_2359() {
    let bad = [
        "'24:00'",
        "'00:60'",
        "'9:00'",
        "'+9:00'",
        "'09:00:00'",
        "'0900'",
        "''",
        "'é:00'",
        "09:00",
    ];
    for key in ["working_start", "working_end", "max_auth_duration"] {
        assert_range(key, &["'00:00'", "'23:59'"], &bad);
    }
}

#[test]
fn the_log_sizes_are_up_to_4096_kib_and_the_threshold_is_the_lower() {
    let (preserved, threshold) = ("minimum_preserved_log_kib", "log_alarm_threshold_kib");
    assert_range(preserved, &["25", "4096"], &["24", "4097", "-1"]);
    assert_range(threshold, &["0", "256"], &["257", "1073741824", "-1"]);
    assert!(read(&[(preserved, "0"), (threshold, "0")]).is_ok());
    assert!(read(&[(preserved, "4096"), (threshold, "4096")]).is_ok());
    assert!(read(&[(preserved, "4097"), (threshold, "4097")]).is_err());
}

#[test]
fn the_far_is_below_two_to_the_31() {
    assert_range("system_far", &["0", "2147483647"], &["-1", "2147483648"]);
}

#[test]
fn there_are_two_policies() {
    assert_range(
        "policy",
        &["'allhours'", "'workinghours'"],
        &["'never'", "0"],
    );
}

#[test]
fn the_clearance_is_at_least_the_minimum_class() {
    let classes = [
        "unmarked",
        "unclassified",
        "restricted",
        "confidential",
        "secret",
        "topsecret",
    ];
    let classes = classes.map(|class| format!("'{class}'"));
    for (high, clearance) in classes.iter().enumerate() {
        for (low, minimum) in classes.iter().enumerate() {
            let config = read(&[
                ("enclave_clearance", clearance),
                ("minimum_entry_class", minimum),
            ]);
            assert_eq!(config.is_ok(), high >= low, "{clearance}, {minimum}");
        }
    }
    assert_range("enclave_clearance", &[], &["'cosmic'"]);
}

#[test]
fn a_kib_of_threshold_is_four_entries() {
    let mut rig = Rig::new(&Settings {
        log_alarm_threshold_kib: 3,
        ..quiet()
    });
    for size in 2..=12 {
        rig.spoil(crate::rig::Call::Clock, crate::rig::Trouble::Malformed, 1);
        rig.run(1);
        assert_eq!(rig.shown().audit_alarm, size == 12);
    }
}

#[test]
fn a_bad_update_changes_nothing() {
    let mut rig = Rig::new(&quiet());
    let before = rig.world().store.clone();
    rig.configure(with(&[
        ("latch_unlock_seconds", "1"),
        ("finger_wait_seconds", "201"),
    ]));
    assert_eq!(
        rig.logged(Kind::ConfigInvalid),
        ["finger_wait_seconds is above 200"]
    );
    assert_eq!(rig.world().store, before);
    rig.command(Role::Guard, "OVERRIDE");
    rig.run(15 * SECOND);
    assert_eq!(rig.shown().latch, Latch::Unlocked);
}

#[test]
fn a_bad_stored_file_gives_the_defaults_and_is_left_alone() {
    let bad = Settings {
        enclave_clearance: Class::TopSecret,
        minimum_entry_class: Class::TopSecret,
        latch_unlock_seconds: 429_496_730,
        ..quiet()
    };
    let mut rig = Rig::start(installed(&bad)).unwrap();
    assert_eq!(
        rig.logged(Kind::ConfigInvalid),
        ["latch_unlock_seconds is above 200"]
    );
    let card = rig.issue(Design::new(Role::User));
    assert_eq!(rig.enter(card), Latch::Unlocked);
    assert_eq!(
        documents::parse(&rig.world().store[&Document::Settings]),
        Ok(bad)
    );
}

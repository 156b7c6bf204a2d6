//! Plays each file in `scenarios/` against the real daemon.

use std::collections::BTreeSet;
use std::fs;

use tokeneer_simulator::{Scenario, play};

use crate::DAEMON;

const DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios");

fn file_name(test: &str) -> String {
    test.replace('_', "-") + ".scenario"
}

fn check(test: &str) {
    let scenario = Scenario::load(format!("{DIRECTORY}/{}", file_name(test))).unwrap();
    let report = play(DAEMON, &scenario).unwrap();
    assert!(report.passed(), "\n{report}");
    assert!(!report.checks.is_empty(), "the scenario expects nothing");
}

macro_rules! scenarios {
    ($($test:ident)*) => {
        const TESTS: &[&str] = &[$(stringify!($test)),*];
        $(
            #[test]
            fn $test() {
                check(stringify!($test));
            }
        )*
    };
}

scenarios! {
    admin_card_expires
    admin_card_pulled
    admin_config
    admin_config_refused
    admin_config_stored_badly
    admin_logon
    admin_override
    admin_prefixes
    admin_roles
    admin_shutdown
    admin_two_readers
    audit_alarm
    audit_archive
    audit_archive_fails
    audit_log_full
    door_clock_fails
    door_forced
    door_held_open
    door_latch_fails
    door_link_drops
    door_relocks
    door_relocks_to_denied
    door_sensor_fails
    door_sensor_silent
    enrolment
    enrolment_refused
    entry
    entry_authorisation_empty
    entry_authorisation_expires
    entry_authorised
    entry_bad_authorisation
    entry_bad_biometric
    entry_bad_identity
    entry_bad_privilege
    entry_classes
    entry_each_state
    entry_false_accept_limit
    entry_finger_mismatch
    entry_finger_timeout
    entry_issuing_fails
    entry_no_working_hours
    entry_removal_timeout
    entry_swapped_card
    entry_torn_got_finger
    entry_torn_got_user_token
    entry_torn_waiting_entry
    entry_torn_waiting_finger
    entry_torn_waiting_update_token
    entry_working_hours
    entry_write_fails
    malformed_each_kind
    malformed_each_request
    malformed_for_long
}

#[test]
fn every_file_has_its_test() {
    let files = fs::read_dir(DIRECTORY).unwrap();
    let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let tested: BTreeSet<_> = TESTS.iter().copied().map(file_name).collect();
    assert_eq!(files.collect::<BTreeSet<_>>(), tested);
}

//! What a start makes of the files that it finds.

use std::fs;

use tokeneer::documents;
use tokeneer::station::{Config, Kind};

use crate::rig::{ENTER, Rig, assert_has, log_file, write_key};

const CONFIG: &str = include_str!("../../deploy/config.toml");
const ENROLMENT: &str = include_str!("stored/enrolment.toml");
const LOG: &str = include_str!("stored/log.jsonl");

fn enrolled() -> Rig {
    let rig = Rig::new();
    rig.write("enrolment.toml", ENROLMENT);
    rig
}

fn assert_unlocks_for(seconds: u32, rig: &mut Rig) {
    rig.play(&format!(
        "{ENTER}
         skip {}ms
         expect latch unlocked
         skip 100ms
         expect latch locked",
        seconds * 1000 - 100
    ));
}

#[test]
fn the_stored_samples_open() {
    let mut rig = enrolled();
    fs::create_dir(rig.state.join("log")).unwrap();
    rig.write(&log_file(5), LOG);
    rig.write("config.toml", CONFIG);
    rig.write("serial.toml", include_str!("stored/serial.toml"));
    let report = rig.play(&format!(
        "{ENTER} \n expect latch unlocked \n expect authorisation user user unmarked 41"
    ));
    assert_eq!(report.stderr, "");
    assert!(rig.read(&log_file(5)).unwrap().starts_with(LOG));
    assert_eq!(rig.log()[3].event.kind, Kind::StartedEnrolled);
}

#[test]
fn the_sample_configuration_is_the_default() {
    let settings = documents::parse(CONFIG.as_bytes()).unwrap();
    assert_eq!(Config::new(&settings), Ok(Config::default()));
}

#[test]
fn enrolment_configuration_and_serial_survive_a_restart() {
    let mut rig = Rig::new();
    rig.play(
        "enrol
         authorise security-officer
         insert security-officer inside
         type UPDATE
         floppy config latch_unlock_seconds=7
         type SHUTDOWN
         expect exit 0
         remove floppy
         start
         expect log shut-down started-enrolled admin-card-valid",
    );
    assert_unlocks_for(7, &mut rig);
    rig.play("expect authorisation user user unmarked 2");
}

#[test]
fn without_its_key_a_station_is_not_enrolled() {
    let mut rig = Rig::new();
    rig.play("enrol \n kill");
    let key = rig.read("key").unwrap();
    fs::remove_file(rig.state.join("key")).unwrap();
    let report = rig.play(&format!(
        "start
         {ENTER}
         expect display blank
         expect unlocks 0
         expect log enrolled started-unenrolled enrolment-failed
         kill"
    ));
    assert_has(&report.stderr, "not for this station's key");

    write_key(&rig.state, key.as_bytes());
    rig.play("start \n expect display welcome");
}

#[test]
fn a_configuration_opens_as_an_editor_saves_it() {
    let mut rig = enrolled();
    let edited = CONFIG.replace("unlock_seconds = 15", "unlock_seconds\t=7  # für Gäste");
    let edited = format!("\u{feff}{}", edited.trim_end().replace('\n', "\r\n"));
    rig.write("config.toml", &edited);
    assert_unlocks_for(7, &mut rig);
    assert_eq!(rig.read("config.toml").unwrap(), edited);
}

#[test]
fn a_bad_configuration_gives_the_defaults_and_is_kept() {
    let edited = CONFIG.replace("unlock_seconds = 15", "unlock_seconds = 7");
    let cases = [
        (String::new(), "missing field"),
        (edited.replace("= 7", "= 7s"), "line 5: "),
        (edited.replace("system_far", "far"), "unknown field `far`"),
        (edited.replace("= 1\n", "= 429496730\n"), "is above 200"),
        (edited + &"#".repeat(documents::LONGEST), "longer than"),
    ];
    for (contents, cause) in cases {
        let mut rig = enrolled();
        rig.write("config.toml", &contents);
        let report = rig.play(&format!("expect log 'config-invalid={cause}'"));
        assert_has(&report.stderr, cause);
        assert_unlocks_for(15, &mut rig);
        assert_eq!(rig.read("config.toml").unwrap(), contents);
    }
}

#[test]
fn half_a_draft_neither_counts_nor_hinders() {
    let mut rig = Rig::new();
    rig.write("enrolment.new", ENROLMENT.repeat(2).split_at(2000).0);
    rig.play("expect display blank \n enrol \n kill \n start \n expect display welcome");
    assert_eq!(rig.read("enrolment.new"), None);
}

#[test]
fn a_torn_line_is_set_aside_and_reported() {
    let mut rig = enrolled();
    fs::create_dir(rig.state.join("log")).unwrap();
    rig.write(&log_file(0), format!("{LOG}{{\"time\":17"));
    let report = rig.play("expect log door-alarm-raised started-enrolled system-fault=0.torn");
    assert_has(&report.stderr, "part of the log was torn");
    let aside = rig.read(&log_file(0).replace("jsonl", "torn"));
    assert_eq!(aside.unwrap(), "{\"time\":17\n");
}

#[test]
fn it_does_not_start_if_it_would_repeat_a_serial_or_hide_a_loss() {
    let mut rig = enrolled();
    rig.write("serial.toml", "next = ");
    let report = rig.play("expect exit 2 \n expect siren on");
    assert_has(&report.stderr, "cannot read the next serial");

    let mut rig = enrolled();
    rig.play("store log 2100");
    fs::remove_file(rig.state.join(log_file(1))).unwrap();
    let report = rig.play("expect exit 2 \n expect siren on");
    assert_has(&report.stderr, "file 1 of the audit log is missing");
}

//! Signals and faults, which end the daemon with the door locked, and bad input, which does not.

use std::fs;
use std::process::Command;
use std::thread;
use std::time::{Duration, SystemTime};

use tokeneer::station::{Kind, Time};

use crate::rig::{ENTER, Rig, assert_has, log_file};

fn unlocked() -> Rig {
    let mut rig = Rig::new();
    rig.play(&format!("enrol \n {ENTER} \n expect latch unlocked"));
    rig
}

fn send(signal: &str, rig: &Rig) {
    let kill = format!("kill -s {signal} {}", rig.simulator.daemon_id().unwrap());
    let status = Command::new("sh").args(["-c", &kill]).status();
    assert!(status.unwrap().success());
}

#[test]
fn a_signal_locks_the_door() {
    for signal in ["TERM", "INT", "HUP", "QUIT"] {
        let mut rig = unlocked();
        send(signal, &rig);
        rig.play(&format!(
            "step 2
             expect exit 0
             expect siren off
             expect log system-fault=SIG{signal} latch-locked"
        ));
    }
}

#[test]
fn a_signal_sounds_the_siren_if_the_door_is_open() {
    let mut rig = unlocked();
    rig.play("door open \n expect siren off");
    send("TERM", &rig);
    rig.play("step 2 \n expect exit 0 \n expect door-alarm on \n expect siren on");
}

#[test]
fn a_stop_that_the_latch_does_not_confirm_is_a_fault() {
    let mut rig = unlocked();
    rig.play("break drive failed");
    send("TERM", &rig);
    let report = rig.play("step 2 \n expect exit 1 \n expect siren on");
    assert!(report.was_secured);
    assert_has(&report.stderr, "the device is out of order");
    assert_has(&report.stderr, "stopped by a fault of the door");
}

#[test]
fn a_log_that_is_rotated_away_stops_the_station_before_it_unlocks() {
    for leaves_empty_file in [false, true] {
        let mut rig = Rig::new();
        rig.play("enrol \n insert user outside \n finger user \n expect display go");
        fs::remove_file(rig.state.join(log_file(0))).unwrap();
        if leaves_empty_file {
            rig.write(&log_file(0), "");
        }
        let report = rig.play("remove outside \n expect exit 1 \n expect unlocks 0");
        assert_has(&report.stderr, "0.jsonl: ");
        assert_has(&report.stderr, "stopped by a fault of the audit log");
    }
}

#[test]
fn a_full_disk_stops_the_station_and_leaves_no_half_line() {
    let mut rig = Rig::new();
    rig.play("enrol \n kill");
    // The write that crosses this limit, of two blocks of 512 bytes, is a short one.
    rig.wrap("trap '' XFSZ; ulimit -f 2; exec");
    let report = rig.play(&format!(
        "start \n {ENTER} \n expect exit 1 \n expect unlocks 0"
    ));
    assert_has(&report.stderr, "File too large");
    assert!(rig.log_text().len() < 1024);
    let before = rig.log();

    rig.wrap("exec");
    rig.play("start \n expect display welcome");
    assert!(rig.log().starts_with(&before));
}

#[test]
fn malformed_messages_and_files_are_logged_and_do_not_stop_it() {
    let mut rig = Rig::new();
    rig.play(&format!(
        "floppy hex fffe00
         expect log enrolment-failed=UTF-8
         remove floppy
         enrol
         break poll not-json 2
         expect log system-fault=malformed
         authorise security-officer
         insert security-officer inside
         type UPDATE
         floppy config latch_unlock_seconds=429496730
         expect log config-invalid=latch_unlock_seconds
         {ENTER}
         expect latch unlocked"
    ));
    assert_eq!(rig.read("config.toml"), None);
    assert_eq!(rig.read("halts.jsonl").unwrap(), "");
}

#[test]
fn on_the_system_clock_the_latch_locks_as_real_time_passes() {
    let now = || Time(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64 / 100);
    let began = now();
    let mut rig = Rig::with(|options| options.real_time = true);
    rig.wrap(
        r#"for it; do shift; [ "$it" = devices ] && it=system; set -- "$@" "$it"; done; exec"#,
    );
    // The long durations leave time for a machine under any load.
    rig.play(&format!(
        "store config latch_unlock_seconds=1 alarm_silent_seconds=200 \
             finger_wait_seconds=200 token_removal_seconds=200
         enrol
         {ENTER}
         expect unlocks 1"
    ));
    thread::sleep(Duration::from_millis(1100));
    rig.play("step \n expect latch locked");
    let log = rig.log();
    let time_of = |kind| log.iter().find(|it| it.event.kind == kind).unwrap().time;
    let (unlocked, locked) = (time_of(Kind::LatchUnlocked), time_of(Kind::LatchLocked));
    assert!(began <= unlocked && unlocked.0 + 10 <= locked.0 && locked <= now());
}

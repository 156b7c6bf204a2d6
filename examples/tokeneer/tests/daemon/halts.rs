//! The safe-state hook, after a real halt: the devices' clock stands still while the door is
//! unlocked, so the deadline runs out on its own thread.

use serde_json::Value;
use tokeneer::audit::Entry;
use tokeneer::controller::SECURE_IN_TIME;
use tokeneer::station::ledger::{FILE_ENTRIES, MOST_FILES};
use tokeneer::station::{Kind, Severity};

use crate::rig::{ENTER, Rig, assert_has};

fn unlocked(stored_entries: u32) -> Rig {
    let mut rig = Rig::new();
    rig.play(&format!(
        "store config latch_unlock_seconds=1 alarm_silent_seconds=0
         store log {stored_entries}
         enrol
         {ENTER}
         expect unlocks 1"
    ));
    rig
}

/// Gives the log as the halt left it.
fn await_halt(rig: &mut Rig) -> Vec<Entry> {
    let report = rig.play("expect halt secure_in_time \n expect latch locked \n expect siren on");
    assert!(report.was_secured);
    assert!(!report.stderr.contains("tokeneer: "), "{report}");
    let record: Value = serde_json::from_str(&rig.read("halts.jsonl").unwrap()).unwrap();
    assert_eq!(record["obligation"], SECURE_IN_TIME);
    rig.log()
}

fn assert_is_halt(entry: &Entry, rig: &Rig) {
    assert_eq!(entry.time, rig.simulator.view().time);
    assert_eq!(entry.event.severity, Severity::Critical);
    assert_has(&entry.event.text, "halted: tokeneer::secure_in_time");
}

fn assert_halts_safely(fault: &str) {
    let mut rig = unlocked(0);
    let before = rig.log();
    rig.play(&format!("pause \n {fault}"));
    let mut after = await_halt(&mut rig);
    assert_is_halt(&after.pop().unwrap(), &rig);
    assert_eq!(after, before);
    rig.play("mend \n resume \n start \n expect display welcome \n expect siren off");
}

#[test]
fn a_halt_secures_the_door_while_the_loop_runs() {
    assert_halts_safely("");
}

#[test]
fn a_halt_secures_the_door_while_the_loop_is_stuck() {
    assert_halts_safely("break poll silent");
}

#[test]
fn a_halt_that_finds_the_log_full_makes_room_by_the_rules() {
    let capacity = MOST_FILES * FILE_ENTRIES;
    let added = unlocked(200).log().len() as u32 - 200;
    let mut rig = unlocked(capacity - added);

    let log = await_halt(&mut rig);
    let (kept, added) = log.split_at((capacity - FILE_ENTRIES) as usize);
    assert!(kept.iter().any(|it| it.event.kind == Kind::LatchUnlocked));
    assert_is_halt(&added[0], &rig);
    assert_eq!(added[1].event.kind, Kind::LogTruncated);
    rig.play("start \n expect display welcome \n expect log-files 17 \n expect audit-alarm on");
}

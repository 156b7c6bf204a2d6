//! `kill -9` at any point.
//!
//! In lockstep a day always leaves the same files. So those of a daemon that is killed in a step
//! must lie between those that an undisturbed one has before that step and after it. Once the
//! devices have shown the step's outcome it is acknowledged, and only the latter will do.

use std::os::unix::process::ExitStatusExt;

use tokeneer::audit::Entry;
use tokeneer::documents::{Serial, parse};
use tokeneer::station::Kind;
use tokeneer_simulator::Note;

use crate::rig::{Rig, log_file, scenario};

/// The third file of the log fills up during the first entry, and the archive takes all three.
pub const SET_UP: &str = "store log 3064 \n store config log_alarm_threshold_kib=256";
const ARCHIVED: usize = 3 * 1024;
pub const DAY: &str = "
    start
    enrol
    insert user outside
    finger user
    remove outside
    skip 20s
    authorise security-officer
    insert security-officer inside
    type UPDATE
    floppy config latch_unlock_seconds=7
    remove inside
    authorise audit-manager
    insert audit-manager inside
    floppy blank
    type ARCHIVE";
/// In the order of the serials that they get.
const CARDS: [&str; 3] = ["user", "security-officer", "audit-manager"];
const DOCUMENTS: [&str; 3] = ["enrolment.toml", "config.toml", "serial.toml"];

/// The files between two steps.
struct Moment {
    requests: u64,
    /// All that the devices have shown.
    shown: Vec<Note>,
    documents: [Option<String>; 3],
    /// Every entry so far, with those that have been archived.
    history: String,
}

fn set_up(kill_after: Option<u64>) -> Rig {
    let mut rig = Rig::with(|options| options.kill_after = kill_after);
    rig.play(SET_UP);
    rig
}

/// The moment before each step, and the one after the last.
fn undisturbed_day() -> Vec<Moment> {
    let mut rig = set_up(None);
    let moment = |rig: &Rig, archive: &str| Moment {
        requests: rig.simulator.requests(),
        shown: rig.simulator.report().transcript,
        documents: DOCUMENTS.map(|name| rig.read(name)),
        history: archive.to_owned() + &rig.log_text(),
    };
    let mut moments = vec![moment(&rig, "")];
    for step in DAY.trim().lines() {
        let full_files = [0, 1, 2].map(|file| rig.read(&log_file(file)).unwrap());
        rig.play(step);
        moments.push(match rig.read(&log_file(0)) {
            Some(_) => moment(&rig, ""),
            None => moment(&rig, &full_files.concat()),
        });
    }
    rig.play("expect log config-updated archive-complete \n expect log-files 1");
    moments
}

/// Plays the day until the daemon is killed, and checks what is left. Says whether it was killed.
fn kill_and_check(mut rig: Rig, day: &[Moment]) -> bool {
    let killed_in = scenario(DAY).steps.iter().position(|step| {
        rig.simulator.perform(step);
        rig.simulator.daemon_id().is_none()
    });
    let Some(step) = killed_in else {
        return false;
    };
    let report = rig.simulator.report();
    assert_eq!(report.ending.unwrap().status.signal(), Some(9));
    rig.forgive();
    let most = &day[step + 1];
    let is_acknowledged = report.transcript.starts_with(&most.shown);
    let least = if is_acknowledged { most } else { &day[step] };

    check_documents(&mut rig, least, most);
    let log = check_log(&mut rig, least, most);
    check_restart(&mut rig, &log);
    true
}

fn check_documents(rig: &mut Rig, least: &Moment, most: &Moment) {
    for (index, name) in DOCUMENTS.iter().enumerate() {
        let allowed = [&least.documents[index], &most.documents[index]];
        assert!(allowed.contains(&&rig.read(name)), "{name}");
    }
    // No serial that is still to come may be on a card.
    let serial = rig.read("serial.toml");
    let next = serial.map_or(1, |it| parse::<Serial>(it.as_bytes()).unwrap().next);
    for card in CARDS.iter().skip(next as usize - 1) {
        rig.play(&format!("expect authorisation {card} none"));
    }
}

/// Gives the whole lines of the log.
fn check_log(rig: &mut Rig, least: &Moment, most: &Moment) -> String {
    let is_deleted = |file: &u64| !rig.state.join(log_file(*file)).exists();
    let deleted = (0..3).take_while(is_deleted).count() * 1024;
    if deleted > 0 {
        rig.play(&format!("expect floppy-lines {ARCHIVED}"));
    }
    let archive: String = most.history.split_inclusive('\n').take(deleted).collect();
    let mut log = rig.log_text();
    log.truncate(log.rfind('\n').map_or(0, |end| end + 1));
    let history = archive + &log;
    assert!(history.starts_with(&least.history), "an entry was lost");
    assert!(most.history.starts_with(&history), "an entry was changed");
    log
}

fn check_restart(rig: &mut Rig, log: &str) {
    let expected = match rig.read("enrolment.toml") {
        Some(_) => Kind::StartedEnrolled,
        None => Kind::StartedUnenrolled,
    };
    rig.wrap("exec");
    rig.play("pause \n start \n expect latch locked");
    assert!(rig.simulator.daemon_id().is_some());

    let text = rig.log_text();
    let added = text.strip_prefix(log).expect("the restart lost an entry");
    let kind = |line| serde_json::from_str::<Entry>(line).unwrap().event.kind;
    let kinds: Vec<_> = added.lines().map(kind).collect();
    assert!(kinds.contains(&expected), "{added}");
    assert!(!kinds.contains(&Kind::ConfigInvalid), "{added}");
}

/// The signal races with whatever the daemon does on getting that reply.
fn kill_after(request: u64, day: &[Moment]) {
    println!("killing after request {request}");
    assert!(kill_and_check(set_up(Some(request)), day));
}

#[test]
fn nothing_acknowledged_is_lost_to_a_kill_in_any_step() {
    let day = undisturbed_day();
    let mut random = fastrand::Rng::with_seed(6);
    for step in day.windows(2) {
        for _ in 0..2 {
            kill_after(random.u64(step[0].requests + 1..step[1].requests), &day);
        }
    }
}

#[test]
#[ignore = "takes up to a minute"]
fn nothing_acknowledged_is_lost_to_a_kill_after_any_request() {
    let day = undisturbed_day();
    (1..day.last().unwrap().requests).for_each(|request| kill_after(request, &day));
}

#[test]
#[ignore = "needs strace, and takes up to a minute"]
fn nothing_acknowledged_is_lost_to_a_kill_before_any_change_to_a_file() {
    let day = undisturbed_day();
    let calls = [
        "openat",
        "write",
        "fsync",
        "fdatasync",
        "/^rename",
        "/^unlink",
    ];
    for call in calls {
        let is_killed = |count: &u32| {
            println!("killing at {call} number {count}");
            let rig = set_up(None);
            rig.wrap(&format!(
                "exec strace -D -o /dev/null -e inject={call}:signal=KILL:when={count}"
            ));
            kill_and_check(rig, &day)
        };
        assert_ne!((1..).take_while(is_killed).count(), 0, "{call}");
    }
}

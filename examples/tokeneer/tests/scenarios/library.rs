//! What the simulator tells a test. One that passed everything would pass every scenario too.

use tokeneer::station::Latch;
use tokeneer_simulator::{Options, Report, Scenario, Simulator, play};

use crate::DAEMON;

fn scenario(text: &str) -> Scenario {
    Scenario::parse("test", text).unwrap()
}

fn failures(report: &Report) -> Vec<String> {
    report.failures().map(ToString::to_string).collect()
}

#[test]
fn each_false_expectation_fails_and_says_what_was_found() {
    let falsehoods = [
        ("expect display go", "found enter"),
        ("expect screen prompt", "found welcome"),
        ("expect latch locked", "found unlocked"),
        ("expect siren on", "found off"),
        ("expect door-alarm on", "found off"),
        ("expect audit-alarm on", "found off"),
        ("expect unlocks 0", "found 1"),
        ("expect statistics entries=1", "\"matches\":1"),
        ("expect authorisation user none", "found user unmarked 1"),
        ("expect unlogged enrolled", "found enrolled"),
        ("expect log critical:enrolled", "no `critical:enrolled`"),
        ("expect log enrolled=twice", "no `enrolled=twice`"),
        ("expect log latch-unlocked enrolled", "no `enrolled`"),
        ("expect log-files 2", "found 1"),
        ("expect floppy-lines 0", "the drive is empty"),
        ("expect exit 0", "still running"),
        ("insert nobody outside", "no card `nobody`"),
    ];
    let lines = falsehoods.map(|it| it.0).join("\n");
    let text = format!("enrol\ninsert user outside\nfinger user\nremove outside\n{lines}");
    let report = play(DAEMON, &scenario(&text)).unwrap();

    assert_eq!(failures(&report).len(), falsehoods.len(), "{report}");
    for ((number, (line, cause)), failure) in (5..).zip(falsehoods).zip(failures(&report)) {
        let found = failure.strip_prefix(&format!("test:{number}: {line}: "));
        assert!(found.is_some_and(|it| it.contains(cause)), "{failure}");
    }
    assert!(report.was_ever_unlocked() && report.ending.is_none());
    assert_eq!(report.latch, Latch::Unlocked);
}

#[test]
fn an_end_that_was_not_expected_fails() {
    let report = play(DAEMON, &scenario("enrol\nbreak poll failed\nwait 1s")).unwrap();
    let failure = "test:2: the daemon should go on: it exited with 1";
    assert_eq!(failures(&report), [failure]);
    assert!(report.siren && report.stderr.contains("out of order"));
}

#[test]
fn an_exit_is_not_a_halt() {
    let report = play(DAEMON, &scenario("enrol\nunplug\nexpect halt")).unwrap();
    assert_eq!(
        failures(&report),
        ["test:3: expect halt: the daemon exited with 1"]
    );
}

#[test]
fn a_daemon_can_be_killed_at_a_chosen_request() {
    let options = Options {
        kill_after: Some(9),
        ..Options::spawning(DAEMON)
    };
    let mut simulator = Simulator::new(options).unwrap();
    let report = simulator.play(&scenario("enrol\nwait 1s"));
    assert!(report.ending.unwrap().to_string().contains("SIGKILL"));
    let report = simulator.play(&scenario("start\nenrol"));
    assert!(report.ending.is_none() && simulator.daemon_id().is_some());
}

#[test]
fn the_demo_always_has_this_transcript() {
    let report = play(
        DAEMON,
        &scenario(include_str!("../../scenarios/entry.scenario")),
    )
    .unwrap();
    assert_eq!(report.to_string(), include_str!("entry.transcript"));
}

#[test]
fn every_bad_line_is_named() {
    let text = "\u{feff}enrol\r\n\r\nwait 0.05s\r\ninsert user\nexpect latch ajar\ntype \"a\n";
    let expected = "\
        test:3: `0.05s` is not in whole tenths of a second\n\
        test:4: expected `insert CARD outside|inside`\n\
        test:5: unknown word `ajar`, expected `locked` or `unlocked`\n\
        test:6: a quotation mark is not closed";
    assert_eq!(
        Scenario::parse("test", text).unwrap_err().to_string(),
        expected
    );
}

/// The daemon's watchdog runs on real time, and here the simulated clock has stopped.
#[test]
#[ignore = "waits for a deadline of six seconds"]
fn a_halt_is_reported_with_its_obligation() {
    let text = "store config latch_unlock_seconds=1 alarm_silent_seconds=0 \n enrol
        insert user outside \n finger user \n remove outside \n expect halt secure_in_time";
    let report = play(DAEMON, &scenario(text)).unwrap();
    assert!(report.passed(), "{report}");
    assert_eq!(report.halt(), Some("tokeneer::secure_in_time"));
    assert!(report.was_secured && report.siren && report.latch == Latch::Locked);
}

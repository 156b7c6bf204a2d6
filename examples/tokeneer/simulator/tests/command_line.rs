//! `tokeneer-sim` as a program. The station that it waits for runs in this process, since a test
//! has only its own package's binaries. `../tests/scenarios` has the real daemon.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use tokeneer::controller::{Controller, Parts, SECURE_IN_TIME};
use tokeneer::disk::{DiskLog, DiskStore, StateDirectory};
use tokeneer::link::{Address, Link};

struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

/// Runs the simulator in `directory`, and a station if it asks for one.
fn simulate(directory: &Path, arguments: &[&str], input: &str) -> Run {
    let state = StateDirectory::new(directory.join("state"));
    let key = hex::encode(state.key().unwrap().public().0);
    let address = Address::unix(directory.join("devices"));
    let mut child = Command::new(env!("CARGO_BIN_EXE_tokeneer-sim"))
        .args([
            "--state",
            "state",
            "--key",
            &key,
            "--listen",
            &address.to_string(),
        ])
        .args(arguments)
        .current_dir(directory)
        .env("NO_COLOR", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();

    let (mut errors, mut stderr) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    errors.read_line(&mut stderr).unwrap();
    let is_waiting = stderr.starts_with("waiting for the daemon");
    let station = is_waiting.then(|| thread::spawn(move || serve(&state, &address)));
    let output = child.wait_with_output().unwrap();
    errors.read_to_string(&mut stderr).unwrap();
    station.map(|it| it.join()).transpose().unwrap();
    Run {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr,
    }
}

fn serve(state: &StateDirectory, address: &Address) {
    static STILL: orhalt::TestClock = orhalt::TestClock::new();
    let lock = state.lock().unwrap();
    let link = Link::connect(address, Duration::from_secs(120)).unwrap();
    let parts = Parts {
        key: state.key().unwrap(),
        clock: Box::new(link.clock()),
        devices: Box::new(link),
        store: Box::new(DiskStore::new(&lock)),
        log: Box::new(DiskLog::open(&lock).unwrap()),
        deadline: orhalt::Deadline::with_clock(SECURE_IN_TIME, &STILL),
    };
    let mut controller = Controller::start(parts).unwrap();
    while controller.cycle().is_none() {}
}

fn play(scenario: &str) -> Run {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("a.scenario"), scenario).unwrap();
    simulate(directory.path(), &["a.scenario"], "")
}

#[test]
fn a_scenario_from_windows_plays() {
    let text = include_str!("../../scenarios/entry.scenario").replace('\n', "\r\n");
    let run = play(&format!("\u{feff}{text}"));
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    assert!(run.stdout.contains("09:00:03.0    latch    UNLOCKED\n"));
    assert!(run.stdout.ends_with("passed: 8 of 8 checks held\n"));
}

#[test]
fn a_false_expectation_exits_with_1() {
    let run = play("enrol\ntype \x1b[2J\nexpect latch unlocked\n");
    assert_eq!(run.code, Some(1));
    let error = "error: a.scenario:3: expect latch unlocked: found locked\n";
    assert!(run.stderr.ends_with(error), "{}", run.stderr);
    assert!(run.stdout.contains("type \\u{1b}[2J") && !run.stdout.contains('\x1b'));
}

#[test]
fn a_bad_scenario_exits_with_2_before_anything_is_done() {
    let run = play("enrol\ndoor slam\n");
    assert_eq!((run.code, &*run.stdout), (Some(2), ""));
    assert_eq!(
        run.stderr,
        "error: a.scenario:2: expected `door open|close|force`\n"
    );
}

#[test]
fn piped_commands_go_on_after_a_mistake() {
    let directory = tempfile::tempdir().unwrap();
    let input = "enrol\nknock\nwait 0.2s\ndoor force\nexpect log door-opened\nquit\ndoor close\n";
    let run = simulate(directory.path(), &[], input);
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.contains("input:2: unknown command `knock`"));
    assert!(run.stdout.contains("alarm    SOUNDING") && !run.stdout.contains("closed"));
    assert!(run.stdout.ends_with("1 of 1 checks held\n"));
}

#[test]
fn a_stale_socket_is_replaced_but_no_other_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("devices");
    fs::write(&path, "notes").unwrap();
    assert_eq!(simulate(directory.path(), &[], "").code, Some(2));
    assert_eq!(fs::read_to_string(&path).unwrap(), "notes");

    fs::remove_file(&path).unwrap();
    drop(UnixListener::bind(&path).unwrap());
    assert_eq!(simulate(directory.path(), &[], "").code, Some(0));
}

//! `tokeneer key`, `tokeneer log`, and what keeps `tokeneer run` from starting.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use tempfile::TempDir;

use crate::rig::{ENTER, Rig, assert_has, command, log_file, tokeneer, write_key};

const KEY: &str = include_str!("stored/key");
/// The stored key is the first test vector of RFC 8032, which gives this public key for it.
const PUBLIC: &str = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a\n";
const LOG: &str = include_str!("stored/log.jsonl");

fn with_log(files: &[(u64, &str)]) -> TempDir {
    let state = TempDir::new().unwrap();
    fs::create_dir(state.path().join("log")).unwrap();
    for (number, contents) in files {
        fs::write(state.path().join(log_file(*number)), contents).unwrap();
    }
    state
}

#[test]
fn each_station_gets_one_private_key_of_its_own() {
    let scratch = TempDir::new().unwrap();
    let state = scratch.path().join("new/state");
    let spawn = || command(&["key"], &state).stdout(Stdio::piped()).spawn();
    let racers = [spawn(), spawn(), spawn(), spawn()];
    let printed = racers.map(|it| it.unwrap().wait_with_output().unwrap().stdout);

    let (key, _) = tokeneer(&["key"], &state, 0);
    assert_eq!(hex::decode(key.trim()).unwrap().len(), 32);
    assert!(printed.iter().all(|it| it == key.as_bytes()));
    assert_ne!(tokeneer(&["key"], scratch.path(), 0).0, key);
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(
        (mode(state.clone()), mode(state.join("key"))),
        (0o700, 0o600)
    );
    assert_eq!(fs::read_dir(&state).unwrap().count(), 1);
}

#[test]
fn a_stored_key_opens_as_an_editor_saves_it() {
    let state = TempDir::new().unwrap();
    let retyped = format!("\u{feff}{}\r\n", KEY.trim().to_uppercase());
    for contents in [KEY, KEY.trim(), &retyped] {
        write_key(state.path(), contents.as_bytes());
        assert_eq!(tokeneer(&["key"], state.path(), 0).0, PUBLIC);
    }
}

#[test]
fn a_damaged_key_is_refused_and_kept() {
    let state = TempDir::new().unwrap();
    for contents in ["", &KEY[..62], &KEY.repeat(2), &KEY.replace('d', "x")] {
        write_key(state.path(), contents.as_bytes());
        let (_, stderr) = tokeneer(&["key"], state.path(), 2);
        assert_has(&stderr, "key: the key is not 64 hexadecimal digits");
        assert_eq!(
            fs::read_to_string(state.path().join("key")).unwrap(),
            contents
        );
    }
}

#[test]
fn a_key_that_others_can_read_is_refused() {
    let mut rig = Rig::new();
    fs::set_permissions(rig.state.join("key"), fs::Permissions::from_mode(0o640)).unwrap();
    let report = rig.play("expect exit 2 \n expect siren on");
    assert_has(&report.stderr, "chmod 600");
}

#[test]
fn the_log_is_printed_with_its_text_escaped() {
    let far_off = LOG.lines().next().unwrap();
    let far_off = far_off.replace("17672256000", &u64::MAX.to_string());
    let state = with_log(&[(9, LOG), (10, &format!("{far_off}\n{{\"time\":176"))]);
    fs::write(state.path().join(log_file(10) + "~"), LOG).unwrap();
    let (stdout, stderr) = tokeneer(&["log"], state.path(), 0);
    let expected = r#"
2026-01-01T00:00:00.0Z  information  started-enrolled           -
2026-01-01T00:00:12.3Z  warning      invalid-request            1/12     ÖFFNE "Tür"\u{1b}[2J\n
2026-01-01T00:00:20.0Z  critical     door-alarm-raised          -
18446744073709551615 tenths  information  started-enrolled           -
"#;
    assert_eq!((&*stdout, &*stderr), (expected.trim_start(), ""));
}

#[test]
fn a_damaged_log_is_printed_as_far_as_it_can_be() {
    let state = with_log(&[(0, &format!("\x1b[2J\n{LOG}")), (2, LOG)]);
    let (stdout, stderr) = tokeneer(&["log"], state.path(), 1);
    assert_eq!(stdout.lines().count(), 6);
    assert_has(&stderr, r"0.jsonl:1 is not an entry: \u{1b}[2J");
    assert_has(&stderr, "1.jsonl is missing");

    fs::write(state.path().join("log/1.jsonl"), LOG).unwrap();
    let (_, stderr) = tokeneer(&["log"], state.path(), 2);
    assert_has(&stderr, "a name like 00000001.jsonl");
}

#[test]
fn the_log_can_be_piped_to_a_reader_that_leaves() {
    let state = with_log(&[(0, LOG)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(&["log"], state.path()).stdout(writer).output();
    let output = output.unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn bad_command_lines_name_their_cause() {
    let state = TempDir::new().unwrap();
    let nobody = format!("unix:{}", state.path().join("nobody").display());
    let cases: [(&[&str], &str); 7] = [
        (&["log"], "cannot read the audit log"),
        (&["run"], "--devices <ADDRESS>"),
        (&["run", "--devices", "door"], "expected unix:PATH"),
        (&["run", "--devices", &nobody], "cannot reach the devices"),
        (&["run", "--clock", "sundial"], "system, devices"),
        (&["run", "--period-ms", "501"], "0..=500"),
        (&["run", "--timeout-ms", "0"], "0 is not in 1.."),
    ];
    for (arguments, cause) in cases {
        assert_has(&tokeneer(arguments, state.path(), 2).1, cause);
    }
    let file = state.path().join("file");
    fs::write(&file, "").unwrap();
    assert_has(&tokeneer(&["key"], &file, 2).1, "file: File exists");
}

#[test]
fn a_second_station_is_refused_and_leaves_the_first_alone() {
    let mut rig = Rig::new();
    rig.play(&format!("enrol \n {ENTER}"));
    let log = rig.log();
    let devices = rig.simulator.address().to_string();
    let (_, stderr) = tokeneer(&["run", "--devices", &devices], &rig.state, 2);
    assert_has(&stderr, "another station is running here");

    assert_eq!(tokeneer(&["key"], &rig.state, 0).0, PUBLIC);
    let (printed, _) = tokeneer(&["log"], &rig.state, 0);
    assert_eq!(printed.lines().count(), log.len());
    rig.play("step \n expect latch unlocked \n expect siren off");
    assert_eq!(rig.log(), log);
}

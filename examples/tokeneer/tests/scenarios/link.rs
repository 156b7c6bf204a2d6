//! The link against devices that are played by hand, with the wire's text written out.

use std::io::{BufRead, BufReader, Write};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tokeneer::audit::Entry;
use tokeneer::devices::{Clock, DeviceError, Devices, Reader};
use tokeneer::link::protocol::LONGEST_LINE;
use tokeneer::link::{Address, AddressError, Link, Listener, Socket};
use tokeneer::station::ledger::FILE_ENTRIES;
use tokeneer::station::{
    CertificateId, Display, Event, Kind, Latch, Outputs, Party, Position, Screen, Time,
};

const PATIENT: Duration = Duration::from_secs(120);

/// The devices' end of one connection.
struct Wire(BufReader<Socket>);

impl Wire {
    fn say(&mut self, line: &str) {
        writeln!(self.0.get_mut(), "{line}").unwrap();
    }

    fn hear(&mut self) -> Value {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }
}

/// Gives the link, its main connection and its spare one.
fn connect(timeout: Duration) -> (Link, Wire, Wire) {
    let directory = tempfile::tempdir().unwrap();
    connect_at(&Address::unix(directory.path().join("devices")), timeout)
}

fn connect_at(address: &Address, timeout: Duration) -> (Link, Wire, Wire) {
    let listener = Listener::bind(address).unwrap();
    let link = Link::connect(&listener.address().unwrap(), timeout).unwrap();
    let accept = || Wire(BufReader::new(listener.accept().unwrap()));
    (link, accept(), accept())
}

fn unlocked() -> Outputs {
    Outputs {
        latch: Latch::Unlocked,
        siren: false,
        door_alarm: false,
        audit_alarm: false,
        display: Display::Enter,
        screen: Screen::Welcome,
        statistics: Default::default(),
    }
}

#[test]
fn an_address_must_be_local() {
    for good in ["unix:/run/a:b", "tcp:127.0.0.1:7000", "tcp:[::1]:7000"] {
        assert_eq!(good.parse::<Address>().unwrap().to_string(), good);
    }
    for remote in ["tcp:0.0.0.0:7000", "tcp:192.0.2.1:7000"] {
        assert_eq!(remote.parse::<Address>(), Err(AddressError::NotLoopback));
    }
    for bad in [
        "",
        "unix:",
        "/run/devices",
        "tcp:127.0.0.1",
        "tcp:localhost:1",
    ] {
        assert_eq!(bad.parse::<Address>(), Err(AddressError::Form));
    }
}

#[test]
fn the_wire_is_as_documented() {
    let (mut link, mut main, _spare) = connect_at(&"tcp:127.0.0.1:0".parse().unwrap(), PATIENT);
    main.say("{\"id\":1,\"ok\":18940068000}\r");
    main.say(r#"{"id":2,"ok":{"door":"open","user_card":7,"admin_card":null,"finger":false,"floppy":true,"keyed":"SHUTDOWN"}}"#);
    main.say(r#"{"id":3,"ok":null}"#);
    main.say(r#"{"id":4,"ok":true}"#);
    main.say(r#"{"id":5,"error":"the drive is empty"}"#);

    assert_eq!(link.clock().now(), Ok(Time(18_940_068_000)));
    assert_eq!(main.hear(), json!({"id": 1, "request": "time"}));
    let sensors = link.poll().unwrap();
    assert_eq!((sensors.door, sensors.user_card), (Position::Open, Some(7)));
    assert_eq!(main.hear(), json!({"id": 2, "request": "poll"}));
    assert_eq!(link.drive(&unlocked()), Ok(()));
    let outputs = json!({
        "latch": "unlocked", "siren": false, "door_alarm": false, "audit_alarm": false,
        "display": "enter", "screen": "welcome",
        "statistics": {"entries": 0, "failed_entries": 0, "matches": 0, "mismatches": 0},
    });
    assert_eq!(
        main.hear(),
        json!({"id": 3, "request": "drive", "outputs": outputs})
    );
    assert_eq!(link.match_finger(&[0xab, 1], 9), Ok(true));
    let request = json!({"id": 4, "request": "match-finger", "template": "ab01", "far": 9});
    assert_eq!(main.hear(), request);
    let failure = DeviceError::Failed("the drive is empty".into());
    assert_eq!(link.read_floppy(), Err(failure));
}

#[test]
fn a_late_match_is_not_taken_for_the_next() {
    let (mut link, mut main, _spare) = connect(PATIENT);
    main.say("noise");
    assert!(matches!(
        link.match_finger(b"", 0),
        Err(DeviceError::Malformed(_))
    ));
    main.say(r#"{"id":1,"ok":true}"#);
    main.say(r#"{"id":2,"ok":false}"#);
    assert_eq!(link.match_finger(b"", 0), Ok(false));
}

#[test]
fn a_reply_that_is_both_good_and_bad_is_refused() {
    let (mut link, mut main, _spare) = connect(PATIENT);
    main.say(r#"{"id":1,"ok":true,"error":"smudged"}"#);
    assert!(matches!(
        link.match_finger(b"", 0),
        Err(DeviceError::Malformed(_))
    ));
}

#[test]
fn half_a_line_and_then_silence_is_a_failure() {
    let (mut link, mut main, _spare) = connect(Duration::from_millis(20));
    main.0.get_mut().write_all(br#"{"id":1,"#).unwrap();
    let failure = DeviceError::Failed("the devices did not answer within 20ms".into());
    assert_eq!(link.poll(), Err(failure));
}

#[test]
fn a_closed_socket_is_a_failure() {
    let (mut link, main, _spare) = connect(PATIENT);
    main.0.get_ref().close();
    let failure = DeviceError::Failed("the link to the devices is closed".into());
    assert_eq!(link.poll(), Err(failure));
}

#[test]
fn a_long_line_is_refused_before_it_ends() {
    let (mut link, mut main, _spare) = connect(PATIENT);
    thread::scope(|scope| {
        scope.spawn(|| main.0.get_mut().write_all(&vec![b' '; LONGEST_LINE]));
        assert!(matches!(
            link.match_finger(b"", 0),
            Err(DeviceError::Malformed(_))
        ));
    });
    main.say(r#"{"id":2,"ok":true}"#);
    main.say(r#"{"id":2,"ok":false}"#);
    assert_eq!(link.match_finger(b"", 0), Ok(false));
}

#[test]
fn the_largest_archive_fits_on_a_line() {
    let user = CertificateId {
        issuer: Party(u32::MAX),
        serial: u32::MAX,
    };
    let event = Event::new(Kind::AuthorisationNotWritten, Some(user), &"\0".repeat(150));
    let entry = serde_json::to_vec(&Entry {
        time: Time(u64::MAX),
        event,
    })
    .unwrap();
    let archive = 4 * FILE_ENTRIES as usize * (entry.len() + 1);
    assert!(2 * archive + 100 < LONGEST_LINE);
}

#[test]
fn a_certificate_that_makes_no_sense_is_unreadable() {
    let (mut link, mut main, _spare) = connect(PATIENT);
    let privilege = json!({
        "content": {
            "id": {"issuer": 1, "serial": 8},
            "validity": {"not_before": 0, "not_after": 9},
            "claim": {"holder": {"issuer": 1, "serial": 7}, "role": "guard", "class": "secret"},
        },
        "signature": "00".repeat(64),
    });
    let card =
        json!({"number": 7, "identity": [1], "privilege": privilege, "biometric": privilege});
    main.say(&json!({"id": 1, "ok": card}).to_string());
    let card = link.read_card(Reader::User).unwrap();
    assert_eq!(card.privilege.unwrap().content.id.serial, 8);
    assert_eq!(
        (card.identity, card.biometric, card.authorisation),
        (None, None, None)
    );
}

#[test]
fn the_safe_state_passes_a_stuck_exchange_and_stays() {
    let (mut link, mut main, mut spare) = connect(PATIENT);
    let safe_state = link.safe_state();
    thread::scope(|scope| {
        scope.spawn(|| link.flush_finger().unwrap());
        assert_eq!(main.hear()["request"], "flush-finger");
        spare.say(r#"{"id":1,"ok":null}"#);
        safe_state.engage().unwrap();
        assert_eq!(spare.hear(), json!({"id": 1, "request": "secure"}));
        main.say(r#"{"id":1,"ok":null}"#);
    });
    main.say(r#"{"id":2,"ok":null}"#);
    link.drive(&unlocked()).unwrap();
    let outputs = &main.hear()["outputs"];
    assert_eq!(
        (&outputs["latch"], &outputs["siren"]),
        (&json!("locked"), &json!(true))
    );
}

//! How long an authorisation lasts, and which serial it has.

use tokeneer::station::{Display, Kind, Latch, Period, Policy, Role, Settings, Time};
use tokeneer::storage::Document;

use crate::rig::{Call, DAY, Design, HOUR, MIDNIGHT, MINUTE, Rig, Trouble, installed, quiet};

fn working(start: &str, end: &str) -> Settings {
    Settings {
        policy: Policy::WorkingHours,
        working_start: start.to_owned(),
        working_end: end.to_owned(),
        ..quiet()
    }
}

/// Shows a new card, and gives the serial and the period that are written to it, if any are.
fn authorise(rig: &mut Rig) -> Option<(u32, Period)> {
    let card = rig.issue(Design::new(Role::User));
    rig.enter(card);
    let written = rig.world().badges[card].card.authorisation.clone()?.content;
    Some((written.id.serial, written.validity))
}

fn serial(rig: &mut Rig) -> Option<u32> {
    authorise(rig).map(|(serial, _)| serial)
}

/// What a new run shows after so many cycles with the first card, while time stands still.
fn display_at(rig: &mut Rig, time: u64, cycles: u32) -> Display {
    rig.world().time = Time(time);
    rig.world().readers[0] = Some(0);
    rig.restart();
    for _ in 0..cycles {
        assert_eq!(rig.cycle_after(0), None);
    }
    rig.shown().display
}

/// The first card needs no finger from `first` to `last`, and does just outside them.
#[track_caller]
fn assert_lasts(rig: &mut Rig, first: u64, last: u64) {
    let displays = [first - 1, first, last, last + 1].map(|time| display_at(rig, time, 3));
    assert_eq!(
        displays,
        [Display::Finger, Display::Go, Display::Go, Display::Finger]
    );
}

#[test]
fn at_all_hours_it_lasts_a_tenth_less_than_the_longest_duration() {
    for (text, duration) in [
        ("00:01", MINUTE),
        ("02:00", 2 * HOUR),
        ("23:59", DAY - MINUTE),
    ] {
        let mut rig = Rig::new(&Settings {
            max_auth_duration: text.to_owned(),
            ..quiet()
        });
        authorise(&mut rig).unwrap();
        // It is written in the fifth cycle.
        let written = MIDNIGHT + 12 * HOUR + 5;
        assert_lasts(&mut rig, written, written + duration - 1);
    }
}

#[test]
fn in_working_hours_it_lasts_from_todays_start_to_its_end() {
    let mut rig = Rig::new(&working("08:30", "17:00"));
    authorise(&mut rig).unwrap();
    assert_lasts(
        &mut rig,
        MIDNIGHT + 8 * HOUR + 30 * MINUTE,
        MIDNIGHT + 17 * HOUR,
    );
}

#[test]
fn with_no_duration_it_is_empty_but_its_holder_enters() {
    let mut rig = Rig::new(&Settings {
        max_auth_duration: "00:00".to_owned(),
        ..quiet()
    });
    let (_, period) = authorise(&mut rig).unwrap();
    assert!(period.not_after < period.not_before);
    assert_eq!(rig.shown().latch, Latch::Unlocked);
}

#[test]
fn with_a_start_after_the_end_it_is_empty_and_nobody_enters() {
    let mut rig = Rig::new(&working("11:00", "10:00"));
    let (_, period) = authorise(&mut rig).unwrap();
    assert!(period.not_after < period.not_before);
    assert_eq!(rig.logged(Kind::EntryDenied).len(), 1);
}

#[test]
fn a_lasting_authorisation_admits_only_in_working_hours() {
    let mut rig = Rig::new(&working("09:00", "17:00"));
    rig.issue(Design::authorised(Role::Guard));
    let (start, end) = (MIDNIGHT + 9 * HOUR, MIDNIGHT + 17 * HOUR);
    let displays = [start - 1, start, end, end + 1].map(|time| display_at(&mut rig, time, 3));
    assert_eq!(
        displays,
        [Display::Denied, Display::Go, Display::Go, Display::Denied]
    );
}

#[test]
fn a_serial_is_used_up_only_if_it_is_written_and_a_restart_repeats_none() {
    let mut rig = Rig::new(&quiet());
    assert_eq!(serial(&mut rig), Some(1));
    for call in [Call::WriteCard, Call::Save] {
        rig.spoil(call, Trouble::Failed, 1);
        assert_eq!(serial(&mut rig), None);
    }
    assert_eq!(serial(&mut rig), Some(2));
    rig.restart();
    assert_eq!(serial(&mut rig), Some(3));
    assert_eq!(rig.logged(Kind::EntryPermitted).len(), 5);
}

#[test]
fn once_the_serials_run_out_people_enter_by_their_fingers() {
    let shared = installed(&quiet());
    shared
        .lock()
        .store
        .insert(Document::Serial, b"next = 4294967294".to_vec());
    let mut rig = Rig::start(shared).unwrap();
    assert_eq!(serial(&mut rig), Some(u32::MAX - 1));
    assert_eq!(serial(&mut rig), None);
    rig.restart();
    assert_eq!(serial(&mut rig), None);
    assert_eq!(rig.shown().latch, Latch::Unlocked);
    assert_eq!(
        rig.logged(Kind::AuthorisationNotWritten),
        ["no serial is left"; 2]
    );
}

#[test]
fn the_stored_serial_is_the_next_and_a_damaged_one_prevents_a_start() {
    let shared = installed(&quiet());
    shared.lock().store.insert(
        Document::Serial,
        include_bytes!("samples/serial.toml").into(),
    );
    assert_eq!(serial(&mut Rig::start(shared.clone()).unwrap()), Some(42));
    shared.lock().store.insert(Document::Serial, Vec::new());
    let error = Rig::start(shared).err().unwrap();
    assert_eq!(
        error.to_string(),
        "cannot read the next serial: missing field `next`"
    );
}

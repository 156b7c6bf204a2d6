//! The latch and the deadline, when the devices, the clock or the log misbehave.

use std::time::Duration;

use tokeneer::documents;
use tokeneer::station::{Display, Kind, Latch, Position, Role, Settings, Stop};
use tokeneer::storage::Document;

use crate::rig::{Call, Design, Floppy, HOUR, Rig, SECOND, Seen, Trouble, quiet};

/// The latch locks in 15 s, and the alarm is silent for 1 s more.
fn unlocked() -> Rig {
    let mut rig = Rig::new(&quiet());
    let card = rig.issue(Design::authorised(Role::User));
    assert_eq!(rig.enter(card), Latch::Unlocked);
    rig
}

#[track_caller]
fn assert_locks_after(rig: &mut Rig, tenths: u64) {
    rig.run(tenths - 1);
    assert_eq!(rig.shown().latch, Latch::Unlocked);
    rig.run(1);
    assert_eq!(rig.shown().latch, Latch::Locked);
}

#[test]
fn an_unlock_that_cannot_be_logged_never_reaches_the_latch() {
    for (call, is_guard) in [Call::Append, Call::Sync]
        .map(|it| [(it, false), (it, true)])
        .concat()
    {
        let mut rig = Rig::new(&quiet());
        if is_guard {
            rig.command(Role::Guard, "OVERRIDE");
        } else {
            let card = rig.issue(Design::new(Role::User));
            assert_eq!(rig.present(card), Display::Go);
            rig.world().readers = [None; 2];
        }
        rig.spoil(call, Trouble::Failed, 1);
        assert_eq!(rig.cycle_after(1), Some(Stop::AuditFault));
        assert_eq!(
            rig.logged(Kind::LatchUnlocked).len(),
            1,
            "the station did decide to unlock"
        );
        let unlocks = |seen: &Seen| matches!(seen, Seen::Driven(it) if it.latch == Latch::Unlocked);
        assert!(!rig.world().trace.iter().any(unlocks));
        assert!(!rig.shown().siren);
    }
}

#[test]
fn a_configuration_that_cannot_be_logged_is_not_kept() {
    let mut rig = Rig::new(&quiet());
    let before = rig.world().store[&Document::Settings].clone();
    let bytes = crate::rig::CONFIG.into();
    rig.world().floppy = Some(Floppy {
        bytes,
        ..Floppy::default()
    });
    rig.command(Role::SecurityOfficer, "UPDATE");
    rig.run(1);
    rig.spoil(Call::Sync, Trouble::Failed, 1);
    assert_eq!(rig.cycle_after(1), Some(Stop::AuditFault));
    assert_eq!(rig.logged(Kind::ConfigUpdated).len(), 1);
    assert_eq!(rig.world().store[&Document::Settings], before);
}

#[test]
fn a_few_malformed_answers_are_logged_and_delay_nothing() {
    for call in [Call::Clock, Call::Drive] {
        let mut rig = unlocked();
        rig.run(15 * SECOND - 1);
        rig.spoil(call, Trouble::Malformed, 9);
        rig.run(1);
        assert_eq!(rig.shown().latch, Latch::Locked);
        assert_eq!(rig.logged(Kind::SystemFault).len(), 9);
    }
}

#[test]
fn endless_malformed_answers_of_the_clock_or_the_latch_are_a_door_fault() {
    for call in [Call::Clock, Call::Drive] {
        let mut rig = unlocked();
        rig.spoil(call, Trouble::Malformed, u32::MAX);
        assert_eq!(rig.cycle_after(15 * SECOND), Some(Stop::DoorFault));
        let is_safe =
            |seen: &Seen| matches!(seen, Seen::Driven(it) if it.latch == Latch::Locked && it.siren);
        assert!(rig.world().trace.iter().any(is_safe));
    }
}

#[test]
fn endless_malformed_polls_lock_the_latch_and_sound_the_siren_without_filling_the_log() {
    let mut rig = unlocked();
    rig.spoil(Call::Poll, Trouble::Malformed, u32::MAX);
    assert_locks_after(&mut rig, 15 * SECOND);
    rig.run(60 * SECOND);
    assert!(rig.shown().siren);
    assert_eq!(rig.logged(Kind::SystemFault).len(), 10);

    rig.spoil(Call::Poll, Trouble::Malformed, 0);
    rig.run(1);
    assert!(!rig.shown().siren);
}

#[test]
fn a_failed_clock_or_poll_locks_the_latch_and_sounds_the_siren() {
    for call in [Call::Clock, Call::Poll] {
        let mut rig = unlocked();
        rig.spoil(call, Trouble::Failed, 1);
        assert_eq!(rig.cycle_after(1), Some(Stop::DoorFault));
        assert_eq!(
            (rig.shown().latch, rig.shown().siren),
            (Latch::Locked, true)
        );
    }
}

#[test]
fn a_clock_that_is_set_back_neither_prolongs_an_unlock_nor_repeats_it() {
    let mut rig = unlocked();
    rig.world().time.0 -= HOUR;
    assert_locks_after(&mut rig, 15 * SECOND);
    assert_eq!(
        rig.logged(Kind::SystemFault),
        ["the clock was set back by 3600 s"]
    );

    let card = rig.issue(Design::new(Role::User));
    assert_eq!(rig.enter(card), Latch::Unlocked);
    rig.world().door = Position::Open;
    assert_locks_after(&mut rig, 15 * SECOND);
    rig.run(SECOND);
    assert!(rig.shown().siren);
}

#[test]
fn the_station_keeps_the_clocks_time_again_once_that_has_caught_up() {
    let mut rig = unlocked();
    rig.world().time.0 -= 30 * SECOND;
    rig.run(50 * SECOND);
    rig.world().door = Position::Open;
    rig.run(1);
    let world = rig.world();
    let last = world.trace.iter().rev().find_map(|seen| match seen {
        Seen::Logged(entry, _) => Some(entry.time),
        _ => None,
    });
    assert_eq!(last, Some(world.time));
}

#[test]
fn an_unlock_that_lasts_no_time_renews_the_deadline() {
    let mut rig = unlocked();
    rig.world().door = Position::Open;
    let settings = Settings {
        latch_unlock_seconds: 0,
        alarm_silent_seconds: 60,
        ..quiet()
    };
    rig.configure(documents::print(&settings).unwrap());
    rig.command(Role::Guard, "OVERRIDE");
    rig.run(60 * SECOND);
    assert!(!rig.shown().siren);
    rig.run(1);
    assert!(rig.shown().siren);
    rig.run(60 * SECOND);
}

#[orhalt::test(halts = "tokeneer::secure_in_time")]
fn a_clock_that_stands_still_with_the_latch_unlocked_halts() {
    let mut rig = unlocked();
    for _ in 0..21 {
        rig.real_time.advance(Duration::from_secs(1));
        rig.controller.cycle();
    }
}

//! Shows that a run got everywhere. One that did not would prove nothing by passing.

use std::collections::BTreeSet;

use tokeneer::station::{Enrolment, Latch, Mode, Stage, Station, Stop};

use super::oracle::Tally;
use crate::rig::Seen;

/// What a run has reached.
#[derive(Default)]
pub struct Coverage {
    transitions: Vec<(Stage, Stage)>,
    modes: Vec<Mode>,
    kinds: BTreeSet<u8>,
    displays: BTreeSet<u8>,
    screens: BTreeSet<u8>,
    /// Whether the latch was unlocked, and each alarm on.
    alarms: BTreeSet<[bool; 3]>,
}

impl Coverage {
    pub fn note(&mut self, before: Stage, station: &Station, trace: &[Seen]) {
        if before != station.stage() {
            insert(&mut self.transitions, (before, station.stage()));
        }
        insert(&mut self.modes, station.mode());
        for seen in trace {
            match seen {
                Seen::Logged(entry, _) => _ = self.kinds.insert(entry.event.kind as u8),
                Seen::Driven(it) => {
                    self.displays.insert(it.display as u8);
                    self.screens.insert(it.screen as u8);
                    self.alarms.insert([
                        it.latch == Latch::Unlocked,
                        it.door_alarm,
                        it.audit_alarm,
                    ]);
                }
                _ => {}
            }
        }
    }

    pub fn assert_complete(&self, tally: &Tally) {
        use Stage::*;
        assert_same(
            &self.transitions,
            &[
                (Quiescent, GotUserToken),
                (GotUserToken, Quiescent),
                (GotUserToken, WaitingEntry),
                (GotUserToken, WaitingFinger),
                (GotUserToken, WaitingRemoveTokenFail),
                (WaitingFinger, Quiescent),
                (WaitingFinger, GotFinger),
                (WaitingFinger, WaitingRemoveTokenFail),
                (GotFinger, Quiescent),
                (GotFinger, WaitingUpdateToken),
                (GotFinger, WaitingRemoveTokenFail),
                (WaitingUpdateToken, Quiescent),
                (WaitingUpdateToken, WaitingEntry),
                (WaitingEntry, Quiescent),
                (WaitingEntry, WaitingRemoveTokenSuccess),
                (WaitingEntry, WaitingRemoveTokenFail),
                (WaitingRemoveTokenSuccess, Quiescent),
                (WaitingRemoveTokenSuccess, WaitingRemoveTokenFail),
                (WaitingRemoveTokenFail, Quiescent),
            ],
        );
        assert_same(
            &self.modes,
            &[
                Mode::Enrolling(Enrolment::NotEnrolled),
                Mode::Enrolling(Enrolment::WaitingEnrol),
                Mode::Enrolling(Enrolment::WaitingEndEnrol),
                Mode::Serving,
                Mode::Stopped(Stop::Shutdown),
                Mode::Stopped(Stop::DoorFault),
                Mode::Stopped(Stop::AuditFault),
            ],
        );
        // The kinds include the end of each operation, and truncation.
        assert_eq!(self.kinds, (0..44).collect(), "kinds of event");
        assert_eq!(self.displays, (0..8).collect(), "displays");
        assert_eq!(self.screens, (0..15).collect(), "screens");
        assert_eq!(self.alarms.len(), 6, "all but a door alarm while unlocked");
        for (what, count) in [
            (
                "unlocks by an authorisation",
                tally.unlocks_by_authorisation,
            ),
            ("unlocks by a finger", tally.unlocks_by_finger),
            ("unlocks by a guard", tally.unlocks_by_guard),
            ("files archived", tally.files_archived),
            ("files dropped", tally.files_dropped),
            (
                "cycles with the clock behind an unlock",
                tally.unlocked_behind,
            ),
            ("cycles with the door unseen", tally.door_unseen),
        ] {
            assert!(count > 0, "there were no {what}");
        }
    }
}

fn insert<T: PartialEq>(set: &mut Vec<T>, item: T) {
    if !set.contains(&item) {
        set.push(item);
    }
}

#[track_caller]
fn assert_same<T: PartialEq + std::fmt::Debug>(seen: &[T], expected: &[T]) {
    for item in expected {
        assert!(seen.contains(item), "the run never reached {item:?}");
    }
    for item in seen {
        assert!(expected.contains(item), "the run reached {item:?}");
    }
}

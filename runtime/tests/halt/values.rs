//! Variables' values in the report, the record and a hook's violation. Only debug builds show them.

#![cfg(debug_assertions)]

use std::fmt;

use orhalt::{on_halt, record_halts, requires};
use serde_json::json;

use crate::child::{hang, in_child, mark, mark_on_halt, positive};
use crate::record::{fresh, records};

/// Its `Debug` is the function.
struct Shown(fn(&mut fmt::Formatter<'_>) -> fmt::Result);

impl fmt::Debug for Shown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(out)
    }
}

#[requires("refused" = |_first, _secret, _last| false)]
fn refuse(_first: Shown, #[req_var("_secret", redact)] _secret: &str, _last: u8) {}

#[test]
fn every_reader_gets_the_values_that_are_not_redacted() {
    let path = fresh("values");
    let ended = in_child(|| {
        record_halts(&path).unwrap();
        on_halt(|violation| mark(violation));
        refuse(Shown(|out| out.write_str("two\nlines")), "hunter2", 3);
    });
    let report = ended.errors.trim_end().to_owned();
    assert!(!report.contains("hunter2"));
    ended
        .halted_by("refused")
        .said("  value:    _first = two\\nlines\n  value:    _last = 3\n")
        .marked(&[&report]);
    let values = json!({"_first": "two\nlines", "_last": "3"});
    assert_eq!(records(&path)[0]["values"], values);
}

#[test]
fn a_value_that_panics_does_not_hide_the_next() {
    in_child(|| refuse(Shown(|_| panic!("no value")), "", 3))
        .halted_by("refused")
        .said("  value:    _first = [incomplete]\n  value:    _last = 3\n");
}

#[test]
fn a_cyclic_value_does_not_overflow_the_stack() {
    fn cycle(out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entry(&Shown(cycle)).finish()
    }
    in_child(|| refuse(Shown(cycle), "", 3))
        .halted_by("refused")
        .said("[[[ [incomplete]\n  value:    _last = 3\n");
}

#[track_caller]
fn assert_the_message_survives(value: Shown) {
    in_child(|| {
        mark_on_halt("hook");
        refuse(value, "", 3);
    })
    .halted_by("refused")
    .said("  message:  the checker returned false\n  value:    _first = [incomplete]\n")
    .marked(&["hook"]);
}

#[test]
fn a_value_may_violate() {
    assert_the_message_survives(Shown(|out| write!(out, "{}", positive(0))));
}

#[test]
fn a_value_may_hang() {
    assert_the_message_survives(Shown(|_| hang()));
}

//! Messages that fail to print, or that try to pass for more than a message.

use std::fmt;
use std::panic::catch_unwind;

use orhalt::{halt, on_halt};

use crate::child::{Ended, Printed, hang, in_child, mark, mark_on_halt, positive};

/// Halts with a message that prints "begun" and then calls `rest`.
#[track_caller]
fn halt_printing(rest: fn(&mut fmt::Formatter<'_>) -> fmt::Result) -> Ended {
    in_child(|| {
        mark_on_halt("hook");
        let message = Printed(|out| out.write_str("begun").and_then(|()| rest(out)));
        let _ = catch_unwind(|| halt("by hand", message));
    })
    .halted_by("by hand")
    .marked(&["hook"])
}

#[test]
fn a_message_may_panic() {
    halt_printing(|_| panic!("no more")).said("  message:  begun [incomplete]\n");
}

#[test]
fn a_message_may_fail() {
    halt_printing(|_| Err(fmt::Error)).said("  message:  begun [incomplete]\n");
}

#[test]
fn a_message_may_hang() {
    halt_printing(|_| hang()).said("  message:  begun [incomplete]\n");
}

#[test]
fn a_message_may_violate() {
    halt_printing(|out| write!(out, "{}", positive(0))).said("  message:  begun [incomplete]\n");
}

#[test]
fn an_endless_message_is_cut_between_characters() {
    let ended = halt_printing(|out| {
        loop {
            out.write_str("éé")?;
        }
    });
    assert!(ended.errors.len() < 17 * 1024);
    ended.said("éé [incomplete]\n");
}

#[test]
fn an_endless_message_may_ignore_errors() {
    let ended = halt_printing(|out| {
        loop {
            let _ = out.write_str("more and more");
        }
    });
    assert!(ended.errors.len() < 17 * 1024);
    ended.said(" [incomplete]\n");
}

#[test]
fn a_message_is_printed_once_for_all_its_readers() {
    in_child(|| {
        on_halt(|violation| mark(violation.message()));
        let message = Printed(|out| {
            mark("printing");
            out.write_str("text")
        });
        halt("by hand", message);
    })
    .halted_by("by hand")
    .marked(&["printing", "text"]);
}

#[test]
fn control_characters_are_escaped_in_the_report_only() {
    const MESSAGE: &str = "é\norhalt: halting\r\x1b[2J\0\u{85}\u{2028}\u{202e}";
    let ended = in_child(|| {
        on_halt(|violation| mark(violation.message()));
        halt("two\nlines", MESSAGE);
    });
    assert_eq!(ended.errors.lines().count(), 3);
    ended
        .halted_by(r"two\nlines")
        .said(r"  message:  é\norhalt: halting\r\u{1b}[2J\u{0}\u{85}\u{2028}\u{202e}")
        .marked(&[MESSAGE]);
}

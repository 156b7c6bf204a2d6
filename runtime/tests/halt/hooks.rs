//! The safe-state hooks.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use orhalt::{Violation, halt, on_halt, set_hook_timeout};

use crate::child::{hang, in_child, mark, mark_on_halt, positive};

#[test]
fn hooks_run_once_each_in_order() {
    in_child(|| {
        for event in ["first", "second", "third"] {
            mark_on_halt(event);
        }
        positive(0);
    })
    .halted_by("positive")
    .marked(&["first", "second", "third"]);
}

#[test]
fn hooks_do_not_run_without_a_halt() {
    in_child(|| {
        mark_on_halt("hook");
        positive(1);
        let _ = std::panic::catch_unwind(|| panic!("an ordinary panic"));
    })
    .exited_with(0)
    .marked(&[]);
}

#[test]
fn a_hook_can_read_the_violation() {
    in_child(|| {
        on_halt(|violation: &Violation| {
            mark(violation.obligation());
            mark(violation.function().unwrap());
            mark(violation.file());
            mark(violation.message());
        });
        positive(0);
    })
    .halted_by("positive")
    .marked(&[
        "positive",
        "halt::child::positive",
        &file!().replace("hooks", "child"),
        "the checker returned false",
    ]);
}

#[test]
fn a_violation_displays_as_its_report() {
    let line = line!() + 3;
    let ended = in_child(|| {
        on_halt(|it| mark(format_args!("{it}|{}|{:?}", it.line(), it.function())));
        halt("by hand", 7);
    });
    let report = format!(
        "orhalt: halting, obligation \"by hand\" was violated\n  \
         location: {}:{line}\n  \
         message:  7",
        file!()
    );
    assert_eq!(ended.errors, format!("{report}\n"));
    ended.aborted().marked(&[&format!("{report}|{line}|None")]);
}

#[test]
fn a_hook_that_panics_does_not_stop_the_next() {
    let line = line!() + 2;
    in_child(|| {
        on_halt(|_| panic!("no valve"));
        mark_on_halt("next");
        positive(0);
    })
    .halted_by("positive")
    .marked(&["next"])
    .said(&format!(
        "orhalt: the hook at {}:{line} panicked: no valve\n",
        file!()
    ));
}

#[test]
fn a_hook_that_violates_does_not_stop_the_next() {
    in_child(|| {
        on_halt(|_| {
            positive(0);
            mark("went on");
        });
        mark_on_halt("next");
        halt("first", "");
    })
    .halted_by("first")
    .marked(&["next"])
    .said(" violated \"positive\"\n");
}

#[test]
fn a_hook_that_hangs_does_not_stop_the_next() {
    in_child(|| {
        on_halt(|_| hang());
        mark_on_halt("next");
        positive(0);
    })
    .halted_by("positive")
    .marked(&["next"])
    .said(" did not finish in time\n");
}

#[test]
fn a_hook_that_overruns_its_share_may_still_finish() {
    let ended = in_child(|| {
        let (send, receive) = mpsc::channel();
        set_hook_timeout(Duration::from_secs(30));
        on_halt(move |_| mark(receive.recv().unwrap()));
        on_halt(move |_| send.send("finished").unwrap());
        // These make the first hook's share small.
        (0..100).for_each(|_| on_halt(|_| {}));
        positive(0);
    });
    assert!(!ended.errors.contains("the hook at"), "{ended:#?}");
    ended.halted_by("positive").marked(&["finished"]);
}

#[test]
fn a_hook_that_needs_the_halting_threads_lock_times_out() {
    static STATE: Mutex<u8> = Mutex::new(0);
    in_child(|| {
        set_hook_timeout(Duration::from_millis(20));
        on_halt(|_| mark(STATE.lock().unwrap()));
        let _held = STATE.lock();
        positive(0);
    })
    .halted_by("positive")
    .marked(&[])
    .said(" did not finish in time\n");
}

#[test]
fn the_timeout_can_be_shortened() {
    in_child(|| {
        set_hook_timeout(Duration::ZERO);
        on_halt(|_| {
            // Less than the default.
            std::thread::sleep(Duration::from_secs(4));
            mark("was waited for");
        });
        positive(0);
    })
    .halted_by("positive")
    .marked(&[]);
}

#[test]
fn the_longest_timeout_does_not_overflow() {
    in_child(|| {
        set_hook_timeout(Duration::MAX);
        mark_on_halt("hook");
        positive(0);
    })
    .halted_by("positive")
    .marked(&["hook"]);
}

#[test]
fn a_hook_cannot_turn_the_halt_into_an_exit() {
    in_child(|| {
        on_halt(|_| std::process::exit(0));
        mark_on_halt("next");
        positive(0);
    })
    .halted_by("positive")
    .marked(&["next"])
    .said(" called `exit`\n");
}

#[test]
fn a_hook_may_call_on_halt() {
    in_child(|| {
        on_halt(|_| {
            mark_on_halt("too late");
            mark("registered");
        });
        positive(0);
    })
    .halted_by("positive")
    .marked(&["registered"]);
}

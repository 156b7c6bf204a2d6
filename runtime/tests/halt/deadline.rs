//! `Deadline`, on a test's clock and on the real one.

use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use orhalt::{Deadline, TestClock, on_halt};

use crate::child::{hang, in_child, mark, mark_on_halt};

const SECOND: Duration = Duration::from_secs(1);
const HOUR: Duration = Duration::from_secs(3600);
const MOMENT: Duration = Duration::from_millis(10);

// Each child has its own copy of these.
static CLOCK: TestClock = TestClock::new();
static DRIVEN: Deadline = Deadline::with_clock("driven", &CLOCK);
static REAL: Deadline = Deadline::new("real");

#[test]
fn it_fires_exactly_when_its_time_has_passed() {
    let line = line!() + 3;
    in_child(|| {
        CLOCK.advance(HOUR);
        DRIVEN.arm(SECOND);
        CLOCK.advance(SECOND - Duration::from_nanos(1));
        mark("in time");
        CLOCK.advance(Duration::from_nanos(1));
    })
    .halted_by("driven")
    .said(&format!("  location: {}:{line}\n", file!()))
    .said("  message:  the deadline of 1s ran out\n")
    .marked(&["in time"]);
}

#[test]
fn cancelling_disarms_it_and_is_always_allowed() {
    in_child(|| {
        DRIVEN.cancel();
        DRIVEN.arm(SECOND);
        DRIVEN.cancel();
        CLOCK.advance(HOUR);
        DRIVEN.cancel();
    })
    .exited_with(0);
}

#[test]
fn arming_again_replaces_the_time_in_both_directions() {
    in_child(|| {
        DRIVEN.arm(SECOND);
        DRIVEN.arm(HOUR);
        CLOCK.advance(2 * SECOND);
        mark("extended");
        DRIVEN.arm(SECOND);
        CLOCK.advance(SECOND);
    })
    .halted_by("driven")
    .marked(&["extended"]);
}

#[test]
fn it_may_move_while_armed_and_dropping_does_not_disarm_it() {
    in_child(|| {
        let armed = |name, duration| {
            let deadline = Deadline::with_clock(name, &CLOCK);
            deadline.arm(duration);
            Box::new(deadline)
        };
        let moved = armed("moved", SECOND);
        armed("later", 2 * SECOND);
        armed("dropped", SECOND);
        moved.cancel();
        CLOCK.advance(HOUR);
    })
    .halted_by("dropped");
}

#[test]
fn a_late_cancel_halts_even_if_nothing_has_noticed() {
    in_child(|| {
        DRIVEN.arm(Duration::ZERO);
        DRIVEN.cancel();
    })
    .halted_by("driven");
}

#[test]
fn a_late_heartbeat_halts_even_if_nothing_has_noticed() {
    in_child(|| {
        REAL.arm(Duration::ZERO);
        REAL.arm(HOUR);
        mark("went on");
    })
    .halted_by("real")
    .marked(&[]);
}

#[test]
fn the_longest_duration_never_fires_and_blocks_no_other() {
    in_child(|| {
        DRIVEN.arm(Duration::MAX);
        CLOCK.advance(Duration::MAX);
        CLOCK.advance(Duration::MAX);
        DRIVEN.cancel();
        Deadline::new("never").arm(Duration::MAX);
        Deadline::new("nearly never").arm(Duration::MAX - HOUR);
        thread::sleep(MOMENT);
        REAL.arm(MOMENT);
        hang();
    })
    .halted_by("real");
}

#[test]
fn it_fires_while_every_other_thread_is_stuck() {
    static LOCK: Mutex<()> = Mutex::new(());
    in_child(|| {
        mark_on_halt("hook");
        let _held = (LOCK.lock(), std::io::stderr().lock());
        let waiter = thread::spawn(|| drop(LOCK.lock()));
        REAL.arm(MOMENT);
        waiter.join().unwrap();
    })
    .halted_by("real")
    .marked(&["hook"]);
}

#[test]
fn the_watchdog_passes_over_what_was_cancelled() {
    in_child(|| {
        REAL.arm(HOUR);
        REAL.cancel();
        thread::sleep(MOMENT);
        Deadline::new("earlier").arm(MOMENT);
        hang();
    })
    .halted_by("earlier");
}

#[test]
fn threads_may_share_one_and_the_program_may_end_while_it_is_armed() {
    in_child(|| {
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for _ in 0..1000 {
                        REAL.arm(HOUR);
                        REAL.cancel();
                    }
                });
            }
        });
        REAL.arm(HOUR);
    })
    .exited_with(0);
}

#[test]
fn a_hook_may_cancel_the_missed_deadline_but_the_late_thread_stops() {
    in_child(|| {
        let (send, halting) = mpsc::channel();
        let other = &*Box::leak(Box::new(Deadline::with_clock("other", &CLOCK)));
        other.arm(2 * SECOND);
        DRIVEN.arm(SECOND);
        on_halt(move |_| {
            send.send(()).unwrap();
            DRIVEN.cancel();
            // Too short a sleep could only make the test pass.
            thread::sleep(10 * MOMENT);
            mark("safe");
        });
        thread::spawn(|| CLOCK.advance(HOUR));
        halting.recv().unwrap();
        other.cancel();
        mark("went on");
    })
    .halted_by("driven")
    .marked(&["safe"]);
}

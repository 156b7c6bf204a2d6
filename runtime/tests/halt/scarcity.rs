//! Halts in a process that can get no thread, or whose allocator is the culprit.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use orhalt::{Deadline, halt, on_halt, set_hook_timeout};

use crate::child::{Ended, Printed, hang, in_child, in_prepared_child, mark_on_halt, positive};
use crate::standard_error::fill_standard_error;

/// No stack is that large. The test harness falls back on its main thread.
fn without_threads(body: impl FnOnce()) -> Ended {
    in_prepared_child(
        |child| _ = child.env("RUST_MIN_STACK", (isize::MAX / 2).to_string()),
        || {
            assert!(std::thread::Builder::new().spawn(|| {}).is_err());
            body();
        },
    )
}

#[test]
fn without_threads_each_hook_still_gets_its_turn() {
    without_threads(|| {
        mark_on_halt("first");
        on_halt(|_| panic!("no valve"));
        on_halt(|_| _ = positive(0));
        on_halt(|_| std::process::exit(0));
        mark_on_halt("last");
        halt("by hand", Printed(|out| write!(out, "{}", positive(0))));
    })
    .halted_by("by hand")
    .said(" panicked: no valve\n")
    .said(" violated \"positive\"\n")
    .said(" called `exit`\n")
    .marked(&["first", "last"]);
}

#[test]
fn without_threads_a_full_standard_error_does_not_keep_the_hooks_back() {
    without_threads(|| {
        mark_on_halt("hook");
        let _unread = fill_standard_error(true);
        positive(0);
    })
    .aborted()
    .marked(&["hook"]);
}

#[test]
fn without_threads_a_hook_that_hangs_does_not_stop_the_abort() {
    without_threads(|| {
        set_hook_timeout(Duration::ZERO);
        on_halt(|_| hang());
        positive(0);
    })
    .halted_by("positive");
}

#[test]
fn without_a_watchdog_arming_halts() {
    without_threads(|| Deadline::new("watched").arm(Duration::from_secs(3600)))
        .halted_by("watched")
        .said("cannot start the watchdog thread");
}

static VIOLATES: AtomicBool = AtomicBool::new(false);
static IS_LOCKED: AtomicBool = AtomicBool::new(false);

struct Faulty;

#[global_allocator]
static ALLOCATOR: Faulty = Faulty;

// SAFETY: whatever it returns comes from `System`.
unsafe impl GlobalAlloc for Faulty {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        while IS_LOCKED.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_millis(10));
        }
        if VIOLATES.load(Ordering::Relaxed) {
            halt("heap", "corrupt");
        }
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn an_allocator_that_always_violates_is_reported() {
    in_child(|| {
        VIOLATES.store(true, Ordering::Relaxed);
        halt("heap", "corrupt");
    })
    .halted_by("heap");
}

#[test]
fn a_violation_under_the_allocators_lock_is_reported() {
    in_child(|| {
        set_hook_timeout(Duration::ZERO);
        IS_LOCKED.store(true, Ordering::Relaxed);
        positive(0);
    })
    .halted_by("positive")
    .said("  function: halt::child::positive\n");
}

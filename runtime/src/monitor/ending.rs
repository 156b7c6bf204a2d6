//! Judges monitors when a thread or the program ends.
//!
//! The thread-locals here have no destructor, so they can be read to the very end.

use std::cell::Cell;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe, Location};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{ptr, thread};

use super::{Outcome, Policy, system};
use crate::halt::{self, OneLine, Violation};

pub trait PerThread: Sync {
    /// Judges this thread's events, and forgets them.
    fn finish_thread(&'static self) -> Outcome;
}

static STARTED: Mutex<Vec<&'static Policy>> = Mutex::new(Vec::new());
static PER_THREAD: Mutex<Vec<&'static dyn PerThread>> = Mutex::new(Vec::new());
static HAS_MAIN_PANICKED: AtomicBool = AtomicBool::new(false);

/// Never 0, and never used again.
#[inline]
pub fn thread_number() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    thread_local!(static NUMBER: Cell<usize> = const { Cell::new(0) });
    if NUMBER.get() == 0 {
        NUMBER.set(NEXT.fetch_add(1, Ordering::Relaxed));
    }
    NUMBER.get()
}

pub fn watch_exit(policy: &'static Policy) {
    lock(&STARTED).push(policy);
    if !system::call_at_exit() {
        halt::halt("policy", "cannot arrange to judge a policy at the exit");
    }
}

/// If the system cannot tell of this thread's end, the thread is judged at the exit.
pub fn watch_thread(monitor: &'static dyn PerThread) {
    let mut monitors = lock(&PER_THREAD);
    if !monitors.iter().any(|it| ptr::addr_eq(*it, monitor)) {
        monitors.push(monitor);
    }
    system::call_at_thread_end();
}

/// The macros put one in a `main` that has a policy's clause.
pub struct InMain;

impl Drop for InMain {
    fn drop(&mut self) {
        // The last one counts, since `main` can be called like any function.
        HAS_MAIN_PANICKED.store(thread::panicking(), Ordering::Relaxed);
        system::main_ended();
    }
}

pub fn thread_ended() {
    let monitors = lock(&PER_THREAD).clone();
    for monitor in monitors {
        settle(|| monitor.finish_thread());
    }
}

pub fn exited() {
    halt::hold_back_exit();
    let has_panicked = HAS_MAIN_PANICKED.load(Ordering::Relaxed) || thread::panicking();
    let policies = std::mem::take(&mut *lock(&STARTED));
    // One policy's triggers of the exit could call what another watches.
    for policy in policies.iter().filter(|_| !has_panicked) {
        settle(policy.on_exit);
    }
    for policy in policies {
        settle(|| match (policy.finish)() {
            // The program has failed already, and its status should say how.
            Err(breach) if has_panicked => {
                let note = format!("orhalt: after the panic, {}\n", OneLine(breach));
                _ = io::stderr().write_all(note.as_bytes());
                Ok(())
            }
            outcome => outcome,
        });
    }
}

/// Nothing can unwind from here, so a violation is a full halt in any build.
fn settle(judge: impl FnOnce() -> Outcome) {
    match panic::catch_unwind(AssertUnwindSafe(judge)) {
        Ok(Ok(())) => {}
        Ok(Err(breach)) => {
            let machine = breach.machine();
            halt::without_unwinding(&Violation::at(
                machine.location,
                machine.obligation,
                &breach,
            ))
        }
        Err(_payload) => {
            let message = "a policy's code panicked at the end of a thread or of the program";
            halt::without_unwinding(&Violation::at(Location::caller(), "policy", &message))
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! A step of a halt that may fail or hang, and that another thread waits for.

use std::cell::Cell;
use std::fmt::Display;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

use parking_lot::{Condvar, Mutex};

use super::panics::describe;

thread_local! {
    // It has no destructor, so it can be read while a thread's other locals are destroyed.
    static CURRENT: Cell<Option<&'static Task>> = const { Cell::new(None) };
}

pub struct Task {
    is_started: AtomicBool,
    /// An error completes the sentence "the task ...".
    outcome: Mutex<Option<Result<(), String>>>,
    ended: Condvar,
}

impl Task {
    pub const fn new() -> Self {
        Self {
            is_started: AtomicBool::new(false),
            outcome: Mutex::new(None),
            ended: Condvar::new(),
        }
    }

    /// Runs `job` on a new thread, or on this one if there is none to be had. Only the first call
    /// does anything.
    pub fn start(&'static self, job: impl FnOnce() -> Result<(), String> + Send + 'static) {
        if self.is_started.swap(true, Ordering::Relaxed) {
            return;
        }
        // A spawn that fails drops its closure, so the job is only lent to it.
        let job = Arc::new(Mutex::new(Some(job)));
        let run = move || {
            let job = job.lock().take();
            self.run(job.expect("only one of the two runs"));
        };
        if !spawn(run.clone()) {
            run();
        }
    }

    /// Runs `job` on this thread.
    pub fn run(&'static self, job: impl FnOnce() -> Result<(), String>) {
        CURRENT.set(Some(self));
        let outcome = catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|payload| {
            let failure = format!("panicked: {}", describe(&*payload));
            // Dropping the payload could panic again.
            mem::forget(payload);
            Err(failure)
        });
        CURRENT.set(None);
        self.end(outcome);
    }

    fn end(&self, outcome: Result<(), String>) {
        *self.outcome.lock() = Some(outcome);
        self.ended.notify_all();
    }

    /// Whether the task ended in time, well or badly.
    pub fn wait(&self, until: Instant) -> bool {
        let mut outcome = self.outcome.lock();
        self.ended
            .wait_while_until(&mut outcome, |it| it.is_none(), until);
        outcome.is_some()
    }

    pub fn failure(&self) -> Option<String> {
        match &*self.outcome.lock() {
            Some(outcome) => outcome.clone().err(),
            None => Some("did not finish in time".to_owned()),
        }
    }

    pub fn is_current(&self) -> bool {
        CURRENT.get().is_some_and(|it| std::ptr::eq(it, self))
    }
}

/// Ends this thread's task, whose job will never return. False if it has none.
pub fn abandon_current(failure: &dyn Display) -> bool {
    let Some(task) = CURRENT.take() else {
        return false;
    };
    task.end(Err(failure.to_string()));
    true
}

/// Whether this thread works for a halt, as a hook does.
pub fn is_part_of_halt() -> bool {
    CURRENT.get().is_some()
}

/// Whether a thread could be started.
pub fn spawn(job: impl FnOnce() + Send + 'static) -> bool {
    let builder = thread::Builder::new().name("orhalt-halt".to_owned());
    builder.spawn(job).is_ok()
}

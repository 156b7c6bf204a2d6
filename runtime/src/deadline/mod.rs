//! A timer that halts when it runs out.

mod clock;
mod queue;
mod watchdog;

use std::fmt;
use std::panic::{Location, RefUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use self::clock::Clock;
pub use self::clock::TestClock;
use self::queue::Timer;
use crate::halt::{PANICS, Violation, is_part_of_halt};

/// A timer that halts the program unless it is cancelled in time.
///
/// A watchdog thread keeps the time, so it fires even when every other thread is stuck. Only
/// [`cancel`](Self::cancel) disarms it: one that is dropped while armed still fires.
///
/// ```
/// use orhalt::Deadline;
/// use std::time::Duration;
///
/// static VALVE_CLOSES: Deadline = Deadline::new("valve_closes");
///
/// # fn close_valve() {}
/// VALVE_CLOSES.arm(Duration::from_secs(30));
/// close_valve();
/// VALVE_CLOSES.cancel();
/// ```
pub struct Deadline {
    obligation: &'static str,
    clock: Clock,
    timer: Mutex<Option<Timer>>,
    /// Written under the timer's lock. A control loop may cancel in every cycle, and takes no lock
    /// for that.
    is_armed: AtomicBool,
}

impl Deadline {
    /// A deadline that is not armed. Missing it violates `obligation`.
    pub const fn new(obligation: &'static str) -> Self {
        Self::on(obligation, Clock::Real)
    }

    /// Like [`new`](Self::new), but time passes only when a test advances `clock`.
    pub const fn with_clock(obligation: &'static str, clock: &'static TestClock) -> Self {
        Self::on(obligation, Clock::Test(clock))
    }

    const fn on(obligation: &'static str, clock: Clock) -> Self {
        Self {
            obligation,
            clock,
            timer: Mutex::new(None),
            is_armed: AtomicBool::new(false),
        }
    }

    /// Halts the program after `duration`, in place of any time that was set before.
    ///
    /// It halts at once if that earlier time has passed, or if the watchdog cannot be started.
    #[track_caller]
    pub fn arm(&self, duration: Duration) {
        let location = Location::caller();
        if let Err(error) = self.clock.watch()
            && may_halt()
        {
            let message = format!("cannot start the watchdog thread: {error}");
            Violation::at(location, self.obligation, &message).halt();
        }
        self.replace(Some((duration, location)));
    }

    /// Disarms the deadline, if it is armed. It halts if that comes too late.
    #[inline]
    pub fn cancel(&self) {
        if self.is_armed.load(Relaxed) {
            self.replace(None);
        }
    }

    fn replace(&self, next: Option<(Duration, &'static Location<'static>)>) {
        let mut timer = self.timer.lock();
        let mut queue = self.clock.queue();
        // Read under the queue's lock, so that this thread and the watchdog agree on what is late.
        let now = self.clock.now();
        let earlier = timer.take();
        self.is_armed.store(next.is_some(), Relaxed);
        // A missed timer stays in the queue, so the watchdog reports it even if this thread cannot.
        match earlier {
            Some(missed) if missed.is_due(now) && may_halt() => {
                drop((queue, timer));
                missed.fire();
            }
            Some(met) if !met.is_due(now) => queue.remove(&met),
            _ => {}
        }
        if let Some((duration, location)) = next {
            *timer = Some(queue.add(self.obligation, now, duration, location));
            self.clock.notice(&mut queue);
        }
    }
}

/// A hook must be able to call the very code that was late, and cancel its deadline. And where
/// violations panic, a second panic would abort.
fn may_halt() -> bool {
    !(is_part_of_halt() || PANICS && thread::panicking())
}

// No panic can leave the timer half changed.
impl RefUnwindSafe for Deadline {}

impl fmt::Debug for Deadline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_armed = self.timer.lock().is_some();
        out.debug_struct("Deadline")
            .field("obligation", &self.obligation)
            .field("is_armed", &is_armed)
            .finish_non_exhaustive()
    }
}

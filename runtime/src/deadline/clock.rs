//! Where a deadline's time comes from.

use std::io;
use std::panic::RefUnwindSafe;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use super::queue::Queue;
use super::watchdog;

/// A clock that stands still until a test advances it.
///
/// ```
/// use orhalt::{Deadline, TestClock};
/// use std::time::Duration;
///
/// static CLOCK: TestClock = TestClock::new();
/// static REPLY: Deadline = Deadline::with_clock("reply", &CLOCK);
///
/// REPLY.arm(Duration::from_secs(60));
/// CLOCK.advance(Duration::from_secs(59));
/// REPLY.cancel();
/// ```
#[derive(Debug, Default)]
pub struct TestClock {
    queue: Mutex<Queue>,
    /// Changes only under the queue's lock.
    now: Mutex<Duration>,
}

impl TestClock {
    /// A clock with no deadline armed.
    pub const fn new() -> Self {
        Self {
            queue: Mutex::new(Queue::new()),
            now: Mutex::new(Duration::ZERO),
        }
    }

    /// Lets `duration` pass. If a deadline on this clock runs out, the call halts.
    pub fn advance(&self, duration: Duration) {
        let missed = {
            let mut queue = self.queue.lock();
            let mut now = self.now.lock();
            *now = now.saturating_add(duration);
            queue.take_due(*now)
        };
        if let Some(timer) = missed {
            timer.fire();
        }
    }
}

// No panic can leave the clock half changed.
impl RefUnwindSafe for TestClock {}

#[derive(Clone, Copy)]
pub enum Clock {
    Real,
    Test(&'static TestClock),
}

impl Clock {
    pub fn now(self) -> Duration {
        match self {
            Self::Real => watchdog::now(),
            Self::Test(clock) => *clock.now.lock(),
        }
    }

    pub fn queue(self) -> MutexGuard<'static, Queue> {
        match self {
            Self::Real => watchdog::QUEUE.lock(),
            Self::Test(clock) => clock.queue.lock(),
        }
    }

    /// Makes sure that something will fire this clock's timers.
    pub fn watch(self) -> io::Result<()> {
        match self {
            Self::Real => watchdog::start(),
            Self::Test(_) => Ok(()),
        }
    }

    /// To be called when a timer has been added to `queue`.
    pub fn notice(self, queue: &mut Queue) {
        if let Self::Real = self {
            watchdog::notice(queue);
        }
    }
}

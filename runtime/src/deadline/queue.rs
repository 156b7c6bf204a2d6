//! The armed timers of one clock, earliest first. Times count from that clock's start.

use std::collections::BTreeMap;
use std::panic::Location;
use std::time::Duration;

use crate::halt::Violation;

/// One arming of a deadline. It borrows nothing from it, so the deadline may move or be dropped.
#[derive(Clone, Copy, Debug)]
pub struct Timer {
    /// `Duration::MAX` stands for never.
    due: Duration,
    serial: u64,
    obligation: &'static str,
    duration: Duration,
    armed_at: &'static Location<'static>,
}

impl Timer {
    pub fn is_due(&self, now: Duration) -> bool {
        self.due <= now && self.due != Duration::MAX
    }

    pub fn fire(&self) -> ! {
        let message = format!("the deadline of {:?} ran out", self.duration);
        Violation::at(self.armed_at, self.obligation, &message).halt()
    }
}

#[derive(Debug, Default)]
pub struct Queue {
    timers: BTreeMap<(Duration, u64), Timer>,
    next_serial: u64,
    /// When the watchdog will look again unless it is woken. `None` if it waits without limit.
    pub next_look: Option<Duration>,
}

impl Queue {
    pub const fn new() -> Self {
        Self {
            timers: BTreeMap::new(),
            next_serial: 0,
            next_look: None,
        }
    }

    pub fn add(
        &mut self,
        obligation: &'static str,
        now: Duration,
        duration: Duration,
        armed_at: &'static Location<'static>,
    ) -> Timer {
        let timer = Timer {
            due: now.saturating_add(duration),
            serial: self.next_serial,
            obligation,
            duration,
            armed_at,
        };
        self.next_serial += 1;
        if timer.due != Duration::MAX {
            self.timers.insert((timer.due, timer.serial), timer);
        }
        timer
    }

    pub fn remove(&mut self, timer: &Timer) {
        self.timers.remove(&(timer.due, timer.serial));
    }

    pub fn earliest(&self) -> Option<Duration> {
        self.timers.values().next().map(|timer| timer.due)
    }

    pub fn take_due(&mut self, now: Duration) -> Option<Timer> {
        let first = self.timers.first_entry()?;
        first.get().is_due(now).then(|| first.remove())
    }
}

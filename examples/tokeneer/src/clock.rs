//! The time of the machine that the station runs on.

use std::io;
use std::time::{Duration, SystemTime};

use orhalt::satisfies;
use rustix::time::{ClockId, clock_gettime};

use crate::devices::{Clock, DeviceError};
use crate::station::Time;

/// A clock that nobody can set. Unlike `Instant` it runs while the machine is suspended, so that
/// certificates expire meanwhile.
#[cfg(target_os = "linux")]
const STEADY: ClockId = ClockId::Boottime;
#[cfg(not(target_os = "linux"))]
const STEADY: ClockId = ClockId::Monotonic;

/// The system's time at the start, plus the time that has passed since.
///
/// It follows NTP's corrections of rate, but no step. A step back would hold the latch open for as
/// long as the step, and one forward would have to be waited out once it was corrected.
#[derive(Clone, Copy, Debug)]
pub struct SystemClock {
    /// Since 1970.
    started_at: Duration,
    steady_at_start: Duration,
}

impl SystemClock {
    pub fn start() -> io::Result<Self> {
        let started_at = SystemTime::UNIX_EPOCH.elapsed();
        Ok(Self {
            started_at: started_at
                .map_err(|_| io::Error::other("the system's clock is set to before 1970"))?,
            steady_at_start: steady(),
        })
    }
}

impl Clock for SystemClock {
    #[satisfies("true_time")]
    fn now(&mut self) -> Result<Time, DeviceError> {
        let now = self.started_at + steady().saturating_sub(self.steady_at_start);
        Ok(Time((now.as_millis() / 100).try_into().unwrap_or(u64::MAX)))
    }
}

fn steady() -> Duration {
    clock_gettime(STEADY).try_into().unwrap_or_default()
}

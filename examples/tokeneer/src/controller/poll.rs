//! Reads the clock and the sensors, and keeps the door's timeouts running when they misbehave.

use super::{Controller, MOST_REFUSALS};
use crate::devices::DeviceError;
use crate::station::{Position, Sensors, Stop, Time};

impl Controller {
    pub(super) fn poll(&mut self) {
        let now = self.read_clock();
        let sensors = self.read_sensors();
        let effects = self.station.observe(now, sensors);
        self.apply(effects);
    }

    /// The station's time cannot follow a clock that is set back. It waits for the clock to catch
    /// up, except that it keeps the clock's pace while a timeout is running.
    pub(super) fn read_clock(&mut self) -> Time {
        let now = self.station.now;
        let Some(reading) = self.insist(|this| this.clock.now()) else {
            return now;
        };
        let last = std::mem::replace(&mut self.reading, reading);
        let elapsed = reading.0.checked_sub(last.0).unwrap_or_else(|| {
            let seconds = (last.0 - reading.0).div_ceil(10);
            self.warn(&format!("the clock was set back by {seconds} s"));
            // Some time has passed, and nothing says how much.
            1
        });
        let is_timing = now < self.station.door.alarm_timeout || self.station.entry.is_under_way();
        if reading < now && is_timing {
            Time(now.0.saturating_add(elapsed))
        } else {
            reading
        }
    }

    fn read_sensors(&mut self) -> Sensors {
        match self.devices.poll() {
            Ok(sensors) => {
                self.refused_polls = 0;
                return sensors;
            }
            Err(DeviceError::Failed(cause)) => self.fail(Stop::DoorFault, &cause),
            // An entry for each would soon push all else out of the log.
            Err(_) if self.refused_polls == MOST_REFUSALS => {}
            Err(refused) => {
                self.refused_polls += 1;
                self.warn(&refused.to_string());
            }
        }
        self.guess_sensors()
    }

    /// Nothing has changed, but a door that has long gone unseen is open, so that its alarm sounds.
    fn guess_sensors(&self) -> Sensors {
        let mut sensors = self.station.sensors.clone();
        sensors.keyed = None;
        if self.refused_polls == MOST_REFUSALS {
            sensors.door = Position::Open;
        }
        sensors
    }
}

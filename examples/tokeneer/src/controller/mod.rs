//! The main loop: polls the devices, steps the station, logs, and drives the devices.

mod poll;
mod serve;
mod start;

use orhalt::{Deadline, satisfies};

use crate::audit::AuditLog;
use crate::devices::{Clock, DeviceError, Devices};
use crate::signature::PrivateKey;
use crate::station::{Effects, Event, Kind, Mode, Outputs, Station, Stop, Time};
use crate::storage::{LogFiles, Store};

/// A device that gives this many malformed answers in a row is taken to be broken.
const MOST_REFUSALS: u32 = 10;

/// All that a controller is made of.
pub struct Parts {
    pub key: PrivateKey,
    pub clock: Box<dyn Clock + Send>,
    pub devices: Box<dyn Devices + Send>,
    pub store: Box<dyn Store + Send>,
    pub log: Box<dyn LogFiles + Send>,
    /// Halts the program if the door stays insecure. See [`SECURE_IN_TIME`].
    pub deadline: Deadline,
}

/// The obligation that [`Parts::deadline`] should name.
pub const SECURE_IN_TIME: &str = "tokeneer::secure_in_time";

/// A station, joined to its surroundings.
pub struct Controller {
    pub(crate) station: Station,
    key: PrivateKey,
    clock: Box<dyn Clock + Send>,
    devices: Box<dyn Devices + Send>,
    store: Box<dyn Store + Send>,
    log: AuditLog,
    pub(crate) deadline: Deadline,
    /// What the devices are known to show.
    pub(crate) driven: Option<Outputs>,
    refused_polls: u32,
    /// What the clock last said. The station is ahead of it once the clock has been set back.
    reading: Time,
}

impl Controller {
    pub fn station(&self) -> &Station {
        &self.station
    }

    /// What the devices are known to show.
    pub fn driven(&self) -> Option<Outputs> {
        self.driven
    }

    /// Goes round the loop once. If the station has stopped, the result says why.
    pub fn cycle(&mut self) -> Option<Stop> {
        self.poll();
        self.update_outputs();
        self.step();
        self.update_outputs();
        let Mode::Stopped(stop) = self.station.mode() else {
            return None;
        };
        // If that failed, the station has only now asked for its safe state.
        self.update_outputs();
        Some(stop)
    }

    /// Stops for good, with the latch locked. A door's fault has the last word, since it alone
    /// sounds the siren.
    pub fn fail(&mut self, stop: Stop, cause: &str) {
        let mode = self.station.mode();
        if mode != Mode::Stopped(Stop::DoorFault) && mode != Mode::Stopped(stop) {
            let effects = self.station.fail(stop, cause);
            self.apply(effects);
        }
    }

    /// The log has the step's events before the latch can move.
    #[satisfies("secure_in_time")]
    fn step(&mut self) {
        let reply = self.serve(self.station.request());
        let effects = self.station.step(&reply);
        self.log.threshold = self.station.config.log_alarm_threshold;
        self.apply(effects);
    }

    fn update_outputs(&mut self) {
        let outputs = self.station.outputs(self.log.is_alarming());
        if self.driven != Some(outputs) {
            self.drive();
        }
    }

    #[satisfies("secure_in_time")]
    fn drive(&mut self) {
        self.driven = self.insist(|this| {
            // Logging a refusal may have raised the audit alarm, or stopped the station.
            let outputs = this.station.outputs(this.log.is_alarming());
            this.devices.drive(&outputs).map(|()| outputs)
        });
    }

    /// Asks until the answer makes sense, or stops the station. This is for the clock and the
    /// latch: if either waited for the next cycle, the door might stay unlocked meanwhile.
    fn insist<T>(&mut self, ask: impl Fn(&mut Self) -> Result<T, DeviceError>) -> Option<T> {
        for _ in 0..MOST_REFUSALS {
            match ask(self) {
                Ok(answer) => return Some(answer),
                Err(DeviceError::Failed(cause)) => {
                    self.fail(Stop::DoorFault, &cause);
                    return None;
                }
                Err(refused) => self.warn(&refused.to_string()),
            }
        }
        self.fail(Stop::DoorFault, "a device gives only malformed answers");
        None
    }

    /// If the events cannot be logged, the station stops, and what it ordered is not done.
    fn apply(&mut self, effects: Effects) {
        self.log.record(self.station.now, effects.events);
        if let Some(cause) = self.log.fault().map(str::to_owned) {
            return self.fail(Stop::AuditFault, &cause);
        }
        for order in effects.orders {
            if let Err(cause) = self.obey(order) {
                self.warn(&cause);
            }
        }
    }

    /// Logs a fault that does not stop the station.
    pub fn warn(&mut self, cause: &str) {
        self.apply(Effects {
            events: vec![Event::new(Kind::SystemFault, None, cause)],
            orders: Vec::new(),
        });
    }
}

//! The main loop: polls the devices, steps the station, logs, and drives the devices.

mod serve;
mod start;

use orhalt::{Deadline, satisfies};

use crate::audit::AuditLog;
use crate::devices::{Clock, DeviceError, Devices};
use crate::signature::PrivateKey;
use crate::station::{Effects, Event, Kind, Mode, Outputs, Position, Sensors, Station, Stop};
use crate::storage::{LogFiles, Store};

/// After this many refused polls in a row the door is taken to be open, so that its alarm sounds.
const MOST_REFUSED_POLLS: u32 = 10;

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
}

impl Controller {
    pub fn station(&self) -> &Station {
        &self.station
    }

    /// Goes round the loop once. If the station has stopped, the result says why.
    pub fn cycle(&mut self) -> Option<Stop> {
        self.poll();
        self.drive();
        self.step();
        if let Some(cause) = self.log.fault().map(str::to_owned) {
            self.fail(Stop::AuditFault, &cause);
        }
        self.drive();
        let Mode::Stopped(stop) = self.station.mode() else {
            return None;
        };
        // If that failed, the station has only now asked for its safe state.
        self.drive();
        Some(stop)
    }

    /// Stops for good, with the latch locked.
    fn fail(&mut self, stop: Stop, cause: &str) {
        if self.station.mode() != Mode::Stopped(Stop::DoorFault) {
            let effects = self.station.fail(stop, cause);
            self.apply(effects);
        }
    }

    fn poll(&mut self) {
        let now = self.clock.now();
        let now = self.accept(now).unwrap_or(self.station.now);
        let sensors = self.devices.poll();
        let sensors = match self.accept(sensors) {
            Some(sensors) => {
                self.refused_polls = 0;
                sensors
            }
            None => self.guess_sensors(),
        };
        let effects = self.station.observe(now, sensors);
        self.apply(effects);
    }

    /// Time must go on, and the latch lock, even while the devices make no sense.
    fn guess_sensors(&mut self) -> Sensors {
        self.refused_polls = self.refused_polls.saturating_add(1);
        let mut sensors = self.station.sensors.clone();
        sensors.keyed = None;
        if self.refused_polls >= MOST_REFUSED_POLLS {
            sensors.door = Position::Open;
        }
        sensors
    }

    /// The log has the step's events before the latch can move.
    #[satisfies("secure_in_time")]
    fn step(&mut self) {
        let reply = self.serve(self.station.request());
        let effects = self.station.step(&reply);
        self.log.threshold = self.station.config.log_alarm_threshold;
        self.apply(effects);
    }

    #[satisfies("secure_in_time")]
    fn drive(&mut self) {
        let outputs = self.station.outputs(self.log.is_alarming());
        if self.driven != Some(outputs) {
            let outcome = self.devices.drive(&outputs);
            self.driven = self.accept(outcome).map(|()| outputs);
        }
    }

    /// Takes what a device answered that the station cannot do without.
    fn accept<T>(&mut self, answer: Result<T, DeviceError>) -> Option<T> {
        match &answer {
            Ok(_) => {}
            Err(DeviceError::Failed(cause)) => self.fail(Stop::DoorFault, cause),
            Err(refused) => self.warn(&refused.to_string()),
        }
        answer.ok()
    }

    fn apply(&mut self, effects: Effects) {
        self.log.record(self.station.now, effects.events);
        for order in effects.orders {
            if let Err(cause) = self.obey(order) {
                self.warn(&cause);
            }
        }
    }

    fn warn(&mut self, cause: &str) {
        let event = Event::new(Kind::SystemFault, None, cause);
        self.log.record(self.station.now, vec![event]);
    }
}

//! The hardware, as the controller needs it.

use serde::{Deserialize, Serialize};

use crate::station::{Authorisation, Card, Certificate, Outputs, Sensors, Time};

/// Why a device did not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeviceError {
    /// Its answer made no sense. The next one may.
    #[error("a malformed message was refused: {0}")]
    Malformed(String),
    /// It said that it failed, or said nothing.
    #[error("{0}")]
    Failed(String),
}

/// One of the two card readers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reader {
    User,
    Admin,
}

/// Where the time comes from.
pub trait Clock {
    fn now(&mut self) -> Result<Time, DeviceError>;
}

/// The door, latch, alarm, readers, display, screen, keyboard and floppy drive.
pub trait Devices {
    /// A failure is a fault of the door, and stops the station.
    fn poll(&mut self) -> Result<Sensors, DeviceError>;

    /// Sets the latch, then the alarm, then the rest. A failure is a fault of the latch.
    fn drive(&mut self, outputs: &Outputs) -> Result<(), DeviceError>;

    fn read_card(&mut self, reader: Reader) -> Result<Card, DeviceError>;

    /// Writes to the card in the user's reader, and fails unless that has this number.
    fn write_card(
        &mut self,
        number: u32,
        authorisation: &Certificate<Authorisation>,
    ) -> Result<(), DeviceError>;

    /// Whether the finger that was sampled matches, with at most `far` false accepts in 2^31 - 1.
    fn match_finger(&mut self, template: &[u8], far: u32) -> Result<bool, DeviceError>;

    /// Forgets the finger that was sampled.
    fn flush_finger(&mut self) -> Result<(), DeviceError>;

    fn read_floppy(&mut self) -> Result<Vec<u8>, DeviceError>;

    fn write_floppy(&mut self, contents: &[u8]) -> Result<(), DeviceError>;
}

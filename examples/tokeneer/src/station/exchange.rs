//! All that goes into the station, and all that comes out.

use orhalt::{Secrets, satisfies};
use serde::{Deserialize, Serialize};

use super::{
    Authorisation, Card, Certificate, CertificateId, Display, Draft, Event, Identity, Kind, Latch,
    Position, Screen, Settings,
};

/// What one poll of the devices found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sensors {
    pub door: Position,
    /// The number of the card in the reader outside the door.
    pub user_card: Option<u32>,
    /// The number of the card in the reader inside.
    pub admin_card: Option<u32>,
    pub finger: bool,
    pub floppy: bool,
    /// A line that was typed since the last poll.
    pub keyed: Option<String>,
}

/// What the station needs of a device before it can take its next step.
#[derive(Clone, Debug, PartialEq, Eq, Secrets)]
pub enum Request {
    Nothing,
    ReadUserCard,
    ReadAdminCard,
    MatchFinger {
        #[secret]
        template: Vec<u8>,
        far: u32,
    },
    /// Sign this, and write it to the user's card if that has this number.
    WriteUserCard(u32, Draft<Authorisation>),
    ReadEnrolment,
    ReadSettings,
    /// Copy the oldest full files of the audit log to the floppy.
    WriteArchive,
    /// Read the floppy back, and delete those files if it matches.
    CheckArchive,
}

/// The answer to a [`Request`]. One of the wrong kind counts as a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Done,
    /// The text is the cause.
    Failed(String),
    Card(Box<Card>),
    Finger {
        matches: bool,
    },
    Enrolment(Vec<Certificate<Identity>>),
    Settings(Settings),
}

/// What is to be done once a step has been taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    FlushFinger,
    SaveSettings(Settings),
    SaveEnrolment(Vec<Certificate<Identity>>),
    EraseEnrolment,
}

/// What a call of the station leaves to do, each in order.
#[derive(Debug, Default)]
#[must_use]
pub struct Effects {
    pub events: Vec<Event>,
    pub orders: Vec<Order>,
}

/// What the devices must show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outputs {
    pub latch: Latch,
    pub siren: bool,
    pub door_alarm: bool,
    pub audit_alarm: bool,
    pub display: Display,
    pub screen: Screen,
    pub statistics: Statistics,
}

/// Counts since the start, for the screen. They stop at their maximum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statistics {
    pub entries: u32,
    pub failed_entries: u32,
    pub matches: u32,
    pub mismatches: u32,
}

impl Reply {
    /// Why this is not what was asked for.
    #[satisfies("no_panic")]
    pub(super) fn cause(&self) -> &str {
        match self {
            Self::Failed(cause) => cause,
            _ => "the device answered another question",
        }
    }

    /// The card that was read, unless another has since taken the place of this number.
    #[satisfies("no_panic")]
    pub(super) fn card(&self, number: u32) -> Result<&Card, &str> {
        match self {
            Self::Card(card) if card.number == number => Ok(card),
            Self::Card(_) => Err("the card was swapped"),
            other => Err(other.cause()),
        }
    }
}

impl Effects {
    #[satisfies("no_panic")]
    pub(super) fn log(&mut self, kind: Kind, user: Option<CertificateId>, text: &str) {
        self.events.push(Event::new(kind, user, text));
    }
}

//! What the station says, outside the door and inside it.

use orhalt::satisfies;
use serde::{Deserialize, Serialize};

/// What the two-line display outside the door shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Display {
    Blank,
    Welcome,
    Wait,
    Finger,
    Denied,
    Go,
    Enter,
    WriteFail,
}

/// What the administrators' screen shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Screen {
    Blank,
    InsertEnrolment,
    Enrolling,
    EnrolmentFailed,
    Welcome,
    Busy,
    RemoveCard,
    Prompt,
    InvalidRequest,
    Working,
    InsertBlankFloppy,
    ArchiveFailed,
    InsertConfig,
    InvalidConfig,
    CloseDoor,
}

impl Display {
    /// The top line and the bottom line.
    #[satisfies("no_panic")]
    pub fn lines(self) -> (&'static str, &'static str) {
        match self {
            Self::Blank => ("SYSTEM NOT OPERATIONAL", ""),
            Self::Welcome => ("WELCOME TO TIS", "ENTER TOKEN"),
            Self::Wait => ("AUTHENTICATING USER", "PLEASE WAIT"),
            Self::Finger => ("AUTHENTICATING USER", "INSERT FINGER"),
            Self::Denied => ("ENTRY DENIED", "REMOVE TOKEN"),
            Self::Go => ("", "REMOVE TOKEN AND ENTER"),
            Self::Enter => ("", "ENTER ENCLAVE"),
            Self::WriteFail => ("", "TOKEN UPDATE FAILED"),
        }
    }
}

impl Screen {
    #[satisfies("no_panic")]
    pub fn text(self) -> &'static str {
        match self {
            Self::Blank => "",
            Self::InsertEnrolment => "Insert the enrolment floppy.",
            Self::Enrolling => "Checking the enrolment.",
            Self::EnrolmentFailed => "The enrolment was refused. Take the floppy out.",
            Self::Welcome => "Insert an administrator's card.",
            Self::Busy => "Busy with someone at the door.",
            Self::RemoveCard => "This card cannot be used. Take it out.",
            Self::Prompt => "Type a command.",
            Self::InvalidRequest => "You have no such command. Type another.",
            Self::Working => "Working.",
            Self::InsertBlankFloppy => "Insert a blank floppy.",
            Self::ArchiveFailed => "The archive failed, and the log is kept. Type a command.",
            Self::InsertConfig => "Insert the configuration floppy.",
            Self::InvalidConfig => "The configuration was refused. Type a command.",
            Self::CloseDoor => "Close the door.",
        }
    }
}

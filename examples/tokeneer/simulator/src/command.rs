//! What a line of a scenario, or a typed one, can say.

use std::path::PathBuf;
use std::time::Duration;

use tokeneer::devices::Reader;
use tokeneer::station::{Class, Display, Kind, Latch, Role, Screen, Severity, Tenths};

use crate::authority::{Design, EnrolmentFault};
use crate::faults::{Fault, Operation};
use crate::hardware::Medium;

#[derive(Clone, Debug)]
pub enum Command {
    Prepare(Preparation),
    Act(Action),
    Expect(Expectation),
}

/// What can be done while no daemon runs. Anything else starts the first one.
#[derive(Clone, Debug)]
pub enum Preparation {
    Issue(String, Design),
    StoreFile(String, Contents),
    StoreLog(u32),
    /// For this many requests, or until it is mended.
    Break(Operation, Fault, Option<u32>),
    Mend,
    /// With this timeout for the daemon's requests.
    Start(Option<Duration>),
}

/// What people do, and what happens to them.
#[derive(Clone, Debug)]
pub enum Action {
    Insert(String, Reader),
    Remove(Reader),
    /// Whose finger, and the lowest false-accept limit at which it matches.
    Finger(String, u32),
    OpenDoor,
    ForceDoor,
    CloseDoor,
    Type(String),
    InsertFloppy(Contents, Medium),
    RemoveFloppy,
    Enrol,
    Authorise(String),
    Wait(Tenths),
    Skip(Tenths),
    /// Skips to this time of day.
    Clock(Tenths),
    Pause,
    Step(u32),
    Resume,
    Unplug,
    Kill,
}

/// What a floppy or a stored file holds.
#[derive(Clone, Debug)]
pub enum Contents {
    Bytes(Vec<u8>),
    File(PathBuf),
    Enrolment(Option<EnrolmentFault>),
    /// The default configuration, but for these keys and values.
    Config(Vec<(String, String)>),
}

#[derive(Clone, Debug)]
pub enum Expectation {
    Display(Display),
    Screen(Screen),
    Latch(Latch),
    Siren(bool),
    DoorAlarm(bool),
    AuditAlarm(bool),
    Unlocks(u32),
    /// Entries, failed entries, matches and mismatches.
    Statistics([u32; 4]),
    /// The role, class and serial on this card.
    Authorisation(String, Option<(Role, Class, u32)>),
    Logged(Vec<Pattern>),
    Unlogged(Vec<Pattern>),
    LogFiles(usize),
    FloppyLines(usize),
    Exit(i32),
    Halt(Option<String>),
}

/// Describes an entry of the audit log.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// As it was written.
    pub source: String,
    pub severity: Option<Severity>,
    pub kind: Kind,
    /// A part of the entry's text.
    pub text: String,
}

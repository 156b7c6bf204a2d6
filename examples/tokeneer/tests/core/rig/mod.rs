//! A controller in a world that the test moves by hand.

mod cards;
mod world;

use std::io;
use std::sync::MutexGuard;
use std::time::Duration;

use orhalt::{Deadline, TestClock};
use tokeneer::controller::{Controller, Parts, SECURE_IN_TIME};
use tokeneer::devices::Reader;
use tokeneer::documents;
use tokeneer::station::{Display, Kind, Latch, Outputs, Role, Settings, Stop, Time};
use tokeneer::storage::Document;

pub use cards::{
    ALWAYS, AUTHORITY, BRANCH, Badge, Design, Flaw, Part, STATION, STRANGER, Truth, enrolment_of,
    key,
};
pub use world::{Call, Floppy, Seen, Shared, Trouble, World};

// In tenths of a second.
pub const SECOND: u64 = 10;
pub const MINUTE: u64 = 60 * SECOND;
pub const HOUR: u64 = 60 * MINUTE;
pub const DAY: u64 = 24 * HOUR;
/// The start of 2026.
pub const MIDNIGHT: u64 = 20_454 * DAY;

/// The defaults.
pub const CONFIG: &str = include_str!("../samples/config.toml");
/// The authority, the station and the branch.
pub const ENROLMENT: &str = include_str!("../samples/enrolment.toml");

pub fn defaults() -> Settings {
    documents::parse(CONFIG.as_bytes()).unwrap()
}

/// The defaults, but with an audit alarm that stays out of the way.
pub fn quiet() -> Settings {
    Settings {
        minimum_preserved_log_kib: 4096,
        log_alarm_threshold_kib: 4096,
        ..defaults()
    }
}

/// A world at noon, whose store has an enrolment and these settings.
pub fn installed(settings: &Settings) -> Shared {
    let shared = Shared::default();
    let mut world = shared.lock();
    world.time = Time(MIDNIGHT + 12 * HOUR);
    world.store.insert(Document::Enrolment, ENROLMENT.into());
    world
        .store
        .insert(Document::Settings, documents::print(settings).unwrap());
    drop(world);
    shared
}

/// One run of the controller, from its start to its stop.
pub struct Rig {
    pub shared: Shared,
    pub controller: Controller,
    /// Real time, for the deadline. Each run has its own, as a process would.
    pub real_time: &'static TestClock,
}

impl Rig {
    pub fn new(settings: &Settings) -> Self {
        Self::start(installed(settings)).unwrap()
    }

    pub fn start(shared: Shared) -> io::Result<Self> {
        let real_time = Box::leak(Box::new(TestClock::new()));
        let controller = Controller::start(Parts {
            key: key(STATION),
            clock: Box::new(shared.clone()),
            devices: Box::new(shared.clone()),
            store: Box::new(shared.clone()),
            log: Box::new(shared.clone()),
            deadline: Deadline::with_clock(SECURE_IN_TIME, real_time),
        })?;
        Ok(Self {
            shared,
            controller,
            real_time,
        })
    }

    pub fn restart(&mut self) {
        *self = Self::start(self.shared.clone()).unwrap();
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.shared.lock()
    }

    /// Lets so many tenths pass, and then goes round the loop once.
    pub fn cycle_after(&mut self, tenths: u64) -> Option<Stop> {
        self.world().time.0 += tenths;
        self.real_time.advance(Duration::from_millis(100 * tenths));
        self.controller.cycle()
    }

    /// Runs a cycle in each tenth. The station must not stop.
    #[track_caller]
    pub fn run(&mut self, tenths: u64) {
        for _ in 0..tenths {
            assert_eq!(self.cycle_after(1), None);
        }
    }

    pub fn shown(&self) -> Outputs {
        self.world().shown.unwrap()
    }

    pub fn spoil(&self, call: Call, trouble: Trouble, times: u32) {
        self.world().troubles.insert(call, (trouble, times));
    }

    /// The texts of the entries of this kind.
    pub fn logged(&self, kind: Kind) -> Vec<String> {
        let text = |seen: &Seen| match seen {
            Seen::Logged(entry, _) if entry.event.kind == kind => Some(entry.event.text.clone()),
            _ => None,
        };
        self.world().trace.iter().filter_map(text).collect()
    }

    /// Makes a card, whose number is its index.
    pub fn issue(&self, design: Design) -> usize {
        let badges = &mut self.world().badges;
        badges.push(design.make(badges.len() as u32));
        badges.len() - 1
    }

    /// Shows the card, with its holder's finger if that is asked for, until there is a verdict.
    #[track_caller]
    pub fn present(&mut self, card: usize) -> Display {
        self.world().readers[Reader::User as usize] = Some(card);
        for _ in 0..10 {
            self.run(1);
            match self.shown().display {
                Display::Finger => self.world().finger = Some(card as u32),
                verdict @ (Display::Go | Display::Denied) => return verdict,
                _ => {}
            }
        }
        panic!("there was no verdict");
    }

    /// Shows the card and takes it out again.
    #[track_caller]
    pub fn enter(&mut self, card: usize) -> Latch {
        self.present(card);
        self.world().readers[Reader::User as usize] = None;
        self.run(1);
        self.shown().latch
    }

    /// Logs on, and types a command. Its operation begins in the next cycle.
    #[track_caller]
    pub fn command(&mut self, role: Role, line: &str) {
        let card = self.issue(Design::authorised(role));
        self.world().readers[Reader::Admin as usize] = Some(card);
        self.run(3);
        self.world().keyed = Some(line.to_owned());
        self.run(1);
    }

    /// Has a security officer offer this file as the configuration.
    #[track_caller]
    pub fn configure(&mut self, bytes: impl Into<Vec<u8>>) {
        self.world().floppy = Some(Floppy {
            bytes: bytes.into(),
            ..Floppy::default()
        });
        self.command(Role::SecurityOfficer, "UPDATE");
        self.run(2);
    }
}

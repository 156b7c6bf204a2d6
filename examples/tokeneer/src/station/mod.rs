//! The station's decisions. Nothing here does I/O or reads a clock.
//!
//! A cycle is [`Station::observe`], then [`Station::request`] for what the step needs of a device,
//! then [`Station::step`] with the reply. [`Station::outputs`] says what the devices must show.

pub(crate) mod admin;
mod card;
mod certificate;
mod changes;
mod config;
mod door;
mod enrolment;
pub(crate) mod entry;
mod event;
mod exchange;
mod keys;
pub mod ledger;
mod messages;
mod operation;
mod stage;
mod time;

use orhalt::satisfies;

use crate::signature::PublicKey;
use admin::{Console, Outcome};
use changes::Visible;
use entry::UserEntry;

pub use card::Card;
pub use certificate::{
    Authorisation, Biometric, Certificate, CertificateId, Claim, Class, Draft, Identity, Party,
    Privilege, Role,
};
pub use config::{Config, Policy, Settings};
pub use door::{Door, Latch, Position};
pub use enrolment::Enrolment;
pub use event::{Event, Kind, Severity};
pub use exchange::{Effects, Order, Outputs, Reply, Request, Sensors, Statistics};
pub use keys::KeyStore;
pub use messages::{Display, Screen};
pub use operation::Operation;
pub use stage::{Progress, Stage};
pub use time::{Period, Tenths, Time};

/// The whole state of the station. Every function that can change it owes these obligations.
#[satisfies("unlocks_on_success", "legal_step", "checks_made", "evidence_kept")]
#[satisfies("logon_checked", "timeouts_as_specified", "config_needs_officer")]
#[satisfies("class_from_card", "entry_was_allowed", "task_fits_role")]
#[satisfies("idle_until_enrolled", "keys_stay")]
#[derive(Clone, Debug)]
pub struct Station {
    own_key: PublicKey,
    pub(crate) mode: Mode,
    pub(crate) now: Time,
    pub(crate) sensors: Sensors,
    pub(crate) config: Config,
    pub(crate) keys: KeyStore,
    pub(crate) door: Door,
    pub(crate) entry: UserEntry,
    pub(crate) console: Console,
    display: Display,
    screen: Screen,
}

/// What the station is doing as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Enrolling(Enrolment),
    Serving,
    Stopped(Stop),
}

/// Why the station has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Shutdown,
    /// The door cannot be sensed, or the latch cannot be driven.
    DoorFault,
    AuditFault,
}

/// Who gets the next step.
#[derive(Clone, Copy)]
enum Turn {
    Nobody,
    Enrolment(Enrolment),
    Logout,
    User,
    Admin,
}

/// What a step of user entry or of the console may read and change, beside its own state.
struct Context<'a> {
    now: Time,
    sensors: &'a Sensors,
    config: &'a Config,
    keys: &'a KeyStore,
    door: &'a mut Door,
    display: &'a mut Display,
    screen: &'a mut Screen,
    effects: &'a mut Effects,
}

impl Station {
    /// A station with the keys of its enrolment, if it has had one, and the serial of its next
    /// authorisation certificate.
    #[satisfies("starts_secure", "door_starts_as_tabled", "no_panic")]
    #[satisfies("noninterference")]
    pub fn new(own_key: PublicKey, keys: Option<KeyStore>, config: Config, serial: u32) -> Self {
        let (mode, display, screen) = match keys {
            Some(_) => (Mode::Serving, Display::Welcome, Screen::Welcome),
            None => (
                Mode::Enrolling(Enrolment::NotEnrolled),
                Display::Blank,
                Screen::InsertEnrolment,
            ),
        };
        Self {
            own_key,
            mode,
            now: Time(0),
            sensors: Sensors::default(),
            config,
            keys: keys.unwrap_or_default(),
            door: Door::default(),
            entry: UserEntry::new(serial),
            console: Console::Idle,
            display,
            screen,
        }
    }

    #[satisfies("no_panic")]
    pub fn mode(&self) -> Mode {
        self.mode
    }

    #[satisfies("no_panic")]
    pub fn stage(&self) -> Stage {
        self.entry.stage()
    }

    /// Takes in a poll. Time never runs backwards here, or that would unlock the door again.
    #[satisfies("unlocks_on_success", "evidence_kept", "door_is_sensed", "no_panic")]
    #[satisfies("noninterference")]
    pub fn observe(&mut self, now: Time, sensors: Sensors) -> Effects {
        let before = Visible::of(self);
        self.now = self.now.max(now);
        self.door.position = sensors.door;
        self.sensors = sensors;
        if self.display == Display::Enter && self.door.latch(self.now) == Latch::Locked {
            self.display = match self.entry.stage() {
                Stage::WaitingRemoveTokenFail => Display::Denied,
                _ => Display::Welcome,
            };
        }
        let mut effects = Effects::default();
        Visible::of(self).log_changes(&before, &mut effects);
        effects
    }

    #[satisfies("no_panic")]
    fn turn(&self) -> Turn {
        match self.mode {
            Mode::Stopped(_) => Turn::Nobody,
            Mode::Enrolling(enrolment) => Turn::Enrolment(enrolment),
            _ if self.console.must_log_out(self.now, &self.sensors) => Turn::Logout,
            _ if self.entry.can_continue(&self.sensors) => Turn::User,
            _ if self.console.can_continue(&self.sensors) => Turn::Admin,
            _ if self.entry.can_start(&self.sensors) => Turn::User,
            _ => Turn::Admin,
        }
    }

    /// What the next step needs of a device.
    #[satisfies("matches_own_template", "issues_what_is_earned")]
    #[satisfies("archive_needs_manager", "no_panic", "noninterference")]
    pub fn request(&self) -> Request {
        let request = match self.turn() {
            Turn::Nobody | Turn::Logout => None,
            Turn::Enrolment(enrolment) => enrolment.request(),
            Turn::User => (self.entry).request(self.now, &self.sensors, &self.config, &self.keys),
            Turn::Admin => self.console.request(&self.sensors),
        };
        request.unwrap_or(Request::Nothing)
    }

    /// Takes one step, given the reply to [`Station::request`].
    #[satisfies("unlocks_on_success", "evidence_kept", "timeouts_as_specified")]
    #[satisfies("card_from_reader", "finger_from_reader", "sensors_kept")]
    #[satisfies("config_needs_officer", "override_is_single")]
    #[satisfies("waits_no_longer", "no_panic", "noninterference")]
    pub fn step(&mut self, reply: &Reply) -> Effects {
        let (before, turn) = (Visible::of(self), self.turn());
        let mut effects = Effects::default();
        let mut context = Context {
            now: self.now,
            sensors: &self.sensors,
            config: &self.config,
            keys: &self.keys,
            door: &mut self.door,
            display: &mut self.display,
            screen: &mut self.screen,
            effects: &mut effects,
        };
        match turn {
            Turn::Nobody => {}
            Turn::Enrolment(enrolment) => {
                match enrolment.step(&mut context, &self.own_key, reply) {
                    Ok(keys) => (self.keys, self.mode) = (keys, Mode::Serving),
                    Err(next) => self.mode = Mode::Enrolling(next),
                }
            }
            Turn::Logout => self.console.log_out(&mut context),
            Turn::User => self.entry.step(&mut context, reply),
            Turn::Admin => match self.console.step(&mut context, reply) {
                Outcome::Nothing => {}
                Outcome::Reconfigure(config) => self.config = config,
                Outcome::ShutDown => self.secure(Stop::Shutdown),
            },
        }
        Visible::of(self).log_changes(&before, &mut effects);
        effects
    }

    /// Stops for good because of a fault.
    #[satisfies("stops_locked", "sensors_kept", "no_panic", "noninterference")]
    pub fn fail(&mut self, stop: Stop, cause: &str) -> Effects {
        let before = Visible::of(self);
        self.secure(stop);
        let mut effects = Effects::default();
        effects.events.push(Event {
            severity: Severity::Critical,
            ..Event::new(Kind::SystemFault, None, cause)
        });
        Visible::of(self).log_changes(&before, &mut effects);
        effects
    }

    #[satisfies("no_panic")]
    fn secure(&mut self, stop: Stop) {
        self.door.lock(self.now);
        self.console = Console::Idle;
        (self.display, self.screen) = (Display::Blank, Screen::Blank);
        self.mode = Mode::Stopped(stop);
    }

    /// What the devices must show, given the audit log's alarm.
    #[satisfies("latch_logic", "alarm_logic", "siren_logic", "no_panic")]
    #[satisfies("outputs_as_tabled", "noninterference")]
    pub fn outputs(&self, audit_alarm: bool) -> Outputs {
        let visible = Visible::of(self);
        let is_faulty = self.mode == Mode::Stopped(Stop::DoorFault);
        Outputs {
            latch: visible.latch,
            siren: visible.door_alarm || audit_alarm || is_faulty,
            door_alarm: visible.door_alarm,
            audit_alarm,
            display: visible.display,
            screen: visible.screen,
            statistics: self.entry.statistics,
        }
    }
}

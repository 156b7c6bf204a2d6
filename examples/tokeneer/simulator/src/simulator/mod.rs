//! The simulator as a whole: the devices, their daemon, and the record of what happened.

mod act;
mod expect;
mod lockstep;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use tempfile::TempDir;
use tokeneer::link::Address;
use tokeneer::signature::PublicKey;
use tokeneer::station::{Role, Time};

use crate::authority::Design;
use crate::command::Command;
use crate::daemon::Daemon;
use crate::faults::{Fault, Operation};
use crate::hardware::Hardware;
use crate::server::Server;
use crate::state::Cursor;
use crate::{Check, Ending, Happening, Note, Report, Scenario, Step, View};
use lockstep::Lockstep;

/// Simulated time starts at 09:00 on Monday 7 January 2030.
const START: Time = Time(18_940_068_000);

/// How a simulator is set up.
#[derive(Clone, Debug)]
pub struct Options {
    pub target: Target,
    /// The daemon's state directory. One that is started gets a temporary one by default.
    pub state: Option<PathBuf>,
    /// By default, a Unix socket in a temporary directory.
    pub listen: Option<Address>,
    /// Whether time passes by itself, from the system's time on.
    pub real_time: bool,
    /// How long, in real time, the daemon and the simulator wait for each other.
    pub patience: Duration,
    /// Kills the daemon just after the reply to this many requests in all, while it acts on that.
    pub kill_after: Option<u64>,
}

/// The daemon that the simulator works with.
#[derive(Clone, Debug)]
pub enum Target {
    /// Start this binary.
    Spawn(PathBuf),
    /// Wait for the station with this key to connect.
    Await(PublicKey),
}

type Watcher = Box<dyn FnMut(&View, Option<&Note>) + Send>;

/// The devices, in lockstep with a daemon. That is started by the first step that needs it.
pub struct Simulator {
    options: Options,
    key: PublicKey,
    hardware: Hardware,
    /// Each with how many more requests it spoils, if that is limited.
    faults: BTreeMap<Operation, (Fault, Option<u32>)>,
    phase: Phase,
    daemon: Option<Daemon>,
    link: Lockstep,
    is_paused: bool,
    /// In real time, when the clock last ticked.
    ticked: Instant,
    /// How far expectations have read the audit log.
    cursor: Cursor,
    checks: Vec<Check>,
    transcript: Vec<Note>,
    /// What the transcript says so far.
    shown: View,
    watcher: Watcher,
    /// Where the latest step was written.
    place: String,
    scratch: TempDir,
}

enum Phase {
    NotStarted,
    Running,
    Ended {
        /// It is not known for a daemon that someone else started.
        ending: Option<Ending>,
        /// The step at which it ended, until the scenario accounts for that.
        surprise: Option<String>,
    },
}

impl Options {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            state: None,
            listen: None,
            real_time: false,
            patience: Duration::from_secs(60),
            kill_after: None,
        }
    }

    pub fn spawning(daemon: impl Into<PathBuf>) -> Self {
        Self::new(Target::Spawn(daemon.into()))
    }
}

impl Simulator {
    pub fn new(mut options: Options) -> Result<Self> {
        let scratch = tempfile::tempdir().context("cannot make a temporary directory")?;
        let key = match &options.target {
            Target::Await(key) => *key,
            Target::Spawn(program) => Daemon::key(
                program,
                options.state.get_or_insert(scratch.path().join("state")),
            )?,
        };
        let address = (options.listen.clone())
            .unwrap_or_else(|| Address::unix(scratch.path().join("devices")));
        let server = Server::listen(&address);
        let server = server.with_context(|| format!("cannot listen at {address}"))?;
        let hardware = Hardware::new(match options.real_time {
            true => Time((SystemTime::UNIX_EPOCH.elapsed()?.as_millis() / 100).try_into()?),
            false => START,
        });
        let mut simulator = Self {
            options,
            key,
            shown: hardware.view.clone(),
            hardware,
            faults: BTreeMap::new(),
            phase: Phase::NotStarted,
            daemon: None,
            link: Lockstep::new(server),
            is_paused: false,
            ticked: Instant::now(),
            cursor: Cursor::default(),
            checks: Vec::new(),
            transcript: Vec::new(),
            watcher: Box::new(|_, _| {}),
            place: "start".into(),
            scratch,
        };
        for (name, role) in [
            ("user", Role::User),
            ("guard", Role::Guard),
            ("audit-manager", Role::AuditManager),
            ("security-officer", Role::SecurityOfficer),
        ] {
            simulator.issue(
                name,
                &Design {
                    role,
                    ..Design::default()
                },
            )?;
        }
        Ok(simulator)
    }

    /// Calls `watcher` with each line of the transcript as it comes, and with none as time passes.
    pub fn watch(&mut self, watcher: impl FnMut(&View, Option<&Note>) + Send + 'static) {
        self.watcher = Box::new(watcher);
    }

    pub fn address(&self) -> &Address {
        &self.link.server.address
    }

    pub fn view(&self) -> &View {
        &self.hardware.view
    }

    /// The process of the daemon that was started, while it runs.
    pub fn daemon_id(&self) -> Option<u32> {
        self.daemon.as_ref().map(Daemon::id)
    }

    /// How many requests have been answered.
    pub fn requests(&self) -> u64 {
        self.link.requests
    }

    /// The daemon's state directory. A temporary one lasts as long as the simulator.
    pub fn state(&self) -> Result<&Path> {
        (self.options.state.as_deref()).context("the daemon's state directory was not given")
    }

    /// Takes every step, even after one has failed. The daemon runs on until `self` is dropped.
    pub fn play(&mut self, scenario: &Scenario) -> Report {
        scenario.steps.iter().for_each(|step| self.perform(step));
        self.report()
    }

    /// Takes one step. Whether it went well is in the [`Simulator::report`].
    pub fn perform(&mut self, step: &Step) {
        self.place.clone_from(&step.place);
        let action = Happening::Action(step.text.clone());
        let outcome = match &step.command {
            Command::Prepare(preparation) => {
                self.note(action);
                self.prepare(preparation)
            }
            Command::Act(it) => self.start_if_new().and_then(|()| {
                self.note(action);
                self.act(it)
            }),
            Command::Expect(it) => self.start_if_new().and_then(|()| self.expect(it)),
        };
        let failure = outcome.err().map(|error| format!("{error:#}"));
        if let Some(cause) = &failure {
            self.note(Happening::Failure(format!("{}: {cause}", step.text)));
        }
        if failure.is_some() || matches!(step.command, Command::Expect(_)) {
            let (place, text) = (step.place.clone(), step.text.clone());
            self.checks.push(Check {
                place,
                text,
                failure,
            });
        }
    }

    /// All that has happened so far.
    pub fn report(&self) -> Report {
        let ending = match &self.phase {
            Phase::Ended { ending, .. } => ending.clone(),
            _ => None,
        };
        let stderr = ending.as_ref().map(|it| it.stderr.clone());
        Report {
            checks: self.checks.iter().cloned().chain(self.surprise()).collect(),
            transcript: self.transcript.clone(),
            unlocks: self.hardware.unlocks,
            latch: self.view().outputs.latch,
            siren: self.view().outputs.siren,
            was_secured: self.link.was_secured,
            stderr: (stderr.or_else(|| self.daemon.as_ref().map(Daemon::stderr)))
                .unwrap_or_default(),
            ending,
        }
    }

    /// The failure that is owed for a daemon that has ended unexpectedly.
    fn surprise(&self) -> Option<Check> {
        let Phase::Ended { ending, surprise } = &self.phase else {
            return None;
        };
        Some(Check {
            place: surprise.clone()?,
            text: "the daemon should go on".into(),
            failure: Some(format!("it {}", describe(ending.as_ref()))),
        })
    }

    fn note(&mut self, happening: Happening) {
        let time = self.view().time;
        let note = Note { time, happening };
        (self.watcher)(&self.hardware.view, Some(&note));
        self.transcript.push(note);
    }

    fn note_changes(&mut self) {
        if self.shown != self.hardware.view {
            let shown = std::mem::replace(&mut self.shown, self.hardware.view.clone());
            for change in Happening::between(&shown, &self.shown) {
                self.note(change);
            }
            (self.watcher)(&self.shown, None);
        }
    }
}

fn describe(ending: Option<&Ending>) -> String {
    ending.map_or("closed the link".into(), Ending::to_string)
}

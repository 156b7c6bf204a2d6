//! Runs SMT-LIB scripts on the linked Z3 or an outside solver, in worker processes of our own binary.
//!
//! A solver may crash, exhaust memory or ignore its resource limit, so it never runs in the process
//! that writes the report. A binary that uses [`Solver`] must call [`worker_main`] first thing.

mod connection;
mod engine;
mod launch;
mod outside;
mod pool;
mod protocol;
mod worker;

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use rustc_hash::FxHashMap;

use crate::cache::{Cache, Key};
use connection::Connection;
pub use outside::{Outside, Unusable};
pub use pool::{Account, Pool};
use protocol::{Invocation, Reply, Request};
pub use worker::worker_main;

/// How solvers are run.
#[derive(Clone, Debug)]
pub struct Settings {
    pub choice: Choice,
    /// Where answers are kept for later runs.
    pub cache: Option<Cache>,
    /// A directory in which each script is saved, under its label.
    pub emit_smt: Option<PathBuf>,
    /// The longest that one script may take. Scripts limit themselves by resource count, so that
    /// their answers repeat; this only catches a solver that does not count.
    pub time_limit: Duration,
    /// The most that a solver may allocate for one script.
    pub memory_limit_megabytes: u32,
    /// The binary to start as a worker, if not the running one.
    pub program: Option<PathBuf>,
}

/// Who answers.
#[derive(Clone, Debug)]
pub enum Choice {
    Linked,
    Outside(Outside),
    /// The linked Z3, and for each `unsat` the outside solver too. That one never changes an answer,
    /// so it cannot steer a search to a proof: it only raises a [`Doubt`].
    CrossCheck(Outside),
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            choice: Choice::Linked,
            cache: None,
            emit_smt: None,
            time_limit: Duration::from_secs(120),
            memory_limit_megabytes: 4096,
            program: None,
        }
    }
}

impl Settings {
    /// All of this that decides an answer, and nothing of where things are on this machine.
    pub fn identity(&self) -> String {
        let solvers = match &self.choice {
            Choice::Linked => identity(None),
            Choice::Outside(outside) => identity(Some(outside)),
            Choice::CrossCheck(second) => format!("{} and {}", identity(None), second.identity()),
        };
        format!("{solvers} in {} MB", self.memory_limit_megabytes)
    }
}

fn identity(outside: Option<&Outside>) -> String {
    outside.map_or_else(engine::identity, Outside::identity)
}

/// Why a script has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the solver could not be started: {0}")]
    Start(io::Error),
    #[error("the solver crashed ({0})")]
    Crashed(String),
    #[error("the solver ran out of memory")]
    OutOfMemory,
    #[error("the solver gave no answer in {0:?}")]
    OutOfTime(Duration),
    #[error("the query holds a NUL character")]
    Nul,
    #[error("the query could not be saved in `{}`: {error}", directory.display())]
    Emit {
        directory: PathBuf,
        error: io::Error,
    },
}

/// Why the second solver of a cross-check does not vouch for an `unsat`. The later is the graver.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Doubt {
    #[error("{solver} did not confirm a step of the proof: {why}")]
    Unconfirmed { solver: String, why: String },
    #[error("the solvers disagree: {solver} says `sat` where the linked Z3 says `unsat`")]
    Disagreement { solver: String },
}

/// What went wrong with some scripts.
#[derive(Debug, Default)]
pub struct Incidents {
    /// A solver broke down, as it might not on another run.
    pub has_failure: bool,
    pub doubt: Option<Doubt>,
}

/// One thread's connection to the solvers. Its worker starts with the first script that needs it.
#[derive(Debug)]
pub struct Solver {
    settings: Settings,
    connection: Option<Connection>,
    /// How many scripts were saved under each label.
    saved: FxHashMap<String, usize>,
    incidents: Incidents,
}

impl Solver {
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            connection: None,
            saved: FxHashMap::default(),
            incidents: Incidents::default(),
        }
    }

    /// Gives all that the solver prints for a self-contained script, with any `(error ..)` in its
    /// place.
    ///
    /// The answer does not depend on earlier scripts. `label` only names the saved file.
    pub fn run(&mut self, label: &str, script: &str) -> Result<String, Failure> {
        let answer = self.try_run(label, script);
        self.incidents.has_failure |= answer.is_err();
        answer
    }

    fn try_run(&mut self, label: &str, script: &str) -> Result<String, Failure> {
        // Z3 takes a C string, and would answer for the text before the NUL alone.
        if script.contains('\0') {
            return Err(Failure::Nul);
        }
        if let Some(directory) = &self.settings.emit_smt {
            let count = self.saved.entry(label.to_owned()).or_default();
            *count += 1;
            save(directory, label, *count, script).map_err(|error| Failure::Emit {
                directory: directory.clone(),
                error,
            })?;
        }
        match self.settings.choice.clone() {
            Choice::Linked => self.answer(None, label, script),
            Choice::Outside(outside) => self.answer(Some(&outside), label, script),
            Choice::CrossCheck(second) => {
                let answer = self.answer(None, label, script)?;
                let doubt = self.doubt(&second, label, script, &answer);
                self.incidents.doubt = doubt.max(self.incidents.doubt.take());
                Ok(answer)
            }
        }
    }

    /// What the second solver has against the `unsat`s of an answer.
    fn doubt(&mut self, second: &Outside, label: &str, script: &str, first: &str) -> Option<Doubt> {
        if !verdicts(first).any(|verdict| verdict == "unsat") {
            return None;
        }
        let solver = || second.to_string();
        let unconfirmed = |why: String| Doubt::Unconfirmed {
            solver: solver(),
            why,
        };
        let opinion = match self.answer(Some(second), label, script) {
            Ok(opinion) => opinion,
            Err(failure) => {
                self.incidents.has_failure = true;
                return Some(unconfirmed(failure.to_string()));
            }
        };
        let mut opinions = verdicts(&opinion);
        let doubts = verdicts(first).filter_map(|verdict| match (verdict, opinions.next()) {
            ("unsat", Some("sat")) => Some(Doubt::Disagreement { solver: solver() }),
            ("unsat", Some("unknown")) => Some(unconfirmed("it reached its limit".to_owned())),
            ("unsat", None) => {
                let line = opinion.lines().next().unwrap_or_default();
                Some(unconfirmed(format!("it answered `{line}`")))
            }
            _ => None,
        });
        doubts.max()
    }

    /// The answer of an outside solver or else the linked one, from the cache if it is there.
    fn answer(
        &mut self,
        outside: Option<&Outside>,
        label: &str,
        script: &str,
    ) -> Result<String, Failure> {
        let megabytes = self.settings.memory_limit_megabytes;
        let (invocation, script) = match outside.map(|it| it.adapt(script, megabytes)) {
            Some((invocation, script)) => (Some(invocation), script),
            None => (None, script.to_owned()),
        };
        let arguments = (invocation.as_ref()).map_or_else(String::new, |it| it.arguments.join(" "));
        let solver = identity(outside);
        let parts = [&*solver, &arguments, &megabytes.to_string(), &script];
        let key = Key::new("answer", &parts);
        if let Some(answer) = self.settings.cache.as_ref().and_then(|it| it.get(&key)) {
            return Ok(answer);
        }
        let start = Instant::now();
        let answer = self.exchange(invocation, script);
        log::debug!("{label}: solved in {} µs", start.elapsed().as_micros());
        let answer = answer?;
        if !is_repeatable(&answer) {
            self.incidents.has_failure = true;
        } else if let Some(cache) = &self.settings.cache {
            cache.put(&key, &answer);
        }
        Ok(answer)
    }

    fn exchange(&mut self, outside: Option<Invocation>, script: String) -> Result<String, Failure> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => Connection::start(&self.settings).map_err(Failure::Start)?,
        };
        let request = Request {
            script,
            outside,
            time_limit: self.settings.time_limit,
            memory_limit_megabytes: self.settings.memory_limit_megabytes,
        };
        match connection.exchange(&request) {
            Ok(Reply::Answer(answer)) => {
                self.connection = worker::IS_REUSABLE.then_some(connection);
                Ok(answer)
            }
            Ok(Reply::OutOfMemory) => Err(Failure::OutOfMemory),
            Ok(Reply::OutOfTime) => Err(Failure::OutOfTime(request.time_limit)),
            Ok(Reply::Crashed(how)) => Err(Failure::Crashed(how)),
            Err(_) => Err(Failure::Crashed(connection.stop())),
        }
    }
}

fn is_verdict(line: &str) -> bool {
    matches!(line, "sat" | "unsat" | "unknown")
}

fn verdicts(answer: &str) -> impl Iterator<Item = &str> {
    answer.lines().filter(|line| is_verdict(line))
}

/// Whether the script alone decides this answer. Z3 may reach its resource limit in any command.
fn is_repeatable(answer: &str) -> bool {
    let is_limit = |line: &str| line.contains("resource limit") || line.contains("canceled");
    (answer.lines().next()).is_some_and(|line| is_verdict(line) || is_limit(line))
}

/// Writes a script to a file whose name depends only on its label and its number under that label.
fn save(directory: &Path, label: &str, number: usize, script: &str) -> io::Result<()> {
    let words: Vec<&str> = label
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let mut stem = words.join(".");
    stem.truncate(120);
    // The hash keeps apart labels that differ only in punctuation, case or length, and the scripts
    // of two threads that use one label.
    let hash = rustc_hash::FxBuildHasher.hash_one((label, script)) as u32;
    fs::create_dir_all(directory)?;
    let name = format!("{stem}-{number:03}-{hash:08x}.smt2");
    fs::write(directory.join(name), script)
}

//! Runs SMT-LIB scripts on Z3, in worker processes of our own binary.
//!
//! Z3 may crash, exhaust memory or ignore its resource limit, so it never runs in the process that
//! writes the report. A binary that uses [`Solver`] must call [`worker_main`] first thing.

mod engine;
mod protocol;
mod worker;

use std::hash::BuildHasher;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use rustc_hash::FxHashMap;

use protocol::{Reply, Request};
pub use worker::worker_main;

/// How solvers are run.
#[derive(Clone, Debug)]
pub struct Settings {
    /// A directory in which each script is saved, under its label.
    pub emit_smt: Option<PathBuf>,
    /// The longest that one script may take. Scripts limit themselves by resource count, so that
    /// their answers repeat; this only catches a solver that does not count.
    pub time_limit: Duration,
    /// The most that Z3 may allocate for one script.
    pub memory_limit_megabytes: u32,
    /// The binary to start as a worker, if not the running one.
    pub program: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            emit_smt: None,
            time_limit: Duration::from_secs(120),
            memory_limit_megabytes: 4096,
            program: None,
        }
    }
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

/// One thread's connection to Z3. Its worker starts with the first script.
#[derive(Debug)]
pub struct Solver {
    settings: Settings,
    connection: Option<Connection>,
    /// How many scripts were saved under each label.
    saved: FxHashMap<String, usize>,
}

impl Solver {
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            connection: None,
            saved: FxHashMap::default(),
        }
    }

    /// Gives all that Z3 prints for a self-contained script, with any `(error ..)` in its place.
    ///
    /// The answer does not depend on earlier scripts. `label` only names the saved file.
    pub fn run(&mut self, label: &str, script: &str) -> Result<String, Failure> {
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
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => Connection::start(&self.settings).map_err(Failure::Start)?,
        };
        let request = Request {
            script: script.to_owned(),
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

/// A running worker. It ends when its standard input closes, however that comes about.
#[derive(Debug)]
struct Connection {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Connection {
    fn start(settings: &Settings) -> io::Result<Self> {
        let program = settings.program.clone().map_or_else(env::current_exe, Ok)?;
        let mut child = Command::new(program)
            .arg(worker::ARGUMENT)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let replies = BufReader::new(child.stdout.take().expect("standard output is piped"));
        Ok(Self { child, replies })
    }

    fn exchange(&mut self, request: &Request) -> io::Result<Reply> {
        let requests = self.child.stdin.as_mut().expect("standard input is piped");
        protocol::send(requests, request)?;
        protocol::receive(&mut self.replies)
    }

    /// Ends the worker and says how it ended.
    fn stop(&mut self) -> String {
        drop(self.child.stdin.take());
        // This fails only if the worker has ended already.
        let _ = self.child.kill();
        match self.child.wait() {
            Ok(status) => status.to_string(),
            Err(error) => error.to_string(),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.stop();
    }
}

//! A daemon with its directory and its simulated devices.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;
use tokeneer::audit::Entry;
use tokeneer::disk::StateDirectory;
use tokeneer_simulator::{Options, Report, Scenario, Simulator};

const DAEMON: &str = env!("CARGO_BIN_EXE_tokeneer");

/// A user with a new card goes through the door's checks, and the latch unlocks.
pub const ENTER: &str = "insert user outside \n finger user \n remove outside";

pub struct Rig {
    pub simulator: Simulator,
    pub state: PathBuf,
    /// How many steps are known to have failed.
    forgiven: usize,
    _scratch: TempDir,
}

impl Rig {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    /// The key is the stored sample, so that the same steps give the same files.
    pub fn with(change: impl FnOnce(&mut Options)) -> Self {
        let scratch = TempDir::new().unwrap();
        let state = scratch.path().join("state");
        write_key(&state, include_bytes!("stored/key"));
        wrap(&state, "exec");
        let mut options = Options::spawning(source("tests/daemon/wrapper"));
        options.state = Some(state.clone());
        change(&mut options);
        Self {
            simulator: Simulator::new(options).unwrap(),
            state,
            forgiven: 0,
            _scratch: scratch,
        }
    }

    /// Later daemons are started by this shell text, followed by their command line.
    pub fn wrap(&self, prefix: &str) {
        wrap(&self.state, prefix);
    }

    /// Fails the test unless every step goes as it says.
    #[track_caller]
    pub fn play(&mut self, steps: &str) -> Report {
        let report = self.simulator.play(&scenario(steps));
        assert_eq!(report.failures().count(), self.forgiven, "{report}");
        report
    }

    /// Forgives the steps that have failed so far.
    pub fn forgive(&mut self) {
        self.forgiven = self.simulator.report().failures().count();
    }

    pub fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.state.join(name)).ok()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.state.join(name), contents).unwrap();
    }

    /// The files of the log, joined.
    pub fn log_text(&self) -> String {
        let log = StateDirectory::new(&self.state).log();
        let files = log.list().unwrap().into_iter();
        files
            .map(|file| fs::read_to_string(log.path(file)).unwrap())
            .collect()
    }

    /// Fails the test unless the log is whole.
    #[track_caller]
    pub fn log(&self) -> Vec<Entry> {
        let text = self.log_text();
        assert!(text.ends_with('\n'), "{text}");
        let entry = |line| serde_json::from_str(line).expect(line);
        text.lines().map(entry).collect()
    }
}

fn wrap(state: &Path, prefix: &str) {
    let daemon = shlex::try_quote(DAEMON).unwrap();
    let script = format!("{prefix} {daemon} \"$@\"\n");
    fs::write(state.with_extension("sh"), script).unwrap();
}

pub fn write_key(state: &Path, contents: &[u8]) {
    fs::create_dir_all(state).unwrap();
    fs::write(state.join("key"), contents).unwrap();
    fs::set_permissions(state.join("key"), fs::Permissions::from_mode(0o600)).unwrap();
}

pub fn scenario(steps: &str) -> Scenario {
    Scenario::parse("test", steps).unwrap()
}

/// A file of this package.
pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn log_file(number: u64) -> String {
    format!("log/{number:08}.jsonl")
}

pub fn command(arguments: &[&str], state: &Path) -> Command {
    let mut command = Command::new(DAEMON);
    command.args(arguments).arg("--state").arg(state);
    command
}

/// Runs a command, and checks its exit code. Gives its standard output and standard error.
#[track_caller]
pub fn tokeneer(arguments: &[&str], state: &Path, code: i32) -> (String, String) {
    let Output {
        status,
        stdout,
        stderr,
    } = command(arguments, state).output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(status.code(), Some(code), "{stdout}{stderr}");
    (stdout, stderr)
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

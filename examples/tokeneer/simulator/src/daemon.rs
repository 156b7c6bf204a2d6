//! A daemon that the simulator has started.

use std::fmt;
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokeneer::link::Address;
use tokeneer::signature::PublicKey;

/// It is killed when this is dropped.
pub struct Daemon {
    child: Child,
    stderr: PathBuf,
}

/// How a daemon ended.
#[derive(Clone, Debug)]
pub struct Ending {
    pub status: ExitStatus,
    pub stderr: String,
}

impl Daemon {
    /// Asks for the station's public key, which is made if there is none.
    pub fn key(program: &Path, state: &Path) -> Result<PublicKey> {
        let output = Command::new(program)
            .args(["key", "--state"])
            .arg(state)
            .output();
        let output = output.with_context(|| format!("cannot run {}", program.display()))?;
        let cause = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "the daemon gave no key: {}",
            cause.trim()
        );
        let mut key = [0; 32];
        hex::decode_to_slice(output.stdout.trim_ascii(), &mut key)
            .context("the daemon's key is not 64 hexadecimal digits")?;
        Ok(PublicKey(key))
    }

    /// Starts it on the devices' clock, with no pause between cycles. `stderr` is a file to use.
    pub fn start(
        program: &Path,
        state: &Path,
        devices: &Address,
        timeout: Duration,
        stderr: PathBuf,
    ) -> Result<Self> {
        let child = Command::new(program)
            .args(["run", "--clock", "devices", "--period-ms", "0"])
            .args(["--timeout-ms", &timeout.as_millis().to_string()])
            .args(["--devices", &devices.to_string()])
            .arg("--state")
            .arg(state)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(&stderr)?)
            .spawn()
            .with_context(|| format!("cannot run {}", program.display()))?;
        Ok(Self { child, stderr })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends `SIGKILL`. That can fail only if it has already ended.
    pub fn kill(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }

    pub fn ending(&mut self) -> Option<Ending> {
        let status = self.child.try_wait().ok()??;
        let stderr = self.stderr();
        Some(Ending { status, stderr })
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap_or_default()).into_owned()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Ending {
    /// The obligation that halted the daemon, if one did.
    pub fn halt(&self) -> Option<&str> {
        const SIGABRT: i32 = 6;
        let (_, report) = self.stderr.split_once("orhalt: halting, obligation \"")?;
        let (obligation, _) = report.split_once('"')?;
        (self.status.signal() == Some(SIGABRT)).then_some(obligation)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.halt(), self.status.code()) {
            (Some(obligation), _) => write!(f, "halted by {obligation}"),
            (_, Some(code)) => write!(f, "exited with {code}"),
            _ => write!(f, "ended by {}", self.status),
        }
    }
}

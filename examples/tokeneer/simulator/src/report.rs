//! What came of a scenario.

use std::fmt;

use tokeneer::station::Latch;

use crate::{Ending, Note, printable};

/// It displays as the transcript, and then each failure.
#[derive(Clone, Debug)]
pub struct Report {
    /// Each expectation, and each action that could not be carried out.
    pub checks: Vec<Check>,
    pub transcript: Vec<Note>,
    /// How often the latch came unlocked.
    pub unlocks: u32,
    /// As it was after the last step.
    pub latch: Latch,
    pub siren: bool,
    /// Whether a daemon asked for the safe state. The latch falls to locked even if none does.
    pub was_secured: bool,
    /// How the last daemon ended, unless it still ran after the last step.
    pub ending: Option<Ending>,
    /// The standard error of the last daemon.
    pub stderr: String,
}

/// Whether one step went as the scenario said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    /// `FILE:LINE`.
    pub place: String,
    pub text: String,
    pub failure: Option<String>,
}

impl Report {
    /// A daemon that ends fails the scenario, unless that expects it to.
    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.failure.is_some())
    }

    pub fn was_ever_unlocked(&self) -> bool {
        self.unlocks > 0
    }

    /// The obligation that halted the last daemon, if one did.
    pub fn halt(&self) -> Option<&str> {
        self.ending.as_ref()?.halt()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.transcript
            .iter()
            .try_for_each(|note| writeln!(f, "{note}"))?;
        self.failures().try_for_each(|check| writeln!(f, "{check}"))
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome = self.failure.as_deref().unwrap_or("held");
        f.write_str(&printable(&format!(
            "{}: {}: {outcome}",
            self.place, self.text
        )))
    }
}

//! Simulated devices for the Tokeneer ID Station, and an authority that issues their cards.
//!
//! A [`Simulator`] runs in lockstep with a daemon, and carries out the [`Step`]s of a [`Scenario`].
//! `README.md` lists the commands.
//!
//! ```no_run
//! use tokeneer_simulator::{Scenario, play};
//!
//! let text = "enrol \n insert user outside \n finger stranger \n expect display denied";
//! let report = play("target/debug/tokeneer", &Scenario::parse("stranger", text)?)?;
//! assert!(report.passed() && !report.was_ever_unlocked(), "{report}");
//! # anyhow::Ok(())
//! ```

mod authority;
mod command;
mod daemon;
mod faults;
mod hardware;
mod parse;
mod report;
mod scenario;
mod server;
mod simulator;
mod state;
mod transcript;

use std::path::PathBuf;

pub use daemon::Ending;
pub use hardware::View;
pub use report::{Check, Report};
pub use scenario::{Scenario, Step};
pub use simulator::{Options, Simulator, Target};
pub use transcript::{Happening, Note, printable, time_of_day};

/// Plays a scenario against this binary of the daemon, in a new state directory.
pub fn play(daemon: impl Into<PathBuf>, scenario: &Scenario) -> anyhow::Result<Report> {
    Ok(Simulator::new(Options::spawning(daemon))?.play(scenario))
}

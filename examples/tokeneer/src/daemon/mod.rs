//! The command line, and what each command exits with.

mod halt;
mod print;
mod run;
mod shared;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, Parser};
use tokeneer::disk::StateDirectory;

/// The exit code after a fault of the door or of the audit log.
const FAULT: u8 = 1;
/// The exit code if a command cannot start. It is also clap's, for a bad command line.
const CANNOT_START: u8 = 2;

/// The Tokeneer ID Station: a door controller that meets its requirements or halts
#[derive(Parser)]
#[command(name = "tokeneer", version)]
enum Command {
    /// Control the door, until an officer's SHUTDOWN, a signal or a fault
    Run(run::Options),
    /// Print the station's public key in hex, making the key if there is none
    Key(State),
    /// Print the audit log, oldest entry first
    Log(State),
}

#[derive(Args)]
struct State {
    /// The directory of the station's key, enrolment, configuration and audit log
    #[arg(long, value_name = "DIR")]
    state: PathBuf,
}

impl State {
    fn directory(&self) -> StateDirectory {
        StateDirectory::new(&self.state)
    }
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(options) => run::run(&options),
        Command::Key(state) => print_key(&state.directory()),
        Command::Log(state) => print::log(&state.directory().log()),
    };
    outcome.unwrap_or_else(|error| {
        print::tell(&format!("{error:#}"));
        ExitCode::from(CANNOT_START)
    })
}

fn print_key(directory: &StateDirectory) -> Result<ExitCode> {
    let key = directory.key().context("cannot get the key")?;
    writeln!(io::stdout(), "{}", hex::encode(key.public().0)).context("cannot print the key")?;
    Ok(ExitCode::SUCCESS)
}

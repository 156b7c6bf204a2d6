//! Plays scenario files against the Tokeneer daemon, or takes their commands from the keyboard.

mod by_hand;
mod panel;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::AnsiColor;
use anyhow::Result;
use clap::{ArgGroup, Parser};
use tokeneer::link::Address;
use tokeneer::signature::PublicKey;
use tokeneer_simulator::{Happening, Options, Report, Scenario, Simulator, Target, printable};

/// Simulates the devices of a Tokeneer ID Station
#[derive(Parser)]
#[command(name = "tokeneer-sim", version)]
#[command(group = ArgGroup::new("target").args(["daemon", "key"]).required(true))]
#[command(after_help = "Exits with 0 if all went as expected, 1 if not, and 2 if it cannot run.")]
struct Arguments {
    /// The scenario to play on simulated time [default: read commands, on real time]
    scenario: Option<PathBuf>,
    /// Start this binary of the daemon
    #[arg(long, value_name = "PATH")]
    daemon: Option<PathBuf>,
    /// Wait for the daemon with this public key, as `tokeneer key` prints it
    #[arg(long, value_name = "HEX", requires = "listen", value_parser = public_key)]
    key: Option<PublicKey>,
    /// Where to listen: unix:PATH or tcp:IP:PORT [default: a temporary socket]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<Address>,
    /// The daemon's state directory [default with --daemon: a temporary one]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Show changes of the administrators' screen in a scenario's transcript too
    #[arg(long)]
    screen: bool,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            complain(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(arguments: Arguments) -> Result<bool> {
    let scenario = arguments.scenario.map(Scenario::load).transpose()?;
    let target = match arguments.key {
        Some(key) => Target::Await(key),
        None => Target::Spawn(arguments.daemon.unwrap_or_default()),
    };
    let mut simulator = Simulator::new(Options {
        state: arguments.state,
        listen: arguments.listen,
        real_time: scenario.is_none(),
        ..Options::new(target)
    })?;
    if arguments.key.is_some() {
        anstream::eprintln!("waiting for the daemon at {}", simulator.address());
    }
    match scenario {
        Some(scenario) => {
            print_transcript(&mut simulator, arguments.screen);
            Ok(conclude(&simulator.play(&scenario)))
        }
        None => by_hand::run(simulator, arguments.key.is_some()),
    }
}

fn print_transcript(simulator: &mut Simulator, with_screen: bool) {
    simulator.watch(move |_, note| {
        if let Some(note) = note
            && (with_screen || !matches!(note.happening, Happening::Screen(_)))
        {
            // A reader that has seen enough must not end the run.
            _ = writeln!(anstream::stdout(), "{note:#}");
        }
    });
}

fn conclude(report: &Report) -> bool {
    report.failures().for_each(|it| complain(&it.to_string()));
    let (count, failed) = (report.checks.len(), report.failures().count());
    let (colour, text) = match failed {
        0 => (
            AnsiColor::Green,
            format!("passed: {count} of {count} checks held"),
        ),
        _ => (
            AnsiColor::Red,
            format!("failed: {failed} of {count} checks did not hold"),
        ),
    };
    let style = colour.on_default().bold();
    _ = writeln!(anstream::stdout(), "{style}{text}{style:#}");
    report.passed()
}

fn complain(message: &str) {
    let style = AnsiColor::Red.on_default().bold();
    for line in message.lines() {
        anstream::eprintln!("{style}error:{style:#} {}", printable(line));
    }
}

fn public_key(text: &str) -> Result<PublicKey, &'static str> {
    let key = hex::FromHex::from_hex(text).map_err(|_| "expected 64 hexadecimal digits")?;
    Ok(PublicKey(key))
}

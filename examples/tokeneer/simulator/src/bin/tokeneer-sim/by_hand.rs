//! Takes commands from standard input while time passes.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use anyhow::Result;
use tokeneer_simulator::{Simulator, Step};

use crate::panel::Panel;

const HELP: &str = "\
enrol                          enrol the station, which a new one needs first
insert CARD outside|inside     user, guard, audit-manager or security-officer
remove outside|inside|floppy
finger CARD|stranger           put someone's finger on the reader
authorise CARD                 pass the door's checks, as a logon needs
door open|close|force
type TEXT                      OVERRIDE, ARCHIVE, UPDATE or SHUTDOWN
floppy blank|enrolment|config [KEY=VALUE]...|file PATH
card NAME [OPTION]...          issue a card, such as: card bad identity=forged
skip DURATION, clock HH:MM     move the clock on
break REQUEST FAULT, mend      spoil replies, such as: break poll not-json 1
kill, start, unplug
help, quit                     the simulator's README has the rest";

/// Says whether all went well. On a terminal a mistake has been seen, and does not count.
pub fn run(mut simulator: Simulator, is_awaited: bool) -> Result<bool> {
    let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    let panel = is_terminal.then(|| Panel::show(&mut simulator));
    let tell = |text: &str| match &panel {
        Some(panel) => panel.add(text),
        None => anstream::eprintln!("{text}"),
    };
    match &panel {
        Some(panel) => panel.add("Type `help` for the commands. A new station needs `enrol`."),
        None => crate::print_transcript(&mut simulator, true),
    }

    // Otherwise the first lines may be going to prepare the daemon's files.
    if is_terminal || is_awaited {
        simulator.start_if_new()?;
    }

    let (lines, mut is_understood) = (read_lines(), true);
    for number in 1.. {
        let Some(line) = next_line(&lines, &mut simulator)? else {
            break;
        };
        panel.iter().for_each(Panel::prompt);
        match (line.trim(), Step::parse(Path::new("input"), number, &line)) {
            ("quit", _) => break,
            ("help", _) => tell(HELP),
            (_, Ok(step)) => step.iter().for_each(|step| simulator.perform(step)),
            (_, Err(error)) => {
                is_understood = false;
                tell(&tokeneer_simulator::printable(&format!("error: {error:#}")));
            }
        }
    }
    Ok(is_terminal || crate::conclude(&simulator.report()) && is_understood)
}

/// Keeps the daemon going until there is a line, or the input ends.
fn next_line(lines: &Receiver<String>, simulator: &mut Simulator) -> Result<Option<String>> {
    while simulator.is_running() && !simulator.is_paused() {
        match lines.try_recv() {
            Err(TryRecvError::Empty) => simulator.tick()?,
            received => return Ok(received.ok()),
        }
    }
    Ok(lines.recv().ok())
}

fn read_lines() -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(64);
    std::thread::spawn(move || {
        let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}

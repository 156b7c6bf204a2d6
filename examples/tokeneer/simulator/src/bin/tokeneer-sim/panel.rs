//! The devices on a terminal of at least 80 by 24, above the line that is being typed.
//!
//! It changes no mode of the terminal, so there is nothing to restore however the program ends.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anstream::{AutoStream, ColorChoice};
use tokeneer_simulator::{Happening, Simulator, View, printable, time_of_day};

const WIDTH: usize = 79;
const HISTORY: usize = 13;
/// Below the devices, a rule, and the history.
const PROMPT_ROW: usize = 7 + 1 + HISTORY + 1;

const SAVE_CURSOR: &str = "\x1b7";
const RESTORE_CURSOR: &str = "\x1b8";
const HOME: &str = "\x1b[H";
const CLEAR_LINE: &str = "\x1b[K";
const CLEAR_BELOW: &str = "\x1b[J";

#[derive(Clone)]
pub struct Panel(Arc<Mutex<Contents>>);

struct Contents {
    view: View,
    history: VecDeque<String>,
}

impl Panel {
    /// Takes over the terminal, and keeps it up to date.
    pub fn show(simulator: &mut Simulator) -> Self {
        let panel = Self(Arc::new(Mutex::new(Contents {
            view: simulator.view().clone(),
            history: vec![String::new(); HISTORY].into(),
        })));
        panel.prompt();
        let watcher = panel.clone();
        simulator.watch(move |view, note| {
            watcher.contents().view = view.clone();
            watcher.add(&note.map(ToString::to_string).unwrap_or_default());
        });
        panel
    }

    /// Adds lines to the history, and draws everything but the prompt.
    pub fn add(&self, text: &str) {
        let mut contents = self.contents();
        for line in text.lines() {
            for part in line.chars().collect::<Vec<_>>().chunks(WIDTH) {
                contents.history.pop_front();
                contents.history.push_back(part.iter().collect());
            }
        }
        let rows = contents.rows().join(&format!("{CLEAR_LINE}\n"));
        send(&format!(
            "{SAVE_CURSOR}{HOME}{rows}{CLEAR_LINE}{RESTORE_CURSOR}"
        ));
    }

    pub fn prompt(&self) {
        send(&format!("\x1b[{PROMPT_ROW};1H{CLEAR_BELOW}> "));
        self.add("");
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Contents {
    fn rows(&self) -> Vec<String> {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let card = |name: &Option<String>| name.as_deref().map_or("empty".into(), printable);
        let mut rows = vec![format!(
            "Tokeneer ID Station  {} UTC",
            time_of_day(self.view.time)
        )];
        rows.extend(
            Happening::all_of(&self.view).map(|device| match has_colour {
                true => format!("{device:#}"),
                false => format!("{device}"),
            }),
        );
        let (outside, inside) = (card(&self.view.outside), card(&self.view.inside));
        rows.push(format!(
            "  readers  outside: {outside:<20.20}  inside: {inside:.20}"
        ));
        rows.push("─".repeat(WIDTH));
        rows.extend(self.history.iter().cloned());
        rows
    }
}

fn send(text: &str) {
    let mut stdout = io::stdout();
    _ = stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush());
}

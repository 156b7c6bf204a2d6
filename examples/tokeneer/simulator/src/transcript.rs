//! The transcript: what was done, and what changed.

use std::fmt;

use anstyle::{AnsiColor, Style};
use tokeneer::station::{Display, Latch, Position, Screen, Time};

use crate::View;

/// One line of the transcript. `{:#}` shows it in colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub time: Time,
    pub happening: Happening,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Happening {
    Action(String),
    Door(Position),
    Latch(Latch),
    Siren(bool),
    Display(Display),
    Screen(Screen),
    /// The daemon has ended, and this says how.
    Ended(String),
    /// A line of its standard error.
    Said(String),
    Failure(String),
}

impl Happening {
    pub(crate) fn between(old: &View, new: &View) -> Vec<Self> {
        let pairs = Self::all_of(old).into_iter().zip(Self::all_of(new));
        pairs
            .filter(|(old, new)| old != new)
            .map(|it| it.1)
            .collect()
    }

    /// The door, latch, alarm, display and screen.
    pub fn all_of(view: &View) -> [Self; 5] {
        [
            Self::Door(view.door),
            Self::Latch(view.outputs.latch),
            Self::Siren(view.outputs.siren),
            Self::Display(view.outputs.display),
            Self::Screen(view.outputs.screen),
        ]
    }

    /// A label, a text, and the text's style.
    fn parts(&self) -> (&'static str, String, Style) {
        let (plain, bold) = (Style::new(), Style::new().bold());
        let red = AnsiColor::Red.on_default().bold();
        let green = AnsiColor::Green.on_default().bold();
        match self {
            Self::Action(text) => ("", printable(text), bold),
            Self::Door(Position::Open) => ("door", "open".into(), AnsiColor::Yellow.on_default()),
            Self::Door(Position::Closed) => ("door", "closed".into(), plain),
            Self::Latch(Latch::Unlocked) => ("latch", "UNLOCKED".into(), green),
            Self::Latch(Latch::Locked) => ("latch", "locked".into(), plain),
            Self::Siren(true) => ("alarm", "SOUNDING".into(), red),
            Self::Siren(false) => ("alarm", "silent".into(), plain),
            Self::Display(display) => {
                let text = match display.lines() {
                    ("", line) | (line, "") => line.to_owned(),
                    (top, bottom) => format!("{top} / {bottom}"),
                };
                ("display", text, AnsiColor::Cyan.on_default())
            }
            Self::Screen(Screen::Blank) => ("screen", "(blank)".into(), plain),
            Self::Screen(screen) => ("screen", screen.text().into(), plain),
            Self::Ended(how) => ("daemon", printable(how), bold),
            Self::Said(line) => ("stderr", printable(line), plain),
            Self::Failure(cause) => ("FAILED", printable(cause), red),
        }
    }
}

impl fmt::Display for Happening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, text, style) = self.parts();
        let (dim, style) = (styled(f, Style::new().dimmed()), styled(f, style));
        if !label.is_empty() {
            write!(f, "  {dim}{label:<8}{dim:#} ")?;
        }
        write!(f, "{style}{text}{style:#}")
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dim = styled(f, Style::new().dimmed());
        write!(f, "{dim}{}{dim:#}  ", time_of_day(self.time))?;
        self.happening.fmt(f)
    }
}

fn styled(f: &fmt::Formatter<'_>, style: Style) -> Style {
    if f.alternate() { style } else { Style::new() }
}

/// `HH:MM:SS.T`, in UTC.
pub fn time_of_day(time: Time) -> String {
    let (seconds, tenths) = (time.of_day().0 / 10, time.of_day().0 % 10);
    let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
    format!("{hours:02}:{minutes:02}:{:02}.{tenths}", seconds % 60)
}

/// Escapes control characters, so that text cannot command a terminal.
pub fn printable(text: &str) -> String {
    let escape = |it: char| match it.is_control() {
        true => it.escape_default().to_string(),
        false => it.to_string(),
    };
    text.chars().map(escape).collect()
}

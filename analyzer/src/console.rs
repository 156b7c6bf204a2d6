//! The one owner of the terminal. The report goes to standard output, all else to standard error.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anstream::AutoStream;
use anyhow::Context;
use clap::ColorChoice;
use clap_cargo::style::{ERROR, HEADER, WARN};
use indicatif::{ProgressBar, ProgressStyle};

use crate::arguments::Options;
use crate::output::Format;

pub struct Console {
    color: anstream::ColorChoice,
    quiet: bool,
}

impl Console {
    pub fn new(options: &Options) -> Self {
        Self {
            color: match options.color {
                ColorChoice::Auto => anstream::ColorChoice::Auto,
                ColorChoice::Always => anstream::ColorChoice::Always,
                ColorChoice::Never => anstream::ColorChoice::Never,
            },
            quiet: options.quiet,
        }
    }

    /// The user's choice, if there was one.
    pub fn color_for_cargo(&self) -> Option<bool> {
        (self.color != anstream::ColorChoice::Auto)
            .then_some(self.color != anstream::ColorChoice::Never)
    }

    /// Prints styled text.
    pub fn print(&self, text: &str) -> anyhow::Result<()> {
        write(AutoStream::new(io::stdout().lock(), self.color), text)
    }

    /// Prints a format for programs, which has no styles and from which nothing may be stripped.
    pub fn print_verbatim(&self, text: &str) -> anyhow::Result<()> {
        write(io::stdout().lock(), text)
    }

    /// Makes room for a report that replaces the last one, if a person is reading.
    pub fn clear(&self, format: Format) {
        let is_dumb = env::var_os("TERM").is_some_and(|it| it == "dumb");
        if format == Format::Human && io::stdout().is_terminal() && !is_dumb {
            let _ = write(AutoStream::always(io::stdout().lock()), "\x1b[2J\x1b[H");
        }
    }

    /// Prints styled text where standard output belongs to the user's program.
    pub fn print_aside(&self, text: &str) {
        if !self.quiet {
            let _ = AutoStream::new(io::stderr().lock(), self.color).write_all(text.as_bytes());
        }
    }

    pub fn error(&self, error: &anyhow::Error) {
        let mut output = AutoStream::new(io::stderr().lock(), self.color);
        // There is nowhere left to report a failure of this write.
        let _ = writeln!(output, "{ERROR}error{ERROR:#}: {error:#}");
    }

    pub fn warn(&self, message: &str) {
        let mut output = AutoStream::new(io::stderr().lock(), self.color);
        let _ = writeln!(output, "{WARN}warning{WARN:#}: {message}");
    }

    /// A line in the manner of cargo's log.
    pub fn status(&self, verb: &str, object: &str) {
        if !self.quiet {
            let mut output = AutoStream::new(io::stderr().lock(), self.color);
            let _ = writeln!(output, "{HEADER}{verb:>12}{HEADER:#} {object}");
        }
    }

    /// A bar that shows only when standard error is a terminal.
    pub fn progress_bar(&self) -> ProgressBar {
        if self.quiet {
            return ProgressBar::hidden();
        }
        let template = match AutoStream::new(io::stderr(), self.color).current_choice() {
            anstream::ColorChoice::Never => "{prefix:>12} [{bar:25}] {pos}/{len}: {wide_msg}",
            _ => "{prefix:>12.cyan.bold} [{bar:25}] {pos}/{len}: {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(0)
            .with_style(style.progress_chars("=> "))
            .with_prefix("Proving");
        // Updates are throttled, so without a tick a slow function's name might never be drawn.
        bar.enable_steady_tick(Duration::from_millis(100));
        bar
    }
}

/// A reader that has had enough, such as `head`, is no error.
fn write(mut output: impl Write, text: &str) -> anyhow::Result<()> {
    match output
        .write_all(text.as_bytes())
        .and_then(|()| output.flush())
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the report"),
    }
}

//! Stops the program.

use core::fmt::{self, Display};
use core::panic::Location;
use std::io::Write;

/// Reports that `obligation` was violated, and aborts the process.
///
/// Nothing unwinds, so no `catch_unwind`, thread boundary or async runtime can swallow it, and no
/// destructor runs.
///
/// ```no_run
/// # let pressure = 0;
/// if pressure > 900 {
///     orhalt::halt("pressure_in_range", format_args!("{pressure} kPa"));
/// }
/// ```
#[cold]
#[track_caller]
pub fn halt(obligation: &str, message: impl Display) -> ! {
    let location = Location::caller();
    Violation {
        obligation,
        function: None,
        file: location.file(),
        line: location.line(),
        message: &message,
        values: &|_| {},
    }
    .halt()
}

pub(crate) struct Violation<'a> {
    pub obligation: &'a str,
    pub function: Option<&'a str>,
    pub file: &'a str,
    pub line: u32,
    pub message: &'a dyn Display,
    pub values: &'a dyn Fn(&mut dyn FnMut(&str, &dyn fmt::Debug)),
}

impl Violation<'_> {
    pub fn halt(&self) -> ! {
        // The message is the user's code, and may panic.
        let _abort = AbortOnDrop;
        // Unlike `eprint!`, this is not captured in tests and does not panic on a closed stream.
        let _ = write!(std::io::stderr().lock(), "{self}");
        std::process::abort()
    }
}

/// How a report's first line starts and ends, around the obligation.
pub(crate) const HEADLINE: (&str, &str) = ("orhalt: halting, obligation \"", "\" was violated");

/// What precedes the function in a report.
pub(crate) const FUNCTION: &str = "  function: ";

impl Display for Violation<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}{}{}", HEADLINE.0, self.obligation, HEADLINE.1)?;
        if let Some(function) = self.function {
            writeln!(out, "{FUNCTION}{function}")?;
        }
        writeln!(out, "  location: {}:{}", self.file, self.line)?;
        writeln!(out, "  message:  {}", self.message)?;
        (self.values)(&mut |name, value| _ = writeln!(out, "  value:    {name} = {value:?}"));
        Ok(())
    }
}

struct AbortOnDrop;

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        std::process::abort();
    }
}

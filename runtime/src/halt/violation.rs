//! What was violated and where, and its printed form.

use core::fmt::{self, Debug, Display, Write};
use core::panic::Location;

/// How a report's first line starts and ends, around the obligation.
pub(crate) const HEADLINE: (&str, &str) = ("orhalt: halting, obligation \"", "\" was violated");

/// What precedes the function in a report.
pub(crate) const FUNCTION: &str = "  function: ";

/// Calls its argument with each variable's name and value.
type Values<'a> = dyn Fn(&mut dyn FnMut(&str, &dyn Debug)) + 'a;

/// Why the program halts.
///
/// It displays as the whole report, with control characters escaped and no final newline. The
/// accessors give the text unescaped.
pub struct Violation<'a> {
    pub(crate) obligation: &'a str,
    pub(crate) function: Option<&'a str>,
    pub(crate) file: &'a str,
    pub(crate) line: u32,
    pub(crate) message: &'a dyn Display,
    /// Already redacted; often empty.
    pub(crate) values: &'a Values<'a>,
}

impl<'a> Violation<'a> {
    /// A violation that belongs to no annotated function.
    pub(crate) fn at(
        location: &'a Location<'a>,
        obligation: &'a str,
        message: &'a dyn Display,
    ) -> Self {
        Self {
            obligation,
            function: None,
            file: location.file(),
            line: location.line(),
            message,
            values: &|_| {},
        }
    }

    /// The obligation's name.
    pub fn obligation(&self) -> &'a str {
        self.obligation
    }

    /// The path of the function whose check failed. A halt by hand, a deadline and a panic have
    /// none.
    pub fn function(&self) -> Option<&'a str> {
        self.function
    }

    /// The source file of the annotation, call or panic.
    pub fn file(&self) -> &'a str {
        self.file
    }

    /// The line in [`file`](Self::file).
    pub fn line(&self) -> u32 {
        self.line
    }

    /// What went wrong, such as a checker's error.
    pub fn message(&self) -> &'a dyn Display {
        self.message
    }
}

impl Display for Violation<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = HEADLINE;
        write!(out, "{before}{}{after}", OneLine(self.obligation))?;
        if let Some(function) = self.function {
            write!(out, "\n{FUNCTION}{}", OneLine(function))?;
        }
        write!(out, "\n  location: {}:{}", OneLine(self.file), self.line)?;
        write!(out, "\n  message:  {}", OneLine(self.message))?;
        let mut result = Ok(());
        (self.values)(&mut |name, value| {
            result = result.and_then(|()| {
                out.write_str("\n  value:    ")?;
                write!(Escaping(out), "{name} = {value:?}")
            });
        });
        result
    }
}

impl Debug for Violation<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Violation")
            .field("obligation", &self.obligation)
            .field("function", &self.function)
            .field("file", &self.file)
            .field("line", &self.line)
            .field("message", &format_args!("{}", OneLine(self.message)))
            .finish_non_exhaustive()
    }
}

/// Displays text so that it can neither start a line of its own nor steer a terminal.
pub(crate) struct OneLine<T>(pub T);

impl<T: Display> Display for OneLine<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(Escaping(out), "{}", self.0)
    }
}

struct Escaping<'a, 'b>(&'a mut fmt::Formatter<'b>);

impl Write for Escaping<'_, '_> {
    fn write_str(&mut self, mut text: &str) -> fmt::Result {
        while let Some((index, found)) = text.char_indices().find(|(_, it)| is_disruptive(*it)) {
            write!(self.0, "{}{}", &text[..index], found.escape_default())?;
            text = &text[index + found.len_utf8()..];
        }
        self.0.write_str(text)
    }
}

/// Control characters, Unicode's line and paragraph separators, and its changes of direction.
fn is_disruptive(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

//! Prints a violation's message and values to plain text, which any thread can read.
//!
//! `Display` and `Debug` are the user's code. They run once, and whatever they have printed when
//! they fail or time runs out is kept.

use std::fmt::{self, Write};
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parking_lot::Mutex;

use super::Violation;

/// The most bytes that are kept of a message or value.
const LONGEST: usize = 16 * 1024;

/// The most bytes of stack that printing one may use. A cyclic value could overflow the stack long
/// before it has printed too much, and that would end the process without its hooks.
const DEEPEST: usize = 64 * 1024;

/// Ends a message or value that was not printed to its end.
pub const INCOMPLETE: &str = "[incomplete]";

/// The parts of a violation that take no code of the user's to read.
#[derive(Clone, Copy)]
pub struct Heading<'a> {
    pub obligation: &'a str,
    pub function: Option<&'a str>,
    pub file: &'a str,
    pub line: u32,
}

impl<'a> Heading<'a> {
    pub fn of(violation: &Violation<'a>) -> Self {
        Self {
            obligation: violation.obligation,
            function: violation.function,
            file: violation.file,
            line: violation.line,
        }
    }

    pub fn with(self, message: &'a dyn fmt::Display) -> Violation<'a> {
        Violation {
            obligation: self.obligation,
            function: self.function,
            file: self.file,
            line: self.line,
            message,
            values: &|_| {},
        }
    }
}

pub struct Report<'a> {
    pub heading: Heading<'a>,
    pub message: String,
    pub values: Vec<(String, String)>,
}

impl Report<'_> {
    pub fn as_violation<T>(&self, read: impl FnOnce(&Violation<'_>) -> T) -> T {
        read(&Violation {
            values: &|visit| {
                for (name, value) in &self.values {
                    visit(name, &format_args!("{value}"));
                }
            },
            ..self.heading.with(&self.message)
        })
    }

    pub fn text(&self) -> String {
        self.as_violation(|violation| violation.to_string())
    }
}

/// The report of `violation`, printed on this thread with no limit on time.
pub fn text_of(violation: &Violation<'_>) -> String {
    let draft = Draft::new();
    draft.fill(violation);
    draft.report(Heading::of(violation)).text()
}

/// The message and then the values, as far as they are printed. The user's code never runs under
/// the lock.
pub struct Draft(Mutex<Vec<Entry>>);

#[derive(Default)]
struct Entry {
    name: String,
    text: String,
    is_truncated: bool,
    is_finished: bool,
}

impl Draft {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn fill(&self, violation: &Violation<'_>) {
        self.add("", format_args!("{}", violation.message));
        (violation.values)(&mut |name, value| self.add(name, format_args!("{value:?}")));
    }

    fn add(&self, name: &str, text: fmt::Arguments<'_>) {
        self.0.lock().push(Entry {
            name: name.to_owned(),
            ..Entry::default()
        });
        let mut out = LastEntry {
            draft: self,
            stack_start: stack_position(),
        };
        match catch_unwind(AssertUnwindSafe(|| out.write_fmt(text))) {
            Ok(result) => self.edit_last(|entry| entry.is_finished = result.is_ok()),
            // Dropping the payload could panic again.
            Err(payload) => mem::forget(payload),
        }
    }

    fn edit_last<T>(&self, edit: impl FnOnce(&mut Entry) -> T) -> T {
        edit(self.0.lock().last_mut().expect("`add` pushes an entry"))
    }

    pub fn report<'a>(&self, heading: Heading<'a>) -> Report<'a> {
        let entries = self.0.lock();
        let values = entries.iter().skip(1);
        Report {
            heading,
            message: entries.first().unwrap_or(&Entry::default()).shown(),
            values: values.map(|it| (it.name.clone(), it.shown())).collect(),
        }
    }
}

impl Entry {
    fn shown(&self) -> String {
        if self.is_finished && !self.is_truncated {
            return self.text.clone();
        }
        let gap = if self.text.is_empty() { "" } else { " " };
        format!("{}{gap}{INCOMPLETE}", self.text)
    }

    fn append(&mut self, text: &str) -> fmt::Result {
        let room = LONGEST - self.text.len();
        if !self.is_truncated {
            let mut ends = (0..=room.min(text.len())).rev();
            let end = ends.find(|end| text.is_char_boundary(*end)).unwrap_or(0);
            self.text.push_str(&text[..end]);
            self.is_truncated = end < text.len();
        }
        // The error is what ends an endless or cyclic value.
        if self.is_truncated {
            return Err(fmt::Error);
        }
        Ok(())
    }
}

struct LastEntry<'a> {
    draft: &'a Draft,
    stack_start: usize,
}

impl Write for LastEntry<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.draft.edit_last(|entry| {
            entry.is_truncated |= stack_position().abs_diff(self.stack_start) > DEEPEST;
            entry.append(text)
        })
    }
}

fn stack_position() -> usize {
    let local = 0_u8;
    std::hint::black_box(&raw const local).addr()
}

//! Scenario files: one command on each line.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::command::Command;
use crate::parse;

/// The longest file that is read, in bytes.
const LONGEST_FILE: u64 = 4 * 1024 * 1024;

/// A list of actions and expectations.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub steps: Vec<Step>,
}

/// One command.
#[derive(Clone, Debug)]
pub struct Step {
    /// `FILE:LINE`.
    pub place: String,
    /// The command, without its comment.
    pub text: String,
    pub(crate) command: Command,
}

impl Scenario {
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = String::from_utf8(read_file(path)?);
        let text = text.with_context(|| format!("{} is not UTF-8", path.display()))?;
        Self::parse(path, &text)
    }

    /// The error names each line that is wrong. Files that the text names are found beside `path`.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self> {
        let (mut steps, mut errors) = (Vec::new(), Vec::new());
        for (number, line) in (1..).zip(text.lines()) {
            match Step::parse(path.as_ref(), number, line) {
                Ok(step) => steps.extend(step),
                Err(error) => errors.push(format!("{error:#}")),
            }
        }
        if !errors.is_empty() {
            bail!(errors.join("\n"));
        }
        ensure!(
            !steps.is_empty(),
            "{} has no commands",
            path.as_ref().display()
        );
        Ok(Self { steps })
    }
}

impl Step {
    /// Gives `None` for a comment or an empty line.
    pub fn parse(path: &Path, number: usize, line: &str) -> Result<Option<Self>> {
        let place = format!("{}:{number}", path.display());
        let words = shlex::split(line.trim_start_matches('\u{feff}').trim());
        let words = words.with_context(|| format!("{place}: a quotation mark is not closed"))?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        if words.is_empty() {
            return Ok(None);
        }
        let command = parse::command(&words, path.parent().unwrap_or(path));
        Ok(Some(Self {
            command: command.with_context(|| place.clone())?,
            text: words.join(" "),
            place,
        }))
    }
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LONGEST_FILE + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    let is_short = bytes.len() as u64 <= LONGEST_FILE;
    ensure!(
        is_short,
        "{} is longer than {LONGEST_FILE} bytes",
        path.display()
    );
    Ok(bytes)
}

//! All that is printed for people. Text from a device or a file cannot control their terminal.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::Serialize;
use tokeneer::audit::Entry;
use tokeneer::disk::LogDirectory;
use tokeneer::station::{Event, Time};

use super::FAULT;

/// The start of the year 10000, which RFC 3339 cannot write.
const END_OF_DATES: Time = Time(2_534_023_008_000);

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn tell(message: &str) {
    _ = writeln!(io::stderr(), "tokeneer: {}", escaped(message));
}

pub fn tell_of(event: &Event) {
    tell(&format!("{}: {}", name(event.kind), event.text));
}

/// Prints the log. A station may be writing to it.
pub fn log(directory: &LogDirectory) -> Result<ExitCode> {
    let files = directory.list().context("cannot read the audit log")?;
    let mut is_whole = true;
    let mut complain = |message: String| {
        tell(&message);
        is_whole = false;
    };
    for pair in files.windows(2).filter(|pair| pair[1] - pair[0] != 1) {
        let missing = directory.path(pair[0] + 1);
        complain(format!("{} is missing", missing.display()));
    }
    for &file in &files {
        let contents = match directory.read(file) {
            // It has just been archived.
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            other => other.context("cannot read the audit log")?,
        };
        let mut entries = Vec::new();
        for (number, line) in (1..).zip(contents.split_inclusive(|byte| *byte == b'\n')) {
            match serde_json::from_slice(line) {
                Ok(entry) => entries.push(entry),
                // It is being written, or was when the station was killed.
                Err(_) if !line.ends_with(b"\n") && files.last() == Some(&file) => {}
                Err(_) => complain(format!(
                    "{}:{number} is not an entry: {:.200}",
                    directory.path(file).display(),
                    String::from_utf8_lossy(line.trim_ascii_end())
                )),
            }
        }
        match print(&entries) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
            other => other.context("cannot print the audit log")?,
        }
    }
    Ok(ExitCode::from(if is_whole { 0 } else { FAULT }))
}

fn print(entries: &[Entry]) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for Entry { time, event } in entries {
        let user = (event.user).map_or("-".into(), |id| format!("{}/{}", id.issuer.0, id.serial));
        let line = format!(
            "{}  {:11}  {:25}  {user:7}  {}",
            date(*time),
            name(event.severity),
            name(event.kind),
            escaped(&event.text)
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    out.flush()
}

fn date(time: Time) -> String {
    if time >= END_OF_DATES {
        return format!("{} tenths", time.0);
    }
    let second = SystemTime::UNIX_EPOCH + Duration::from_secs(time.0 / 10);
    let second = humantime::format_rfc3339_seconds(second).to_string();
    format!("{}.{}Z", second.trim_end_matches('Z'), time.0 % 10)
}

/// What a variant is called in the log's files.
fn name(variant: impl Serialize) -> String {
    let value = serde_json::to_value(variant).unwrap_or_default();
    value.as_str().unwrap_or_default().to_owned()
}

fn escaped(text: &str) -> String {
    let escape = |it| match it {
        '"' | '\'' => String::from(it),
        _ => it.escape_debug().collect(),
    };
    text.chars().map(escape).collect()
}

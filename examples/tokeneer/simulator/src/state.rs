//! The daemon's files: filling them before it starts, and reading its audit log.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tokeneer::audit::Entry;
use tokeneer::disk::{LogDirectory, StateDirectory};
use tokeneer::station::ledger::{FILE_ENTRIES, MOST_FILES};
use tokeneer::station::{Event, Kind, Time};

/// The station's defaults, in the form of a file.
const DEFAULT_CONFIG: [(&str, &str); 13] = [
    ("alarm_silent_seconds", "1"),
    ("latch_unlock_seconds", "15"),
    ("token_removal_seconds", "10"),
    ("finger_wait_seconds", "10"),
    ("enclave_clearance", "unmarked"),
    ("working_start", "00:06"),
    ("working_end", "00:00"),
    ("max_auth_duration", "02:00"),
    ("policy", "allhours"),
    ("minimum_entry_class", "unmarked"),
    ("minimum_preserved_log_kib", "256"),
    ("log_alarm_threshold_kib", "25"),
    ("system_far", "1000"),
];

/// A place in the audit log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    file: u64,
    lines: usize,
}

/// The default configuration with some changes, which may be wrong. An empty value drops its key.
pub fn config(changes: &[(String, String)]) -> Vec<u8> {
    let is_kept = |(key, _): &(&str, &str)| changes.iter().all(|it| it.0 != *key);
    let changes = changes.iter().map(|(key, value)| (&**key, &**value));
    let mut text = String::new();
    for (key, value) in DEFAULT_CONFIG.into_iter().filter(is_kept).chain(changes) {
        _ = match value.parse::<i128>() {
            _ if value.is_empty() => continue,
            Ok(number) => writeln!(text, "{key} = {number}"),
            Err(_) => writeln!(text, "{key} = {}", json!(value)),
        };
    }
    text.into()
}

/// Makes a log of this many entries, and gives its end.
pub fn fill_log(state: &Path, entries: u32, time: Time) -> Result<Cursor> {
    let most = MOST_FILES * FILE_ENTRIES;
    ensure!(entries <= most, "a log has at most {most} entries");
    fs::create_dir_all(state.join("log"))?;
    let log = log_of(state);
    ensure!(log.list()?.is_empty(), "there is a log already");
    let event = Event::new(Kind::ScreenChanged, None, "");
    let line = serde_json::to_string(&Entry { time, event })? + "\n";
    let mut end = Cursor::default();
    for (file, first) in (0..).zip((0..entries).step_by(FILE_ENTRIES as usize)) {
        let lines = (entries - first).min(FILE_ENTRIES) as usize;
        fs::write(log.path(file), line.repeat(lines))?;
        end = Cursor { file, lines };
    }
    Ok(end)
}

pub fn log_of(state: &Path) -> LogDirectory {
    StateDirectory::new(state).log()
}

/// The entries after `start`, each with the place that follows it.
pub fn read_log(state: &Path, start: Cursor) -> Result<Vec<(Cursor, Entry)>> {
    let (log, mut entries) = (log_of(state), Vec::new());
    for file in log.list()?.into_iter().filter(|file| *file >= start.file) {
        let bytes = log.read(file)?;
        for (lines, line) in (1..).zip(bytes.split_inclusive(|byte| *byte == b'\n')) {
            let cursor = Cursor { file, lines };
            if cursor > start {
                let place = || format!("{}:{lines}", log.path(file).display());
                entries.push((cursor, serde_json::from_slice(line).with_context(place)?));
            }
        }
    }
    Ok(entries)
}

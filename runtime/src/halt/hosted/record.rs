//! The JSON Lines record of halts.
//!
//! It avoids serde_json, whose `PartialEq` impls for numbers and strings would change type
//! inference in every crate that uses this one.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, process};

use parking_lot::Mutex;

use super::panics;
use super::report::Report;

/// Changes when a field is removed or changes its meaning, and not when one is added.
const FORMAT: u8 = 1;

static RECORD: Mutex<Option<Arc<File>>> = Mutex::new(None);

/// Makes a halt append one line of JSON to the file at `path`, and flush it to disk.
///
/// The file is opened now, and created if need be. A later call replaces it. `docs/halting.md` in
/// the repository lists the fields. With `panic = "abort"` this installs a panic hook, so that a
/// panic is recorded too.
///
/// # Errors
///
/// If the file cannot be opened for appending. An earlier record then stays in use.
///
/// ```no_run
/// orhalt::record_halts("/var/lib/pump/halts.jsonl")?;
/// # std::io::Result::Ok(())
/// ```
pub fn record_halts(path: impl AsRef<Path>) -> io::Result<()> {
    let path = path.as_ref();
    let mut file = OpenOptions::new().append(true).create(true).open(path)?;
    // These two are precautions, which need a right to read that the program may lack.
    if file.metadata()?.len() > 0 && ends_inside_a_line(path).unwrap_or(false) {
        file.write_all(b"\n")?;
    }
    let _ = flush_directory_entry(path);
    panics::catch_fatal_panics();
    *RECORD.lock() = Some(Arc::new(file));
    Ok(())
}

/// A full disk or a loss of power can leave half a line, which must not spoil the next.
fn ends_inside_a_line(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last != *b"\n")
}

fn flush_directory_entry(path: &Path) -> io::Result<()> {
    let mut directory = fs::canonicalize(path)?;
    directory.pop();
    File::open(directory)?.sync_all()
}

pub fn file() -> Option<Arc<File>> {
    RECORD.lock().clone()
}

pub fn append(mut file: &File, report: &Report<'_>) -> io::Result<()> {
    // One write, so that processes that share the file do not mix their lines.
    file.write_all(line(report).as_bytes())?;
    match file.sync_all() {
        // A pipe or a terminal has no disk behind it.
        Err(error) if error.kind() == ErrorKind::InvalidInput => Ok(()),
        result => result,
    }
}

fn line(report: &Report<'_>) -> String {
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let mut line = String::new();
    {
        let mut object = write_json::object(&mut line);
        object
            .number("format", FORMAT.into())
            .number("unix_time_ms", time.as_millis() as f64)
            .number("pid", process::id().into())
            .string("obligation", report.heading.obligation);
        match report.heading.function {
            Some(function) => object.string("function", function),
            None => object.null("function"),
        };
        object
            .string("file", report.heading.file)
            .number("line", report.heading.line.into())
            .string("message", &report.message);
        let mut values = object.object("values");
        for (name, value) in &report.values {
            values.string(name, value);
        }
    }
    // JSON allows these two in a string, but some readers end a line at them.
    let line = line.replace('\u{2028}', "\\u2028");
    line.replace('\u{2029}', "\\u2029") + "\n"
}

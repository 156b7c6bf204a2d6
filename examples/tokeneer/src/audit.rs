//! The audit log: entries as lines of JSON, in the files that a [`Ledger`] chooses.

use std::io;

use serde::{Deserialize, Serialize};

use crate::station::ledger::{Ledger, Place};
use crate::station::{Event, Kind, Time};
use crate::storage::LogFiles;

/// An event's text is cut to this many bytes, since it may come from a device or a keyboard.
const LONGEST_TEXT: usize = 150;

/// One line of the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub time: Time,
    #[serde(flatten)]
    pub event: Event,
}

/// The log, with its alarm.
pub struct AuditLog {
    files: Box<dyn LogFiles + Send>,
    ledger: Ledger,
    /// The number of the newest file.
    current: u64,
    /// The number of entries at which the alarm is set.
    pub threshold: u32,
    /// The archive that is yet to be read back.
    archive: Option<Vec<u8>>,
    /// The first error of a file.
    cause: String,
}

impl AuditLog {
    /// Goes on from the files that are there. It fails if they cannot be one log.
    pub fn open(mut files: Box<dyn LogFiles + Send>, threshold: u32) -> io::Result<Self> {
        let numbers = files.list()?;
        if let Some(pair) = numbers.windows(2).find(|pair| pair[1] - pair[0] != 1) {
            let message = format!("file {} of the audit log is missing", pair[0] + 1);
            return Err(io::Error::other(message));
        }
        let entries = match numbers.last() {
            Some(current) => files
                .read(*current)?
                .iter()
                .filter(|it| **it == b'\n')
                .count(),
            None => 0,
        };
        let count = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        let oldest = numbers.first().copied().unwrap_or(0);
        let ledger = Ledger::new(
            oldest,
            count(numbers.len().saturating_sub(1)),
            count(entries),
        )
        .ok_or_else(|| io::Error::other("the audit log has too many files or entries"))?;
        Ok(Self {
            files,
            ledger,
            current: numbers.last().copied().unwrap_or(oldest),
            threshold,
            archive: None,
            cause: String::new(),
        })
    }

    pub fn is_alarming(&self) -> bool {
        self.ledger.is_alarming()
    }

    /// Why a file could not be written or deleted, if that has ever happened.
    pub fn fault(&self) -> Option<&str> {
        self.ledger.has_fault().then_some(&self.cause)
    }

    /// Adds the events, and returns once they are safely stored.
    pub fn record(&mut self, time: Time, events: Vec<Event>) {
        if events.is_empty() {
            return;
        }
        for event in events {
            self.add(time, event);
        }
        let synced = self.files.sync();
        self.report(synced);
    }

    fn add(&mut self, time: Time, mut event: Event) {
        let was_alarming = self.is_alarming();
        let place = self.ledger.add(self.threshold);
        if place.file != self.current && !self.begin_file(place) {
            return;
        }
        while event.text.len() > LONGEST_TEXT {
            event.text.pop();
        }
        let line = serde_json::to_string(&Entry { time, event }).map_err(io::Error::other);
        let written = line.and_then(|line| self.files.append(place.file, (line + "\n").as_bytes()));
        self.report(written);
        if let Some(file) = place.dropped {
            let text = format!("file {file} was dropped");
            self.add(time, Event::new(Kind::LogTruncated, None, &text));
        }
        if self.is_alarming() && !was_alarming {
            self.add(time, Event::new(Kind::AuditAlarmRaised, None, ""));
        }
    }

    /// After a fault no file is begun. It might be one too many, and the log would not open again.
    fn begin_file(&mut self, place: Place) -> bool {
        self.delete(place.dropped);
        if !self.ledger.has_fault() {
            self.current = place.file;
        }
        self.current == place.file
    }

    /// Stops at a fault, so that the files that are left have no gap.
    fn delete(&mut self, files: impl IntoIterator<Item = u64>) {
        for file in files {
            if !self.ledger.has_fault() {
                let deleted = self.files.delete(file);
                self.report(deleted);
            }
        }
    }

    /// Gives `write` the oldest full files, one after another.
    pub fn start_archive(
        &mut self,
        write: impl FnOnce(&[u8]) -> Result<(), String>,
    ) -> Result<(), String> {
        self.archive = None;
        let mut archive = Vec::new();
        for file in self.ledger.start_archive().numbers() {
            let contents = self.files.read(file);
            archive.extend(contents.map_err(|error| format!("file {file}: {error}"))?);
        }
        write(&archive)?;
        self.archive = Some(archive);
        Ok(())
    }

    /// Deletes the archive's files, if `read` is what was written.
    pub fn finish_archive(&mut self, time: Time, read: &[u8]) -> Result<(), String> {
        let written = self.archive.take().ok_or("no archive was written")?;
        let was_alarming = self.is_alarming();
        let files = self.ledger.finish_archive(&written, read, self.threshold);
        let files = files.ok_or("the floppy does not hold what was written")?;
        self.delete(files.numbers());
        if let Some(cause) = self.fault() {
            return Err(cause.to_owned());
        }
        if was_alarming && !self.is_alarming() {
            self.record(time, vec![Event::new(Kind::AuditAlarmSilenced, None, "")]);
        }
        Ok(())
    }

    fn report(&mut self, outcome: io::Result<()>) {
        if let (Err(error), false) = (&outcome, self.ledger.has_fault()) {
            self.cause = format!("a file of the audit log failed: {error}");
        }
        self.ledger.report(outcome.is_ok());
    }
}

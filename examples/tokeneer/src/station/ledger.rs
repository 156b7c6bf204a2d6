//! The audit log's bookkeeping: which files it has, and when its alarm sounds.
//!
//! Files are numbered in the order in which they were begun. The log is some full files, and then
//! the current one.

use orhalt::satisfies;

/// How many entries a file takes.
pub const FILE_ENTRIES: u32 = 1024;
/// How many files the log has at most, with the current one.
pub const MOST_FILES: u32 = 17;
/// How many files an archive takes at most.
const ARCHIVE_FILES: u32 = 4;

/// What the log holds.
#[satisfies("ledger_in_range", "no_silent_loss", "alarm_stays", "fault_stays")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ledger {
    pub(crate) oldest: u64,
    pub(crate) full_files: u32,
    /// The entries in the current file.
    pub(crate) entries: u32,
    /// How many of the oldest files are in an archive that is yet to be read back.
    pub(crate) copied: u32,
    pub(crate) alarm: bool,
    pub(crate) fault: bool,
}

/// Some files with numbers that follow each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Files {
    pub first: u64,
    pub count: u32,
}

/// Where an entry goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: u64,
    /// The file that must be deleted to make room.
    pub dropped: Option<u64>,
}

impl Ledger {
    /// The log as it was found at the start, unless that is more than a log can hold.
    #[satisfies("no_panic")]
    pub fn new(oldest: u64, full_files: u32, entries: u32) -> Option<Self> {
        if full_files >= MOST_FILES || entries > FILE_ENTRIES {
            return None;
        }
        Some(Self {
            oldest,
            full_files,
            entries,
            copied: 0,
            alarm: false,
            fault: false,
        })
    }

    #[satisfies("no_panic")]
    pub fn is_alarming(&self) -> bool {
        self.alarm
    }

    /// Whether a file could not be written or deleted.
    #[satisfies("no_panic")]
    pub fn has_fault(&self) -> bool {
        self.fault
    }

    #[satisfies("no_panic")]
    fn size(&self) -> u32 {
        self.full_files * FILE_ENTRIES + self.entries
    }

    /// Finds room for one entry. The alarm is set once the log has `threshold` of them.
    #[satisfies("alarm_at_threshold", "drop_is_recorded", "no_panic")]
    pub fn add(&mut self, threshold: u32) -> Place {
        let mut dropped = None;
        if self.entries == FILE_ENTRIES {
            self.entries = 0;
            if self.full_files + 1 < MOST_FILES {
                self.full_files += 1;
            } else {
                dropped = Some(self.oldest);
                self.oldest = self.oldest.wrapping_add(1);
                self.copied = self.copied.saturating_sub(1);
                self.alarm = true;
            }
        }
        self.entries += 1;
        self.alarm |= self.size() >= threshold;
        let file = self.oldest.wrapping_add(self.full_files.into());
        Place { file, dropped }
    }

    /// Chooses the files of an archive.
    #[satisfies("no_panic")]
    pub fn start_archive(&mut self) -> Files {
        self.copied = self.full_files.min(ARCHIVE_FILES);
        Files {
            first: self.oldest,
            count: self.copied,
        }
    }

    /// Gives the files to delete, if the archive reads back as it was written.
    #[satisfies("deletes_only_copies", "no_panic")]
    pub fn finish_archive(&mut self, written: &[u8], read: &[u8], threshold: u32) -> Option<Files> {
        let files = Files {
            first: self.oldest,
            count: std::mem::take(&mut self.copied),
        };
        if written != read {
            return None;
        }
        self.oldest = self.oldest.wrapping_add(files.count.into());
        self.full_files -= files.count;
        self.alarm &= self.size() >= threshold;
        Some(files)
    }

    /// Takes note of how an operation on a file went.
    #[satisfies("fault_is_recorded", "no_panic")]
    pub fn report(&mut self, succeeded: bool) {
        self.fault = self.fault || !succeeded;
    }
}

impl Files {
    pub fn numbers(self) -> impl Iterator<Item = u64> {
        (0..self.count).map(move |offset| self.first.wrapping_add(offset.into()))
    }
}

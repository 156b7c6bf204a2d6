//! Security property 4: audit data is never lost without the audit alarm.

use orhalt::spec::implies;
use orhalt::{checks, defines};

use crate::station::ledger::{Files, Ledger, Place};

fn size(ledger: &Ledger) -> u64 {
    u64::from(ledger.full_files) * 1024 + u64::from(ledger.entries)
}

/// How many of the oldest files have gone.
fn gone(old: &Ledger, new: &Ledger) -> u64 {
    new.oldest.wrapping_sub(old.oldest)
}

/// The log has at most 17 files of 1,024 entries, and an archive only some of its full ones.
#[defines("ledger_in_range")]
fn ledger_in_range(new_self: &Ledger) -> bool {
    new_self.full_files < 17 && new_self.entries <= 1024 && new_self.copied <= new_self.full_files
}

/// Entries leave the log only as its oldest files. Those are in an archive, or the alarm is on.
#[defines("no_silent_loss")]
fn no_silent_loss(old_self: &Ledger, new_self: &Ledger) -> bool {
    let gone = gone(old_self, new_self);
    gone <= old_self.full_files.into()
        && size(new_self) + gone * 1024 >= size(old_self)
        && (gone <= old_self.copied.into() || new_self.alarm)
}

/// Only the end of an archive clears the alarm.
#[defines("alarm_stays")]
fn alarm_stays(old_self: &Ledger, new_self: &Ledger) -> bool {
    let is_archived =
        gone(old_self, new_self) == u64::from(old_self.copied) && new_self.copied == 0;
    let is_cleared = old_self.alarm && !new_self.alarm;
    implies(is_cleared, is_archived && size(new_self) <= size(old_self))
}

/// The alarm is on once the log has reached the threshold.
#[checks("alarm_at_threshold")]
fn alarm_at_threshold(new_self: &Ledger, threshold: u32) -> bool {
    implies(size(new_self) >= threshold.into(), new_self.alarm)
}

/// An entry goes to the current file. Only the oldest is dropped for it, and then the alarm is on.
#[checks("drop_is_recorded")]
fn drop_is_recorded(old_self: &Ledger, new_self: &Ledger, result: &Place) -> bool {
    let is_dropped = |file| file == old_self.oldest && new_self.alarm;
    result.file.wrapping_sub(new_self.oldest) == u64::from(new_self.full_files)
        && gone(old_self, new_self) == u64::from(result.dropped.is_some())
        && result.dropped.is_none_or(is_dropped)
}

/// Files are deleted only if they were copied, and the copy reads back as it was written. The alarm
/// is cleared only then, and only below the threshold.
#[checks("deletes_only_copies")]
fn deletes_only_copies(
    old_self: &Ledger,
    new_self: &Ledger,
    written: &[u8],
    read: &[u8],
    threshold: u32,
    result: &Option<Files>,
) -> bool {
    let is_cleared = old_self.alarm && !new_self.alarm;
    let Some(files) = result else {
        return gone(old_self, new_self) == 0 && !is_cleared;
    };
    written == read
        && files.first == old_self.oldest
        && files.count <= old_self.copied
        && implies(is_cleared, size(new_self) < threshold.into())
}

/// A failure of a file sets the fault flag.
#[checks("fault_is_recorded")]
fn fault_is_recorded(new_self: &Ledger, succeeded: bool) -> bool {
    succeeded || new_self.fault
}

/// Once it is set, the fault flag stays set.
#[defines("fault_stays")]
fn fault_stays(old_self: &Ledger, new_self: &Ledger) -> bool {
    implies(old_self.fault, new_self.fault)
}

//! The audit log at its limits.

use std::ops::Range;

use tokeneer::audit::{AuditLog, Entry};
use tokeneer::station::{Event, Kind, Severity, Time};

use crate::rig::{Call, Shared, Trouble};

const NEVER: u32 = u32::MAX;

/// A log on files that an earlier run has left.
struct Log {
    files: Shared,
    log: AuditLog,
}

/// Full files with these numbers, and then one with `entries`.
fn files(full: Range<u64>, entries: usize) -> Shared {
    let files = Shared::default();
    for file in full.start..=full.end {
        let count = if file == full.end { entries } else { 1024 };
        let line = format!("an entry of file {file}\n").into_bytes();
        files.lock().log.insert(file, vec![line; count]);
    }
    files
}

impl Log {
    fn open(files: Shared, threshold: u32) -> Self {
        let log = AuditLog::open(Box::new(files.clone()), threshold).unwrap();
        Self { files, log }
    }

    fn add(&mut self, count: usize) {
        self.log
            .record(Time(7), vec![Event::new(Kind::DoorOpened, None, ""); count]);
    }

    fn archive(&mut self) -> Vec<u8> {
        let mut floppy = Vec::new();
        let write = |archive: &[u8]| {
            floppy.extend(archive);
            Ok(())
        };
        self.log.start_archive(write).unwrap();
        floppy
    }

    fn numbers(&self) -> Vec<u64> {
        self.files.lock().log.keys().copied().collect()
    }

    fn size(&self) -> usize {
        self.files.lock().log_size()
    }

    /// The last entries of the current file.
    fn last<const N: usize>(&self) -> [Event; N] {
        let world = self.files.lock();
        let lines = world
            .log
            .values()
            .last()
            .unwrap()
            .last_chunk::<N>()
            .unwrap();
        lines
            .each_ref()
            .map(|line| serde_json::from_slice::<Entry>(line).unwrap().event)
    }

    fn fail_once(&self, call: Call) {
        self.files
            .lock()
            .troubles
            .insert(call, (Trouble::Failed, 1));
    }
}

#[test]
fn seventeen_files_of_1024_entries_fit_and_one_more_drops_the_oldest() {
    let mut log = Log::open(Shared::default(), NEVER);
    log.add(17 * 1024);
    assert_eq!(log.numbers(), Vec::from_iter(0..17));
    assert!(log.files.lock().log.values().all(|file| file.len() == 1024));
    assert!(!log.log.is_alarming());

    log.add(1);
    assert_eq!(log.numbers(), Vec::from_iter(1..18));
    assert!(log.log.is_alarming());
    let [entry, truncated, raised] = log.last();
    assert_eq!(
        (entry.kind, raised.kind),
        (Kind::DoorOpened, Kind::AuditAlarmRaised)
    );
    assert_eq!(
        (truncated.kind, truncated.severity),
        (Kind::LogTruncated, Severity::Critical)
    );
    assert_eq!(truncated.text, "file 0 was dropped");
}

#[test]
fn the_alarm_is_raised_by_the_entry_that_reaches_the_threshold() {
    for threshold in [1, 100, 1024, 1025] {
        let mut log = Log::open(Shared::default(), threshold);
        log.add(threshold as usize - 1);
        assert!(!log.log.is_alarming());
        log.add(1);
        assert!(log.log.is_alarming());
        assert_eq!(log.last().map(|it| it.kind), [Kind::AuditAlarmRaised]);
        log.add(1);
        assert_eq!(log.size(), threshold as usize + 2, "it is logged only once");
    }
}

#[test]
fn only_a_restart_or_an_archive_lets_a_higher_threshold_clear_the_alarm() {
    let mut log = Log::open(files(0..0, 200), 100);
    log.add(1);
    log.log.threshold = 1000;
    log.add(1);
    assert!(log.log.is_alarming());
    for (threshold, is_alarming) in [(1000, false), (100, true)] {
        let mut log = Log::open(log.files.clone(), threshold);
        log.add(1);
        assert_eq!(log.log.is_alarming(), is_alarming);
    }
}

#[test]
fn an_archive_takes_up_to_four_full_files_and_never_the_current_one() {
    for (full, taken) in [(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (5, 4), (16, 4)] {
        let mut log = Log::open(files(10..10 + full, 1024), NEVER);
        let oldest = (10..10 + taken).map(|file| log.files.lock().log[&file].concat());
        let expected = Vec::from_iter(oldest).concat();
        let floppy = log.archive();
        assert!(floppy == expected, "with {full} full files");
        assert_eq!(log.numbers()[0], 10, "nothing goes until it is read back");
        log.log.finish_archive(Time(7), &floppy).unwrap();
        assert_eq!(log.numbers(), Vec::from_iter(10 + taken..=10 + full));
    }
}

#[test]
fn an_archive_clears_the_alarm_only_below_the_threshold() {
    // Two entries come before the archive, and the one that says it is silenced needs room too.
    for (entries, is_alarming) in [(96, false), (98, true)] {
        let mut log = Log::open(files(0..1, entries), 100);
        log.add(1);
        let floppy = log.archive();
        log.log.finish_archive(Time(7), &floppy).unwrap();
        assert_eq!(log.log.is_alarming(), is_alarming);
        let [last] = log.last();
        assert_eq!(last.kind == Kind::AuditAlarmSilenced, !is_alarming);
    }
}

#[test]
fn nothing_is_deleted_unless_the_floppy_reads_back_as_it_was_written() {
    let changes: [fn(&mut Vec<u8>); 4] = [
        Vec::clear,
        |it| it[9000] ^= 1,
        |it| it.push(b'\n'),
        |it| _ = it.pop(),
    ];
    for change in changes {
        let mut log = Log::open(files(0..2, 5), 100);
        log.add(1);
        let written = log.archive();
        let mut read = written.clone();
        change(&mut read);
        let error = log.log.finish_archive(Time(7), &read).unwrap_err();
        assert_eq!(error, "the floppy does not hold what was written");
        assert!(
            log.log.finish_archive(Time(7), &written).is_err(),
            "there is one try"
        );
        assert_eq!(log.numbers(), [0, 1, 2]);
        assert!(log.log.is_alarming());
    }
}

#[test]
fn an_archive_that_was_not_written_cannot_be_finished() {
    let mut log = Log::open(files(0..2, 5), NEVER);
    let earlier = log.archive();
    assert!(
        log.log
            .start_archive(|_| Err("write-protected".into()))
            .is_err()
    );
    assert!(log.log.finish_archive(Time(7), &earlier).is_err());
    log.fail_once(Call::ReadLog);
    let error = log
        .log
        .start_archive(|_| panic!("half an archive was written"));
    assert_eq!(error.unwrap_err(), "file 0: ReadLog failed");
    assert_eq!(log.numbers(), [0, 1, 2]);
}

#[test]
fn a_truncation_during_an_archive_costs_no_file_that_was_not_copied() {
    let mut log = Log::open(files(0..16, 1024), NEVER);
    let floppy = log.archive();
    log.add(1);
    assert_eq!(log.numbers(), Vec::from_iter(1..18));
    log.log.finish_archive(Time(7), &floppy).unwrap();
    assert_eq!(log.numbers(), Vec::from_iter(4..18));
    assert_eq!(log.log.fault(), None);
}

#[test]
fn a_fault_stays_and_keeps_its_first_cause() {
    for call in [Call::Append, Call::Sync, Call::Delete] {
        let mut log = Log::open(files(0..16, 1024), NEVER);
        log.fail_once(call);
        log.add(1);
        log.fail_once(Call::Sync);
        log.add(1);
        log.add(1);
        let cause = format!("a file of the audit log failed: {call:?} failed");
        assert_eq!(log.log.fault(), Some(&*cause));

        let mut log = Log::open(log.files, NEVER);
        log.add(1);
        assert_eq!(log.log.fault(), None, "after a restart");
    }
}

#[test]
fn a_failed_deletion_fails_the_archive_and_leaves_a_log_that_opens() {
    let mut log = Log::open(files(0..16, 1024), NEVER);
    let floppy = log.archive();
    log.fail_once(Call::Delete);
    assert!(log.log.finish_archive(Time(7), &floppy).is_err());
    log.add(1);
    assert!(log.log.fault().is_some());
    assert_eq!(Log::open(log.files, NEVER).numbers(), Vec::from_iter(0..17));
}

#[test]
fn a_log_goes_on_where_it_ended() {
    for (entries, sizes) in [
        (0, &[1024, 2][..]),
        (1022, &[1024, 1024]),
        (1023, &[1024, 1024, 1]),
    ] {
        let files = files(5..6, entries);
        Log::open(files.clone(), NEVER).add(1);
        Log::open(files.clone(), NEVER).add(1);
        assert_eq!(
            Vec::from_iter(files.lock().log.values().map(Vec::len)),
            sizes
        );
    }
}

#[test]
fn files_that_cannot_be_one_log_are_refused_and_left_alone() {
    let with_gap = files(0..3, 1);
    with_gap.lock().log.remove(&2);
    for (files, cause) in [
        (with_gap, "file 2 of the audit log is missing"),
        (
            files(0..17, 1),
            "the audit log has too many files or entries",
        ),
        (
            files(0..0, 1025),
            "the audit log has too many files or entries",
        ),
    ] {
        let before = files.lock().log_size();
        let error = AuditLog::open(Box::new(files.clone()), NEVER)
            .err()
            .unwrap();
        assert_eq!(error.to_string(), cause);
        assert_eq!(files.lock().log_size(), before);
    }
}

#[test]
fn any_text_is_cut_to_one_short_line() {
    let mut log = Log::open(Shared::default(), NEVER);
    let text = format!("\n\"{}", "€".repeat(1000));
    log.log
        .record(Time(7), vec![Event::new(Kind::InvalidRequest, None, &text)]);
    assert_eq!(log.last().map(|it| it.text), [&text[..149]]);
    let line = log.files.lock().log[&0].concat();
    assert_eq!(
        line.iter().position(|byte| *byte == b'\n'),
        Some(line.len() - 1)
    );
}

#[test]
fn stored_entries_are_read_and_written_alike() {
    let sample = include_str!("samples/log.jsonl");
    let mut log = Log::open(Shared::default(), NEVER);
    for line in sample.lines() {
        let Entry { time, event } = serde_json::from_str(line).unwrap();
        log.log.record(time, vec![event]);
    }
    assert_eq!(log.files.lock().log[&0].concat(), sample.as_bytes());
}

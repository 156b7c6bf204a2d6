//! Writes that were cut short by a loss of power.

use std::fs;

use tempfile::TempDir;
use tokeneer::audit::AuditLog;
use tokeneer::disk::{DiskLog, Lock, StateDirectory};
use tokeneer::station::{Event, Kind, Time};

const LOG: &[u8] = include_bytes!("stored/log.jsonl");
const ADDED: &[u8] =
    br#"{"time":7,"severity":"information","kind":"door-closed","user":null,"text":""}
"#;

struct Disk {
    directory: TempDir,
    lock: Lock,
}

impl Disk {
    fn new() -> Self {
        let directory = TempDir::new().unwrap();
        fs::create_dir(directory.path().join("log")).unwrap();
        let lock = StateDirectory::new(directory.path()).lock().unwrap();
        Self { directory, lock }
    }

    /// Opens a log with these contents, and adds an entry. Gives the entries that were kept before
    /// that one, and what was set aside.
    fn reopen(&self, contents: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let path = self.directory.path().join("log/00000003.jsonl");
        fs::write(&path, contents).unwrap();
        let files = DiskLog::open(&self.lock).unwrap();
        let is_reported = files.repair().is_some();
        let mut log = AuditLog::open(Box::new(files), 100).unwrap();
        log.record(Time(7), vec![Event::new(Kind::DoorClosed, None, "")]);
        assert_eq!(log.fault(), None);

        let aside = fs::read(path.with_extension("torn")).unwrap_or_default();
        _ = fs::remove_file(path.with_extension("torn"));
        assert_eq!(is_reported, !aside.is_empty());
        let kept = fs::read(&path).unwrap();
        (kept.strip_suffix(ADDED).unwrap().to_vec(), aside)
    }
}

fn lines() -> Vec<&'static [u8]> {
    LOG.split_inclusive(|byte| *byte == b'\n').collect()
}

#[test]
fn a_log_cut_at_any_byte_keeps_each_whole_entry() {
    let disk = Disk::new();
    for cut in 0..=LOG.len() {
        // An entry that lacks only its line feed is whole.
        let mut ends = (0..=cut).filter(|at| LOG.get(*at) == Some(&b'\n'));
        let whole = ends.next_back().map_or(0, |end| end + 1);
        let (kept, aside) = disk.reopen(&LOG[..cut]);
        assert_eq!(kept, LOG[..whole], "cut at {cut}");
        let rest = LOG.get(whole..cut).unwrap_or_default();
        assert_eq!(aside.strip_suffix(b"\n").unwrap_or_default(), rest);
    }
}

#[test]
fn a_file_that_grew_without_its_data_keeps_each_whole_entry() {
    let (kept, aside) = Disk::new().reopen(&[LOG, &[0; 4096]].concat());
    assert_eq!((kept, aside), (LOG.to_vec(), Vec::new()));
}

#[test]
fn entries_after_a_lost_block_are_kept() {
    let lines = lines();
    let mut contents = LOG.to_vec();
    let (second, third) = (lines[0].len(), lines[0].len() + lines[1].len());
    contents[second + 8..third].fill(0);
    let (kept, aside) = Disk::new().reopen(&contents);
    assert_eq!(kept, [&LOG[..second], &LOG[third..]].concat());
    assert_eq!(aside, b"{\"time\":\n");
}

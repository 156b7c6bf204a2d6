//! The files of the audit log.
//!
//! A file is synced before the next is begun, and each name is synced as it is made or deleted. So
//! a loss of power leaves no gap in the numbers, and can tear only the newest file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{At, Lock, if_found, make_directory, private, replace, sync_parent};
use crate::audit::Entry;
use crate::storage::LogFiles;

/// The log's directory, for what is safe to do while a station writes there.
#[derive(Clone, Debug)]
pub struct LogDirectory(pub(super) PathBuf);

impl LogDirectory {
    pub fn path(&self, file: u64) -> PathBuf {
        self.0.join(name(file))
    }

    /// In ascending order. Files with other names, such as an editor's copies, are ignored.
    pub fn list(&self) -> io::Result<Vec<u64>> {
        let mut numbers = Vec::new();
        for entry in fs::read_dir(&self.0).at(&self.0)? {
            let found = entry.at(&self.0)?.file_name();
            let number = (found.to_str()).and_then(|it| it.strip_suffix(".jsonl")?.parse().ok());
            if let Some(proper) = number.map(name).filter(|proper| found != **proper) {
                let message = format!("a file of the log must have a name like {proper}");
                return Err(io::Error::other(message)).at(&self.0.join(found));
            }
            numbers.extend(number);
        }
        numbers.sort_unstable();
        Ok(numbers)
    }

    pub fn read(&self, file: u64) -> io::Result<Vec<u8>> {
        let path = self.path(file);
        fs::read(&path).at(&path)
    }

    /// Syncs all that has been written. It waits for no lock, so a stuck writer cannot hold it up.
    pub fn flush(&self) -> io::Result<()> {
        let Some(&newest) = self.list()?.last() else {
            return Ok(());
        };
        let path = self.path(newest);
        let synced = File::open(&path).and_then(|file| file.sync_all());
        synced.and_then(|()| sync_parent(&path)).at(&path)
    }
}

fn name(file: u64) -> String {
    format!("{file:08}.jsonl")
}

/// The audit log of a state directory, open for writing.
#[derive(Debug)]
pub struct DiskLog {
    directory: LogDirectory,
    newest: Option<Newest>,
    /// The handle that was last written through, until it is synced.
    unsynced: Option<File>,
    repair: Option<String>,
    _lock: Lock,
}

#[derive(Clone, Copy, Debug)]
struct Newest {
    file: u64,
    /// The end of its last whole line.
    length: u64,
}

impl DiskLog {
    /// Mends the newest file, if a write to it was cut short.
    pub fn open(lock: &Lock) -> io::Result<Self> {
        let directory = lock.directory.log();
        make_directory(&directory.0)?;
        let (mut newest, mut repair) = (None, None);
        if let Some(&file) = directory.list()?.last() {
            let path = directory.path(file);
            repair = mend(&path).at(&path)?;
            let length = fs::metadata(&path).at(&path)?.len();
            newest = Some(Newest { file, length });
        }
        // A process that was killed may have left its last lines in the system's cache.
        directory.flush()?;
        Ok(Self {
            directory,
            newest,
            unsynced: None,
            repair,
            _lock: lock.clone(),
        })
    }

    /// What opening had to take out of the log, in words.
    pub fn repair(&self) -> Option<&str> {
        self.repair.as_deref()
    }

    fn begin(&mut self, file: u64, path: &Path) -> io::Result<()> {
        self.sync()?;
        private().create_new(true).open(path)?;
        self.newest = Some(Newest { file, length: 0 });
        sync_parent(path)
    }

    fn write(&mut self, file: u64, path: &Path, line: &[u8]) -> io::Result<()> {
        let length = match self.newest {
            Some(newest) if newest.file == file => newest.length,
            _ => self.begin(file, path).map(|()| 0)?,
        };
        // It is opened for each line: writes to a file that was deleted would succeed, and be lost.
        let handle = self.unsynced.insert(private().append(true).open(path)?);
        if handle.metadata()?.len() != length {
            return Err(io::Error::other("it is not as the station left it"));
        }
        // If this cannot be undone, the check above keeps further lines out until `mend` has run.
        (handle.write_all(line)).inspect_err(|_| _ = handle.set_len(length))?;
        let length = length + line.len() as u64;
        self.newest = Some(Newest { file, length });
        Ok(())
    }
}

impl LogFiles for DiskLog {
    fn list(&mut self) -> io::Result<Vec<u64>> {
        self.directory.list()
    }

    fn read(&mut self, file: u64) -> io::Result<Vec<u8>> {
        self.directory.read(file)
    }

    fn append(&mut self, file: u64, line: &[u8]) -> io::Result<()> {
        let path = self.directory.path(file);
        self.write(file, &path, line).at(&path)
    }

    fn delete(&mut self, file: u64) -> io::Result<()> {
        let path = self.directory.path(file);
        (fs::remove_file(&path).and_then(|()| sync_parent(&path))).at(&path)
    }

    fn sync(&mut self) -> io::Result<()> {
        let synced = self.unsynced.take().map_or(Ok(()), |file| file.sync_data());
        synced.at(&self.directory.0)
    }
}

/// Leaves only the whole entries in a file. The rest is kept beside it, and the result says where.
fn mend(path: &Path) -> io::Result<Option<String>> {
    let contents = fs::read(path)?;
    let (mut whole, mut torn) = (Vec::new(), Vec::new());
    // A block that never reached the disk reads as zeros, and whole entries may follow it.
    let pieces = contents.split(|byte| matches!(byte, b'\n' | 0));
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        let kept = match serde_json::from_slice::<Entry>(piece) {
            Ok(_) => &mut whole,
            Err(_) => &mut torn,
        };
        kept.extend(piece);
        kept.push(b'\n');
    }
    let aside = path.with_extension("torn");
    if !torn.is_empty() {
        let earlier = if_found(fs::read(&aside))?.unwrap_or_default();
        replace(&aside, &[earlier.as_slice(), &torn].concat())?;
    }
    if whole != contents {
        replace(path, &whole)?;
    }
    let aside = aside.file_name().unwrap_or_default().display();
    Ok((!torn.is_empty()).then(|| format!("part of the log was torn, and was moved to {aside}")))
}

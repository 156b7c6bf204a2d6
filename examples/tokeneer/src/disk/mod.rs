//! The station's state, in one directory. Each change survives a kill or a loss of power whole, or
//! not at all.

mod key;
mod log;
mod store;

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use fs4::{FileExt, TryLockError};

use crate::signature::PrivateKey;

pub use log::{DiskLog, LogDirectory};
pub use store::DiskStore;

/// The directory, for what is safe to do while a station runs in it.
#[derive(Clone, Debug)]
pub struct StateDirectory(PathBuf);

/// The sole right to change a directory. It ends when this and all that was opened from it are
/// dropped, or when the process ends.
#[derive(Clone, Debug)]
pub struct Lock {
    directory: StateDirectory,
    _held: Arc<File>,
}

impl StateDirectory {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The station's key. One is made if there is none.
    pub fn key(&self) -> io::Result<PrivateKey> {
        make_directory(&self.0)?;
        let path = self.0.join("key");
        key::read_or_make(&path).at(&path)
    }

    /// Where halts are recorded.
    pub fn halts(&self) -> PathBuf {
        self.0.join("halts.jsonl")
    }

    pub fn log(&self) -> LogDirectory {
        LogDirectory(self.0.join("log"))
    }

    /// Fails at once if another station has the directory.
    pub fn lock(&self) -> io::Result<Lock> {
        make_directory(&self.0)?;
        // The directory itself is locked, because a lock file could be deleted as stale.
        let held = File::open(&self.0).at(&self.0)?;
        let locked = FileExt::try_lock(&held).map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another station is running here"),
            TryLockError::Error(error) => error,
        });
        locked.at(&self.0)?;
        Ok(Lock {
            directory: self.clone(),
            _held: Arc::new(held),
        })
    }
}

/// Names the file in an error, which the system does not.
trait At {
    fn at(self, path: &Path) -> Self;
}

impl<T> At for io::Result<T> {
    fn at(self, path: &Path) -> Self {
        self.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }
}

fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Options for writing a file that only its owner can read.
fn private() -> OpenOptions {
    let mut options = File::options();
    options.write(true).mode(0o600);
    options
}

fn make_directory(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    let made = DirBuilder::new().recursive(true).mode(0o700).create(path);
    made.and_then(|()| sync_parent(path)).at(path)
}

/// A file's name is part of its directory, so syncing the file does not save it.
fn sync_parent(path: &Path) -> io::Result<()> {
    let path = path::absolute(path)?;
    File::open(path.parent().unwrap_or(&path))?.sync_all()
}

/// The caller must hold the lock, as the draft's name is fixed. That way kills cannot pile them up.
fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("new");
    let mut file = private().create(true).truncate(true).open(&draft)?;
    let written = file.write_all(contents).and_then(|()| file.sync_all());
    let renamed = written.and_then(|()| fs::rename(&draft, path));
    renamed.inspect_err(|_| _ = fs::remove_file(&draft))?;
    sync_parent(path)
}

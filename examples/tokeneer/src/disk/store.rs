//! The documents, each a TOML file that is replaced whole.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;

use super::{At, Lock, if_found, replace, sync_parent};
use crate::documents::LONGEST;
use crate::storage::{Document, Store};

/// The documents of a state directory.
#[derive(Debug)]
pub struct DiskStore(Lock);

impl DiskStore {
    pub fn new(lock: &Lock) -> Self {
        Self(lock.clone())
    }

    fn path(&self, document: Document) -> PathBuf {
        self.0.directory.0.join(match document {
            Document::Enrolment => "enrolment.toml",
            Document::Settings => "config.toml",
            Document::Serial => "serial.toml",
        })
    }
}

impl Store for DiskStore {
    /// Of a file that is too long it gives just enough for the parser to say so.
    fn load(&mut self, document: Document) -> io::Result<Option<Vec<u8>>> {
        let path = self.path(document);
        let Some(file) = if_found(File::open(&path)).at(&path)? else {
            return Ok(None);
        };
        let mut contents = Vec::new();
        let read = file.take(LONGEST as u64 + 1).read_to_end(&mut contents);
        read.at(&path)?;
        Ok(Some(contents))
    }

    fn save(&mut self, document: Document, contents: &[u8]) -> io::Result<()> {
        let path = self.path(document);
        replace(&path, contents).at(&path)
    }

    fn erase(&mut self, document: Document) -> io::Result<()> {
        let path = self.path(document);
        let removed = if_found(fs::remove_file(&path));
        removed.and_then(|_| sync_parent(&path)).at(&path)
    }
}

//! What the station keeps between runs.

use std::io;

/// One of the documents that the station keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Document {
    Enrolment,
    Settings,
    Serial,
}

/// Small documents. Each change is made whole or not at all, however the process ends.
pub trait Store {
    fn load(&mut self, document: Document) -> io::Result<Option<Vec<u8>>>;

    fn save(&mut self, document: Document, contents: &[u8]) -> io::Result<()>;

    /// Succeeds if there is no such document.
    fn erase(&mut self, document: Document) -> io::Result<()>;
}

/// The numbered files of the audit log. Each holds whole lines only, however the process ends.
pub trait LogFiles {
    /// The numbers of the files, in ascending order.
    fn list(&mut self) -> io::Result<Vec<u64>>;

    fn read(&mut self, file: u64) -> io::Result<Vec<u8>>;

    /// Adds one line, which ends in a line feed. It makes the file if there is none.
    fn append(&mut self, file: u64, line: &[u8]) -> io::Result<()>;

    fn delete(&mut self, file: u64) -> io::Result<()>;

    /// Returns once all that was done would survive a loss of power.
    fn sync(&mut self) -> io::Result<()>;
}

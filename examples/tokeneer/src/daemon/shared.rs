//! The log and the clock, which the controller owns and the rest of the daemon must also reach.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokeneer::audit::Entry;
use tokeneer::devices::{Clock, DeviceError};
use tokeneer::disk::DiskLog;
use tokeneer::station::{Event, Kind, Time};
use tokeneer::storage::LogFiles;

const MOST_FAULTS: usize = 4;

/// The log's files, which a halt can take away from the controller.
#[derive(Clone)]
pub struct SharedLog(Arc<Mutex<Shared>>);

struct Shared {
    files: Option<DiskLog>,
    faults: VecDeque<Event>,
}

impl SharedLog {
    pub fn new(files: DiskLog) -> Self {
        Self(Arc::new(Mutex::new(Shared {
            files: Some(files),
            faults: VecDeque::new(),
        })))
    }

    /// From now on every other use of the log fails.
    pub fn take_files(&self) -> Option<DiskLog> {
        self.lock().files.take()
    }

    /// The latest faults and refused documents, even those that could not be written.
    pub fn take_faults(&self) -> VecDeque<Event> {
        std::mem::take(&mut self.lock().faults)
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with<T>(&self, act: impl FnOnce(&mut DiskLog) -> io::Result<T>) -> io::Result<T> {
        match &mut self.lock().files {
            Some(files) => act(files),
            None => Err(io::Error::other("the station is halting")),
        }
    }

    fn remember(&self, event: Event) {
        if let Kind::SystemFault | Kind::ConfigInvalid | Kind::EnrolmentFailed = event.kind {
            let faults = &mut self.lock().faults;
            if faults.len() == MOST_FAULTS {
                faults.pop_front();
            }
            faults.push_back(event);
        }
    }
}

impl LogFiles for SharedLog {
    fn list(&mut self) -> io::Result<Vec<u64>> {
        self.with(DiskLog::list)
    }

    fn read(&mut self, file: u64) -> io::Result<Vec<u8>> {
        self.with(|files| files.read(file))
    }

    fn append(&mut self, file: u64, line: &[u8]) -> io::Result<()> {
        if let Ok(Entry { event, .. }) = serde_json::from_slice(line) {
            self.remember(event);
        }
        self.with(|files| files.append(file, line))
    }

    fn delete(&mut self, file: u64) -> io::Result<()> {
        self.with(|files| files.delete(file))
    }

    fn sync(&mut self) -> io::Result<()> {
        self.with(DiskLog::sync)
    }
}

/// The latest time that the station was told. A halt cannot ask for it: the clock may be stuck.
#[derive(Clone, Default)]
pub struct LatestTime(Arc<AtomicU64>);

impl LatestTime {
    pub fn get(&self) -> Time {
        Time(self.0.load(Ordering::Relaxed))
    }

    /// A clock that keeps this up to date.
    pub fn follow(&self, clock: impl Clock + Send + 'static) -> Box<dyn Clock + Send> {
        Box::new(Followed(clock, self.clone()))
    }
}

struct Followed<C>(C, LatestTime);

impl<C: Clock> Clock for Followed<C> {
    fn now(&mut self) -> Result<Time, DeviceError> {
        let Self(clock, LatestTime(latest)) = self;
        (clock.now()).inspect(|now| _ = latest.fetch_max(now.0, Ordering::Relaxed))
    }
}

//! The memory that threads share. Each access is one step, and steps are sequentially consistent.

use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use loom::sync::Condvar;

use crate::record::{Record, Stop, Watcher, locked};

/// Makes the cells of one run.
pub struct Cells(pub(crate) Arc<Mutex<Record>>);

/// A value that threads share. Its clones are the same cell.
pub struct Cell<T>(Arc<Shared<T>>);

struct Shared<T> {
    /// Two accesses of one lock are always tried in both orders.
    value: loom::sync::Mutex<T>,
    changed: Condvar,
    record: Arc<Mutex<Record>>,
    /// Only a low cell has one.
    watcher: Option<Watcher<T>>,
}

/// A thread of a run. The run goes on until all have ended, joined or not.
pub struct Thread<T>(loom::thread::JoinHandle<T>);

/// Starts a thread. A run may have four, beside its first.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Thread<T> {
    Thread(loom::thread::spawn(work))
}

impl<T> Thread<T> {
    /// Waits for its result.
    pub fn join(self) -> T {
        self.0
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Cells {
    /// A cell whose values are public. Its name tells which cell of another run is the same.
    ///
    /// # Panics
    ///
    /// If the run has a low cell of that name already.
    pub fn low<T: Clone + Debug + PartialEq + Send + 'static>(
        &self,
        name: &str,
        value: T,
    ) -> Cell<T> {
        let watcher = Watcher::new(&self.0, name, &value);
        self.cell(value, Some(watcher))
    }

    /// A cell whose values are secret.
    pub fn high<T>(&self, value: T) -> Cell<T> {
        self.cell(value, None)
    }

    fn cell<T>(&self, value: T, watcher: Option<Watcher<T>>) -> Cell<T> {
        Cell(Arc::new(Shared {
            value: loom::sync::Mutex::new(value),
            changed: Condvar::new(),
            record: self.0.clone(),
            watcher,
        }))
    }
}

impl<T> Clone for Cell<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Cell<T> {
    fn count(&self) {
        let counted = locked(&self.0.record).access();
        counted.unwrap_or_else(Stop::raise);
    }

    fn lock(&self) -> loom::sync::MutexGuard<'_, T> {
        self.count();
        self.0.value.lock().expect("a panic ends the run")
    }

    pub fn get(&self) -> T
    where
        T: Clone,
    {
        self.lock().clone()
    }

    pub fn set(&self, value: T) {
        self.update(|it| *it = value);
    }

    /// Reads and writes in one step. `change` must not use a cell.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let mut value = self.lock();
        let result = change(&mut value);
        if let Some(watcher) = &self.0.watcher {
            watcher.see(&value);
        }
        drop(value);
        self.0.changed.notify_all();
        result
    }

    /// Blocks until the condition holds. A loop on [`Cell::get`] would have runs of any length.
    pub fn wait_until(&self, condition: impl Fn(&T) -> bool) {
        let mut value = self.lock();
        while !condition(&value) {
            self.count();
            value = self.0.changed.wait(value).expect("a panic ends the run");
        }
    }
}

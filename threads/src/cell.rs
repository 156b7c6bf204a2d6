//! The memory that threads share. Each access is one step, and steps are sequentially consistent.

use std::fmt::Debug;
use std::sync::{Arc, Mutex, TryLockError};
use std::thread::panicking;

use loom::sync::Condvar;

use crate::record::{CURRENT, Record, Stop, Watcher, locked};

/// Makes the cells of one run.
pub struct Cells(pub(crate) Arc<Mutex<Record>>);

/// A value that threads share. Its clones are the same cell.
pub struct Cell<T>(Arc<Shared<T>>);

struct Shared<T> {
    /// Two accesses of one lock are always tried in both orders.
    gate: loom::sync::Mutex<()>,
    /// Outside loom's lock, so that a destructor can reach it when loom has given up.
    value: Mutex<T>,
    changed: Condvar,
    record: Arc<Mutex<Record>>,
    /// Only a low cell has one.
    watcher: Option<Watcher<T>>,
}

/// A thread of a run. The run goes on until all have ended, joined or not.
pub struct Thread<T>(loom::thread::JoinHandle<T>);

/// Starts a thread. A run may have four, beside its first.
///
/// # Panics
///
/// Outside a run of [`explore`](crate::explore).
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Thread<T> {
    let record = CURRENT.with_borrow(|it| it.upgrade());
    let counted = locked(&record.expect("`spawn` is for a run of `explore`")).spawn();
    counted.unwrap_or_else(Stop::raise);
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
            gate: loom::sync::Mutex::new(()),
            value: Mutex::new(value),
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

/// Spoils the run unless it is disarmed: a step that panics may have changed the value unseen.
struct Unfinished<'a>(Option<&'a Mutex<Record>>);

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        if let Some(record) = self.0 {
            locked(record).spoil("panics within an access");
        }
    }
}

impl<T> Cell<T> {
    fn count(&self) {
        let counted = locked(&self.0.record).access();
        counted.unwrap_or_else(Stop::raise);
    }

    /// Waits for this thread's turn. A destructor that runs in a panic gets none: loom may have no
    /// run left to schedule, and a second panic would abort the process.
    fn enter(&self) -> Option<loom::sync::MutexGuard<'_, ()>> {
        if panicking() {
            let mut record = locked(&self.0.record);
            if record.access().is_ok() {
                record.spoil("uses a cell while it panics");
            }
            return None;
        }
        self.count();
        Some(self.0.gate.lock().expect("a panic ends the run"))
    }

    fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut value = match self.0.value.try_lock() {
            Ok(value) => value,
            Err(TryLockError::Poisoned(value)) => value.into_inner(),
            Err(TryLockError::WouldBlock) => panic!("a cell is used within an access of it"),
        };
        let mut unfinished = Unfinished(Some(&self.0.record));
        let result = work(&mut value);
        unfinished.0 = None;
        result
    }

    pub fn get(&self) -> T
    where
        T: Clone,
    {
        let _turn = self.enter();
        self.with(|it| it.clone())
    }

    pub fn set(&self, value: T) {
        self.update(|it| *it = value);
    }

    /// Reads and writes in one step. `change` must not use a cell.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let turn = self.enter();
        let result = self.with(|value| {
            let result = change(value);
            if let (Some(watcher), Some(_)) = (&self.0.watcher, &turn) {
                watcher.see(value);
            }
            result
        });
        if let Some(turn) = turn {
            drop(turn);
            self.0.changed.notify_all();
        }
        result
    }

    /// Blocks until the condition holds. A loop on [`Cell::get`] would have runs of any length.
    pub fn wait_until(&self, condition: impl Fn(&T) -> bool) {
        let Some(mut turn) = self.enter() else { return };
        while !self.with(|it| condition(it)) {
            self.count();
            turn = self.0.changed.wait(turn).expect("a panic ends the run");
        }
    }
}

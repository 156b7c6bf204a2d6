//! Tests that what threads make public depends neither on secrets nor on their schedule.
//!
//! [`explore`] runs a closure for each secret, in every interleaving of its threads. The threads
//! share [`Cell`]s. The code is *observationally deterministic* if each low cell takes the same
//! sequence of values in all of those runs, where writing the value that it has is no change.
//!
//! ```
//! use orhalt_threads::{Verdict, explore, spawn};
//!
//! let verdict = explore([1234, 9999], |pin, cells| {
//!     let (pin, is_busy) = (cells.high(*pin), cells.low("is_busy", false));
//!     let (is_right, done) = (cells.high(false), is_busy.clone());
//!     is_busy.set(true);
//!     spawn(move || {
//!         is_right.set(pin.get() == 1234);
//!         done.set(false);
//!     });
//! });
//! verdict.assert_deterministic();
//!
//! let verdict = explore([1234, 9999], |pin, cells| {
//!     let light = cells.low("light", "off");
//!     light.set(if *pin == 1234 { "green" } else { "red" });
//! });
//! assert!(matches!(verdict, Verdict::Differs(_)));
//! ```
//!
//! The threads must come from [`spawn`], and share nothing but cells: no other access is
//! interleaved, or seen. The closure must do the same whenever it has the same secret and schedule.

mod cell;
mod record;

use std::fmt::{self, Debug};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

pub use cell::{Cell, Cells, Thread, spawn};
use record::{CURRENT, MOST_ACCESSES, Record, Stop, locked};

/// What an exploration has shown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "call `assert_deterministic`, or match on it"]
#[non_exhaustive]
pub enum Verdict {
    /// All runs agree, and none was left out. With their number.
    Deterministic(u64),
    /// With two runs in which a low cell takes different values.
    Differs(String),
    /// With the limit that was reached first. The runs so far agree.
    Incomplete(String),
}

/// How much an exploration may do. Beyond that it is [`Verdict::Incomplete`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Of all secrets together. By default 100,000.
    pub runs: u64,
    /// The accesses of cells in one run. By default 1,000. More than 10,000 count as 10,000.
    pub accesses: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            runs: 100_000,
            accesses: 1000,
        }
    }
}

/// Runs `program` for each secret in every interleaving, within the default [`Limits`].
///
/// # Panics
///
/// If the program does.
pub fn explore<S, F>(secrets: impl IntoIterator<Item = S>, program: F) -> Verdict
where
    S: Debug + Send + Sync + 'static,
    F: Fn(&S, &Cells) + Send + Sync + 'static,
{
    Limits::default().explore(secrets, program)
}

impl Limits {
    /// [`explore`], within these limits.
    pub fn explore<S, F>(mut self, secrets: impl IntoIterator<Item = S>, program: F) -> Verdict
    where
        S: Debug + Send + Sync + 'static,
        F: Fn(&S, &Cells) + Send + Sync + 'static,
    {
        self.accesses = self.accesses.min(MOST_ACCESSES);
        let (program, record) = (Arc::new(program), Arc::new(Mutex::new(Record::new(self))));
        for secret in secrets {
            let (program, own) = (program.clone(), record.clone());
            let run = move || {
                CURRENT.set(Arc::downgrade(&own));
                let begun = locked(&own).begin(format!("{secret:?}"));
                begun.unwrap_or_else(Stop::raise);
                program(&secret, &Cells(own.clone()));
            };
            let Err(panic) = panic::catch_unwind(AssertUnwindSafe(|| self.model().check(run)))
            else {
                continue;
            };
            return match panic.downcast::<Stop>() {
                Ok(stop) => stop.0,
                // loom cannot go on to the other runs.
                Err(panic)
                    if panic
                        .downcast_ref::<String>()
                        .is_some_and(|it| it.starts_with("deadlock; threads")) =>
                {
                    Verdict::Incomplete(format!("{} is deadlocked", locked(&record).describe()))
                }
                Err(panic) => panic::resume_unwind(panic),
            };
        }
        let is_cell_left = Arc::strong_count(&record) > 1;
        locked(&record).conclude(is_cell_left)
    }

    /// loom takes bounds from the environment, and returns as if all were well when it meets one.
    /// So it gets none, and [`Record`] counts.
    fn model(self) -> loom::model::Builder {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = None;
        model.max_permutations = None;
        model.max_duration = None;
        model.checkpoint_file = None;
        model.max_branches = self.accesses * 8 + 100;
        model
    }
}

impl Verdict {
    /// # Panics
    ///
    /// Unless it is [`Verdict::Deterministic`].
    #[track_caller]
    pub fn assert_deterministic(&self) {
        assert!(matches!(self, Self::Deterministic(_)), "{self}");
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Deterministic(runs) => write!(
                formatter,
                "observationally deterministic, in all {runs} runs"
            ),
            Self::Differs(runs) => write!(formatter, "not observationally deterministic: {runs}"),
            Self::Incomplete(limit) => write!(formatter, "incomplete: {limit}"),
        }
    }
}

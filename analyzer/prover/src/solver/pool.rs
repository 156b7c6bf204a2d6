//! Lends solvers to threads, so that there are never more workers than threads.

use std::mem;
use std::sync::Mutex;

use super::{Incidents, Settings, Solver};

const UNPOISONED: &str = "nothing panics under the lock";

/// The solvers that no thread is using.
pub struct Pool<'a> {
    settings: &'a Settings,
    idle: Mutex<Vec<Solver>>,
}

/// One piece of work's use of the pool, from any number of threads.
pub struct Account<'a> {
    pool: &'a Pool<'a>,
    incidents: Mutex<Incidents>,
}

impl<'a> Pool<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self {
            settings,
            idle: Mutex::default(),
        }
    }

    pub fn account(&self) -> Account<'_> {
        Account {
            pool: self,
            incidents: Mutex::default(),
        }
    }
}

impl Account<'_> {
    /// A solver whose user panics is not lent again.
    pub fn lend<T>(&self, work: impl FnOnce(&mut Solver) -> T) -> T {
        let idle = || self.pool.idle.lock().expect(UNPOISONED);
        let spare = idle().pop();
        let mut solver = spare.unwrap_or_else(|| Solver::new(self.pool.settings));
        let result = work(&mut solver);
        // The names of saved scripts must not depend on which solver was free.
        solver.saved.clear();
        let new = mem::take(&mut solver.incidents);
        idle().push(solver);
        let mut all = self.incidents.lock().expect(UNPOISONED);
        all.has_failure |= new.has_failure;
        all.doubt = new.doubt.max(all.doubt.take());
        result
    }

    /// All that went wrong with the solvers that were lent.
    pub fn close(self) -> Incidents {
        self.incidents.into_inner().expect(UNPOISONED)
    }
}

//! What the low cells have held in each run, and how much has been explored.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, ThreadId};

use crate::{Limits, Verdict};

/// loom counts a thread's operations in 16 bits, and an access is several.
pub const MOST_ACCESSES: usize = 10_000;
/// loom has room for so many, beside the first.
const MOST_THREADS: usize = 4;

thread_local! {
    /// Of the exploration on this thread of the system, where loom runs all of its own.
    pub static CURRENT: RefCell<Weak<Mutex<Record>>> = const { RefCell::new(Weak::new()) };
}

/// Ends an exploration early, by unwinding.
pub struct Stop(pub Verdict);

impl Stop {
    pub fn raise(self) {
        std::panic::resume_unwind(Box::new(self))
    }
}

/// The values that a cell has held, without stuttering.
trait Trace: Any + Debug + Send {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Debug + PartialEq + Send + 'static> Trace for Vec<T> {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

struct Run {
    number: u64,
    secret: String,
    accesses: usize,
    threads: usize,
    traces: BTreeMap<String, Box<dyn Trace>>,
}

pub struct Record {
    limits: Limits,
    first: Option<Run>,
    /// It is compared when the next begins, since its threads may outlive its closure.
    current: Option<Run>,
    runs: u64,
    home: ThreadId,
    /// Why a run was cut short. It is kept, since the program may catch a [`Stop`].
    gap: Option<String>,
}

/// Is shown each value of one low cell.
pub struct Watcher<T>(Box<dyn Fn(&T) + Send + Sync>);

pub fn locked(record: &Mutex<Record>) -> MutexGuard<'_, Record> {
    record.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Watcher<T> {
    pub fn new(record: &Arc<Mutex<Record>>, name: &str, first: &T) -> Self
    where
        T: Clone + Debug + PartialEq + Send + 'static,
    {
        let trace = Box::new(vec![first.clone()]);
        let other = locked(record).run().traces.insert(name.to_owned(), trace);
        assert!(other.is_none(), "two low cells are named `{name}`");
        let (record, name) = (record.clone(), name.to_owned());
        Self(Box::new(move |value| {
            let mut record = locked(&record);
            let trace = record
                .run()
                .traces
                .get_mut(&name)
                .map(|it| &mut **it as &mut dyn Any);
            let trace: &mut Vec<T> = trace
                .and_then(|it| it.downcast_mut())
                .expect("a cell belongs to one run");
            if trace.last() != Some(value) {
                trace.push(value.clone());
            }
        }))
    }

    pub fn see(&self, value: &T) {
        self.0(value);
    }
}

impl Run {
    fn describe(&self) -> String {
        format!("run {} (secret {})", self.number, self.secret)
    }
}

impl Record {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            first: None,
            current: None,
            runs: 0,
            home: thread::current().id(),
            gap: None,
        }
    }

    fn run(&mut self) -> &mut Run {
        self.current.as_mut().expect("a cell belongs to one run")
    }

    pub fn describe(&mut self) -> String {
        self.run().describe()
    }

    pub fn begin(&mut self, secret: String) -> Result<(), Stop> {
        self.compare()?;
        if self.runs == self.limits.runs {
            return Err(Stop(Verdict::Incomplete(format!(
                "there are more than {} runs",
                self.runs
            ))));
        }
        self.runs += 1;
        self.current = Some(Run {
            number: self.runs,
            secret,
            accesses: 0,
            threads: 0,
            traces: BTreeMap::new(),
        });
        Ok(())
    }

    /// Notes that this run proves nothing. The first cause is the one that is told.
    pub fn spoil(&mut self, cause: &str) {
        if self.gap.is_none() {
            self.gap = Some(format!("{} {cause}", self.describe()));
        }
    }

    fn check(&self) -> Result<(), Stop> {
        let gap = self.gap.clone();
        gap.map_or(Ok(()), |it| Err(Stop(Verdict::Incomplete(it))))
    }

    pub fn access(&mut self) -> Result<(), Stop> {
        if thread::current().id() != self.home {
            // It may come at any time, even after the last run.
            let cause = "a cell is used on a thread that `orhalt_threads::spawn` did not start";
            self.gap.get_or_insert_with(|| cause.to_owned());
            return self.check();
        }
        let (most, run) = (self.limits.accesses, self.run());
        run.accesses += 1;
        if run.accesses > most {
            self.spoil(&format!("has more than {most} accesses"));
        }
        self.check()
    }

    pub fn spawn(&mut self) -> Result<(), Stop> {
        self.run().threads += 1;
        if self.run().threads > MOST_THREADS {
            self.spoil(&format!("spawns more than {MOST_THREADS} threads"));
        }
        self.check()
    }

    /// Holds the run that has ended against the first.
    fn compare(&mut self) -> Result<(), Stop> {
        self.check()?;
        let (Some(first), Some(last)) = (&self.first, &self.current) else {
            self.first = self.current.take();
            return Ok(());
        };
        let differs = |name: &&String| match (first.traces.get(*name), last.traces.get(*name)) {
            (Some(a), Some(b)) => !a.equals(&**b),
            _ => true,
        };
        let Some(name) = first.traces.keys().chain(last.traces.keys()).find(differs) else {
            return Ok(());
        };
        let [first, last] = [first, last].map(|run| match run.traces.get(name) {
            Some(trace) => format!("takes {trace:?} in {}", run.describe()),
            None => format!("is not made in {}", run.describe()),
        });
        Err(Stop(Verdict::Differs(format!(
            "`{name}` {first}, but {last}"
        ))))
    }

    /// After the last run. A cell that is left may yet be written, by a thread of the system.
    pub fn conclude(&mut self, is_cell_left: bool) -> Verdict {
        match (self.compare(), &self.first) {
            (Err(Stop(verdict)), _) => verdict,
            (_, None) => Verdict::Incomplete("no secret was given".to_owned()),
            _ if is_cell_left => Verdict::Incomplete(
                "a cell outlives its run; start threads with `orhalt_threads::spawn`".to_owned(),
            ),
            (_, Some(run)) if run.traces.is_empty() => {
                Verdict::Incomplete("there is no low cell".to_owned())
            }
            _ => Verdict::Deterministic(self.runs),
        }
    }
}

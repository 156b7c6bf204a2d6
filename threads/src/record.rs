//! What the low cells have held in each run, and how much has been explored.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Limits, Verdict};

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
    traces: BTreeMap<String, Box<dyn Trace>>,
}

pub struct Record {
    limits: Limits,
    first: Option<Run>,
    /// It is compared when the next begins, since its threads may outlive its closure.
    current: Option<Run>,
    runs: u64,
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
            traces: BTreeMap::new(),
        });
        Ok(())
    }

    pub fn access(&mut self) -> Result<(), Stop> {
        let (most, run) = (self.limits.accesses, self.run());
        run.accesses += 1;
        match run.accesses > most {
            true => Err(Stop(Verdict::Incomplete(format!(
                "{} has more than {most} accesses",
                run.describe()
            )))),
            false => Ok(()),
        }
    }

    /// Holds the run that has ended against the first.
    fn compare(&mut self) -> Result<(), Stop> {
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

    /// After the last run.
    pub fn conclude(&mut self) -> Verdict {
        match (self.compare(), &self.first) {
            (Err(Stop(verdict)), _) => verdict,
            (_, None) => Verdict::Incomplete("no secret was given".to_owned()),
            (_, Some(run)) if run.traces.is_empty() => {
                Verdict::Incomplete("there is no low cell".to_owned())
            }
            _ => Verdict::Deterministic(self.runs),
        }
    }
}

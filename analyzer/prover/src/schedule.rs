//! Works on callees before their callers, on several threads.
//!
//! A group of functions sees the standings of its callees, direct or not, and no others. So no
//! verdict depends on which thread is faster, or on which shard the group is in.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use orhalt_ir::Program;
use orhalt_obligations::{Outcome, Remark};
use rayon::Scope;

use crate::execute::Standings;
use crate::index::Index;
use crate::plan::{self, Step};
use crate::rows::{self, Group, Settled};
use crate::solver::{Doubt, Pool};
use crate::{Analysis, Options, Progress};

/// Execution recurses as deeply as the calls that it follows.
pub const STACK_BYTES: usize = 256 << 20;

/// The analysis of each group of the shard. Their callees are settled too, but not given.
pub fn run<'p>(
    program: &'p Program,
    index: &'p Index<'p>,
    options: &Options,
    progress: &(dyn Fn(Progress<'_>) + Sync),
) -> Vec<Analysis> {
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(options.jobs)
        .stack_size(STACK_BYTES)
        .build()
        .expect("threads can be started");
    let steps = threads.install(|| plan::steps(program, index));
    let own = options.shard.part(steps.len());
    let needed = plan::reach(&steps, own.clone());
    let mut tasks: Vec<Task> = steps.iter().map(Task::new).collect();
    for at in needed.ones() {
        for callee in &steps[at].callees {
            tasks[*callee].callers.push(at);
        }
    }
    let work = Work {
        index,
        progress,
        steps: &steps,
        tasks: &tasks,
        solvers: Pool::new(&options.solver),
        done: AtomicUsize::new(0),
        total: needed.ones().map(|at| steps[at].group.members.len()).sum(),
    };
    threads.scope(|scope| {
        for at in needed.ones().filter(|at| steps[*at].callees.is_empty()) {
            work.start(scope, at);
        }
    });
    drop(work);

    let part = |(at, task): (usize, Task)| {
        let (mut settled, has_failure) = task.result.into_inner()?;
        if !own.contains(&at) {
            settled = Settled::default();
        }
        Some(Analysis {
            findings: settled.findings,
            warnings: settled.warnings,
            errors: Vec::new(),
            has_failure,
        })
    };
    tasks.into_iter().enumerate().filter_map(part).collect()
}

/// How far a step has come.
struct Task {
    /// How many of its callees are not settled yet.
    awaited: AtomicUsize,
    callers: Vec<usize>,
    /// With whether something broke down.
    result: OnceLock<(Settled, bool)>,
}

impl Task {
    fn new(step: &Step<'_>) -> Self {
        Self {
            awaited: AtomicUsize::new(step.callees.len()),
            callers: Vec::new(),
            result: OnceLock::new(),
        }
    }
}

struct Work<'a, 'p> {
    index: &'p Index<'p>,
    progress: &'a (dyn Fn(Progress<'_>) + Sync),
    steps: &'a [Step<'p>],
    tasks: &'a [Task],
    solvers: Pool<'a>,
    done: AtomicUsize,
    total: usize,
}

impl<'p> Work<'_, 'p> {
    /// Settles a step whose callees are settled, and starts each caller that waited only for it.
    fn start<'s>(&'s self, scope: &Scope<'s>, at: usize) {
        scope.spawn(move |scope| {
            let (step, task) = (&self.steps[at], &self.tasks[at]);
            (task.result).get_or_init(|| self.settle(&step.group, &self.standings(step)));
            for &caller in &task.callers {
                if self.tasks[caller].awaited.fetch_sub(1, Ordering::AcqRel) == 1 {
                    self.start(scope, caller);
                }
            }
        });
    }

    fn standings(&self, step: &Step<'_>) -> Standings {
        let callees = plan::reach(self.steps, step.callees.iter().copied());
        let result = |at: usize| self.tasks[at].result.get().expect("callees come first");
        (callees.ones())
            .flat_map(|at| result(at).0.standings.clone())
            .collect()
    }

    fn settle(&self, group: &Group<'p>, standings: &Standings) -> (Settled, bool) {
        let function = &group.members[0].function.path;
        (self.progress)(Progress {
            done: self.done.load(Ordering::Relaxed),
            total: self.total,
            function,
        });
        let solvers = self.solvers.account();
        let start = Instant::now();
        let work = AssertUnwindSafe(|| rows::settle(self.index, standings, group, &solvers));
        let settled = catch_unwind(work);
        log::info!("{function}: settled in {} µs", start.elapsed().as_micros());
        self.done.fetch_add(group.members.len(), Ordering::Relaxed);
        let Ok(mut settled) = settled else {
            return (rows::abandon(self.index, group), true);
        };
        let incidents = solvers.close();
        if let Some(doubt) = &incidents.doubt {
            withdraw(&mut settled, doubt);
        }
        (settled, incidents.has_failure)
    }
}

/// Takes back all that rests on the solver's word. A counterexample was replayed without it.
fn withdraw(settled: &mut Settled, doubt: &Doubt) {
    let (code, help) = match doubt {
        Doubt::Unconfirmed { .. } => (
            "unconfirmed",
            "split the function or the obligation into smaller ones, or try another `--solver`",
        ),
        Doubt::Disagreement { .. } => (
            "solver-disagreement",
            "one of the solvers has a bug; `--emit-smt` saves the queries for its makers",
        ),
    };
    settled.standings.clear();
    for finding in &mut settled.findings {
        let is_affected = match finding.outcome {
            Outcome::Holds(_) => true,
            Outcome::Undecided(_) => matches!(doubt, Doubt::Disagreement { .. }),
            Outcome::Assumed | Outcome::Broken(_) | Outcome::Halts(_) => false,
        };
        if is_affected {
            finding.outcome = Outcome::Undecided(Remark {
                code: code.to_owned(),
                message: doubt.to_string(),
                location: finding.location.clone(),
                help: Some(help.to_owned()),
            });
        }
    }
}

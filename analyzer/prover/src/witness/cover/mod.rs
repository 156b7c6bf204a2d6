//! Finds inputs that cover the cases of a function's predicates, for tests.
//!
//! An input meets the `requires`, and the function returns on it without an overflow. It need not
//! pass the function's own obligations. No status rests on anything here.

mod cases;
mod infeasible;
mod parameters;
mod reach;
mod search;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use orhalt_ir::{ClauseKind, FunctionKind};
use orhalt_obligations::{Location, RowId};
use rayon::prelude::*;

use super::print::parameter_name;
use crate::execute::{Inputs, Machine, Mode, Purpose, Standings, Subject, clauses};
use crate::index::{Index, Item};
use crate::rows::with_oracle;
use crate::schedule::STACK_BYTES;
use crate::smt::Oracle;
use crate::solver::Pool;
use crate::term::Term;
use crate::{Options, Progress};
use reach::Aims;
use search::Search;

/// The functions to cover.
#[derive(Clone, Copy)]
pub struct Wanted<'a, 'p> {
    pub functions: &'a [Item<'p>],
    pub seed: u64,
    /// The rows that may help to show a goal infeasible.
    pub proved: &'a BTreeSet<RowId>,
}

/// The tests of one function.
#[derive(Debug)]
pub struct Cover {
    /// For each test, each parameter with its value in Rust.
    pub tests: Vec<Vec<(String, String)>>,
    pub goals: Vec<Goal>,
    /// Why there is no test, if there is none.
    pub obstacle: Option<String>,
}

/// Something that a test should bring about.
#[derive(Clone, Debug)]
pub struct Goal {
    pub criterion: Criterion,
    /// The position of the clause, and the expression in its predicate. An end has neither.
    pub place: Option<(usize, Location)>,
    /// A sentence, whose subject is that expression if there is one.
    pub text: String,
    pub reach: Reach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Criterion {
    /// One way of a branch, a condition or a quantifier.
    Case,
    /// The sides of a comparison are equal, or as near as they can be.
    Boundary,
    /// A parameter, or a part of one, is at an end of its type.
    End,
}

/// What came of a goal.
#[derive(Clone, Debug)]
pub enum Reach {
    /// The positions of the tests that reach it.
    By(Vec<usize>),
    /// What was shown.
    Infeasible(&'static str),
    /// Why there is neither a test nor a proof.
    Incomplete(String),
}

impl Goal {
    fn new(criterion: Criterion, place: Option<(usize, Location)>, text: String) -> Self {
        Self {
            criterion,
            place,
            text,
            reach: Reach::By(Vec::new()),
        }
    }
}

impl Cover {
    fn none(mut goals: Vec<Goal>, obstacle: String) -> Self {
        for goal in &mut goals {
            goal.reach = Reach::Incomplete(obstacle.clone());
        }
        Self {
            tests: Vec::new(),
            goals,
            obstacle: Some(obstacle),
        }
    }
}

/// The tests of each function. They depend on the seed, but not on the other functions.
pub fn cover<'p>(
    index: &'p Index<'p>,
    options: &Options,
    wanted: Wanted<'_, 'p>,
    progress: &(dyn Fn(Progress<'_>) + Sync),
) -> Vec<Cover> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(options.jobs);
    let threads = threads.stack_size(STACK_BYTES).build();
    let (pool, done) = (Pool::new(&options.solver), AtomicUsize::new(0));
    let one = |item: &Item<'p>| {
        progress(Progress {
            done: done.load(Ordering::Relaxed),
            total: wanted.functions.len(),
            function: &item.function.path,
        });
        let (solvers, start) = (pool.account(), Instant::now());
        let work = AssertUnwindSafe(|| {
            with_oracle(
                (index, &solvers),
                &Standings::new(),
                *item,
                |subject, oracle| cover_one(subject, oracle, wanted),
            )
        });
        let mut cover = catch_unwind(work)
            .unwrap_or_else(|_| Cover::none(Vec::new(), "the prover failed".to_owned()));
        // A test was replayed without the solver, but a proof rests on its word.
        if let Some(doubt) = solvers.close().doubt {
            let proofs = cover.goals.iter_mut();
            for goal in proofs.filter(|it| matches!(it.reach, Reach::Infeasible(_))) {
                goal.reach = Reach::Incomplete(doubt.to_string());
            }
        }
        log::info!(
            "{}: covered in {} µs",
            item.function.path,
            start.elapsed().as_micros()
        );
        done.fetch_add(1, Ordering::Relaxed);
        cover
    };
    (threads.expect("threads can be started"))
        .install(|| wanted.functions.par_iter().map(one).collect())
}

fn cover_one(subject: Subject<'_, '_>, oracle: &mut Oracle<'_>, wanted: Wanted<'_, '_>) -> Cover {
    oracle.label = format!("{} tests", subject.item.function.path);
    match arbitrary_inputs(subject) {
        Ok(inputs) => {
            let aims = Aims::new(subject, Some(&inputs));
            Search::new(&aims, wanted.seed).run(oracle, wanted.proved)
        }
        Err(obstacle) => Cover::none(Aims::new(subject, None).goals, obstacle),
    }
}

/// An error says why no test can call the function.
fn arbitrary_inputs(subject: Subject<'_, '_>) -> Result<Inputs, String> {
    let (item, function) = (subject.item, subject.item.function);
    if !item.is_annotated() {
        return Err("it owes only a struct's obligations, which no test asserts".to_owned());
    }
    if function.kind == FunctionKind::Async {
        return Err("it is async".to_owned());
    }
    if !function.generics.parameters.is_empty() {
        return Err("it is generic".to_owned());
    }
    if let Some(at) = clauses(item, ClauseKind::Requires).find(|it| subject.tested(*it).is_empty())
    {
        let name = &item.clauses()[at].written;
        return Err(format!(
            "the checker of `{name}` is outside the analysed crates"
        ));
    }
    let mode = Mode {
        purpose: Purpose::Search { turns: 0 },
        overflow_panics: true,
    };
    let mut machine = Machine::new(subject, mode);
    let inputs = (machine.inputs(None)).map_err(|stop| machine.cause_of(stop).message.clone())?;
    let writable = parameters::writable(&mut machine, &inputs);
    match writable.iter().position(|it| *it == Term::FALSE) {
        Some(at) => Err(format!(
            "a value of `{}` cannot be written in its module",
            parameter_name(function, at)
        )),
        None => Ok(inputs),
    }
}

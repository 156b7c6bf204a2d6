//! The interpreter's own state, and the ways in which a path ends.

use std::collections::BTreeSet;
use std::rc::Rc;

use orhalt_ir::{Body, Name, Span, Type, Unsupported};
use orhalt_prover::index::Item;
use orhalt_prover::typing::Typing;
use rustc_hash::FxHashMap;

use super::body::Instance;
use super::builder::Builder;
use super::reach::{Effects, Reach};
use super::shape::Shape;
use super::state::State;
use super::summary::{Pure, Summary};
use super::value::{Symbol, Value};
use super::{MOST_WORK, Watch};
use crate::Step;

/// A path so far.
#[derive(Clone, Default)]
pub struct Run {
    pub node: usize,
    pub state: State,
}

pub enum Stop {
    /// A caller may still stand in for the code as a whole.
    Stuck(Unsupported),
    Exhausted,
}

pub type Outcome<T> = Result<T, Stop>;

/// Each way in which a call returns. Those in which it unwinds go to [`Machine::unwinding`].
pub type Returns = Outcome<Vec<(Run, Value)>>;

/// A function, its type arguments and its arguments.
type PureCall<'p> = (&'p Name, Vec<Type>, Vec<Value>);

/// What depends on the calls that are under way.
#[derive(Clone, Default)]
pub struct Context<'p> {
    /// Whether one of them must see every panic.
    pub catches: bool,
    /// Whether a destructor is running because of a panic.
    pub is_unwinding: bool,
    pub probed: Option<&'p Watch>,
    /// The amount of work at which the innermost call that can be skipped is given up.
    pub deadline: Option<usize>,
}

/// A point to which a failed attempt is undone.
pub struct Checkpoint<'p> {
    context: Context<'p>,
    span: &'p Span,
    lengths: [usize; 6],
}

pub struct Machine<'p> {
    pub typing: &'p Typing<'p>,
    pub reach: Reach<'p>,
    pub watches: &'p [Watch],
    pub mutexes: Vec<&'p Name>,
    /// One of [`PRECISIONS`](super::PRECISIONS).
    pub precision: usize,
    pub unwinds: bool,
    /// Whether a `dyn` value or function pointer may lead into a dependency.
    pub has_dependency: bool,

    pub shapes: FxHashMap<*const Body, Rc<Shape>>,
    pub instances: FxHashMap<(&'p Name, Vec<Type>), Rc<Instance<'p>>>,
    pub pure: FxHashMap<PureCall<'p>, Option<Rc<Pure>>>,
    pub drops: FxHashMap<Type, bool>,
    pub classes: Vec<Type>,
    /// The mutexes that some thread may hold when it panics.
    pub poisoned: BTreeSet<usize>,
    /// What each thread after `main` runs.
    pub threads: Vec<(Type, Value)>,

    pub graph: Builder,
    pub context: Context<'p>,
    /// The latest position in the user's code.
    pub span: &'p Span,
    /// Where the trigger fired whose probe is running.
    pub event_span: Option<&'p Span>,
    /// The calls that are under way, each with its frame.
    pub stack: Vec<(Rc<Instance<'p>>, usize)>,
    pub summaries: Vec<Summary<'p>>,
    /// The types whose unknown values are being dropped.
    pub dropping: Vec<Type>,
    /// The paths that have panicked, and that their callers have yet to clean up.
    pub unwinding: Vec<Run>,
    pub symbols: Symbol,
    pub work: usize,
    /// How often a path has come round a loop to where it was.
    pub cycles: usize,
}

impl<'p> Machine<'p> {
    pub fn fresh(&mut self) -> Value {
        self.symbols += 1;
        Value::Symbol(self.symbols - 1)
    }

    pub fn all_fresh(&mut self, count: usize) -> Vec<Value> {
        (0..count).map(|_| self.fresh()).collect()
    }

    /// The value with new symbols for its own.
    pub fn renewed(&mut self, value: &Value) -> Value {
        let mut new = FxHashMap::default();
        value.map(&mut |it| match it {
            Value::Symbol(old) => Some(new.entry(*old).or_insert_with(|| self.fresh()).clone()),
            _ => None,
        })
    }

    pub fn stuck<T>(&self, what: impl Into<String>) -> Outcome<T> {
        Err(Stop::Stuck(Unsupported {
            what: what.into(),
            span: self.span.clone(),
        }))
    }

    pub fn spend(&mut self, amount: usize) -> Outcome<()> {
        self.work += amount;
        match self.context.deadline {
            _ if self.work > MOST_WORK => Err(Stop::Exhausted),
            Some(deadline) if self.work > deadline => self.stuck("a call with too many states"),
            _ => Ok(()),
        }
    }

    pub fn body_of(&self, item: Item<'p>) -> Outcome<&'p Body> {
        (item.function.body.as_ref()).map_err(|it| Stop::Stuck(it.clone()))
    }

    pub fn checkpoint(&self) -> Checkpoint<'p> {
        Checkpoint {
            context: self.context.clone(),
            span: self.span,
            lengths: [
                self.graph.edges.len(),
                self.threads.len(),
                self.stack.len(),
                self.summaries.len(),
                self.dropping.len(),
                self.unwinding.len(),
            ],
        }
    }

    pub fn roll_back(&mut self, to: Checkpoint<'p>) {
        let [edges, threads, stack, summaries, dropping, unwinding] = to.lengths;
        (self.context, self.span) = (to.context, to.span);
        self.graph.edges.truncate(edges);
        self.threads.truncate(threads);
        self.stack.truncate(stack);
        self.summaries.truncate(summaries);
        self.dropping.truncate(dropping);
        self.unwinding.truncate(unwinding);
    }

    /// Runs `work` in another context.
    pub fn within<T>(
        &mut self,
        change: impl FnOnce(&mut Context<'p>),
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let outer = self.context.clone();
        change(&mut self.context);
        let outcome = work(self);
        self.context = outer;
        outcome
    }

    /// Runs `work`, and gives the paths on which it unwinds too, with `frames` frames left.
    pub fn catch<T>(
        &mut self,
        frames: usize,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<(T, Vec<Run>)> {
        let first = self.unwinding.len();
        let result = self.within(|it| it.catches = true, work)?;
        let mut unwound = self.unwinding.split_off(first);
        (unwound.iter_mut()).for_each(|it| it.state.frames.truncate(frames));
        Ok((result, unwound))
    }

    /// Goes on with each of several paths.
    pub fn each<A, B>(
        &mut self,
        paths: impl IntoIterator<Item = A>,
        mut work: impl FnMut(&mut Self, A) -> Outcome<Vec<B>>,
    ) -> Outcome<Vec<B>> {
        let mut all = Vec::new();
        for path in paths {
            all.extend(work(self, path)?);
        }
        Ok(all)
    }

    pub fn link(&mut self, from: usize, to: usize) {
        self.graph.link(from, Step::Silent, to, self.span);
    }

    /// Adds an edge to a new node, and gives that.
    pub fn after(&mut self, from: usize, step: Step) -> usize {
        let to = self.graph.node();
        self.graph.link(from, step, to, self.span);
        to
    }

    pub fn end(&mut self, node: usize, step: Step) {
        self.graph.link(node, step, node, self.span);
    }

    /// The path may panic here.
    pub fn panic(&mut self, run: &Run) {
        if self.unwinds && !self.context.is_unwinding && self.must_unwind(&run.state) {
            self.unwinding.push(run.clone());
        } else {
            self.end(run.node, Step::Fail);
        }
    }

    pub fn may_exit(&self, effects: Effects) -> bool {
        effects.runs_dependency || (effects.is_indirect && self.has_dependency)
    }

    /// A dependency may end the process in any call, as one that parses a command line does.
    pub fn maybe_exit(&mut self, run: &Run, effects: Effects) -> Outcome<()> {
        match self.may_exit(effects) {
            true => self.exit(run.clone(), Step::Exit),
            false => Ok(()),
        }
    }
}

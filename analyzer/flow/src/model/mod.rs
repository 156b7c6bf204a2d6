//! A flow as one machine hears it: a few small processes, and what each of their steps does.
//!
//! Both back ends search this model. It has each run of the program, for each chosen value, and
//! maybe more. These runs break the machine:
//!
//! - One with a step that the table forbids, or with a check that fails.
//! - One that ends by a return of `main` or by `exit` where the table may not end. A machine for
//!   each thread is judged where that thread returns or calls `exit`.
//! - One in which the machine hears events for ever, and whose word is not in the language.
//!
//! A run that panics, or that waits or goes on for ever without an event of the machine, is judged
//! only by its steps. It never exits, so it owes nothing that is due by the exit.

mod certain;
mod condition;
mod effect;
mod endless;
mod shrink;
mod threads;
mod trace;

use indexmap::IndexSet;
use orhalt_ir::Span;
use orhalt_policy::bind::Machine;

pub use condition::Test;
pub use effect::{Effect, Operation, Reach, Variable, tracked};
pub use endless::Endless;
pub use trace::{Counterexample, Fault, Move};

use crate::{Answer, Flow, Step, Thread};

/// The most states of a search, and the most values that one step may lead to.
pub const MOST_STATES: usize = 500_000;

pub struct Model<'a> {
    pub machine: &'a Machine,
    /// The counters, and then the sets.
    pub variables: Vec<Variable>,
    pub effects: IndexSet<Effect>,
    pub processes: Vec<Process>,
    /// A run begins with the processes of any one of these.
    pub starts: Vec<Vec<usize>>,
    pub endless: Option<Endless>,
    /// The main thread, with all the ways in which it may stop or go on silently.
    main: Vec<Vec<Placed>>,
}

/// It starts at node 0, at most once. To spawn it again does nothing.
pub struct Process {
    /// No edge is silent or fails.
    pub nodes: Vec<Vec<Transition>>,
    pub role: Role,
    /// The graph before like nodes were merged, which tells where each step is in the source.
    unmerged: Vec<Vec<Placed>>,
    /// By node of that graph: the node that it became.
    merged: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Main,
    /// A thread that is started at most once.
    Single,
    /// Any one of the threads that are started here, with a machine of its own.
    Each(Span),
    /// Any number of threads. It takes their steps in any order, and any number of times.
    Many,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Transition {
    pub label: Label,
    pub to: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    Silent,
    Effect(usize),
    Spawn(usize),
    Return,
    Exit,
    Fail,
}

#[derive(Clone, Debug)]
struct Placed {
    label: Label,
    to: usize,
    span: Span,
}

impl Label {
    /// Whether no step of the thread follows it.
    pub fn is_last(self) -> bool {
        matches!(self, Self::Return | Self::Exit | Self::Fail)
    }
}

impl<'a> Model<'a> {
    /// The error is a lowercase phrase.
    pub fn new(flow: &Flow, machine: &'a Machine) -> Result<Self, String> {
        if !is_whole(flow) {
            return Err("the flow has an edge that leads nowhere".to_owned());
        }
        let mut model = Self {
            machine,
            variables: effect::variables(machine),
            effects: IndexSet::new(),
            processes: Vec::new(),
            starts: Vec::new(),
            endless: Endless::new(machine)?,
            main: Vec::new(),
        };
        let threads = flow.threads.iter().map(|it| model.label(it));
        let mut threads = threads.collect::<Result<Vec<_>, _>>()?;
        threads::arrange(&mut model, &threads)?;
        model.main = threads.swap_remove(0);
        Ok(model)
    }

    /// What to say once a search has found a run that breaks the machine.
    pub fn answer(&self, found: &Counterexample) -> Answer {
        match trace::describe(self, found) {
            Some(trace) if certain::every_run_breaks(self) => Answer::Breaks(trace),
            Some(trace) => Answer::MayBreak(trace),
            None => Answer::unknown("the path that was found is not one of the program"),
        }
    }

    /// Gives each edge that can be reached one copy for each effect that it may have.
    fn label(&mut self, thread: &Thread) -> Result<Vec<Vec<Placed>>, String> {
        let mut nodes = vec![Vec::new(); thread.nodes.len()];
        let mut reached = IndexSet::from([0]);
        let mut done = 0;
        while let Some(&node) = reached.get_index(done) {
            done += 1;
            for edge in &thread.nodes[node] {
                let labels = match &edge.step {
                    Step::Silent => vec![Label::Silent],
                    Step::Spawn(thread) => vec![Label::Spawn(*thread)],
                    Step::Return => vec![Label::Return],
                    Step::Exit => vec![Label::Exit],
                    Step::Fail => vec![Label::Fail],
                    Step::Event(occurrence) => {
                        let effects = effect::effects(self.machine, occurrence)?;
                        effects.into_iter().map(|it| self.intern(it)).collect()
                    }
                };
                for label in labels {
                    let to = if label.is_last() { 0 } else { edge.to };
                    reached.insert(to);
                    let span = edge.span.clone();
                    nodes[node].push(Placed { label, to, span });
                }
            }
        }
        Ok(nodes)
    }

    /// An effect that can make no difference is silent.
    fn intern(&mut self, effect: Option<Effect>) -> Label {
        let matters = |it: &Effect| match it.reach {
            Reach::Read => true,
            Reach::OtherValue if self.machine.table.may_end.contains(&false) => true,
            Reach::OtherValue | Reach::OtherThread => !it.operations.is_empty(),
        };
        match effect.filter(matters) {
            Some(effect) => Label::Effect(self.effects.insert_full(effect).0),
            None => Label::Silent,
        }
    }
}

fn is_whole(flow: &Flow) -> bool {
    let is_whole = |thread: &Thread| {
        let size = thread.nodes.len();
        let mut edges = thread.nodes.iter().flatten();
        size > 0
            && edges.all(|edge| match edge.step {
                Step::Return | Step::Exit | Step::Fail => true,
                Step::Spawn(other) => edge.to < size && (1..flow.threads.len()).contains(&other),
                Step::Silent | Step::Event(_) => edge.to < size,
            })
    };
    !flow.threads.is_empty() && flow.threads.iter().all(is_whole)
}

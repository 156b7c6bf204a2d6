//! What an execution records on its way, and how a part of that is taken back.

use std::rc::Rc;

use orhalt_ir::Span;

use super::{Breach, Cause, Computation, Disclosure, Loop};
use crate::term::{Symbol, Term};

/// Something other than plain progress, and the condition under which it happens.
#[derive(Clone, Debug)]
pub struct Event {
    pub kind: EventKind,
    pub condition: Term,
    pub cause: Rc<Cause>,
}

/// What happens at an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// A panic or a halt.
    Failure,
    /// An overflow that wraps and goes on.
    Wrap,
    /// Code that may do anything.
    Unknown,
    /// A panic unwinds past a value that has a destructor, which is not followed.
    Cleanup,
    /// A loop that is not known to end.
    Endless,
    /// A value is seen that breaks the obligation of a struct.
    Breach(Breach),
    /// A predicate takes the way that its [`Probes`](super::Probes) give this number.
    Reached(usize),
}

/// An `invariant!`, as it was met.
#[derive(Clone, Debug)]
pub struct Hint {
    pub path: Term,
    pub claim: Term,
    /// Whether it was met in the first turn of its loop. `None` until that loop has said.
    pub is_on_entry: Option<bool>,
    pub span: Span,
}

/// Where the symbols from `first` up to `end` stand for something that was not followed.
#[derive(Clone, Debug)]
pub struct Guess {
    pub first: Symbol,
    pub end: Symbol,
    pub cause: Rc<Cause>,
}

/// What an execution leaves behind, beside its state.
#[derive(Debug, Default)]
pub struct Trace {
    pub events: Vec<Event>,
    pub loops: Vec<Loop>,
    pub hints: Vec<Hint>,
    pub guesses: Vec<Guess>,
    pub disclosures: Vec<Disclosure>,
    pub computations: Vec<Computation>,
}

/// The length of each list of a trace.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub events: usize,
    pub loops: usize,
    pub hints: usize,
    guesses: usize,
    pub disclosures: usize,
    computations: usize,
}

impl Trace {
    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            events: self.events.len(),
            loops: self.loops.len(),
            hints: self.hints.len(),
            guesses: self.guesses.len(),
            disclosures: self.disclosures.len(),
            computations: self.computations.len(),
        }
    }

    /// Whether something has since been replaced by new symbols.
    pub(super) fn is_vaguer_than(&self, earlier: Checkpoint) -> bool {
        self.loops.len() > earlier.loops || self.guesses.len() > earlier.guesses
    }

    pub(super) fn roll_back(&mut self, to: Checkpoint) {
        self.events.truncate(to.events);
        self.loops.truncate(to.loops);
        self.hints.truncate(to.hints);
        self.guesses.truncate(to.guesses);
        self.disclosures.truncate(to.disclosures);
        self.computations.truncate(to.computations);
    }
}

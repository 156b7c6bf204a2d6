//! A program, with nothing left of it but its events.

use orhalt_ir::Span;

/// The events of each real thread are those of a path of one of these threads, or of its start.
/// That holds whichever value is the *chosen* one.
#[derive(Clone, Debug, Default)]
pub struct Flow {
    /// The first is `main`. Any number of each other may run at once.
    pub threads: Vec<Thread>,
}

/// The edges from each node. It starts at node 0. A node without edges waits for ever.
#[derive(Clone, Debug, Default)]
pub struct Thread {
    pub nodes: Vec<Vec<Edge>>,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub step: Step,
    pub to: usize,
    /// Where the user's code does it: for the event of a function, the call.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Silent,
    /// The triggers of the start and of the exit have edges like any other.
    Event(Occurrence),
    /// Starts one thread, of the kind at this position.
    Spawn(usize),
    /// The thread's function has returned. If it is `main`, the process ends.
    Return,
    /// `std::process::exit`, which a dependency may call too.
    Exit,
    /// The thread ends by a panic, after what unwinding did, or the process aborts.
    Fail,
}

/// A trigger fires. `None` is what may be either.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Occurrence {
    /// The position among the enforcement's triggers.
    pub trigger: usize,
    pub facts: Vec<Option<bool>>,
    /// For each argument, whether it equals the chosen value.
    pub is_chosen: Vec<Option<bool>>,
}

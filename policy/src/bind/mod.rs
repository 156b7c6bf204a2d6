//! Turns last levels into machines over the events of a program.
#![allow(unused_variables)]

use crate::language::{Automaton, Letter, Table};
use crate::refine::Refinement;
use crate::syntax::{BackEnd, Change, Condition, Name, Rust, Trigger};
use crate::{Diagnostic, Link};

/// All that one `enforce` asks of a program.
#[derive(Clone, Debug)]
pub struct Enforcement {
    pub refinement: Refinement,
    pub goals: Link<Goal>,
    /// No two are the same.
    pub machines: Vec<Machine>,
    /// Those that some machine hears, each once, in the order in which they fire at one moment.
    pub triggers: Vec<BoundTrigger>,
    pub uses: Vec<Rust>,
    /// The events that the program is said not to have, each with its reason.
    pub absent: Vec<(Name, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub machine: usize,
    pub back_end: BackEnd,
}

#[derive(Clone, Debug)]
pub struct BoundTrigger {
    pub trigger: Trigger,
    /// An identifier that no other trigger of the enforcement has: the event's name if it can be.
    pub name: String,
    /// All that any machine asks about its arguments.
    pub facts: Vec<Fact>,
}

/// A `bool` about the arguments of an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    /// The argument at this position equals the constant of this name and expression.
    Is(usize, String, Rust),
    /// The expression holds, where each name is a reference to the argument at its position.
    Holds(Rust, Vec<(String, usize)>),
}

/// One last level, with the inserted events taken out of its language and attached to the others.
/// It has its own counters and sets, and is deaf to the triggers that it does not list.
#[derive(Clone, Debug)]
pub struct Machine {
    /// An identifier that no other machine of the enforcement has: its policy's name if it can be.
    pub name: String,
    /// The position of its last level.
    pub level: usize,
    /// Each `for each`, with its type if the binding gives one. A monitor has them all.
    pub keys: Vec<(String, Option<Rust>)>,
    pub is_per_thread: bool,
    /// Only those that a check reads. All the values of a key, and all threads, share them.
    pub counters: Vec<String>,
    pub sets: Vec<(String, Rust)>,
    pub inputs: Vec<Input>,
    /// By letter.
    pub letters: Vec<Meaning>,
    pub language: Automaton,
    pub table: Table,
    /// Whether it runs in the program.
    pub is_monitored: bool,
}

/// How a machine hears a trigger.
#[derive(Clone, Debug)]
pub struct Input {
    pub trigger: usize,
    /// The position of the argument for each key. It is empty if the event is for all their values.
    pub keys: Vec<usize>,
    /// The first whose facts all hold gives the letter. The last has none.
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Positions in [`BoundTrigger::facts`].
    pub facts: Vec<usize>,
    pub letter: Letter,
    /// In order, before the letter is read, and as one step with that.
    pub actions: Vec<Action>,
}

/// What a letter is, for people.
#[derive(Clone, Debug)]
pub struct Meaning {
    /// Such as `disable(Msg)` or `add(_)`.
    pub text: String,
    /// What it is in the abstract policy's words, where it is allowed and where it is forbidden.
    pub allowed_as: String,
    pub forbidden_as: String,
}

/// Positions in conditions and changes are those of the trigger's arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Check {
        /// The inserted event.
        event: String,
        /// The condition as it is written.
        text: String,
        condition: Condition,
        /// The fact of each [`Condition::Rust`] in it, from left to right.
        facts: Vec<usize>,
    },
    Change(Change),
}

pub fn lower(refinement: Refinement) -> Result<Enforcement, Diagnostic> {
    todo!()
}

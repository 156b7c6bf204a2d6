//! Languages of finite and infinite words, over letters that are only numbers.
//!
//! Each operation counts its steps, and gives up with [`TooLarge`] past [`MOST_STEPS`] of them.

mod classes;
mod complement;
mod determinize;
mod difference;
mod graph;
mod map;
mod partition;
mod product;
mod reduce;
mod regex;
mod safra;
mod silence;
mod simulation;
mod table;
mod words;
mod work;

/// Less than [`Automaton::letters`].
pub type Letter = u32;
/// A position in [`Automaton::states`], or a row of a [`Table`].
pub type StateId = u32;

pub const MOST_STATES: usize = 20_000;
pub const MOST_LETTERS: usize = 4_096;
/// The work of one operation. A step is about one look at an edge.
pub const MOST_STEPS: usize = 20_000_000;

/// An operation was given up at a limit. The text is a lowercase phrase that names the limit.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct TooLarge(pub String);

/// A nondeterministic automaton. It accepts a finite word that can end in a final state, and an
/// infinite one that can pass recurring states for ever.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Automaton {
    pub letters: u32,
    pub starts: Vec<StateId>,
    pub states: Vec<State>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub edges: Vec<(Letter, StateId)>,
    pub is_final: bool,
    pub is_recurring: bool,
}

/// The prefix, and then the cycle for ever. It is finite if the cycle is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    pub prefix: Vec<Letter>,
    pub cycle: Vec<Letter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Regex {
    /// Any one of these.
    Letters(Vec<Letter>),
    /// With no parts it is the empty word.
    Sequence(Vec<Regex>),
    Choice(Vec<Regex>),
    /// At least so many times, and at most so many.
    Repeat(Box<Regex>, u32, Option<u32>),
    /// For ever. As finite words it has those of `*`, so a program may exit between two rounds.
    /// Nothing follows it in a sequence.
    Omega(Box<Regex>),
}

/// Part of a map: these letters, in a row, become any word of a regex that has no `Omega`.
#[derive(Clone, Debug)]
pub struct Rule {
    pub from: Vec<Letter>,
    pub to: Regex,
}

/// The least deterministic automaton of the prefixes of a language. It starts in state 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// By state and letter. `None` if no accepted word goes on so.
    pub next: Vec<Vec<Option<StateId>>>,
    /// By state: whether the word so far is accepted.
    pub may_end: Vec<bool>,
}

//! Policies and configurations, as they are written.

use std::collections::BTreeMap;

use super::Binding;
use crate::{Link, Operator, Span, ltl};

/// All that some files declare. Each name of a definition that they use is declared once, in the
/// file that uses it or in one that this imports. No definition uses itself.
#[derive(Clone, Debug, Default)]
pub struct Library {
    pub definitions: BTreeMap<String, Definition>,
    pub enforces: Vec<Enforce>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Name,
    /// Its `///` comment.
    pub text: String,
    pub kind: DefinitionKind,
}

#[derive(Clone, Debug)]
pub enum DefinitionKind {
    /// `policy name { .. }`
    Policy(Policy),
    /// `policy name = BOTH(a, b);`
    Linked(Link<Name>),
    /// `map name { a b -> c | d; }`
    Map(Vec<Rule>),
    /// `config name(parameters) = ..;`
    Config(Vec<Name>, Config),
    /// `bind name { .. }`
    Bind(Binding),
}

#[derive(Clone, Debug)]
pub struct Policy {
    /// Each event with the names of its parameters.
    pub events: Vec<(Name, Vec<Name>)>,
    /// `for each file;`: parameters for each of whose values the language holds by itself.
    pub keys: Vec<Name>,
    /// `for each thread;`
    pub is_per_thread: bool,
    pub language: Language,
    pub language_span: Span,
}

#[derive(Clone, Debug)]
pub enum Language {
    Regex(Regex),
    /// With a pattern for each of its atoms.
    Ltl(ltl::Formula, Vec<Pattern>),
    Automaton {
        starts: Vec<Name>,
        /// These are both final and recurring.
        accepting: Vec<Name>,
        /// `from -> to on a | b;`. The regex is of single events.
        edges: Vec<(Name, Name, Regex)>,
    },
}

/// `read(user, _, Secret)`
#[derive(Clone, Debug)]
pub struct Pattern {
    pub event: Name,
    pub arguments: Vec<Argument>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// `_`
    Any,
    Variable(Name),
    /// It begins with a capital.
    Constant(Name),
}

#[derive(Clone, Debug)]
pub enum Regex {
    Event(Pattern),
    /// `!a` or `!(a | b)`: any one event but these. `any` leaves out none.
    Except(Vec<Pattern>, Span),
    /// `nothing` has no parts.
    Sequence(Vec<Regex>),
    Choice(Vec<Regex>),
    /// `*`, `+`, `?`, `{2}`, `{1,3}` and `{2,}`
    Repeat(Box<Regex>, u32, Option<u32>),
    /// `^w`. Nothing follows it, and it is not repeated.
    Omega(Box<Regex>),
}

/// A variable that only the right side has stands for every value. That side has no `Except` or
/// `Omega`.
#[derive(Clone, Debug)]
pub struct Rule {
    pub from: Vec<Pattern>,
    pub to: Regex,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Config {
    pub kind: ConfigKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ConfigKind {
    /// A map, a binding, a parameter, or a configuration with its arguments.
    Use(Name, Vec<Config>),
    BackEnd(BackEnd),
    /// `a then b`
    Then(Vec<Config>),
    /// `a shuffle b`, which binds tighter than `then`.
    Shuffle(Vec<Config>),
    Link(Operator, Vec<Config>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BackEnd {
    Monitor,
    Prover,
    Structure,
    Spin,
}

impl BackEnd {
    pub const ALL: [Self; 4] = [Self::Monitor, Self::Prover, Self::Structure, Self::Spin];

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Monitor => "monitor",
            Self::Prover => "prover",
            Self::Structure => "structure",
            Self::Spin => "spin",
        }
    }
}

/// `enforce policy by config;`, or with a block of waivers in place of the `;`. A policy is
/// enforced at most once.
#[derive(Clone, Debug)]
pub struct Enforce {
    pub policy: Name,
    pub config: Config,
    pub waivers: Vec<Waiver>,
    pub span: Span,
}

/// `waive event "reason";`: it is meant that a level no longer forbids the event.
#[derive(Clone, Debug)]
pub struct Waiver {
    pub event: Name,
    pub reason: String,
}

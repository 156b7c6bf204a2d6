//! Applies configurations to policies, level by level.
#![allow(unused_variables)]

use crate::language::Automaton;
use crate::syntax::{BackEnd, Binding, Enforce, Library, Name, Waiver};
use crate::{Diagnostic, Link, Span};

/// A value of a parameter. Finitely many stand for all.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Constant(String),
    /// The value of this `for each`. A parameter that can have it has no other.
    Key(String),
    /// One of two values that nothing names, so that "the same" and "another" can be told apart.
    Other(u8),
}

/// An event with its values: one letter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub event: String,
    pub values: Vec<Value>,
}

/// One language on the way from an abstract policy to a program.
#[derive(Clone, Debug)]
pub struct Level {
    /// The abstract policy, with its doc comment.
    pub policy: Name,
    pub text: String,
    /// The map or shuffle that gave it. The abstract level has none.
    pub step: Option<Name>,
    /// The positions of the levels that it was made from. A shuffle has several.
    pub parents: Vec<usize>,
    /// By letter.
    pub alphabet: Vec<Symbol>,
    /// By letter: the letters of the abstract level that can become it.
    pub origins: Vec<Vec<Symbol>>,
    pub keys: Vec<Name>,
    pub is_per_thread: bool,
    pub language: Automaton,
}

/// A last level, with what is to be done about it.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub level: usize,
    /// The names of the bindings that were applied, and all that they say.
    pub bindings: Vec<Name>,
    pub binding: Binding,
    /// `monitor`, if the configuration names none.
    pub back_end: BackEnd,
}

/// A level that says less than the one before, or that nothing can meet.
#[derive(Clone, Debug)]
pub struct Vacuity {
    pub kind: VacuityKind,
    pub level: usize,
    /// A lowercase phrase, which has the witness in it.
    pub message: String,
    pub span: Span,
    pub waiver: Option<Waiver>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VacuityKind {
    Universal,
    Empty,
    Lost,
}

#[derive(Clone, Debug)]
pub struct Refinement {
    pub policy: Name,
    pub text: String,
    /// The `enforce`.
    pub span: Span,
    /// Each comes after its parents. The same steps on the same policy give one level.
    pub levels: Vec<Level>,
    pub leaves: Link<Leaf>,
    pub vacuities: Vec<Vacuity>,
}

pub fn refine(library: &Library, enforce: &Enforce) -> Result<Refinement, Diagnostic> {
    todo!()
}

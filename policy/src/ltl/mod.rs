//! Linear temporal logic, in Spot's syntax.
#![allow(unused_variables, dead_code)]

mod parse;

use std::ops::Range;

use crate::language::{Automaton, Letter, TooLarge};

pub const MOST_NESTING: usize = 200;
pub const MOST_ATOMS: usize = 500;
/// The largest number in `X[n]`, `F[n:m]` and `G[n:m]`.
pub const MOST_STEPS: u32 = 1_000;

/// A formula with its atoms.
#[derive(Clone, Debug)]
pub struct Formula {
    /// Each distinct one, in order of appearance.
    pub atoms: Vec<Atom>,
    /// Each comes after its operands, and the last is the whole formula.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
enum Node {
    Constant(bool),
    Atom(usize),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

/// The numbers are steps ahead: at least so many, and at most so many.
#[derive(Clone, Copy, Debug)]
enum Unary {
    Not,
    Next(u32),
    Eventually(u32, Option<u32>),
    Always(u32, Option<u32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Binary {
    Equivalent,
    Implies,
    Or,
    Xor,
    And,
    Until,
    WeakUntil,
    Release,
    StrongRelease,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub name: String,
    /// The text between the brackets of `read(user, _)`, which only a policy's formula may have.
    pub arguments: Option<Range<usize>>,
    /// Its first occurrence, in bytes of the formula.
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Spot,
    /// An atom may have arguments, and there may be `//` comments.
    Policy,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: String,
    pub range: Range<usize>,
}

impl Formula {
    pub fn parse(text: &str, dialect: Dialect) -> Result<Self, SyntaxError> {
        parse::parse(text, dialect)
    }

    /// A Büchi automaton of the formula, in the Hanoi Omega-Automata format.
    pub fn hoa(&self) -> Result<String, TooLarge> {
        todo!()
    }

    /// The words that meet it, where each atom holds of the letters that are given for it.
    ///
    /// On a finite word `F` and `U` must be met before its end, and `X` needs a next letter.
    pub fn language(&self, letters: u32, atoms: &[Vec<Letter>]) -> Result<Automaton, TooLarge> {
        todo!()
    }
}

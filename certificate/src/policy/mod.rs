//! A consumer's policy: the interface of a step function, and what its runs must do.

mod declarations;
mod expression;
mod grammar;
mod tokens;
mod witness;

use std::collections::HashMap;
use std::{error, fmt};

use crate::automaton::Automaton;
pub use expression::{Expression, Frame, Node, Operator, Sort};
pub use witness::{Annotation, Witness};

/// In bytes.
pub const LARGEST_BLOCK: usize = 1024;

/// The interface of a library, and the properties that it must have.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    #[doc(hidden)]
    pub function: String,
    #[doc(hidden)]
    pub enums: Vec<(String, Vec<String>)>,
    #[doc(hidden)]
    pub variables: Vec<Variable>,
    /// In bytes, by [`Block`].
    #[doc(hidden)]
    pub sizes: [usize; 2],
    #[doc(hidden)]
    pub assumptions: Vec<Claim>,
    #[doc(hidden)]
    pub fairness: Vec<Claim>,
    /// Each with the automaton of the runs that break it.
    #[doc(hidden)]
    pub requirements: Vec<(Claim, Automaton)>,
    /// What each name stands for. `None` for a variant that two enums have.
    names: HashMap<String, Option<Expression>>,
}

/// The two blocks of memory that a step is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    State,
    Inputs,
}

/// A little-endian number in a block.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// As it is written.
    pub ty: String,
    pub sort: Sort,
    pub block: Block,
    pub offset: usize,
    pub bytes: usize,
    pub is_signed: bool,
    /// Its least value and its greatest.
    pub range: (i128, i128),
    pub initial: i128,
    /// The name and code of each event, if it holds the event of a step. It is 0 for none.
    pub events: Vec<(String, i128)>,
    /// Where it is declared, in bytes of the policy.
    pub position: usize,
}

/// An `assume`, a `fair` or a `require`.
#[derive(Clone, Debug)]
pub struct Claim {
    pub name: String,
    /// As it is written.
    pub text: String,
    pub condition: Expression,
    pub position: usize,
}

/// What is wrong with the text of a policy, and where.
#[derive(Clone, Debug)]
pub struct PolicyError {
    #[doc(hidden)]
    pub message: String,
    #[doc(hidden)]
    pub position: usize,
    line: usize,
    column: usize,
}

impl Policy {
    /// Reads the text of a `*.policy` file.
    pub fn parse(text: &str) -> Result<Self, PolicyError> {
        declarations::policy(text)
    }

    /// Reads a formula or a number in this policy's names.
    #[doc(hidden)]
    pub fn expression(&self, text: &str) -> Result<Expression, PolicyError> {
        let mut tokens = tokens::Tokens::new(text)?;
        let expression = grammar::any(&mut tokens, self)?;
        tokens.expect("").map(|()| expression)
    }

    /// What a library that meets it is sure to do, by the names of the claims.
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        let names = |claims: &mut dyn Iterator<Item = &Claim>| {
            Vec::from_iter(claims.map(|it| format!("`{}`", it.name))).join(", ")
        };
        let required = names(&mut self.requirements.iter().map(|it| &it.0));
        let given = names(&mut self.assumptions.iter().chain(&self.fairness));
        let given = if given.is_empty() {
            given
        } else {
            format!(", given {given}")
        };
        format!("`{}` meets {required}{given}", self.function)
    }

    /// The positions of the variables of one block.
    #[doc(hidden)]
    pub fn within(&self, block: Block) -> impl Iterator<Item = usize> {
        (0..self.variables.len()).filter(move |at| self.variables[*at].block == block)
    }
}

impl fmt::Display for PolicyError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl error::Error for PolicyError {}

//! The form of a guess.

use crate::term::{Fold, Symbol, Term};

/// How far afield guesses are sought. Each tier includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Without quantifiers.
    Plain,
    /// What the goal says of sequences, and what the loop writes or leaves alone.
    Goal,
    /// Each comparison of elements, at any positions.
    Code,
}

/// A statement about each value of its variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    /// Each with the length that it stays below, from the outermost.
    pub variables: Vec<(Symbol, Term)>,
    pub body: Term,
}

/// A shape, where a guard holds.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    pub shape: Shape,
    pub guard: Term,
}

impl Claim {
    /// Orders claims from the simplest.
    pub fn cost(&self) -> (bool, usize) {
        let depth = self.shape.variables.len() + usize::from(self.shape.body.has_binder());
        (
            depth > 0,
            12 * depth + self.shape.body.size() + 2 * self.guard.size(),
        )
    }
}

impl Shape {
    pub fn plain(body: Term) -> Self {
        let variables = Vec::new();
        Self { variables, body }
    }

    pub fn with(&self, body: Term) -> Self {
        let variables = self.variables.clone();
        Self { variables, body }
    }

    pub fn map(&self, change: impl Fn(Term) -> Term) -> Self {
        let variables = self
            .variables
            .iter()
            .map(|(it, length)| (*it, change(*length)));
        Self {
            variables: variables.collect(),
            body: change(self.body),
        }
    }

    pub fn is_plain(&self) -> bool {
        self.variables.is_empty() && !self.body.has_binder()
    }

    /// The statement, for the values of the variables that meet the guard.
    pub fn close(&self, guard: Term) -> Term {
        (self.variables.iter()).rfold(guard.implies(self.body), |body, (variable, length)| {
            Term::fold(Fold::Every, *length, *variable, body)
        })
    }
}

impl std::fmt::Debug for Claim {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (variable, length) in &self.shape.variables {
            write!(f, "for {:?} < {length:?}, ", variable.term())?;
        }
        write!(f, "{:?} if {:?}", self.shape.body, self.guard)
    }
}

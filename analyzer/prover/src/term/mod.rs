//! Formulas over booleans and mathematical integers.
//!
//! Terms are shared and simplified as they are built, so equal handles mean equal terms. Each
//! integer term has an [`Interval`] that holds whatever its symbols' values are. Every operation
//! is total. Terms live in a store of the current thread, until the next [`reset`].

mod arithmetic;
mod binder;
mod bits;
mod debug;
mod interval;
mod linear;
mod logic;
mod rewrite;
mod store;

use std::ops::Range;
use std::rc::Rc;

use num_bigint::BigInt;

pub use interval::Interval;
pub use linear::Linear;
pub use rewrite::{Definition, Substitution};
pub use store::{reset, spend, spent};

/// A boolean or an integer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

/// An unknown value, or an unknown function of integers. A later symbol compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

/// The outermost operation of a term.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Bool(bool),
    Apply(Symbol, Vec<Term>),
    /// The variable of the enclosing binder with this number.
    Bound(u32),
    /// A constant, or a sum that is more than one plain term.
    Linear(Linear),
    Product(Term, Term),
    /// Rounds down. The divisor is positive.
    Quotient(Term, Term),
    /// The remainder of [`Node::Quotient`], which is never negative.
    Modulo(Term, Term),
    /// In two's complement, with the sign extended without end.
    Bits(BitOperator, Term, Term),
    /// If, then, else.
    Choice(Term, Term, Term),
    Not(Term),
    All(Vec<Term>),
    AtMostZero(Term),
    IsZero(Term),
    Binder(Binder),
}

/// A bitwise operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BitOperator {
    And,
    Or,
    Xor,
}

/// A fold of `body` over the numbers from zero up to, but without, `length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binder {
    pub fold: Fold,
    pub length: Term,
    number: u32,
    body: Term,
}

/// What a binder computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// Whether the body holds of every number.
    Every,
    /// How many numbers the body holds of before it first fails.
    Prefix,
    Sum,
    /// A number for the sequence of the body's values. Only equal sequences share one.
    Code,
}

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn bool(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    pub fn int(value: impl Into<BigInt>) -> Self {
        store::intern(Node::Linear(Linear::constant(value.into())))
    }

    pub fn node(self) -> Rc<Node> {
        store::entry(self, |entry| entry.node.clone())
    }

    pub fn is_bool(self) -> bool {
        store::entry(self, |entry| entry.interval.is_none())
    }

    /// Bounds on an integer term.
    pub fn interval(self) -> Rc<Interval> {
        store::entry(self, |entry| entry.interval.clone()).expect("the term is an integer")
    }

    pub fn as_bool(self) -> Option<bool> {
        (self <= Self::TRUE).then_some(self == Self::TRUE)
    }

    pub fn as_int(self) -> Option<BigInt> {
        match &*self.node() {
            Node::Linear(sum) if sum.terms.is_empty() => Some(sum.offset.clone()),
            _ => None,
        }
    }

    pub fn as_usize(self) -> Option<usize> {
        self.as_int()?.try_into().ok()
    }

    pub fn is_constant(self) -> bool {
        self.as_bool().is_some() || self.as_int().is_some()
    }

    /// Whether every symbol in the term was made before `mark`.
    pub fn predates(self, mark: Symbol) -> bool {
        store::entry(self, |entry| entry.newest < Some(mark))
    }

    pub fn has_binder(self) -> bool {
        store::entry(self, |entry| entry.height > 0)
    }

    /// Whether the term mentions no variable of a binder outside it.
    pub fn is_closed(self) -> bool {
        store::entry(self, |entry| entry.free == 0)
    }

    /// A number that is unique to the term.
    pub fn id(self) -> u32 {
        self.0
    }
}

impl Symbol {
    pub fn bool() -> Self {
        store::declare(None)
    }

    pub fn int(interval: Interval) -> Self {
        store::declare(Some(interval))
    }

    /// A symbol that stands for a position in a sequence, or for a binder's variable.
    pub fn position() -> Self {
        Self::int(Interval::positions())
    }

    /// The symbol that will be made next.
    pub fn mark() -> Self {
        store::next_symbol()
    }

    /// Those that were made between two marks.
    pub fn between(marks: &Range<Self>) -> impl Iterator<Item = Self> + use<> {
        (marks.start.0..marks.end.0).map(Self)
    }

    /// Bounds on its values, unless they are booleans.
    pub fn interval(self) -> Option<Rc<Interval>> {
        store::symbol_interval(self)
    }

    pub fn term(self) -> Term {
        self.apply(Vec::new())
    }

    pub fn apply(self, arguments: Vec<Term>) -> Term {
        store::intern(Node::Apply(self, arguments))
    }

    /// A number that is unique to the symbol.
    pub fn id(self) -> u32 {
        self.0
    }
}

impl Node {
    /// The terms directly inside. The body of a binder is not closed.
    pub fn children(&self) -> Vec<Term> {
        match self {
            Self::Bool(_) | Self::Bound(_) => Vec::new(),
            Self::Apply(_, items) | Self::All(items) => items.clone(),
            Self::Linear(sum) => sum.terms.iter().map(|(term, _)| *term).collect(),
            Self::Product(a, b) | Self::Quotient(a, b) | Self::Modulo(a, b) => vec![*a, *b],
            Self::Bits(_, a, b) => vec![*a, *b],
            Self::Choice(condition, a, b) => vec![*condition, *a, *b],
            Self::Not(a) | Self::AtMostZero(a) | Self::IsZero(a) => vec![*a],
            Self::Binder(binder) => vec![binder.length, binder.body],
        }
    }
}

#[cfg(test)]
mod tests;

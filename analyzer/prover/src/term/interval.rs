//! Bounds on integer terms. Simplification and the widths of bit vectors both rest on them.

use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::{BitOperator, Fold, Linear, Node, Term};

/// The integers from `low` to `high`, both included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: BigInt,
    pub high: BigInt,
}

impl Interval {
    pub fn new(low: impl Into<BigInt>, high: impl Into<BigInt>) -> Self {
        Self {
            low: low.into(),
            high: high.into(),
        }
    }

    /// The values of a machine integer.
    pub fn machine(signed: bool, bits: u32) -> Self {
        let size = BigInt::one() << (bits - u32::from(signed));
        let low = if signed { -&size } else { BigInt::zero() };
        Self::new(low, size - 1)
    }

    /// The positions of any sequence, and the numbers of any loop's iterations.
    pub fn positions() -> Self {
        Self::machine(false, 132)
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// Whether the term's value lies here.
    pub fn contains(&self, term: Term) -> Term {
        Term::int(self.low.clone()).at_most(term) & term.at_most(Term::int(self.high.clone()))
    }

    /// The fewest bits that hold each value in two's complement.
    pub fn width(&self) -> u64 {
        let needed = |n: &BigInt| if n.is_negative() { !n } else { n.clone() }.bits() + 1;
        needed(&self.low).max(needed(&self.high))
    }

    fn spanning(values: impl IntoIterator<Item = BigInt>) -> Self {
        let mut values: Vec<BigInt> = values.into_iter().collect();
        values.sort();
        Self::new(values[0].clone(), values[values.len() - 1].clone())
    }

    fn corners(&self, other: &Self, combine: impl Fn(&BigInt, &BigInt) -> BigInt) -> Self {
        Self::spanning([
            combine(&self.low, &other.low),
            combine(&self.low, &other.high),
            combine(&self.high, &other.low),
            combine(&self.high, &other.high),
        ])
    }
}

/// Bounds on a node, or `None` if it is a boolean.
pub(super) fn of(node: &Node) -> Option<Rc<Interval>> {
    let interval = match node {
        Node::Bool(_) | Node::Not(_) | Node::All(_) | Node::AtMostZero(_) | Node::IsZero(_) => {
            return None;
        }
        Node::Apply(symbol, _) => return symbol.interval(),
        Node::Bound(_) => Interval::positions(),
        Node::Linear(sum) => sum.interval(),
        Node::Product(a, b) => a.interval().corners(&b.interval(), |a, b| a * b),
        Node::Quotient(a, b) => (a.interval()).corners(&b.interval(), |a, b| {
            a.div_floor(&b.clone().max(BigInt::one()))
        }),
        Node::Modulo(a, b) => {
            let (a, most) = (a.interval(), &b.interval().high - 1);
            if a.low.is_negative() {
                Interval::new(0, most)
            } else {
                Interval::new(0, a.high.clone().min(most))
            }
        }
        Node::Bits(operator, a, b) => of_bits(*operator, &a.interval(), &b.interval()),
        Node::Choice(_, a, _) if a.is_bool() => return None,
        Node::Choice(condition, a, b) => {
            let (a, b) = (given(*condition, *a), given(!*condition, *b));
            Interval::spanning([a.low, a.high, b.low, b.high])
        }
        Node::Binder(binder) => {
            let count = Interval::new(0, binder.length.interval().high.clone().max(0.into()));
            match binder.fold {
                Fold::Every => return None,
                Fold::Prefix => count,
                Fold::Code => Interval::machine(false, 128),
                Fold::Sum => count.corners(&binder.body.interval(), |a, b| a * b),
            }
        }
    };
    Some(Rc::new(interval))
}

/// Bounds on the term where the condition holds. This is what bounds a minimum or a maximum.
fn given(condition: Term, term: Term) -> Interval {
    let own = (*term.interval()).clone();
    let Some(slack) = condition.as_inequality().filter(|_| !term.is_constant()) else {
        return own;
    };
    let sum = Linear::of(term);
    let low = sum.plus(&slack, &1.into()).interval().low;
    let high = sum.plus(&slack, &(-1).into()).interval().high;
    let narrowed = Interval::new(low.max(own.low.clone()), high.min(own.high.clone()));
    if narrowed.low <= narrowed.high {
        narrowed
    } else {
        own
    }
}

fn of_bits(operator: BitOperator, a: &Interval, b: &Interval) -> Interval {
    let width = a.width().max(b.width()) as u32;
    let natural = |it: &Interval| !it.low.is_negative();
    match (operator, natural(a), natural(b)) {
        (BitOperator::And, true, true) => Interval::new(0, (&a.high).min(&b.high).clone()),
        (BitOperator::And, true, false) => Interval::new(0, a.high.clone()),
        (BitOperator::And, false, true) => Interval::new(0, b.high.clone()),
        (_, true, true) => Interval::machine(false, width - 1),
        _ => Interval::machine(true, width),
    }
}

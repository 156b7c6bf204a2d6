//! Sums of terms with constant factors: the normal form of addition.

use std::ops::{Add, Neg, Sub};

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::{Interval, Node, Term, store};

/// `offset` plus each term times its factor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    /// In order, without repeats, zero factors or terms that are themselves sums.
    pub terms: Vec<(Term, BigInt)>,
    pub offset: BigInt,
}

impl Linear {
    pub fn constant(offset: BigInt) -> Self {
        Self {
            terms: Vec::new(),
            offset,
        }
    }

    pub fn of(term: Term) -> Self {
        match &*term.node() {
            Node::Linear(sum) => sum.clone(),
            _ => Self {
                terms: vec![(term, BigInt::one())],
                offset: BigInt::zero(),
            },
        }
    }

    /// `self + other * factor`.
    pub fn plus(&self, other: &Self, factor: &BigInt) -> Self {
        let mut terms = self.terms.clone();
        for (term, own) in &other.terms {
            match terms.binary_search_by_key(term, |(known, _)| *known) {
                Ok(at) => terms[at].1 += own * factor,
                Err(at) => terms.insert(at, (*term, own * factor)),
            }
        }
        terms.retain(|(_, factor)| !factor.is_zero());
        let offset = &self.offset + &other.offset * factor;
        Self { terms, offset }
    }

    pub fn scaled(&self, factor: &BigInt) -> Self {
        Self::constant(BigInt::zero()).plus(self, factor)
    }

    pub fn factor_of(&self, term: Term) -> Option<&BigInt> {
        let found = self.terms.iter().find(|(known, _)| *known == term);
        found.map(|(_, factor)| factor)
    }

    pub fn interval(&self) -> Interval {
        let mut total = Interval::new(self.offset.clone(), self.offset.clone());
        for (term, factor) in &self.terms {
            let own = term.interval();
            let (low, high) = if factor.is_negative() {
                (&own.high, &own.low)
            } else {
                (&own.low, &own.high)
            };
            total.low += low * factor;
            total.high += high * factor;
        }
        total
    }

    pub fn term(self) -> Term {
        match &self.terms[..] {
            [(only, factor)] if factor.is_one() && self.offset.is_zero() => *only,
            _ => store::intern(Node::Linear(self)),
        }
    }
}

impl Term {
    pub fn scaled(self, factor: &BigInt) -> Self {
        Linear::of(self).scaled(factor).term()
    }

    /// The factor of `part` in this sum, and the rest, unless the rest mentions `part` too.
    pub fn linear_in(self, part: Term) -> Option<(BigInt, Term)> {
        let factor = Linear::of(self).factor_of(part)?.clone();
        let rest = self - part.scaled(&factor);
        (!rest.contains(part)).then_some((factor, rest))
    }
}

impl Add for Term {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Linear::of(self).plus(&Linear::of(other), &1.into()).term()
    }
}

impl Sub for Term {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let minus = (-1).into();
        Linear::of(self).plus(&Linear::of(other), &minus).term()
    }
}

impl Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        self.scaled(&(-1).into())
    }
}

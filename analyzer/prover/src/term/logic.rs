//! Connectives, choices and comparisons.

use std::ops::{BitAnd, BitOr, Not};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{Linear, Node, Term, store};

/// The most leaves of a choice between constants that an operation is moved into.
const MOST_CONSTANTS: u32 = 300;

impl Term {
    pub fn all(items: impl IntoIterator<Item = Term>) -> Self {
        Self::conjunction(items.into_iter().flat_map(Term::conjuncts).collect())
    }

    fn conjunction(mut parts: Vec<Term>) -> Self {
        parts.sort();
        parts.dedup();
        if parts.first() == Some(&Self::FALSE) {
            return Self::FALSE;
        }
        // Each part is read in the light of its siblings. One that was replaced no longer counts,
        // which keeps two parts from each being dropped on account of the other.
        let (mut replaced, mut simpler) = (Vec::new(), Vec::new());
        for part in &parts {
            let Node::Not(denied) = *part.node() else {
                continue;
            };
            let has = |term: Term| {
                parts.binary_search(&term).is_ok() && replaced.binary_search(&term).is_err()
            };
            if has(denied) {
                return Self::FALSE;
            }
            let Node::All(inner) = &*denied.node() else {
                continue;
            };
            if !inner.iter().any(|it| has(!*it)) {
                if !inner.iter().any(|it| has(*it)) {
                    continue;
                }
                simpler.push(!Self::all(inner.iter().copied().filter(|it| !has(*it))));
            }
            replaced.push(*part);
        }
        if !replaced.is_empty() {
            parts.retain(|it| replaced.binary_search(it).is_err());
            return Self::all(parts.into_iter().chain(simpler));
        }
        match parts[..] {
            [] => Self::TRUE,
            [only] => only,
            _ => store::intern(Node::All(parts)),
        }
    }

    pub fn any(items: impl IntoIterator<Item = Term>) -> Self {
        !Self::all(items.into_iter().map(Not::not))
    }

    /// The terms of which this is the conjunction.
    pub fn conjuncts(self) -> Vec<Term> {
        match &*self.node() {
            Node::Bool(true) => Vec::new(),
            Node::All(parts) => parts.clone(),
            _ => vec![self],
        }
    }

    pub fn implies(self, other: Self) -> Self {
        !self | other
    }

    /// `if self { a } else { b }`.
    pub fn choose(self, a: Self, b: Self) -> Self {
        match *self.node() {
            Node::Bool(value) => return if value { a } else { b },
            Node::Not(inner) => return inner.choose(b, a),
            _ => {}
        }
        let branch = |term: Term, taken: bool| match *term.node() {
            Node::Choice(same, a, b) if same == self => [b, a][usize::from(taken)],
            _ if term == self => Self::bool(taken),
            _ => term,
        };
        let (a, b) = (branch(a, true), branch(b, false));
        match (a.as_bool(), b.as_bool()) {
            _ if a == b => a,
            (Some(true), _) => self | b,
            (Some(false), _) => !self & b,
            (_, Some(true)) => !self | a,
            (_, Some(false)) => self & a,
            _ => store::intern(Node::Choice(self, a, b)),
        }
    }

    /// One for true and zero for false. An integer stays as it is.
    pub fn number(self) -> Self {
        if self.is_bool() {
            self.choose(Self::int(1), Self::int(0))
        } else {
            self
        }
    }

    pub fn equals(self, other: Self) -> Self {
        if self.is_bool() {
            self.min(other).choose(self.max(other), !self.max(other))
        } else {
            is_zero(Linear::of(self - other))
        }
    }

    pub fn at_most(self, other: Self) -> Self {
        at_most_zero(Linear::of(self - other))
    }

    pub fn less(self, other: Self) -> Self {
        !other.at_most(self)
    }

    /// `0 <= self && self < length`.
    pub fn indexes(self, length: Self) -> Self {
        Self::int(0).at_most(self) & self.less(length)
    }

    pub fn least(self, other: Self) -> Self {
        self.at_most(other).choose(self, other)
    }

    pub fn greatest(self, other: Self) -> Self {
        other.at_most(self).choose(self, other)
    }

    /// The sum of which this condition says that it is at most zero.
    pub fn as_inequality(self) -> Option<Linear> {
        match *self.node() {
            Node::AtMostZero(sum) => Some(Linear::of(sum)),
            Node::Not(inner) => match *inner.node() {
                Node::AtMostZero(sum) => Some(opposite(&Linear::of(sum))),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether this is the greater or the lesser of two terms, and those terms.
    pub(super) fn as_extremum(self) -> Option<(bool, [Term; 2])> {
        let Node::Choice(condition, a, b) = *self.node() else {
            return None;
        };
        // With a slack that is one more, the condition is the strict comparison.
        let slack = condition.as_inequality().filter(|_| !a.is_bool())?;
        let compares = |difference: Term| {
            let excess = slack.plus(&Linear::of(difference), &(-1).into());
            excess.terms.is_empty() && (excess.offset.is_zero() || excess.offset == 1.into())
        };
        (compares(b - a).then_some(true))
            .or(compares(a - b).then_some(false))
            .map(|it| (it, [a, b]))
    }

    /// Applies an operation to each leaf, if this is a choice between constants.
    pub(super) fn on_constants(self, operation: &dyn Fn(Term) -> Term) -> Option<Term> {
        store::entry(self, |it| it.constants).filter(|count| *count <= MOST_CONSTANTS)?;
        match *self.node() {
            Node::Choice(condition, a, b) => Some(condition.choose(operation(a), operation(b))),
            _ => None,
        }
    }
}

/// A sum that is at most zero exactly when this one is not.
fn opposite(sum: &Linear) -> Linear {
    Linear::constant(1.into()).plus(sum, &(-1).into())
}

fn common_factor(sum: &Linear) -> BigInt {
    let factors = sum.terms.iter().map(|(_, factor)| factor);
    factors.fold(BigInt::zero(), |all, factor| all.gcd(factor))
}

fn split_constants(sum: &Linear, test: fn(Linear) -> Term) -> Option<Term> {
    let [(only, factor)] = &sum.terms[..] else {
        return None;
    };
    let offset = Linear::constant(sum.offset.clone());
    only.on_constants(&|leaf| test(offset.plus(&Linear::of(leaf), factor)))
}

/// That the sum is at most zero, without a minimum or maximum of which one side plainly decides.
fn split_extremum(sum: &Linear) -> Option<Term> {
    sum.terms.iter().find_map(|(part, factor)| {
        let (is_maximum, sides) = part.as_extremum()?;
        let sides = sides.map(|side| sum.plus(&Linear::of(side - *part), factor));
        let is_plain = |side: &Linear| {
            let interval = side.interval();
            !interval.high.is_positive() || interval.low.is_positive()
        };
        sides
            .iter()
            .any(is_plain)
            .then(|| match is_maximum == factor.is_positive() {
                true => Term::all(sides.map(at_most_zero)),
                false => Term::any(sides.map(at_most_zero)),
            })
    })
}

fn at_most_zero(mut sum: Linear) -> Term {
    let interval = sum.interval();
    if !interval.high.is_positive() || interval.low.is_positive() {
        return Term::bool(!interval.high.is_positive());
    }
    if sum.terms[0].1.is_negative() {
        return !at_most_zero(opposite(&sum));
    }
    let common = common_factor(&sum);
    sum.terms.iter_mut().for_each(|(_, own)| *own /= &common);
    sum.offset = Integer::div_ceil(&sum.offset, &common);
    split_constants(&sum, at_most_zero)
        .or_else(|| split_extremum(&sum))
        .unwrap_or_else(|| store::intern(Node::AtMostZero(sum.term())))
}

fn is_zero(mut sum: Linear) -> Term {
    let interval = sum.interval();
    if interval.low.is_positive() || interval.high.is_negative() {
        return Term::FALSE;
    }
    if let Some(split) = split_constants(&sum, is_zero) {
        return split;
    }
    if interval.low.is_zero() {
        return at_most_zero(sum);
    }
    if interval.high.is_zero() {
        return at_most_zero(sum.scaled(&(-1).into()));
    }
    let common = common_factor(&sum) * sum.terms[0].1.signum();
    if !sum.offset.is_multiple_of(&common) {
        return Term::FALSE;
    }
    sum.terms.iter_mut().for_each(|(_, own)| *own /= &common);
    sum.offset /= &common;
    store::intern(Node::IsZero(sum.term()))
}

impl Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        match *self.node() {
            Node::Bool(value) => Self::bool(!value),
            Node::Not(inner) => inner,
            _ => store::intern(Node::Not(self)),
        }
    }
}

impl BitAnd for Term {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::all([self, other])
    }
}

impl BitOr for Term {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::any([self, other])
    }
}

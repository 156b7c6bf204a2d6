//! Multiplication, division and wrapping.

use std::ops::Mul;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::{Interval, Linear, Node, Term, store};

impl Mul for Term {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        match (self.as_int(), other.as_int()) {
            (Some(factor), _) => other.scaled(&factor),
            (_, Some(factor)) => self.scaled(&factor),
            _ => (self.on_constants(&|leaf| leaf * other))
                .or_else(|| other.on_constants(&|leaf| self * leaf))
                .unwrap_or_else(|| store::intern(Node::Product(self.min(other), self.max(other)))),
        }
    }
}

impl Term {
    /// Division that rounds down. A divisor below one counts as one.
    pub fn quotient(self, divisor: Self) -> Self {
        divisor.on_divisors(&|divisor| self.quotient_by_positive(divisor))
    }

    fn quotient_by_positive(self, divisor: Self) -> Self {
        if let Some(constant) = divisor.as_int() {
            let mut sum = Linear::of(self);
            if (sum.terms.iter()).all(|(_, factor)| factor.is_multiple_of(&constant)) {
                sum.terms.iter_mut().for_each(|(_, own)| *own /= &constant);
                sum.offset = sum.offset.div_floor(&constant);
                return sum.term();
            }
            if let Node::Quotient(inner, first) = *self.node()
                && first.is_constant()
            {
                return inner.quotient(first * divisor);
            }
        }
        store::intern(Node::Quotient(self, divisor))
    }

    /// The remainder of [`Term::quotient`].
    pub fn modulo(self, divisor: Self) -> Self {
        divisor.on_divisors(&|divisor| self.modulo_positive(divisor))
    }

    fn modulo_positive(self, divisor: Self) -> Self {
        let Some(modulus) = divisor.as_int() else {
            return store::intern(Node::Modulo(self, divisor));
        };
        let within_one_period = |term: Term| {
            let interval = term.interval();
            let period = interval.low.div_floor(&modulus);
            (period == interval.high.div_floor(&modulus))
                .then(|| term - Self::int(period * &modulus))
        };
        within_one_period(self).unwrap_or_else(|| {
            let reduced = reduce(self, &modulus);
            within_one_period(reduced)
                .or_else(|| reduced.on_constants(&|leaf| leaf.modulo(divisor)))
                .unwrap_or_else(|| store::intern(Node::Modulo(reduced, divisor)))
        })
    }

    /// Rust's `/`, for a divisor that is not zero.
    pub fn truncated_quotient(self, divisor: Self) -> Self {
        let size = self.magnitude().quotient(divisor.magnitude());
        let same_sign = self.is_negative().equals(divisor.is_negative());
        same_sign.choose(size, -size)
    }

    /// Rust's `%`, for a divisor that is not zero.
    pub fn truncated_remainder(self, divisor: Self) -> Self {
        let size = self.magnitude().modulo(divisor.magnitude());
        self.is_negative().choose(-size, size)
    }

    /// The value in the interval that differs from this one by a multiple of the interval's size.
    pub fn wrapped(self, interval: &Interval) -> Self {
        let low = Self::int(interval.low.clone());
        (self - low).modulo(Self::int(&interval.high - &interval.low + 1)) + low
    }

    fn is_negative(self) -> Self {
        self.less(Self::int(0))
    }

    fn magnitude(self) -> Self {
        self.is_negative().choose(-self, self)
    }

    /// Divides by this term raised to at least one, or by each of its constants so raised.
    fn on_divisors(self, divide: &dyn Fn(Self) -> Self) -> Self {
        (self.on_constants(&|leaf| leaf.on_divisors(divide)))
            .unwrap_or_else(|| divide(self.greatest(Self::int(1))))
    }
}

/// A simpler term with the same remainder.
fn reduce(term: Term, modulus: &BigInt) -> Term {
    let nearest = |number: &BigInt| {
        let rest = number.mod_floor(modulus);
        if &rest * 2 > *modulus {
            rest - modulus
        } else {
            rest
        }
    };
    let sum = Linear::of(term);
    let mut reduced = Linear::constant(BigInt::zero());
    for (part, factor) in &sum.terms {
        let is_multiple = |own: BigInt| (own * factor).is_multiple_of(modulus);
        let part = match *part.node() {
            Node::Modulo(inner, own) if own.as_int().is_some_and(is_multiple) => inner,
            _ => *part,
        };
        reduced = reduced.plus(&Linear::of(part), &nearest(factor));
    }
    reduced = reduced.plus(&Linear::constant(sum.offset), &BigInt::one());
    reduced.offset = nearest(&reduced.offset);
    reduced.term()
}

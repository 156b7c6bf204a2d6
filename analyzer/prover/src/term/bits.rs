//! Bitwise operations, turned into arithmetic where that is exact and small.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};

use super::{BitOperator, Linear, Node, Term, store};

/// The most runs of ones in a mask that is turned into arithmetic.
const MOST_RUNS: usize = 2;

/// The greatest count of a shift.
const LONGEST_SHIFT: u32 = 128;

impl Term {
    pub fn bitwise(self, operator: BitOperator, other: Self) -> Self {
        if self.is_bool() {
            return match operator {
                BitOperator::And => self & other,
                BitOperator::Or => self | other,
                BitOperator::Xor => !self.equals(other),
            };
        }
        let common = match (self.as_int(), other.as_int()) {
            (Some(a), Some(b)) => Some(Self::int(a & b)),
            (Some(mask), None) => other.masked(&mask),
            (None, Some(mask)) => self.masked(&mask),
            _ if self == other => Some(self),
            _ => None,
        };
        let disjoint = self.lies_below(other) || other.lies_below(self);
        let common = if disjoint { Some(Self::int(0)) } else { common };
        let node = || store::intern(Node::Bits(operator, self.min(other), self.max(other)));
        match (common, operator) {
            (Some(common), BitOperator::And) => common,
            // Otherwise the sum would have wider bounds than the node.
            (Some(common), BitOperator::Or) if common.is_constant() => self + other - common,
            (Some(common), BitOperator::Xor) if common.is_constant() => {
                self + other - common - common
            }
            _ => node(),
        }
    }

    /// `self * 2^count`. A count outside 0 to 128 gives some value.
    pub fn shifted_left(self, count: Self) -> Self {
        count.for_each_count(&|power| self * power)
    }

    /// `self / 2^count`, rounded down. A count outside 0 to 128 gives some value.
    pub fn shifted_right(self, count: Self) -> Self {
        count.for_each_count(&|power| self.quotient(power))
    }

    fn for_each_count(self, with_power: &dyn Fn(Term) -> Term) -> Self {
        let interval = self.interval();
        let limit = |bound: &BigInt| {
            let clamped = bound.clone().clamp(0.into(), LONGEST_SHIFT.into());
            clamped.to_u32().unwrap_or_default()
        };
        let (low, high) = (limit(&interval.low), limit(&interval.high));
        let case = |count: u32| with_power(Self::int(BigInt::one() << count));
        (low..high).rev().fold(case(high), |later, count| {
            self.at_most(Self::int(count)).choose(case(count), later)
        })
    }

    /// `self & mask` as arithmetic, if the mask has few runs of ones.
    pub fn masked(self, mask: &BigInt) -> Option<Self> {
        if mask.is_negative() {
            return Some(self - self.masked(&!mask)?);
        }
        let starts = (0..mask.bits()).filter(|at| mask.bit(*at) && (*at == 0 || !mask.bit(at - 1)));
        let starts: Vec<u64> = starts.collect();
        (starts.len() <= MOST_RUNS).then(|| {
            starts.iter().fold(Self::int(0), |total, start| {
                let length = (*start..).take_while(|at| mask.bit(*at)).count();
                let (unit, size) = (BigInt::one() << start, BigInt::one() << length);
                let run = self.quotient(Self::int(unit.clone()));
                total + run.modulo(Self::int(size)).scaled(&unit)
            })
        })
    }

    /// Whether all of this term's ones lie below all of the other's.
    fn lies_below(self, other: Self) -> bool {
        let interval = self.interval();
        !interval.low.is_negative() && interval.high.bits() <= other.low_zeros()
    }

    /// How many of the lowest bits are plainly zero.
    fn low_zeros(self) -> u64 {
        let zeros = |number: &BigInt| number.trailing_zeros().unwrap_or(u64::MAX);
        let sum = Linear::of(self);
        let of_parts = sum.terms.iter().map(|(part, factor)| {
            let own = match *part.node() {
                Node::Modulo(inner, modulus) => {
                    (modulus.as_int()).map_or(0, |modulus| inner.low_zeros().min(zeros(&modulus)))
                }
                _ => 0,
            };
            zeros(factor).saturating_add(own)
        });
        of_parts.fold(zeros(&sum.offset), u64::min)
    }
}

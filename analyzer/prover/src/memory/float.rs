//! Floats, as far as comparisons can tell them apart.
//!
//! A float is its rank: its bits without the sign, negated if it is negative. Ranks are ordered as
//! floats are. Both zeros have rank zero, and every NaN has the rank above infinity's.

use num_bigint::BigInt;
use orhalt_ir::BinaryOperator;

use crate::term::{Interval, Term};

fn infinity(width: u16) -> i128 {
    match width {
        32 => f32::INFINITY.to_bits().into(),
        _ => f64::INFINITY.to_bits().into(),
    }
}

pub fn ranks(width: u16) -> Interval {
    Interval::new(-infinity(width), infinity(width) + 1)
}

fn is_nan(rank: Term, width: u16) -> Term {
    Term::int(infinity(width)).less(rank)
}

/// Whether several floats have this rank.
pub fn is_shared_rank(rank: Term, width: u16) -> Term {
    rank.equals(Term::int(0)) | is_nan(rank, width)
}

pub fn from_bits(bits: u128, width: u16) -> BigInt {
    let size = (bits & ((1 << (width - 1)) - 1)) as i128;
    BigInt::from(match bits >> (width - 1) & 1 {
        _ if size > infinity(width) => infinity(width) + 1,
        0 => size,
        _ => -size,
    })
}

pub fn rank_of(value: f64, width: u16) -> BigInt {
    match width {
        32 => from_bits((value as f32).to_bits().into(), width),
        _ => from_bits(value.to_bits().into(), width),
    }
}

/// The float of this rank, as a Rust expression.
pub fn written(rank: i128, width: u16) -> String {
    let sign = if rank < 0 { "-" } else { "" };
    match rank.abs() {
        size if size > infinity(width) => format!("f{width}::NAN"),
        size if size == infinity(width) => format!("{sign}f{width}::INFINITY"),
        size if width == 32 => format!("{sign}{:?}", f32::from_bits(size as u32)),
        size => format!("{sign}{:?}", f64::from_bits(size as u64)),
    }
}

pub fn negate(rank: Term, width: u16) -> Term {
    is_nan(rank, width).choose(rank, -rank)
}

/// The result of a comparison. Arithmetic has none.
pub fn compare(operator: BinaryOperator, a: Term, b: Term, width: u16) -> Option<Term> {
    let are_ordered = !is_nan(a, width) & !is_nan(b, width);
    Some(match operator {
        BinaryOperator::Equal => are_ordered & a.equals(b),
        BinaryOperator::NotEqual => !(are_ordered & a.equals(b)),
        BinaryOperator::Less => are_ordered & a.less(b),
        BinaryOperator::LessOrEqual => are_ordered & a.at_most(b),
        BinaryOperator::Greater => are_ordered & b.less(a),
        BinaryOperator::GreaterOrEqual => are_ordered & b.at_most(a),
        _ => return None,
    })
}

//! Terms as signed bit vectors, each wide enough for its interval, so that nothing wraps.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use rustc_hash::FxHashMap;

use super::script::{Encoding, name};
use crate::term::{BitOperator, Linear, Node, Symbol, Term};

pub(super) struct Vectors {
    /// The width of each parameter of each symbol.
    parameters: FxHashMap<(Symbol, usize), u64>,
}

impl Vectors {
    pub fn new(parts: &BTreeSet<Term>) -> Self {
        let mut parameters = FxHashMap::default();
        for part in parts {
            if let Node::Apply(symbol, arguments) = &*part.node() {
                for (at, argument) in arguments.iter().enumerate() {
                    let known: &mut u64 = parameters.entry((*symbol, at)).or_default();
                    *known = width(*argument).max(*known);
                }
            }
        }
        Self { parameters }
    }
}

fn width(term: Term) -> u64 {
    term.interval().width()
}

fn literal(number: &BigInt, width: u64) -> String {
    let bits = number.mod_floor(&(BigInt::one() << width));
    format!("(_ bv{bits} {width})")
}

/// Cutting keeps the low bits, which is right for a result that is known to fit.
fn resize(text: String, from: u64, to: u64) -> String {
    match from.cmp(&to) {
        Ordering::Equal => text,
        Ordering::Less => format!("((_ sign_extend {}) {text})", to - from),
        Ordering::Greater => format!("((_ extract {} 0) {text})", to - 1),
    }
}

fn fit(term: Term, to: u64) -> String {
    resize(name(term), width(term), to)
}

fn exponent(number: &BigInt) -> Option<u64> {
    (number.magnitude().count_ones() == 1).then(|| number.bits() - 1)
}

fn add_up(sum: &Linear, width: u64) -> String {
    let start = literal(&sum.offset, width);
    sum.terms.iter().fold(start, |total, (term, factor)| {
        let (value, size) = (fit(*term, width), factor.abs());
        let scaled = match exponent(&size) {
            Some(0) => value,
            Some(count) if count < width => {
                format!("(bvshl {value} {})", literal(&count.into(), width))
            }
            _ => format!("(bvmul {value} {})", literal(&size, width)),
        };
        let operator = if factor.is_negative() { "sub" } else { "add" };
        format!("(bv{operator} {total} {scaled})")
    })
}

/// The quotient and the remainder, and their width.
fn divide(dividend: Term, divisor: Term) -> (String, String, u64) {
    let is_natural = !dividend.interval().low.is_negative();
    let wide = width(dividend).max(width(divisor)) + u64::from(!is_natural);
    let (a, b) = (fit(dividend, wide), fit(divisor, wide));
    if let Some(count) = divisor.as_int().as_ref().and_then(exponent) {
        let mask = literal(&((BigInt::one() << count) - 1), wide);
        let count = literal(&count.into(), wide);
        let (quotient, rest) = (
            format!("(bvashr {a} {count})"),
            format!("(bvand {a} {mask})"),
        );
        (quotient, rest, wide)
    } else if is_natural {
        (
            format!("(bvudiv {a} {b})"),
            format!("(bvurem {a} {b})"),
            wide,
        )
    } else {
        let rest = format!("(bvsmod {a} {b})");
        (format!("(bvsdiv (bvsub {a} {rest}) {b})"), rest, wide)
    }
}

/// Compares the two sides of a sum, so that the solver sees `a = b` and not `a - b = 0`.
fn compare(operator: &str, difference: Term) -> String {
    let sum = Linear::of(difference);
    let mut left = Linear::constant(BigInt::zero());
    left.terms = sum.terms.clone();
    left.terms.retain(|(_, factor)| factor.is_positive());
    let right = left.plus(&sum, &(-1).into());
    let wide = left.interval().width().max(right.interval().width());
    let (left, right) = (add_up(&left, wide), add_up(&right, wide));
    format!("({operator} {left} {right})")
}

impl Encoding for Vectors {
    fn preamble(&self) -> &'static str {
        match self.parameters.is_empty() {
            true => "(set-logic QF_BV)\n",
            false => "(set-logic QF_UFBV)\n",
        }
    }

    fn sort(&self, term: Term) -> String {
        format!("(_ BitVec {})", width(term))
    }

    fn argument(&self, symbol: Symbol, position: usize, term: Term) -> (String, String) {
        let width = self.parameters[&(symbol, position)];
        (format!("(_ BitVec {width})"), fit(term, width))
    }

    fn operation(&self, term: Term, node: &Node) -> String {
        let both = |a: Term, b: Term| format!("{} {}", fit(a, width(term)), fit(b, width(term)));
        match *node {
            Node::Linear(ref sum) => add_up(sum, width(term)),
            Node::Product(a, b) => format!("(bvmul {})", both(a, b)),
            Node::Quotient(a, b) => {
                let (quotient, _, wide) = divide(a, b);
                resize(quotient, wide, width(term))
            }
            Node::Modulo(a, b) => {
                let (_, rest, wide) = divide(a, b);
                resize(rest, wide, width(term))
            }
            Node::Bits(BitOperator::And, a, b) => format!("(bvand {})", both(a, b)),
            Node::Bits(BitOperator::Or, a, b) => format!("(bvor {})", both(a, b)),
            Node::Bits(BitOperator::Xor, a, b) => format!("(bvxor {})", both(a, b)),
            Node::Choice(condition, a, b) => format!("(ite {} {})", name(condition), both(a, b)),
            Node::AtMostZero(difference) => compare("bvsle", difference),
            Node::IsZero(difference) => compare("=", difference),
            _ => unreachable!("{node:?} is no operation on integers"),
        }
    }

    fn bounds(&self, term: Term) -> String {
        let (interval, own) = (term.interval(), name(term));
        let [low, high] = [&interval.low, &interval.high].map(|end| literal(end, width(term)));
        format!("(and (bvsle {low} {own}) (bvsle {own} {high}))")
    }
}

//! Terms as the solver's integers. Bitwise operations are unknown functions within their bounds.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::script::{Encoding, name};
use crate::term::{Node, Symbol, Term};

pub(super) struct Integers;

fn literal(number: &BigInt) -> String {
    match number.is_negative() {
        true => format!("(- {})", number.magnitude()),
        false => number.to_string(),
    }
}

/// The solver wants a literal where a divisor is constant.
fn operand(term: Term) -> String {
    term.as_int().map_or_else(|| name(term), |it| literal(&it))
}

/// A remainder as a choice between subtractions, where the dividend spans few periods.
fn short_modulo(dividend: Term, modulus: &BigInt) -> Option<String> {
    let interval = dividend.interval();
    let (mut period, last) = (
        interval.low.div_floor(modulus),
        interval.high.div_floor(modulus),
    );
    if &last - &period > 3.into() {
        return None;
    }
    let own = name(dividend);
    let mut text = format!("(- {own} {})", literal(&(&period * modulus)));
    while period < last {
        period += 1;
        let start = literal(&(&period * modulus));
        text = format!("(ite (<= {start} {own}) (- {own} {start}) {text})");
    }
    Some(text)
}

impl Encoding for Integers {
    fn preamble(&self) -> &'static str {
        // The `push` selects Z3's incremental core, which starts far sooner than its tactics.
        "(set-logic ALL)\n(push 1)\n(declare-fun bitAnd (Int Int) Int)\n\
         (declare-fun bitOr (Int Int) Int)\n(declare-fun bitXor (Int Int) Int)\n"
    }

    fn sort(&self, _: Term) -> String {
        "Int".to_owned()
    }

    fn argument(&self, _: Symbol, _: usize, term: Term) -> (String, String) {
        (self.sort(term), name(term))
    }

    fn operation(&self, _: Term, node: &Node) -> String {
        match *node {
            Node::Linear(ref sum) if sum.terms.is_empty() => literal(&sum.offset),
            Node::Linear(ref sum) => {
                let parts = sum
                    .terms
                    .iter()
                    .map(|(term, factor)| match factor.is_one() {
                        true => name(*term),
                        false => format!("(* {} {})", literal(factor), name(*term)),
                    });
                let mut parts: Vec<String> = parts.collect();
                if !sum.offset.is_zero() || parts.len() == 1 {
                    parts.push(literal(&sum.offset));
                }
                format!("(+ {})", parts.join(" "))
            }
            Node::Product(a, b) => format!("(* {} {})", name(a), name(b)),
            Node::Quotient(a, b) => format!("(div {} {})", name(a), operand(b)),
            Node::Modulo(a, b) => (b.as_int())
                .and_then(|modulus| short_modulo(a, &modulus))
                .unwrap_or_else(|| format!("(mod {} {})", name(a), operand(b))),
            Node::Bits(operator, a, b) => format!("(bit{operator:?} {} {})", name(a), name(b)),
            Node::Choice(c, a, b) => format!("(ite {} {} {})", name(c), name(a), name(b)),
            Node::AtMostZero(a) => format!("(<= {} 0)", name(a)),
            Node::IsZero(a) => match &*a.node() {
                // The solver can then use it for congruence, without arithmetic.
                Node::Linear(sum)
                    if sum.offset.is_zero()
                        && matches!(&sum.terms[..], [(_, a), (_, b)] if *a == -b) =>
                {
                    format!("(= {} {})", name(sum.terms[0].0), name(sum.terms[1].0))
                }
                _ => format!("(= {} 0)", name(a)),
            },
            _ => unreachable!("{node:?} is no operation on integers"),
        }
    }

    fn bounds(&self, term: Term) -> String {
        let interval = term.interval();
        let (low, high) = (literal(&interval.low), literal(&interval.high));
        format!("(<= {low} {} {high})", name(term))
    }
}

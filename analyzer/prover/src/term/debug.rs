//! Terms as text, for logs and failing tests.

use std::fmt::{Debug, Formatter, Result};

use num_traits::{One, Signed, Zero};

use super::{Node, Term};

impl Debug for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let list = |items: &[Term], joint| {
            items
                .iter()
                .map(|it| format!("{it:?}"))
                .collect::<Vec<_>>()
                .join(joint)
        };
        match &*self.node() {
            Node::Bool(value) => write!(f, "{value}"),
            Node::Apply(symbol, items) if items.is_empty() => write!(f, "s{}", symbol.0),
            Node::Apply(symbol, items) => write!(f, "s{}[{}]", symbol.0, list(items, ", ")),
            Node::Bound(number) => write!(f, "k{number}"),
            Node::Linear(sum) => {
                for (term, factor) in &sum.terms {
                    let sign = if factor.is_negative() { '-' } else { '+' };
                    match factor.abs().is_one() {
                        true => write!(f, "{sign}{term:?}")?,
                        false => write!(f, "{factor:+}*{term:?}")?,
                    }
                }
                match sum.offset.is_zero() && !sum.terms.is_empty() {
                    true => Ok(()),
                    false => write!(f, "{:+}", sum.offset),
                }
            }
            Node::Product(a, b) => write!(f, "({a:?})*({b:?})"),
            Node::Quotient(a, b) => write!(f, "div({a:?}, {b:?})"),
            Node::Modulo(a, b) => write!(f, "mod({a:?}, {b:?})"),
            Node::Bits(operator, a, b) => write!(f, "{operator:?}({a:?}, {b:?})"),
            Node::Choice(condition, a, b) => write!(f, "({condition:?} ? {a:?} : {b:?})"),
            Node::Not(inner) => write!(f, "!{inner:?}"),
            Node::All(parts) => write!(f, "({})", list(parts, " & ")),
            Node::AtMostZero(sum) => write!(f, "({sum:?} <= 0)"),
            Node::IsZero(sum) => write!(f, "({sum:?} == 0)"),
            Node::Binder(it) => write!(
                f,
                "{:?}(k{} < {:?}: {:?})",
                it.fold, it.number, it.length, it.body
            ),
        }
    }
}

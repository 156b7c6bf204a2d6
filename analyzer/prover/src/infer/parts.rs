//! Small questions about terms, which the guessing shares.

use num_traits::{One, Signed};
use rustc_hash::FxHashSet;

use crate::term::{Node, Term};

/// Whether the term reads an element of a sequence.
pub fn reads(term: Term) -> bool {
    has_part(
        term,
        &|_, node| matches!(node, Node::Apply(_, arguments) if !arguments.is_empty()),
    )
}

pub fn has_part(term: Term, test: &dyn Fn(Term, &Node) -> bool) -> bool {
    let mut is_found = false;
    term.walk(&mut |part, node| {
        is_found |= test(part, node);
        !is_found
    });
    is_found
}

pub fn is_atom(term: Term) -> bool {
    match *term.node() {
        Node::Not(inner) => is_atom(inner),
        Node::AtMostZero(_) | Node::IsZero(_) | Node::Apply(..) => term.is_bool(),
        _ => false,
    }
}

/// The value of `part` at which the sum is zero.
pub fn solve(sum: Term, part: Term) -> Option<Term> {
    let (factor, rest) = sum
        .linear_in(part)
        .filter(|(factor, _)| factor.abs().is_one())?;
    Some(-rest.scaled(&factor))
}

/// The first so many items, without repeats.
pub fn distinct<T: Clone + Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    most: usize,
) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items
        .into_iter()
        .filter(|it| seen.insert(it.clone()))
        .take(most)
        .collect()
}

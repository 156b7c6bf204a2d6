//! Facts about the numbers of sequences: those of equal sequences are equal.
//!
//! A number is only ever an argument of an unknown function, so only those in the same place of
//! the same function are compared.

use std::collections::{BTreeMap, BTreeSet};

use crate::term::{Binder, Fold, Node, Symbol, Term};

const MOST_PAIRS: usize = 400;

/// The pairs that have been compared.
#[derive(Default)]
pub(super) struct Codes(BTreeSet<(Term, Term)>);

impl Codes {
    /// A fact for each new pair among the arguments.
    pub fn relate(&mut self, arguments: &BTreeMap<(Symbol, usize), BTreeSet<Term>>) -> Vec<Term> {
        let mut facts = Vec::new();
        for terms in arguments.values().filter(|it| it.len() > 1) {
            self.compare(terms.iter().copied(), &mut facts);
        }
        facts
    }

    fn compare(&mut self, terms: impl Iterator<Item = Term>, facts: &mut Vec<Term>) {
        let mut found = BTreeMap::new();
        terms.for_each(|term| gather(term, &mut found));
        for (a, first) in &found {
            for (b, second) in found.range(..*a) {
                if self.0.len() >= MOST_PAIRS || !self.0.insert((*a, *b)) {
                    continue;
                }
                let witness = Symbol::position().term();
                let (x, y) = (first.at(witness), second.at(witness));
                let differs = witness.less(first.length) & !x.equals(y);
                facts.push(!first.length.equals(second.length) | differs | a.equals(*b));
                self.compare([x, y].into_iter(), facts);
            }
        }
    }
}

/// The numbers that the term may be.
fn gather(term: Term, found: &mut BTreeMap<Term, Binder>) {
    term.walk(&mut |part, node| match node {
        Node::Binder(binder) if binder.fold == Fold::Code => {
            found.insert(part, *binder);
            false
        }
        Node::Choice(..) | Node::Linear(_) => part.has_binder() && !part.is_bool(),
        _ => false,
    });
}

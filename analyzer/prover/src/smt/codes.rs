//! Facts about the numbers of sequences: those of equal sequences are equal.
//!
//! Most sequences are inputs, whose elements are a symbol applied to the index. Those are found
//! equal through the symbol's other arguments, or through a comparison in the program. Any other
//! is compared with each that is in the same place of the same unknown function.

use std::collections::{BTreeMap, BTreeSet};

use num_traits::Zero;

use crate::term::{Binder, Fold, Interval, Node, Symbol, Term};

const MOST_PAIRS: usize = 400;

#[derive(Default)]
pub(super) struct Codes {
    /// For the symbol of an input's elements, one that gives its number.
    functions: BTreeMap<Symbol, Symbol>,
    compared: BTreeSet<(Term, Term)>,
}

/// The symbol of an input's elements, and its arguments before the index.
fn as_input(binder: &Binder) -> Option<(Symbol, Vec<Term>)> {
    let index = Symbol::position().term();
    let Node::Apply(symbol, arguments) = &*binder.at(index).node() else {
        return None;
    };
    let (last, others) = arguments.split_last()?;
    let is_input = *last == index && others.iter().all(|it| !it.contains(index));
    is_input.then(|| (*symbol, others.to_vec()))
}

/// What follows of numbers where a claim holds that two sequences have equal elements.
pub(super) fn of_equal(claim: &Binder) -> Term {
    let index = Symbol::position();
    let equalities = claim.at(index.term()).conjuncts().into_iter();
    Term::all(equalities.filter_map(|equality| {
        let Node::IsZero(difference) = *equality.node() else {
            return None;
        };
        let Node::Linear(sum) = &*difference.node() else {
            return None;
        };
        let [(a, factor), (b, other)] = &sum.terms[..] else {
            return None;
        };
        let code = |element: Term| Term::code(claim.length, index, element);
        let varies = a.contains(index.term()) && b.contains(index.term());
        (varies && sum.offset.is_zero() && *factor == -other).then(|| code(*a).equals(code(*b)))
    }))
}

impl Codes {
    /// That the number of an input depends only on its length and its place.
    pub fn define(&mut self, code: Term, binder: &Binder) -> Term {
        let Some((symbol, mut arguments)) = as_input(binder) else {
            return Term::TRUE;
        };
        let new = || Symbol::int(Interval::clone(&code.interval()));
        arguments.push(binder.length);
        code.equals(
            self.functions
                .entry(symbol)
                .or_insert_with(new)
                .apply(arguments),
        )
    }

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
        for (a, (first, is_input)) in &found {
            for (b, (second, _)) in found.range(..*a).filter(|it| !(*is_input && it.1.1)) {
                if self.compared.len() >= MOST_PAIRS || !self.compared.insert((*a, *b)) {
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

/// The numbers that the term may be, and whether each is that of an input.
fn gather(term: Term, found: &mut BTreeMap<Term, (Binder, bool)>) {
    term.walk(&mut |part, node| match node {
        Node::Binder(binder) if binder.fold == Fold::Code => {
            found
                .entry(part)
                .or_insert_with(|| (*binder, as_input(binder).is_some()));
            false
        }
        Node::Choice(..) | Node::Linear(_) => part.has_binder() && !part.is_bool(),
        _ => false,
    });
}

/// Whether any number of a sequence is in the term, or would be in one of its instances.
pub(super) fn are_in(term: Term) -> bool {
    let mut is_found = false;
    term.walk(&mut |part, node| {
        is_found |= matches!(node, Node::Binder(it) if it.fold == Fold::Code);
        !is_found && part.has_binder()
    });
    is_found
}

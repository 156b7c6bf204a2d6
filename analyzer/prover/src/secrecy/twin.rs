//! The second run: each term of the first, with new symbols for those that are not shared.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Leaf;
use crate::memory::{Sequence, Value};
use crate::term::{Fold, Node, Symbol, Term};

/// What each symbol and term of the first run is in the second.
pub struct Twin {
    symbols: RefCell<FxHashMap<Symbol, Symbol>>,
    terms: RefCell<FxHashMap<Term, Term>>,
}

impl Twin {
    pub fn sharing(symbols: impl IntoIterator<Item = Symbol>) -> Self {
        Self {
            symbols: RefCell::new(symbols.into_iter().map(|it| (it, it)).collect()),
            terms: RefCell::default(),
        }
    }

    /// The index of a sequence must be shared before any term with it is asked for.
    fn share_index(&self, index: Symbol) {
        let known = self.symbols.borrow_mut().insert(index, index);
        assert!(known.is_none_or(|it| it == index), "an index was renamed");
    }

    fn symbol(&self, symbol: Symbol) -> Symbol {
        let new = || match symbol.interval() {
            Some(interval) => Symbol::int((*interval).clone()),
            None => Symbol::bool(),
        };
        *self.symbols.borrow_mut().entry(symbol).or_insert_with(new)
    }

    pub fn of(&self, term: Term) -> Term {
        if let Some(known) = self.terms.borrow().get(&term) {
            return *known;
        }
        let other = match &*term.node() {
            Node::Apply(symbol, arguments) => {
                let arguments = arguments.iter().map(|it| self.of(*it)).collect();
                self.symbol(*symbol).apply(arguments)
            }
            _ => term.map_children(&mut |part| self.of(part)),
        };
        self.terms.borrow_mut().insert(term, other);
        other
    }

    /// That it holds in both runs.
    pub fn both(&self, condition: Term) -> Term {
        condition & self.of(condition)
    }

    /// That the two runs have one value for it, wherever both have it.
    pub fn agree(&self, leaf: &Leaf) -> Term {
        let bounds = &leaf.spot.bounds;
        (bounds.iter()).for_each(|(index, _)| self.share_index(*index));
        let equal = leaf.term.equals(self.of(leaf.term));
        let body = self.both(leaf.spot.guard).implies(equal);
        (bounds.iter()).rfold(body, |body, (index, length)| {
            Term::fold(Fold::Every, *length, *index, body)
        })
    }

    pub fn all_agree(&self, leaves: &[Leaf]) -> Term {
        Term::all(leaves.iter().map(|it| self.agree(it)))
    }

    /// The second run's input, for one of the first that has no pointers.
    pub fn input(&self, value: &Value) -> Value {
        let inside = || value.map_children::<()>(&mut |it| Ok(self.input(it)));
        match value {
            Value::Scalar(term, kind) => Value::Scalar(self.of(*term), *kind),
            Value::Sequence(sequence) => {
                let index = Symbol::position();
                self.share_index(index);
                Value::Sequence(Rc::new(Sequence {
                    length: self.of(sequence.length),
                    index,
                    element: self.input(&sequence.at(index.term())),
                    most: sequence.most,
                }))
            }
            _ => match inside().unwrap_or(Value::Unknown) {
                Value::Enum(tag, variants) => Value::Enum(self.of(tag), variants),
                other => other,
            },
        }
    }
}

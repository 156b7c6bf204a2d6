//! Walking terms, and replacing parts of them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Binder, Linear, Node, Symbol, Term, store};

/// What replaces a symbol: a term in the symbol's parameters, of which a plain value has none.
#[derive(Clone, Debug)]
pub struct Definition {
    pub parameters: Vec<Symbol>,
    pub body: Term,
}

/// A simultaneous replacement of symbols.
#[derive(Clone, Debug, Default)]
pub struct Substitution {
    definitions: FxHashMap<Symbol, Definition>,
    oldest: Option<Symbol>,
}

impl Substitution {
    pub fn of(symbol: Symbol, value: Term) -> Self {
        let mut substitution = Self::default();
        substitution.set(symbol, value);
        substitution
    }

    pub fn set(&mut self, symbol: Symbol, body: Term) {
        let parameters = Vec::new();
        self.define(symbol, Definition { parameters, body });
    }

    pub fn define(&mut self, symbol: Symbol, definition: Definition) {
        self.oldest = Some(self.oldest.map_or(symbol, |oldest| oldest.min(symbol)));
        self.definitions.insert(symbol, definition);
    }

    pub fn get(&self, symbol: Symbol) -> Option<&Definition> {
        self.definitions.get(&symbol)
    }

    /// Whether applying this plainly leaves the term as it is.
    pub fn misses(&self, term: Term) -> bool {
        self.oldest.is_none_or(|oldest| term.predates(oldest))
    }

    pub fn apply(&self, term: Term) -> Term {
        self.apply_with(term, &mut FxHashMap::default())
    }

    /// Like [`Self::apply`], for terms that have much in common.
    pub fn apply_each(&self, terms: impl Iterator<Item = Term>) -> Vec<Term> {
        let mut done = FxHashMap::default();
        terms.map(|it| self.apply_with(it, &mut done)).collect()
    }

    fn apply_with(&self, term: Term, done: &mut FxHashMap<Term, Term>) -> Term {
        if self.misses(term) {
            return term;
        }
        if let Some(result) = done.get(&term) {
            return *result;
        }
        let result = match &*term.node() {
            Node::Apply(symbol, arguments) if self.definitions.contains_key(symbol) => {
                let definition = &self.definitions[symbol];
                let mut call = Self::default();
                for (parameter, argument) in definition.parameters.iter().zip(arguments) {
                    call.set(*parameter, self.apply_with(*argument, done));
                }
                call.apply(definition.body)
            }
            Node::Binder(binder) => {
                let length = self.apply_with(binder.length, done);
                Term::fold_with(binder.fold, length, |at| {
                    self.apply_with(binder.at(at), done)
                })
            }
            _ => term.map_children(&mut |child| self.apply_with(child, done)),
        };
        done.insert(term, result);
        result
    }
}

impl Term {
    /// This term with `new` in the place of each `old`, which is not a sum.
    pub fn replace(self, old: Term, new: Term) -> Term {
        self.replace_with(old, new, &mut FxHashMap::default())
    }

    fn replace_with(self, old: Term, new: Term, done: &mut FxHashMap<Term, Term>) -> Term {
        if self == old {
            return new;
        }
        if !self.may_contain(old) {
            return self;
        }
        if let Some(result) = done.get(&self) {
            return *result;
        }
        let result = self.map_children(&mut |child| child.replace_with(old, new, done));
        done.insert(self, result);
        result
    }

    fn may_contain(self, part: Term) -> bool {
        let (newest, free) = store::entry(part, |entry| (entry.newest, entry.free));
        self >= part && store::entry(self, |own| own.newest >= newest && own.free & free == free)
    }

    /// The same operation on other operands.
    pub fn map_children(self, change: &mut dyn FnMut(Term) -> Term) -> Term {
        let zero = || Term::int(0);
        match &*self.node() {
            Node::Bool(_) | Node::Bound(_) => self,
            Node::Apply(symbol, items) => symbol.apply(items.iter().copied().map(change).collect()),
            Node::Linear(sum) => {
                let mut total = Linear::constant(sum.offset.clone());
                for (part, factor) in &sum.terms {
                    total = total.plus(&Linear::of(change(*part)), factor);
                }
                total.term()
            }
            Node::Product(a, b) => change(*a) * change(*b),
            Node::Quotient(a, b) => change(*a).quotient(change(*b)),
            Node::Modulo(a, b) => change(*a).modulo(change(*b)),
            Node::Bits(operator, a, b) => change(*a).bitwise(*operator, change(*b)),
            Node::Choice(condition, a, b) => match change(*condition) {
                Term::TRUE => change(*a),
                Term::FALSE => change(*b),
                condition => condition.choose(change(*a), change(*b)),
            },
            Node::Not(a) => !change(*a),
            Node::All(items) => Term::all(items.iter().copied().map(change)),
            Node::AtMostZero(a) => change(*a).at_most(zero()),
            Node::IsZero(a) => change(*a).equals(zero()),
            Node::Binder(binder) => Binder {
                length: change(binder.length),
                body: change(binder.body),
                ..*binder
            }
            .term(),
        }
    }

    /// Visits each distinct part once, and goes inside those for which `visit` returns true.
    pub fn walk(self, visit: &mut dyn FnMut(Term, &Node) -> bool) {
        let mut seen = FxHashSet::default();
        let mut waiting = vec![self];
        while let Some(term) = waiting.pop() {
            let node = term.node();
            if seen.insert(term) && visit(term, &node) {
                waiting.extend(node.children());
            }
        }
    }

    pub fn contains(self, part: Term) -> bool {
        let mut found = false;
        self.walk(&mut |term, _| {
            found |= term == part;
            !found && term.may_contain(part)
        });
        found
    }

    pub fn symbols(self) -> BTreeSet<Symbol> {
        self.symbols_since(Symbol(0))
    }

    /// The symbols in this term from `mark` on.
    pub fn symbols_since(self, mark: Symbol) -> BTreeSet<Symbol> {
        let mut symbols = BTreeSet::new();
        self.walk(&mut |term, node| {
            if let Node::Apply(symbol, _) = node
                && *symbol >= mark
            {
                symbols.insert(*symbol);
            }
            !term.predates(mark)
        });
        symbols
    }

    /// How many distinct parts it has.
    pub fn size(self) -> usize {
        let mut size = 0;
        self.walk(&mut |_, _| {
            size += 1;
            true
        });
        size
    }
}

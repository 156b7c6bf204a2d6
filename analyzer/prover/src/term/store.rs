//! The current thread's table of terms and symbols.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Interval, Node, Symbol, Term, interval};

/// A term, and what is known of it without looking inside.
pub(super) struct Entry {
    pub node: Rc<Node>,
    /// `None` for a boolean.
    pub interval: Option<Rc<Interval>>,
    pub newest: Option<Symbol>,
    /// One bit for the number of each binder's variable that is free here.
    pub free: u64,
    /// The greatest number of a binder inside.
    pub height: u32,
    /// How many leaves it has, if it is a tree of choices between constants.
    pub constants: Option<u32>,
}

struct Store {
    entries: Vec<Entry>,
    known: FxHashMap<Rc<Node>, Term>,
    symbols: Vec<Option<Rc<Interval>>>,
}

thread_local! {
    static STORE: RefCell<Store> = RefCell::new(Store::new());
    static SPENT: Cell<usize> = const { Cell::new(0) };
}

impl Store {
    fn new() -> Self {
        let truth = |value| Entry {
            node: Rc::new(Node::Bool(value)),
            interval: None,
            newest: None,
            free: 0,
            height: 0,
            constants: None,
        };
        Self {
            entries: vec![truth(false), truth(true)],
            known: FxHashMap::default(),
            symbols: Vec::new(),
        }
    }
}

/// Forgets every term and symbol of this thread, so that what follows does not depend on them.
pub fn reset() {
    STORE.set(Store::new());
}

/// How much work this thread has done on terms. Limits count this and not time, so verdicts repeat.
pub fn spent() -> usize {
    SPENT.get()
}

pub fn spend(steps: usize) {
    SPENT.set(SPENT.get() + steps);
}

pub(super) fn entry<T>(term: Term, read: impl FnOnce(&Entry) -> T) -> T {
    STORE.with_borrow(|store| read(&store.entries[term.0 as usize]))
}

pub(super) fn next_symbol() -> Symbol {
    STORE.with_borrow(|store| Symbol(store.symbols.len() as u32))
}

pub(super) fn declare(interval: Option<Interval>) -> Symbol {
    let symbol = next_symbol();
    STORE.with_borrow_mut(|store| store.symbols.push(interval.map(Rc::new)));
    symbol
}

pub(super) fn symbol_interval(symbol: Symbol) -> Option<Rc<Interval>> {
    STORE.with_borrow(|store| store.symbols[symbol.0 as usize].clone())
}

/// The term for a node that is already simplified.
pub(super) fn intern(node: Node) -> Term {
    spend(match &node {
        Node::All(parts) => parts.len(),
        Node::Linear(sum) => 1 + sum.terms.len(),
        _ => 1,
    });
    if let Some(term) = STORE.with_borrow(|store| store.known.get(&node).copied()) {
        return term;
    }
    let interval = interval::of(&node);
    if let Some(only) = interval.as_ref().filter(|it| it.low == it.high)
        && !matches!(&node, Node::Linear(sum) if sum.terms.is_empty())
    {
        return Term::int(only.low.clone());
    }
    let entry = describe(node, interval);
    STORE.with_borrow_mut(|store| {
        let term = Term(store.entries.len() as u32);
        store.known.insert(entry.node.clone(), term);
        store.entries.push(entry);
        term
    })
}

fn describe(node: Node, interval: Option<Rc<Interval>>) -> Entry {
    let (mut newest, mut free, mut height, mut constants) = (None, 0, 0, None);
    for child in node.children() {
        entry(child, |child| {
            newest = newest.max(child.newest);
            free |= child.free;
            height = height.max(child.height);
        });
    }
    match &node {
        Node::Apply(symbol, _) => newest = newest.max(Some(*symbol)),
        Node::Bound(number) => free = 1 << number,
        Node::Binder(binder) => {
            let inside = entry(binder.body, |body| body.free) & !(1 << binder.number);
            free = inside | entry(binder.length, |length| length.free);
            height = height.max(binder.number);
        }
        Node::Linear(sum) if sum.terms.is_empty() => constants = Some(1),
        Node::Choice(_, a, b) => {
            let count = |term: &Term| entry(*term, |it| it.constants);
            constants = count(a).zip(count(b)).map(|(a, b)| a.saturating_add(b));
        }
        _ => {}
    }
    Entry {
        node: Rc::new(node),
        interval,
        newest,
        free,
        height,
        constants,
    }
}

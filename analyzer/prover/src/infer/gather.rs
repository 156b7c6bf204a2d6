//! Takes formulas apart into the statements that a guess can be made of.

use rustc_hash::FxHashSet;

use super::parts::{distinct, is_atom, reads};
use super::shape::Shape;
use super::view::View;
use crate::term::{Fold, Node, Symbol, Term};

/// The most parts of a statement, and of one that is a conjunction.
const LARGEST: usize = 160;
pub const LARGEST_CONJUNCTION: usize = 40;
pub const MOST_SHAPES: usize = 1200;

/// Which choices inside a comparison are tried both ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Splits {
    /// Those that have no value at the head.
    Unseen,
    All,
}

/// Collects the statements inside formulas.
struct Gatherer<'v> {
    view: &'v View<'v>,
    splits: Splits,
    seen: FxHashSet<Shape>,
    found: Vec<Shape>,
}

/// The statements inside the formulas that say something of the loop.
pub fn gather(
    view: &View<'_>,
    formulas: impl Iterator<Item = Shape>,
    splits: Splits,
) -> Vec<Shape> {
    let mut gatherer = Gatherer {
        view,
        splits,
        seen: FxHashSet::default(),
        found: Vec::new(),
    };
    let most_splits = if splits == Splits::All { 6 } else { 3 };
    formulas.for_each(|it| gatherer.visit(it, most_splits));
    distinct(gatherer.found, MOST_SHAPES)
}

impl Gatherer<'_> {
    fn visit(&mut self, shape: Shape, splits: usize) {
        let (view, term) = (self.view, shape.body);
        if (term.predates(view.own.mark) && !term.has_binder()) || !self.seen.insert(shape.clone())
        {
            return;
        }
        let node = term.node();
        if term.is_bool()
            && !matches!(*node, Node::Not(_))
            && (view.varies(term) || term.has_binder() || !term.predates(view.variables[0]))
            && term.size() <= LARGEST
        {
            if view.sees(term) {
                self.keep(&shape);
            }
            if is_atom(term)
                && splits > 0
                && let Some(condition) = self.choice_to_split(term)
            {
                for value in [Term::TRUE, Term::FALSE] {
                    self.visit(shape.with(term.replace(condition, value)), splits - 1);
                }
            }
        }
        match &*node {
            Node::Binder(binder) if matches!(binder.fold, Fold::Every | Fold::Prefix) => {
                if let Some(&variable) = view.variables.get(shape.variables.len()) {
                    let mut inner = shape.with(binder.at(variable.term()));
                    inner.variables.push((variable, binder.length));
                    self.visit(inner, splits);
                }
            }
            Node::Binder(_) => {}
            _ => node
                .children()
                .into_iter()
                .for_each(|child| self.visit(shape.with(child), splits)),
        }
    }

    fn keep(&mut self, shape: &Shape) {
        // What a search finds, or a long conjunction, is a trace of the code and not a reason for it.
        let mut is_trace = matches!(*shape.body.node(), Node::All(_) | Node::Choice(..))
            && ((shape.body.has_binder() && shape.variables.is_empty())
                || shape.body.size() > LARGEST_CONJUNCTION);
        shape.body.walk(&mut |term, node| {
            is_trace |= matches!(node, Node::Binder(it) if it.fold == Fold::Prefix)
                && self.view.varies(term);
            term.has_binder()
        });
        if is_trace {
            return;
        }
        let uses = |at: usize| shape.body.contains(self.view.variables[at].term());
        let [outer, inner] = self.view.variables.map(Symbol::term);
        if let [_, (_, length)] = shape.variables[..]
            && !uses(0)
            && !length.contains(outer)
        {
            let variables = vec![(self.view.variables[0], length)];
            return self.keep(&Shape {
                variables,
                body: shape.body.replace(inner, outer),
            });
        }
        let count = (0..2).rfind(|at| uses(*at)).map_or(0, |last| last + 1);
        if let Some(variables) = shape.variables.get(..count)
            && variables.iter().all(|(_, length)| self.view.sees(*length))
        {
            let shape = Shape {
                variables: variables.to_vec(),
                body: shape.body,
            };
            self.found.extend(self.view.anchored(&shape));
            self.found
                .extend(Some(shape).filter(|it| it.variables.is_empty() || reads(it.body)));
        }
    }

    fn choice_to_split(&self, term: Term) -> Option<Term> {
        let mut found = None;
        term.walk(&mut |_, node| {
            if let Node::Choice(condition, ..) = node
                && condition.is_closed()
                && (self.splits == Splits::All || !self.view.sees(*condition))
            {
                found.get_or_insert(*condition);
            }
            found.is_none()
        });
        found
    }
}

//! What can be said at one loop's head.

use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::parts::{distinct, reads};
use super::shape::Shape;
use crate::execute::Loop;
use crate::term::{Definition, Linear, Node, Substitution, Symbol, Term};

const MOST_BOUNDARIES: usize = 4;

/// What is in sight at one loop's head.
pub struct View<'t> {
    pub own: &'t Loop,
    pub switches: &'t Substitution,
    /// The variables of every shape.
    pub variables: [Symbol; 2],
}

impl View<'_> {
    /// Whether the term has a value at the head.
    pub fn sees(&self, term: Term) -> bool {
        let is_known = |it: Symbol| {
            self.own.owns(it) || self.variables.contains(&it) || self.switches.get(it).is_some()
        };
        term.is_closed() && term.symbols_since(self.own.mark).into_iter().all(is_known)
    }

    pub fn varies(&self, term: Term) -> bool {
        term.symbols_since(self.own.mark)
            .into_iter()
            .any(|it| self.own.owns(it))
    }

    pub fn has_hole(&self, term: Term) -> bool {
        let mut symbols = term.symbols_since(self.own.mark).into_iter();
        symbols.any(|it| it != self.own.count && self.own.owns(it))
    }

    /// What the loop does, with the first variable for the index of each sequence.
    pub fn code(&self) -> Vec<Term> {
        let steps = self
            .own
            .holes
            .iter()
            .filter(|it| it.lengths.len() <= 1)
            .map(|hole| {
                let index = hole.lengths.iter().map(|_| self.variables[0].term());
                self.own.step.apply(hole.symbol.apply(index.collect()))
            });
        let conditions = self
            .own
            .back
            .conjuncts()
            .into_iter()
            .chain(self.own.exits.iter().copied());
        conditions
            .chain(steps)
            .filter(|it| !it.predates(self.own.mark))
            .collect()
    }

    /// Puts each hole in the place of the symbol that it starts as.
    pub fn renaming(&self) -> Substitution {
        let mut renaming = Substitution::default();
        for hole in &self.own.holes {
            let parameters: Vec<_> = self
                .variables
                .iter()
                .copied()
                .take(hole.lengths.len())
                .collect();
            let arguments: Vec<Term> = parameters.iter().map(|it| it.term()).collect();
            if parameters.len() == hole.lengths.len()
                && let body = hole.symbol.apply(arguments.clone())
                && let Node::Apply(old, own) = &*self.own.start.apply(body).node()
                && *own == arguments
            {
                renaming.define(*old, Definition { parameters, body });
            }
        }
        renaming
    }

    /// Each fixed term that a test runs up against, with what equals it when the test just fails.
    pub fn boundaries(&self) -> Vec<(Term, Term)> {
        let mut found = Vec::new();
        for test in self.own.back.conjuncts() {
            let edge = match *(!test).node() {
                Node::IsZero(difference) => Some(difference),
                _ => test
                    .as_inequality()
                    .map(|slack| slack.term() - Term::int(1)),
            };
            let Some(edge) = edge.filter(|it| self.sees(*it) && self.varies(*it)) else {
                continue;
            };
            for (part, factor) in Linear::of(edge).terms {
                if factor.abs().is_one() && !self.varies(part) && !reads(edge) {
                    found.push((part, part - edge.scaled(&factor)));
                }
            }
        }
        for (part, factor) in self.own.limit.iter().flat_map(|it| Linear::of(*it).terms) {
            let counted = self
                .own
                .limit
                .map(|limit| part - limit + self.own.count.term());
            found.extend(counted.filter(|_| factor.is_one()).map(|it| (part, it)));
        }
        distinct(found, MOST_BOUNDARIES)
    }

    /// A statement about some elements of a sequence that the loop changes, said of all of them.
    pub fn widened(&self, mut shape: Shape) -> Shape {
        if let [(variable, length)] = &mut shape.variables[..] {
            let mut sequences = self.own.holes.iter().filter(|it| it.lengths.len() == 1);
            let read =
                sequences.find(|it| shape.body.contains(it.symbol.apply(vec![variable.term()])));
            *length = read.map_or(*length, |it| it.lengths[0]);
        }
        shape
    }

    /// A statement about part of a sequence, said of the positions in the whole. A guard can then
    /// find where the part starts.
    pub fn anchored(&self, shape: &Shape) -> Option<Shape> {
        let [(variable, length)] = shape.variables[..] else {
            return None;
        };
        let mut starts = Vec::new();
        shape.body.walk(&mut |_, node| {
            if let Node::Apply(_, arguments) = node {
                starts.extend(
                    arguments
                        .iter()
                        .filter_map(|it| it.linear_in(variable.term())),
                );
            }
            true
        });
        let is_moving = |(factor, start): &(BigInt, Term)| {
            factor.is_one() && start.is_closed() && self.varies(*start)
        };
        let (_, start) = starts
            .iter()
            .filter(|_| starts.iter().all(is_moving))
            .min()?;
        Some(Shape {
            variables: vec![(variable, length + *start)],
            body: shape
                .body
                .replace(variable.term(), variable.term() - *start),
        })
    }
}

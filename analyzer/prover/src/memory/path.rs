//! What is known on one path, and what plainly follows from it.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Fault;
use super::inequalities::Inequalities;
use crate::term::{self, Interval, Node, Term};

/// How far below an undecided choice others are still resolved.
const CHOICES: usize = 3;

/// Conditions that all hold, in the order in which they were met.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub conditions: Vec<Term>,
    /// Shared between copies, and made anew when the conditions have changed.
    knowledge: RefCell<Rc<Knowledge>>,
}

/// What was worked out from some conditions.
#[derive(Debug, Default)]
struct Knowledge {
    conditions: Vec<Term>,
    inequalities: Inequalities,
    decided: RefCell<FxHashMap<(Term, usize), Option<bool>>>,
    resolved: RefCell<FxHashMap<(Term, usize), Term>>,
}

impl Path {
    pub fn term(&self) -> Term {
        self.since(0)
    }

    /// The conditions after the first `count`.
    pub fn since(&self, count: usize) -> Term {
        Term::all(self.conditions[count..].iter().copied())
    }

    pub fn assume(&mut self, condition: Term) -> Result<(), Fault> {
        for part in condition.conjuncts() {
            match self.decide(part) {
                Some(true) => {}
                Some(false) => return Err(Fault::Infeasible),
                None => self.conditions.push(part),
            }
        }
        Ok(())
    }

    /// The condition's value on this path, if that is plain without a solver.
    pub fn decide(&self, condition: Term) -> Option<bool> {
        self.decide_within(condition, CHOICES)
    }

    fn knowledge(&self) -> Rc<Knowledge> {
        let mut knowledge = self.knowledge.borrow_mut();
        if knowledge.conditions != self.conditions {
            *knowledge = Rc::new(Knowledge {
                conditions: self.conditions.clone(),
                inequalities: Inequalities::among(&self.conditions),
                ..Knowledge::default()
            });
        }
        knowledge.clone()
    }

    fn decide_within(&self, condition: Term, depth: usize) -> Option<bool> {
        if let Some(value) = self.look_up(condition) {
            return Some(value);
        }
        let knowledge = self.knowledge();
        if let Some(known) = knowledge.decided.borrow().get(&(condition, depth)) {
            return *known;
        }
        term::spend(self.conditions.len() / 2);
        let value = self.deduce(&knowledge, condition, depth);
        knowledge
            .decided
            .borrow_mut()
            .insert((condition, depth), value);
        value
    }

    fn deduce(&self, knowledge: &Knowledge, condition: Term, depth: usize) -> Option<bool> {
        let inner = |term: Term| self.decide_within(term, depth.checked_sub(1)?);
        let direct = match &*condition.node() {
            Node::Not(denied) => return self.decide_within(*denied, depth).map(|it| !it),
            Node::All(parts) => {
                let values: Vec<_> = parts.iter().map(|part| inner(*part)).collect();
                let is_true = values.iter().all(|value| *value == Some(true));
                (is_true || values.contains(&Some(false))).then_some(is_true)
            }
            Node::Choice(test, a, b) => inner(*test).and_then(|it| inner(if it { *a } else { *b })),
            Node::AtMostZero(_) if knowledge.inequalities.entail(condition) => Some(true),
            Node::AtMostZero(_) => knowledge.inequalities.entail(!condition).then_some(false),
            Node::IsZero(sum) => {
                let zero = Term::int(0);
                (knowledge.inequalities.entail(sum.less(zero))
                    || knowledge.inequalities.entail(zero.less(*sum)))
                .then_some(false)
            }
            _ => None,
        };
        direct.or_else(|| {
            let is_forced = |value: Term| {
                let opposite = !value;
                self.conditions.iter().any(|it| self.forces(*it, opposite))
            };
            (is_forced(condition).then_some(true)).or(is_forced(!condition).then_some(false))
        })
    }

    fn look_up(&self, condition: Term) -> Option<bool> {
        condition.as_bool().or_else(|| {
            let opposite = !condition;
            let mut known = self.conditions.iter();
            let found = known.find(|it| **it == condition || **it == opposite);
            found.map(|it| *it == condition)
        })
    }

    /// Whether the clause is a disjunction of which only the denial of `opposite` is left.
    fn forces(&self, clause: Term, opposite: Term) -> bool {
        let Node::Not(denied) = *clause.node() else {
            return false;
        };
        let Node::All(parts) = &*denied.node() else {
            return false;
        };
        parts.contains(&opposite)
            && (parts.iter()).all(|part| *part == opposite || self.look_up(*part) == Some(true))
    }

    /// A term that has the same value on this path, without the choices that the path decides.
    pub fn resolve(&self, term: Term) -> Term {
        if term.is_bool() {
            self.look_up(term).map_or(term, Term::bool)
        } else {
            self.resolve_within(term, CHOICES)
        }
    }

    fn resolve_within(&self, term: Term, depth: usize) -> Term {
        if term.is_constant() || !matches!(*term.node(), Node::Choice(..) | Node::Linear(_)) {
            return term;
        }
        let knowledge = self.knowledge();
        if let Some(known) = knowledge.resolved.borrow().get(&(term, depth)) {
            return *known;
        }
        let resolved = self.resolve_anew(term, depth);
        knowledge
            .resolved
            .borrow_mut()
            .insert((term, depth), resolved);
        resolved
    }

    fn resolve_anew(&self, term: Term, depth: usize) -> Term {
        match &*term.node() {
            Node::Choice(condition, a, b) => match (self.decide(*condition), depth) {
                (Some(true), _) => self.resolve_within(*a, depth),
                (Some(false), _) => self.resolve_within(*b, depth),
                (None, 0) => term,
                (None, _) => {
                    let [a, b] = [a, b].map(|it| self.resolve_within(*it, depth - 1));
                    condition.choose(a, b)
                }
            },
            Node::Linear(sum) if depth > 0 && !sum.terms.is_empty() => {
                term.map_children(&mut |part| self.resolve_within(part, depth - 1))
            }
            _ => term,
        }
    }

    /// Like [`Term::wrapped`], but leaves a term that plainly lies in the interval as it is.
    pub fn wrap(&self, term: Term, interval: &Interval) -> Term {
        if self.decide(interval.contains(term)) == Some(true) {
            term
        } else {
            term.wrapped(interval)
        }
    }
}

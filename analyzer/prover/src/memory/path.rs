//! What is known on one path, and what plainly follows from it.

use num_traits::Signed;

use super::Fault;
use crate::term::{Interval, Linear, Node, Term};

/// How many of the latest inequalities a deduction draws on, and how many it may combine.
const INEQUALITIES: usize = 24;
const COMBINED: usize = 3;
/// How far below an undecided choice others are still resolved.
const CHOICES: usize = 3;

/// Conditions that all hold, in the order in which they were met.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub conditions: Vec<Term>,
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

    fn decide_within(&self, condition: Term, depth: usize) -> Option<bool> {
        if let Some(value) = self.look_up(condition) {
            return Some(value);
        }
        let inner = |term: Term| self.decide_within(term, depth.checked_sub(1)?);
        let direct = match &*condition.node() {
            Node::Not(denied) => return self.decide_within(*denied, depth).map(|it| !it),
            Node::All(parts) => {
                let values: Vec<_> = parts.iter().map(|part| inner(*part)).collect();
                let is_true = values.iter().all(|value| *value == Some(true));
                (is_true || values.contains(&Some(false))).then_some(is_true)
            }
            Node::Choice(test, a, b) => inner(*test).and_then(|it| inner(if it { *a } else { *b })),
            Node::AtMostZero(_) if self.entails(condition) => Some(true),
            Node::AtMostZero(_) => self.entails(!condition).then_some(false),
            Node::IsZero(sum) => {
                let zero = Term::int(0);
                (self.entails(sum.less(zero)) || self.entails(zero.less(*sum))).then_some(false)
            }
            _ => None,
        };
        direct.or_else(|| {
            let is_forced = |value: Term| self.conditions.iter().any(|it| self.forces(*it, value));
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

    /// Whether the clause is a disjunction of which only `value` is left.
    fn forces(&self, clause: Term, value: Term) -> bool {
        let Node::Not(denied) = *clause.node() else {
            return false;
        };
        let Node::All(parts) = &*denied.node() else {
            return false;
        };
        let opposite = !value;
        parts.contains(&opposite)
            && (parts.iter()).all(|part| *part == opposite || self.look_up(*part) == Some(true))
    }

    /// Whether an inequality is a sum of a few that are known.
    fn entails(&self, inequality: Term) -> bool {
        let Some(goal) = inequality.as_inequality() else {
            return inequality == Term::TRUE;
        };
        let known = self
            .conditions
            .iter()
            .rev()
            .flat_map(|it| match *it.node() {
                Node::IsZero(sum) => vec![Linear::of(sum), Linear::of(-sum)],
                _ => Vec::from_iter(it.as_inequality()),
            });
        let roundings = goal
            .terms
            .iter()
            .flat_map(|(part, _)| rounding(*part))
            .flatten();
        let known: Vec<Linear> = roundings.chain(known).take(INEQUALITIES).collect();
        follows(&goal, &known, COMBINED)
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

/// Two sums that are at most zero and bound the term, if it is a quotient by a constant.
fn rounding(term: Term) -> Option<[Linear; 2]> {
    let Node::Quotient(dividend, divisor) = *term.node() else {
        return None;
    };
    let rest = dividend - term.scaled(&divisor.as_int()?);
    Some([-rest, rest - divisor + Term::int(1)].map(Linear::of))
}

/// Whether `goal` is at most zero when each of `known` is.
fn follows(goal: &Linear, known: &[Linear], depth: usize) -> bool {
    if !goal.interval().high.is_positive() {
        return true;
    }
    depth > 0
        && known.iter().enumerate().any(|(at, fact)| {
            let shared = fact.terms.iter().find_map(|(term, factor)| {
                let own = goal.factor_of(*term)?;
                (own.is_positive() == factor.is_positive()).then(|| (own.abs(), factor.abs()))
            });
            shared.is_some_and(|(own, other)| {
                let rest = goal.scaled(&other).plus(fact, &-own);
                let others = if depth == COMBINED {
                    known
                } else {
                    &known[at + 1..]
                };
                rest.terms.len() <= goal.terms.len() + 1 && follows(&rest, others, depth - 1)
            })
        })
}

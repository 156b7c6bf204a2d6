//! Shows that an inequality is a sum of a few known ones.
//!
//! This runs at every branch, so it works in 128 bits. What does not fit is simply not shown.

use std::cell::OnceCell;

use num_traits::ToPrimitive;

use crate::term::{self, Linear, Node, Term};

/// How many of the latest inequalities a deduction draws on, and how many it may combine.
const LATEST: usize = 24;
const COMBINED: usize = 3;

/// The inequalities among some conditions.
#[derive(Debug, Default)]
pub(super) struct Inequalities {
    conditions: Vec<Term>,
    known: OnceCell<Vec<Sum>>,
}

/// A sum that is, or is to be, at most zero.
#[derive(Clone, Debug)]
struct Sum {
    parts: Vec<Part>,
    offset: i128,
}

#[derive(Clone, Copy, Debug)]
struct Part {
    term: Term,
    factor: i128,
    /// The term's least and greatest value.
    ends: [Option<i128>; 2],
}

impl Inequalities {
    pub fn among(conditions: &[Term]) -> Self {
        Self {
            conditions: conditions.to_vec(),
            known: OnceCell::new(),
        }
    }

    pub fn entail(&self, inequality: Term) -> bool {
        let Some(goal) = inequality.as_inequality().as_ref().and_then(Sum::of) else {
            return inequality == Term::TRUE;
        };
        let known = self.known.get_or_init(|| {
            let sums = self
                .conditions
                .iter()
                .rev()
                .flat_map(|it| match *it.node() {
                    Node::IsZero(sum) => vec![Linear::of(sum), Linear::of(-sum)],
                    _ => Vec::from_iter(it.as_inequality()),
                });
            let mut known: Vec<Sum> = sums.take(LATEST).filter_map(|it| Sum::of(&it)).collect();
            // What is at most zero, and not zero, is less.
            for condition in self.conditions.iter().rev().take(LATEST) {
                if let Node::Not(denied) = *condition.node()
                    && let Node::IsZero(sum) = *denied.node()
                {
                    let mut sides = [sum, -sum]
                        .into_iter()
                        .filter_map(|it| Sum::of(&Linear::of(it)));
                    let side = sides.find(|it| it.follows(&known.iter().collect::<Vec<_>>(), 2));
                    known.extend(side.and_then(|it| {
                        Some(Sum {
                            offset: it.offset.checked_add(1)?,
                            ..it
                        })
                    }));
                }
            }
            known
        });
        let roundings = goal
            .parts
            .iter()
            .filter_map(|it| rounding(it.term))
            .flatten();
        let roundings: Vec<Sum> = roundings.filter_map(|it| Sum::of(&it)).collect();
        goal.follows(&roundings.iter().chain(known).collect::<Vec<_>>(), COMBINED)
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

impl Sum {
    fn of(sum: &Linear) -> Option<Self> {
        let parts = sum.terms.iter().map(|(term, factor)| {
            let interval = term.interval();
            Some(Part {
                term: *term,
                factor: factor.to_i128()?,
                ends: [interval.low.to_i128(), interval.high.to_i128()],
            })
        });
        Some(Self {
            parts: parts.collect::<Option<_>>()?,
            offset: sum.offset.to_i128()?,
        })
    }

    fn greatest(&self) -> Option<i128> {
        self.parts.iter().try_fold(self.offset, |total, part| {
            total.checked_add(part.ends[usize::from(part.factor > 0)]?.checked_mul(part.factor)?)
        })
    }

    /// A positive multiple of this sum less one of the fact, such that a term of both is gone.
    fn less(&self, fact: &Self) -> Option<Self> {
        let (own, other) = fact.parts.iter().rev().find_map(|other| {
            let own = self.parts.iter().find(|it| it.term == other.term)?;
            ((own.factor > 0) == (other.factor > 0)).then_some((own.factor, other.factor))
        })?;
        let (own, other) = (own.checked_abs()?, other.checked_abs()?);
        let combine = |a: i128, b: i128| a.checked_mul(other)?.checked_sub(b.checked_mul(own)?);
        let factor = |sum: &Self, term: Term| {
            sum.parts
                .iter()
                .find(|it| it.term == term)
                .map_or(0, |it| it.factor)
        };
        term::spend(1);
        let mut parts = Vec::with_capacity(self.parts.len() + 1);
        for part in self
            .parts
            .iter()
            .chain(fact.parts.iter().filter(|it| factor(self, it.term) == 0))
        {
            let factor = combine(factor(self, part.term), factor(fact, part.term))?;
            parts.extend((factor != 0).then_some(Part { factor, ..*part }));
        }
        let offset = combine(self.offset, fact.offset)?;
        Some(Self { parts, offset })
    }

    /// Whether this is at most zero when each of `known` is.
    fn follows(&self, known: &[&Self], depth: usize) -> bool {
        self.greatest().is_some_and(|it| it <= 0)
            || depth > 0
                && known.iter().enumerate().any(|(at, fact)| {
                    let others = if depth == COMBINED {
                        known
                    } else {
                        &known[at + 1..]
                    };
                    let rest = self
                        .less(fact)
                        .filter(|it| it.parts.len() <= self.parts.len() + 1);
                    rest.is_some_and(|rest| rest.follows(others, depth - 1))
                })
    }
}

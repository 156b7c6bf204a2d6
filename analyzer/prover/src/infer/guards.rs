//! Learns from the samples where a statement holds: everywhere, or under one or two conditions.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::mine::{Freedom, Mined};
use super::parts::solve;
use super::sample::{Moment, Samples};
use super::shape::{Claim, Shape};
use crate::term::{Node, Symbol, Term};

/// How many values a variable takes at one visit, and how many points there are in all.
const MOST_VALUES: i128 = 8;
const MOST_POINTS: usize = 2500;
/// A guard must add this many points, or it is likely an accident.
const FEWEST_POINTS: usize = 4;
const MOST_GUARDS: usize = 4;
/// The most claims about one loop, without quantifiers and with them.
const MOST_PLAIN: usize = 240;
const MOST_QUANTIFIED: usize = 48;

/// A value at each point.
type Column = Rc<[Option<i128>]>;
type Variables = Vec<(Symbol, Term)>;

/// The visits to one loop, with each value of some variables.
struct Domain {
    points: Vec<(Moment, Vec<(Symbol, i128)>)>,
    /// Each condition that may serve as a guard, and where it holds.
    guards: Option<Vec<(Term, FixedBitSet)>>,
    /// The values of the terms that statements compare.
    columns: FxHashMap<Term, Column>,
}

/// Remembers what the samples said.
#[derive(Default)]
pub struct Learner {
    domains: FxHashMap<(usize, Variables, bool), Domain>,
    guards: FxHashMap<(usize, Shape, Freedom), Vec<Term>>,
}

impl Learner {
    /// The claims that no sample breaks.
    pub fn learn(&mut self, samples: &mut Samples<'_>, at: usize, mined: &Mined) -> Vec<Claim> {
        let (mut plain, mut quantified) = (Vec::new(), Vec::new());
        for (shape, freedom) in &mined.shapes {
            let (claims, most) = match shape.is_plain() {
                true => (&mut plain, MOST_PLAIN),
                false => (&mut quantified, MOST_QUANTIFIED),
            };
            // A guard can say all that a shorter range of the variables does.
            let is_said = |it: &Claim| it.shape.body == shape.body;
            if claims.len() >= most || claims.iter().any(is_said) {
                continue;
            }
            let guards = self
                .guards
                .entry((at, shape.clone(), *freedom))
                .or_insert_with(|| {
                    let domain =
                        self.domains
                            .entry((at, shape.variables.clone(), shape.is_plain()));
                    let domain =
                        domain.or_insert_with(|| Domain::new(samples, at, &shape.variables));
                    domain.guards_for(samples, shape, *freedom, mined)
                });
            claims.extend(guards.iter().map(|guard| Claim {
                shape: shape.clone(),
                guard: *guard,
            }));
        }
        [plain, quantified].concat()
    }
}

impl Domain {
    fn new(samples: &mut Samples<'_>, at: usize, variables: &[(Symbol, Term)]) -> Self {
        let mut points: Vec<_> = samples.visits[at]
            .iter()
            .map(|it| (*it, Vec::new()))
            .collect();
        for (variable, length) in variables {
            let mut longer = Vec::new();
            for (moment, values) in points {
                let length = samples.evaluate(moment, &values, *length).unwrap_or(0);
                let values = (0..length.min(MOST_VALUES))
                    .map(|it| [&values[..], &[(*variable, it)]].concat());
                longer.extend(values.map(|values| (moment, values)));
            }
            longer.truncate(MOST_POINTS);
            points = longer;
        }
        Self {
            points,
            guards: None,
            columns: FxHashMap::default(),
        }
    }

    /// Many statements are sums of the same few terms, so each of those is evaluated only once.
    fn column(&mut self, samples: &mut Samples<'_>, term: Term) -> Column {
        let mut test = |inner: Term, test: fn(i128) -> bool| {
            self.column(samples, inner)
                .iter()
                .map(|it| it.map(|it| test(it).into()))
                .collect()
        };
        match &*term.node() {
            Node::Not(inner) | Node::IsZero(inner) => test(*inner, |it| it == 0),
            Node::AtMostZero(inner) => test(*inner, |it| it <= 0),
            Node::Linear(sum) => {
                let mut totals = vec![sum.offset.to_i128(); self.points.len()];
                for (part, factor) in &sum.terms {
                    let factor = factor.to_i128();
                    let add = |total: Option<i128>, own: Option<i128>| {
                        total?.checked_add(own?.checked_mul(factor?)?)
                    };
                    for (total, own) in totals.iter_mut().zip(&*self.column(samples, *part)) {
                        *total = add(*total, *own);
                    }
                }
                totals.into()
            }
            _ => {
                let points = self.points.iter();
                let values = || {
                    points
                        .map(|(moment, values)| samples.evaluate(*moment, values, term))
                        .collect()
                };
                self.columns.entry(term).or_insert_with(values).clone()
            }
        }
    }

    fn guards_for(
        &mut self,
        samples: &mut Samples<'_>,
        shape: &Shape,
        freedom: Freedom,
        mined: &Mined,
    ) -> Vec<Term> {
        let fails = set_of(
            self.column(samples, shape.body)
                .iter()
                .map(|it| *it == Some(0)),
        );
        if fails.is_clear() {
            return vec![Term::TRUE];
        }
        if freedom == Freedom::None || fails.count_zeroes(..) < FEWEST_POINTS {
            return Vec::new();
        }
        if self.guards.is_none() {
            self.guards = Some(self.conditions(samples, shape, mined));
        }
        let guards = self.guards.as_deref().unwrap_or_default();
        let (safe, unsafe_): (Vec<_>, Vec<_>) =
            guards.iter().partition(|(_, set)| set.is_disjoint(&fails));
        let mut found: Vec<(Vec<Term>, FixedBitSet)> = safe
            .iter()
            .map(|(it, set)| (vec![*it], set.clone()))
            .collect();
        if freedom == Freedom::Two {
            for (at, (first, own)) in unsafe_.iter().enumerate() {
                let broken = own & &fails;
                let partners = unsafe_[..at]
                    .iter()
                    .filter(|(_, set)| set.is_disjoint(&broken) && !set.is_disjoint(own));
                found.extend(partners.map(|(second, set)| (vec![*first, *second], own & set)));
            }
        }
        // Where an element lies is more often the reason than what the loop is about to test.
        let is_about_position = |part: &Term| {
            shape
                .variables
                .iter()
                .any(|(it, _)| part.contains(it.term()))
        };
        found.sort_by_cached_key(|(parts, set)| {
            let tests = parts.iter().filter(|it| !is_about_position(it)).count();
            let simplicity = if shape.variables.is_empty() {
                0
            } else {
                parts.len() + tests
            };
            (simplicity, std::cmp::Reverse(set.count_ones(..)))
        });
        let (mut covered, mut chosen) = (FixedBitSet::with_capacity(fails.len()), Vec::new());
        for (parts, set) in found {
            // With variables there are many points, and so many more accidents.
            let fewest = if shape.variables.is_empty() {
                0
            } else {
                covered.count_ones(..) / 8
            };
            if chosen.len() < MOST_GUARDS
                && set.difference_count(&covered) >= FEWEST_POINTS.max(fewest)
                && self.is_broad(&set, shape)
            {
                covered.union_with(&set);
                chosen.push(Term::all(parts));
            }
        }
        chosen.retain(|guard| !is_trivial(shape, *guard));
        chosen
    }

    /// Whether the points are more than one to a visit somewhere, as befits a quantifier.
    fn is_broad(&self, set: &FixedBitSet, shape: &Shape) -> bool {
        let moments: Vec<Moment> = set.ones().map(|at| self.points[at].0).collect();
        shape.variables.is_empty() || moments.windows(2).filter(|it| it[0] == it[1]).count() >= 3
    }

    /// Each test of the loop's state, and each comparison of a variable with a position.
    fn conditions(
        &self,
        samples: &mut Samples<'_>,
        shape: &Shape,
        mined: &Mined,
    ) -> Vec<(Term, FixedBitSet)> {
        let mut values = |term: Term| -> Vec<Option<i128>> {
            self.points
                .iter()
                .map(|(moment, _)| samples.evaluate(*moment, &[], term))
                .collect()
        };
        let mut conditions = Vec::new();
        let mut add = |term: Term, set: FixedBitSet| {
            let mut opposite = set.clone();
            opposite.toggle_range(..);
            if !set.is_clear()
                && !opposite.is_clear()
                && conditions.iter().all(|(_, known)| *known != set)
            {
                conditions.extend([(term, set), (!term, opposite)]);
            }
        };
        for (at, (variable, _)) in shape.variables.iter().enumerate() {
            for &position in &mined.positions {
                let (own, others) = (variable.term(), values(position));
                let set = |test: fn(&i128, &i128) -> bool| {
                    let pairs = self.points.iter().zip(&others);
                    set_of(pairs.map(|((_, own), other)| {
                        other.is_some_and(|other| test(&own[at].1, &other))
                    }))
                };
                add(own.less(position), set(i128::lt));
                add(own.at_most(position), set(i128::le));
                add(own.equals(position), set(i128::eq));
            }
        }
        // In the first turn, what is said of a whole sequence is true by accident.
        let is_first = shape.is_plain().then_some(mined.is_first);
        for test in is_first.into_iter().chain(mined.tests.iter().copied()) {
            add(
                test,
                set_of(values(test).into_iter().map(|it| it == Some(1))),
            );
        }
        conditions
    }
}

/// Whether the guard plainly implies the statement, once each variable that it fixes is filled in.
fn is_trivial(shape: &Shape, guard: Term) -> bool {
    let mut claim = guard.implies(shape.body);
    for (variable, _) in &shape.variables {
        let fixed = guard
            .conjuncts()
            .into_iter()
            .find_map(|part| match *part.node() {
                Node::IsZero(sum) => solve(sum, variable.term()),
                _ => None,
            });
        claim = fixed.map_or(claim, |value| claim.replace(variable.term(), value));
    }
    claim == Term::TRUE
}

fn set_of(members: impl ExactSizeIterator<Item = bool>) -> FixedBitSet {
    let mut set = FixedBitSet::with_capacity(members.len());
    members
        .enumerate()
        .for_each(|(at, is_member)| set.set(at, is_member));
    set
}

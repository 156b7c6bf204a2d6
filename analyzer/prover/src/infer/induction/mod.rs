//! Keeps the guesses that hold on entry and after each turn, given all that are kept.
//!
//! A loop's boolean is true in just those executions that have come to its head, and its holes are
//! then the values at the latest visit. So `boolean → invariant` may be added to any formula.

mod narrow;

use std::collections::BTreeMap;

use super::shape::{Claim, Shape};
use crate::execute::Loop;
use crate::smt::{Answer, Effort, Oracle};
use crate::term::{Substitution, Term};

/// The most queries for one set of guesses.
const MOST_QUERIES: usize = 500;

/// Claims about each loop. All are proved, save between [`Self::add`] and [`Self::prove`].
#[derive(Clone)]
pub struct Invariants<'t> {
    loops: &'t [Loop],
    switches: Substitution,
    /// For each loop, its claims, and whether each is proved.
    claims: Vec<BTreeMap<Claim, bool>>,
    /// For each loop, that its boolean implies its claims.
    axioms: Vec<Term>,
}

impl<'t> Invariants<'t> {
    pub fn none(loops: &'t [Loop], switches: Substitution) -> Self {
        Self {
            loops,
            switches,
            claims: vec![BTreeMap::new(); loops.len()],
            axioms: vec![Term::TRUE; loops.len()],
        }
    }

    /// Those of the claims that can also be proved with other lemmas.
    pub fn under(&self, oracle: &mut Oracle<'_>, switches: Substitution) -> Self {
        let mut other = Self {
            switches,
            ..self.clone()
        };
        let states = other.claims.iter_mut().flat_map(BTreeMap::values_mut);
        states.for_each(|is_proved| *is_proved = false);
        other.prove(oracle)
    }

    pub fn ask(&self, oracle: &mut Oracle<'_>, formula: Term, effort: Effort) -> Answer {
        oracle.ask(self.strengthen(formula), &[], effort)
    }

    /// The formula, with all that is known of the loops and lemmas in it.
    pub fn strengthen(&self, formula: Term) -> Term {
        let met = self.loops.iter().zip(&self.axioms);
        let met = met.filter(|(it, axiom)| **axiom != Term::TRUE && formula.contains(it.invariant));
        self.switches
            .apply(formula & Term::all(met.map(|(_, axiom)| *axiom)))
    }

    /// The position of the first case that is not shown to be impossible, and the answer to it.
    pub fn first_possible(
        &self,
        oracle: &mut Oracle<'_>,
        cases: &[Term],
        effort: Effort,
    ) -> Option<(usize, Answer)> {
        let is_possible = |answer: &Answer| !answer.is_impossible();
        let any = Term::any(cases.iter().copied());
        if cases.len() > 1 && !is_possible(&self.ask(oracle, any, Effort::Light)) {
            return None;
        }
        let answers = cases.iter().map(|case| self.ask(oracle, *case, effort));
        answers.enumerate().find(|(_, answer)| is_possible(answer))
    }

    /// The positions of the loops on the way to the formula, with those inside them.
    pub fn loops_behind(&self, formula: Term) -> Vec<usize> {
        let (mut formulas, mut found) = (vec![formula], Vec::new());
        for (at, own) in self.loops.iter().enumerate().rev() {
            if formulas.iter().any(|it| it.contains(own.invariant)) {
                formulas.push(own.back);
                found.insert(0, at);
            }
        }
        found
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn axioms(&self) -> impl Iterator<Item = Term> {
        self.axioms.iter().copied()
    }

    pub(super) fn len(&self) -> usize {
        self.claims.iter().map(BTreeMap::len).sum()
    }

    pub(super) fn add(&mut self, at: usize, claims: Vec<Claim>) {
        for claim in claims {
            let terms = claim.shape.variables.iter().map(|(_, length)| *length);
            let mut terms = terms.chain([claim.shape.body, claim.guard]);
            let is_bound = |symbol| claim.shape.variables.iter().any(|(own, _)| *own == symbol);
            // Any other symbol has another value at each visit.
            if terms.all(|term| {
                let mut symbols = term.symbols_since(self.loops[at].mark).into_iter();
                symbols.all(|it| {
                    self.loops[at].owns(it) || is_bound(it) || self.switches.get(it).is_some()
                })
            }) {
                self.claims[at].entry(claim).or_insert(false);
            }
        }
        self.restate(at);
    }

    /// Drops claims until the rest are inductive together.
    pub(super) fn prove(mut self, oracle: &mut Oracle<'_>) -> Self {
        let last_query = oracle.queries + MOST_QUERIES;
        let mut order: Vec<usize> = (0..self.loops.len()).collect();
        order.sort_by_key(|at| self.loops[*at].mark);
        loop {
            let size = self.len();
            // Plain claims are cheap to try, and each that goes may take others with it.
            for is_plain in [true, false] {
                for &at in &order {
                    let own = &self.loops[at];
                    for (path, values) in [(own.entry, &own.start), (own.back, &own.step)] {
                        let check = Check {
                            at,
                            path,
                            values,
                            last_query,
                        };
                        match is_plain {
                            true => self.sift_plain(oracle, check),
                            false => self.sift_each(oracle, check, false),
                        }
                    }
                }
                if self.len() < size {
                    break;
                }
            }
            if self.len() == size {
                log::trace!(
                    "inductive: {:#?}",
                    self.claims.iter().map(BTreeMap::keys).collect::<Vec<_>>()
                );
                let states = self.claims.iter_mut().flat_map(BTreeMap::values_mut);
                states.for_each(|is_proved| *is_proved = true);
                return self;
            }
        }
    }

    fn unproved(&self, at: usize, is_plain: bool) -> Vec<Claim> {
        let claims = self.claims[at].iter();
        let claims =
            claims.filter(|(it, is_proved)| !**is_proved && it.shape.is_plain() == is_plain);
        claims.map(|(claim, _)| claim.clone()).collect()
    }

    /// Asks about all plain claims at once, and drops those that a model breaks.
    fn sift_plain(&mut self, oracle: &mut Oracle<'_>, check: Check<'_>) {
        loop {
            let claims = self.unproved(check.at, true);
            let values = claims
                .iter()
                .map(|it| check.values.apply(it.shape.close(it.guard)));
            let values: Vec<Term> = values.map(|it| self.switches.apply(it)).collect();
            let formula = self.strengthen(check.path & !Term::all(values.iter().copied()));
            let answer = match oracle.queries < check.last_query {
                true => oracle.ask(formula, &values, Effort::Light),
                false => Answer::Unknown(String::new()),
            };
            match answer {
                Answer::Impossible(_) => return,
                Answer::Possible(truths) if truths.contains(&Term::FALSE) => {
                    let broken = claims
                        .iter()
                        .zip(truths)
                        .filter(|(_, truth)| *truth == Term::FALSE);
                    self.remove(check.at, broken.map(|(claim, _)| claim));
                }
                _ => return self.sift_each(oracle, check, true),
            }
        }
    }

    /// Asks about each shape with all its guards, and about each guard if that fails.
    fn sift_each(&mut self, oracle: &mut Oracle<'_>, check: Check<'_>, is_plain: bool) {
        let claims = self.unproved(check.at, is_plain);
        for group in claims.chunk_by(|a, b| a.shape == b.shape) {
            let mut holds = |this: &Self, claims: &[Claim]| {
                let claim = claims[0]
                    .shape
                    .close(Term::any(claims.iter().map(|it| it.guard)));
                let formula = check.path & !check.values.apply(claim);
                oracle.queries < check.last_query
                    && this.ask(oracle, formula, Effort::Light).is_impossible()
            };
            if !holds(self, group) {
                let broken: Vec<_> = group
                    .chunks(1)
                    .filter(|it| !holds(self, it))
                    .flatten()
                    .collect();
                self.remove(check.at, broken.into_iter());
            }
        }
    }

    fn remove<'c>(&mut self, at: usize, claims: impl Iterator<Item = &'c Claim>) {
        for claim in claims {
            self.claims[at].remove(claim);
        }
        self.restate(at);
    }

    fn restate(&mut self, at: usize) {
        let mut guards: BTreeMap<&Shape, Vec<Term>> = BTreeMap::new();
        for claim in self.claims[at].keys() {
            guards.entry(&claim.shape).or_default().push(claim.guard);
        }
        let claims = guards
            .into_iter()
            .map(|(shape, guards)| shape.close(Term::any(guards)));
        self.axioms[at] = self.loops[at].invariant.implies(Term::all(claims));
    }
}

/// One way to a loop's head, and the values that it brings.
#[derive(Clone, Copy)]
struct Check<'a> {
    at: usize,
    path: Term,
    values: &'a Substitution,
    last_query: usize,
}

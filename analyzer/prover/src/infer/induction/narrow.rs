//! Finds the few guesses that a goal needs, and tries only those.
//!
//! The solver names the guesses that each step used. That only steers: what is left is proved anew.

use std::collections::{BTreeMap, BTreeSet};

use super::{Check, Invariants, MOST_QUERIES};
use crate::infer::shape::Claim;
use crate::smt::{Answer, Effort, Oracle};
use crate::term::Term;

/// How many of the quantified guesses are tried before all of them are.
const PORTIONS: [usize; 2] = [8, 20];

/// A claim, with the position of its loop.
type Guess = (usize, Claim);

impl Invariants<'_> {
    /// The proved claims, and guesses that seem to rule out the cases and to keep each other true.
    pub(in crate::infer) fn narrow(
        mut self,
        oracle: &mut Oracle<'_>,
        cases: &[Term],
    ) -> Option<Self> {
        let last_query = oracle.queries + MOST_QUERIES;
        // What each case, and the induction for each guess, was last seen to use.
        let mut of_cases: Vec<Option<BTreeSet<Guess>>> = vec![None; cases.len()];
        let mut of_guesses: BTreeMap<Guess, BTreeSet<Guess>> = BTreeMap::new();
        'again: while oracle.queries < last_query {
            let stands = |used: &BTreeSet<Guess>| {
                used.iter()
                    .all(|(at, claim)| self.claims[*at].contains_key(claim))
            };
            of_guesses.retain(|_, used| stands(used));
            let mut waiting = Vec::new();
            for (case, used) in cases.iter().zip(&mut of_cases) {
                let known = used.take().filter(stands);
                waiting.extend(
                    used.insert(known.or_else(|| self.support(oracle, *case))?)
                        .clone(),
                );
            }
            let mut needed = BTreeSet::new();
            while let Some(guess) = waiting.pop() {
                if needed.contains(&guess) {
                    continue;
                }
                let (at, claim) = &guess;
                let Some(used) = of_guesses
                    .remove(&guess)
                    .or_else(|| self.support_of(oracle, *at, claim))
                else {
                    self.remove(*at, [claim].into_iter());
                    if claim.shape.is_plain() {
                        // Many others are likely false too, and these go in batches.
                        let own = &self.loops[*at];
                        for (path, values) in [(own.entry, &own.start), (own.back, &own.step)] {
                            self.sift_plain(
                                oracle,
                                Check {
                                    at: *at,
                                    path,
                                    values,
                                    last_query,
                                },
                            );
                        }
                    }
                    continue 'again;
                };
                waiting.extend(used.iter().cloned());
                of_guesses.insert(guess.clone(), used);
                needed.insert(guess);
            }
            for at in 0..self.loops.len() {
                self.claims[at]
                    .retain(|claim, is_proved| *is_proved || needed.contains(&(at, claim.clone())));
                self.restate(at);
            }
            return Some(self);
        }
        None
    }

    /// The guesses that make a claim hold on entry and after a turn.
    fn support_of(
        &self,
        oracle: &mut Oracle<'_>,
        at: usize,
        claim: &Claim,
    ) -> Option<BTreeSet<Guess>> {
        let (own, claim) = (&self.loops[at], claim.shape.close(claim.guard));
        let mut used = self.support(oracle, own.entry & !own.start.apply(claim))?;
        used.extend(self.support(oracle, own.back & !own.step.apply(claim))?);
        Some(used)
    }

    /// The guesses that make the formula impossible.
    fn support(&self, oracle: &mut Oracle<'_>, formula: Term) -> Option<BTreeSet<Guess>> {
        let (mut known, mut guesses) = (vec![formula], BTreeMap::new());
        for (at, own) in self
            .loops
            .iter()
            .enumerate()
            .filter(|(_, it)| formula.contains(it.invariant))
        {
            for (claim, is_proved) in &self.claims[at] {
                let axiom = self
                    .switches
                    .apply(own.invariant.implies(claim.shape.close(claim.guard)));
                match is_proved {
                    true => known.push(axiom),
                    false => drop(guesses.insert(axiom, (at, claim.clone()))),
                }
            }
        }
        let formula = self.switches.apply(Term::all(known));
        // A solver that is given few guesses answers sooner, and uses simpler ones.
        let mut order: Vec<Term> = guesses.keys().copied().collect();
        order.sort_by_cached_key(|it| guesses[it].1.cost());
        let plain = guesses
            .values()
            .filter(|(_, it)| it.shape.is_plain())
            .count();
        let counts = (PORTIONS.iter().map(|it| plain + it)).filter(|it| it + 2 < order.len());
        for count in counts.chain([order.len()]) {
            match oracle.ask_given(formula, order[..count].to_vec(), Effort::Light) {
                Answer::Impossible(used) => {
                    return Some(used.iter().map(|it| guesses[it].clone()).collect());
                }
                Answer::Possible(_) => {}
                Answer::Unknown(_) => break,
            }
        }
        None
    }
}

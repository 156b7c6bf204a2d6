//! Makes an automaton smaller, as far as that is cheap.

use super::classes::Classes;
use super::work::Work;
use super::{Automaton, MOST_STEPS, TooLarge};

/// What reduction costs for each state and edge, over all its passes.
const REDUCTION_STEPS: usize = 16;

impl Automaton {
    /// The same language, without useless states and with like ones merged.
    #[must_use]
    pub fn reduced(&self) -> Self {
        self.reduced_within(&mut Work::unlimited())
            .expect("the work has no limit")
    }

    /// Only the infinite words.
    #[must_use]
    pub fn infinite_part(&self) -> Self {
        self.clone().without_ends().reduced()
    }

    pub(super) fn without_ends(mut self) -> Self {
        self.states.iter_mut().for_each(|it| it.is_final = false);
        self
    }

    pub(super) fn reduced_within(&self, work: &mut Work) -> Result<Self, TooLarge> {
        let classes = Classes::new(&[self]);
        Ok(classes.widen(&classes.prepare(self, work)?))
    }

    /// Reduced, and refused if it is still too large.
    pub(super) fn finished(&self, work: &mut Work) -> Result<Self, TooLarge> {
        let automaton = self.reduced_within(work)?;
        work.check_states(automaton.states.len())?;
        Ok(automaton)
    }

    /// Reduces it letter by letter. The result is trimmed and then saturated.
    pub(super) fn shrunk(&self, work: &mut Work) -> Result<Self, TooLarge> {
        work.spend(self.size().saturating_mul(REDUCTION_STEPS))?;
        // Merging is optional, so it has work of its own, and running out of that only ends it.
        let spare = &mut Work::within("merging", MOST_STEPS / 4);
        let mut merged = |it: Self| it.merged(spare).unwrap_or(it).trimmed().saturated();
        // Some states are alike only with few of them recurring, and others only with many.
        let automaton = merged(self.trimmed());
        let automaton = merged(automaton);
        Ok(match automaton.simulation() {
            Some(simulation) => merged(automaton.pruned(&simulation).trimmed().saturated()),
            None => automaton,
        })
    }
}

//! Makes an automaton smaller, as far as that is cheap.

use super::classes::Classes;
use super::work::Work;
use super::{Automaton, MOST_STEPS, TooLarge};

impl Automaton {
    /// The same language, without useless states and with like ones merged.
    #[must_use]
    pub fn reduced(&self) -> Self {
        let classes = Classes::new(&[self]);
        classes.widen(&classes.narrow(self).shrunk())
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

    /// Reduced, and refused if it is still too large.
    pub(super) fn finished(&self, work: &Work) -> Result<Self, TooLarge> {
        let automaton = self.reduced();
        work.check_states(automaton.states.len())?;
        Ok(automaton)
    }

    /// Reduces it letter by letter. The result is trimmed and then saturated.
    pub(super) fn shrunk(&self) -> Self {
        // Reduction is optional, so running out of work only ends it.
        let work = &mut Work::within("", MOST_STEPS / 4);
        // Some states are alike only with few of them recurring, and others only with many.
        let mut automaton = self.trimmed();
        automaton = automaton.merged(work).unwrap_or(automaton).saturated();
        automaton = automaton.merged(work).unwrap_or(automaton);
        if !automaton.is_deterministic() {
            automaton = automaton.pruned().trimmed().saturated();
            automaton = automaton.merged(work).unwrap_or(automaton);
        }
        automaton.trimmed().saturated()
    }
}

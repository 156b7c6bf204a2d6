//! Makes sure that a proof is about a function that can return.

use orhalt_obligations::{Lemma, Remark};

use super::attempt::Attempt;
use super::proof::Proof;
use crate::execute::EventKind;
use crate::remark::remark;
use crate::smt::{Effort, Oracle};
use crate::term::Term;
use crate::witness::{Aim, Finder};

impl Attempt<'_, '_> {
    /// Why the proof may say nothing, unless it says something.
    pub(super) fn vacuity(&self, oracle: &mut Oracle<'_>, proof: &Proof) -> Option<Remark> {
        let mut finder = Finder::new(self.subject, Aim::Return);
        if proof.exit != Term::FALSE && finder.is_reachable(oracle) {
            return None;
        }
        let admitted = self
            .switches(&self.lemmas(|_| true))
            .apply(self.run.admitted);
        let may_not_end = self.machine.was_recursive
            || self
                .machine
                .trace
                .events
                .iter()
                .any(|it| it.kind == EventKind::Endless);
        let message = if oracle.refutes(admitted, Effort::Full) {
            "no input meets all that the function requires"
        } else if finder.is_exhausted || oracle.refutes(proof.exit, Effort::Full) {
            "the function never returns, or never passes its checks"
        } else if finder.along(oracle, proof.exit, &self.inputs).is_some() {
            return None;
        } else if may_not_end || finder.was_denied {
            "no input was found on which the function returns"
        } else {
            return None;
        };
        Some(remark("vacuous", message, &self.subject.item.function.span))
    }

    /// The same for a proof with these lemmas, that was not about the return alone.
    pub(super) fn vacuity_of(&self, oracle: &mut Oracle<'_>, lemmas: &[Lemma]) -> Option<Remark> {
        let lemmas = lemmas.iter().cloned().collect();
        let exit = self.switches(&lemmas).apply(self.exit);
        self.vacuity(oracle, &Proof { lemmas, exit })
    }
}

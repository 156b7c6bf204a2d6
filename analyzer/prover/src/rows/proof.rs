//! Shows that no case can happen, and finds the lemmas that this takes.

use std::collections::BTreeSet;
use std::rc::Rc;

use orhalt_obligations::{Basis, Lemma};

use super::attempt::{Attempt, Case};
use crate::execute::{Cause, Inputs, Loop};
use crate::infer::{Invariants, infer};
use crate::smt::{Answer, Effort, Oracle};
use crate::term::{Substitution, Term};

/// The most lemmas that a proof is tried without. Any others are reported as used.
const MOST_DELETIONS: usize = 24;

pub(super) type Lemmas = BTreeSet<Lemma>;

/// Whether loop invariants are sought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Direct,
    Inferred,
}

pub(super) struct Proof {
    pub lemmas: Lemmas,
    /// The way to the return, with all that the proof knew of it.
    pub exit: Term,
}

/// The first case that was not ruled out.
pub(super) struct Gap {
    pub case: Case,
    /// The case, with all that was known of it.
    pub formula: Term,
    pub answer: Answer,
    pub inputs: Inputs,
    /// The unknown that it most likely hangs on.
    pub guess: Option<Rc<Cause>>,
    /// Whether that is a loop which has hints.
    pub is_hinted: bool,
}

impl Gap {
    /// Whether a callee's body is more likely to close it than an invariant is.
    pub(super) fn wants_body(&self) -> bool {
        self.guess
            .as_ref()
            .is_some_and(|it| it.code == "weak-callee")
    }
}

impl Attempt<'_, '_> {
    /// The lemmas that the execution met, less those of its own function that `admits` refuses.
    pub(super) fn lemmas(&self, admits: impl Fn(&Lemma) -> bool) -> Lemmas {
        let is_own = |lemma: &Lemma| lemma.row.function == self.subject.item.function.name.as_str();
        self.machine
            .switches
            .keys()
            .filter(|it| !is_own(it) || admits(it))
            .cloned()
            .collect()
    }

    pub(super) fn switches(&self, lemmas: &Lemmas) -> Substitution {
        let mut switches = Substitution::default();
        for (lemma, symbol) in &self.machine.switches {
            switches.set(*symbol, Term::bool(lemmas.contains(lemma)));
        }
        switches
    }

    /// Those of the lemmas that are not about a body that was followed, which says more than they do.
    fn lean(&self, lemmas: &Lemmas) -> Lemmas {
        let own = &self.subject.item.function.name;
        let is_unseen = |function: &str| {
            self.machine
                .opaque
                .iter()
                .chain([own])
                .any(|it| it.as_str() == function)
        };
        lemmas
            .iter()
            .filter(|it| it.basis != Basis::Proof || is_unseen(&it.row.function))
            .cloned()
            .collect()
    }

    pub(super) fn has_loops(&self) -> bool {
        !self.machine.trace.loops.is_empty()
    }

    pub(super) fn prove(
        &self,
        oracle: &mut Oracle<'_>,
        cases: &[Case],
        lemmas: &Lemmas,
        depth: Depth,
    ) -> Result<Proof, Box<Gap>> {
        let lean = self.lean(lemmas);
        match self.prove_with(oracle, cases, &lean, depth) {
            Err(gap) if lean != *lemmas => self
                .prove_with(oracle, cases, lemmas, depth)
                .map_err(|_| gap),
            result => result,
        }
    }

    fn prove_with(
        &self,
        oracle: &mut Oracle<'_>,
        cases: &[Case],
        lemmas: &Lemmas,
        depth: Depth,
    ) -> Result<Proof, Box<Gap>> {
        let (trace, switches) = (&self.machine.trace, self.switches(lemmas));
        let conditions: Vec<Term> = cases
            .iter()
            .map(|it| switches.apply(it.condition))
            .collect();
        let invariants = match depth {
            Depth::Direct => Invariants::none(&trace.loops, switches),
            Depth::Inferred => infer(oracle, trace, &switches, &conditions),
        };
        let effort = if depth == Depth::Direct && self.has_loops() {
            Effort::Light
        } else {
            Effort::Full
        };
        match invariants.first_possible(oracle, &conditions, effort) {
            Some((at, answer)) => {
                let guess = (self.latest_guess(cases[at].core))
                    .or_else(|| self.latest_guess(conditions[at]))
                    .or_else(|| self.machine.lost_check.clone());
                Err(Box::new(Gap {
                    case: cases[at].clone(),
                    inputs: self.inputs.clone(),
                    is_hinted: guess.as_ref().is_some_and(|it| self.is_hinted_loop(it)),
                    guess,
                    formula: invariants.strengthen(conditions[at]),
                    answer,
                }))
            }
            None => Ok(Proof {
                exit: invariants.strengthen(self.exit),
                lemmas: self.minimise(oracle, cases, lemmas, &invariants),
            }),
        }
    }

    /// The lemmas that the proof needs.
    fn minimise(
        &self,
        oracle: &mut Oracle<'_>,
        cases: &[Case],
        lemmas: &Lemmas,
        invariants: &Invariants<'_>,
    ) -> Lemmas {
        let failure = Term::any(cases.iter().map(|it| it.condition));
        let loops = self
            .machine
            .trace
            .loops
            .iter()
            .filter(|_| !invariants.is_empty());
        let mentioned: BTreeSet<_> = (loops
            .flat_map(Loop::terms)
            .chain(cases.iter().map(|it| it.condition)))
        .chain(invariants.axioms())
        .flat_map(Term::symbols)
        .collect();
        let kept: Lemmas = lemmas
            .iter()
            .filter(|it| mentioned.contains(&self.machine.switches[it]))
            .cloned()
            .collect();
        pare(kept, |lemmas| {
            let weaker = invariants.under(oracle, self.switches(lemmas));
            weaker.ask(oracle, failure, Effort::Light).is_impossible()
        })
    }
}

/// Leaves out each lemma that a proof can do without, and a check rather than a proof.
pub(super) fn pare(mut kept: Lemmas, mut suffices: impl FnMut(&Lemmas) -> bool) -> Lemmas {
    if kept.len() > 1 && suffices(&Lemmas::new()) {
        return Lemmas::new();
    }
    let mut order: Vec<Lemma> = kept.iter().cloned().collect();
    order.sort_by_key(|it| it.basis);
    order.truncate(MOST_DELETIONS);
    // Most lemmas are not needed, so a success is followed by a try without more at once.
    let (mut rest, mut count) = (&order[..], 1);
    while !rest.is_empty() {
        let (batch, others) = rest.split_at(count.min(rest.len()));
        let fewer = Lemmas::from_iter(kept.iter().filter(|it| !batch.contains(it)).cloned());
        if suffices(&fewer) {
            (kept, rest, count) = (fewer, others, 3 * count);
        } else if batch.len() == 1 {
            (rest, count) = (others, 1);
        } else {
            count = batch.len() / 2;
        }
    }
    kept
}

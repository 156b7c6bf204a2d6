//! The verification condition: that a witness shows that no run breaks the policy.
//!
//! Suppose that no assignment of the circuit's inputs makes [`violation`] true. By induction, no step
//! of any run has a fault, and each run of an automaton beside it meets the invariants. Such a run
//! takes no edge without a target. Its rank never rises, and falls at each accepting edge. There are
//! only finitely many states, and so ranks, so it takes only finitely many of those.

use crate::automaton::{Automaton, Edge};
use crate::circuit::{Bit, Circuit};
use crate::policy::{Annotation, Frame, Policy, Witness};
use crate::step::Step;
use crate::word::{self, Word};

/// That the start, or some step, contradicts the witness.
pub fn violation(circuit: &mut Circuit, policy: &Policy, step: &Step, witness: &Witness) -> Bit {
    let start = policy.start();
    let [at_start, before, after] = [&start, &step.before, &step.after].map(|it| Frame::still(it));
    let mut of_start = vec![!witness.invariant.truth(circuit, at_start)];
    let mut of_step = vec![!witness.invariant.truth(circuit, after)];
    of_step.extend(step.faults.iter().map(|it| it.1));
    for ((_, automaton), annotations) in policy.requirements.iter().zip(&witness.annotations) {
        let [first, sources, targets] = [at_start, before, after].map(|frame| {
            Vec::from_iter(annotations.iter().map(|it| Value::of(circuit, it, frame)))
        });
        let atoms = automaton.truths(circuit, at_start);
        for edge in &automaton.edges[0] {
            let is_expected = edge.target.map_or(Bit::FALSE, |it| first[it].holds);
            let is_taken = edge.is_taken(circuit, &atoms);
            of_start.push(circuit.and(is_taken, !is_expected));
        }
        let atoms = automaton.truths(circuit, step.frame());
        for (source, edges) in sources.iter().zip(&automaton.edges) {
            for edge in edges {
                let is_expected = edge.target.map_or(Bit::FALSE, |it| {
                    source.may_lead_to(circuit, &targets[it], edge.is_accepting)
                });
                let is_taken = edge.is_taken(circuit, &atoms);
                of_step.push(circuit.all([source.holds, is_taken, !is_expected]));
            }
        }
    }
    let premises = [
        step.is_admitted,
        witness.invariant.truth(circuit, before),
        circuit.any(of_step),
    ];
    of_start.push(circuit.all(premises));
    circuit.any(of_start)
}

/// An annotation in one state of the library.
struct Value {
    holds: Bit,
    rank: Vec<Word>,
}

impl Value {
    fn of(circuit: &mut Circuit, annotation: &Annotation, frame: Frame<'_>) -> Self {
        Self {
            holds: annotation.invariant.truth(circuit, frame),
            rank: Vec::from_iter(annotation.rank.iter().map(|it| it.value(circuit, frame))),
        }
    }

    fn may_lead_to(&self, circuit: &mut Circuit, next: &Self, must_fall: bool) -> Bit {
        let is_lower = is_lower(circuit, &next.rank, &self.rank, !must_fall);
        circuit.and(next.holds, is_lower)
    }
}

/// Whether one rank is below another. `if_equal` is the answer for two that are equal.
pub fn is_lower(circuit: &mut Circuit, a: &[Word], b: &[Word], if_equal: bool) -> Bit {
    let (mut is_lower, zero) = (Bit::of(if_equal), word::constant(0, 1));
    for at in (0..a.len().max(b.len())).rev() {
        if circuit.is_full() {
            break;
        }
        let [a, b] = [a, b].map(|it| it.get(at).unwrap_or(&zero));
        let [a, b] = [a, b].map(|it| word::resized(it, a.len().max(b.len()), true));
        let (is_less, is_greater) = (circuit.less(&a, &b, true), circuit.less(&b, &a, true));
        is_lower = circuit.choose(is_lower, !is_greater, is_less);
    }
    is_lower
}

impl Automaton {
    /// The value of each atom.
    pub fn truths(&self, circuit: &mut Circuit, frame: Frame<'_>) -> Vec<Bit> {
        Vec::from_iter(self.atoms.iter().map(|it| it.truth(circuit, frame)))
    }
}

impl Edge {
    pub fn is_taken(&self, circuit: &mut Circuit, atoms: &[Bit]) -> Bit {
        circuit.all(
            self.guard
                .iter()
                .map(|(atom, value)| atoms[*atom].negated_if(!value)),
        )
    }
}

//! Keeps those guesses about the reachable states that are inductive together.

use super::unroll::{Found, Unrolling};
use crate::circuit::Wire;
use crate::circuit::smt::Solver;
use crate::system::System;

/// Each round asks so many questions, and each answer refutes one guess at least.
const GROUPS: usize = 16;

/// Gives a condition on the registers that holds in every step of every run, and that implies the
/// system's invariant. Each guess must be true before the start.
pub fn keep(solver: Solver<'_>, system: &mut System<'_>, mut wires: Vec<Wire>) -> Wire {
    let breaks = Vec::from_iter(wires.iter().map(|it| system.circuit.not(*it)));
    let mut runs = super::walk::walk(system, &breaks).into_iter();
    wires.retain(|_| runs.next().flatten().is_none());
    loop {
        let all = system
            .circuit
            .all(wires.iter().copied().chain(system.invariant));
        let mut unrolling = Unrolling::from_anywhere(system, 1);
        // A guess that is hard to judge is only dropped.
        unrolling.resources /= 20;
        unrolling.assume(0, all);
        let groups = Vec::from_iter(wires.chunks(wires.len().div_ceil(GROUPS).max(1)));
        let breaks = Vec::from_iter(groups.iter().map(|group| {
            let later = Vec::from_iter(group.iter().map(|it| unrolling.at(1, *it)));
            let holds = unrolling.circuit.all(later);
            unrolling.circuit.not(holds)
        }));
        let answers = unrolling.ask(solver, &breaks);
        if answers.iter().all(|it| matches!(it, Found::Nothing)) {
            return all;
        }
        let (mut program, mut kept) = (system.program(wires.iter().copied()), wires.clone());
        for (found, group) in answers.iter().zip(groups) {
            if let Found::Sample(sample) = found {
                program.load(&sample.registers);
                sample.trace.iter().for_each(|inputs| program.step(inputs));
                kept.retain(|it| program.holds(*it));
            }
            let is_doubtful = match found {
                Found::Sample(_) => group.iter().all(|it| program.holds(*it)),
                Found::Nothing => false,
                Found::Unknown(_) => true,
            };
            kept.retain(|it| !(is_doubtful && group.contains(it)));
        }
        wires = kept;
    }
}

//! Finds the states that can do all that another can, step for step and with the same marks.
//! Such a state accepts all the words of the other, so the other can often be left out.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::graph::sorted;
use super::work::Work;
use super::{Automaton, Letter, MOST_STEPS, State, StateId, TooLarge};

/// The relation takes a bit for each pair of states.
const MOST_STATES: usize = 2_048;

pub(super) struct Simulation {
    /// By state: those that simulate it, itself included.
    above: Vec<FixedBitSet>,
}

impl Simulation {
    /// `None` if that would be much work. The edges must be sorted.
    pub fn new(automaton: &Automaton) -> Option<Self> {
        if automaton.states.len() > MOST_STATES {
            return None;
        }
        let above = greatest(automaton, &mut Work::within("simulation", MOST_STEPS / 4)).ok()?;
        Some(Self { above })
    }

    pub fn is_below(&self, state: StateId, other: StateId) -> bool {
        self.above[state as usize].contains(other as usize)
    }

    /// Only those that no other of them simulates, and the first of any that simulate each other.
    pub fn best(&self, states: &[StateId]) -> Vec<StateId> {
        let mut best: Vec<StateId> = Vec::new();
        for &state in states {
            if !best.iter().any(|&it| self.is_below(state, it)) {
                best.retain(|&it| !self.is_below(it, state));
                best.push(state);
            }
        }
        best
    }
}

impl Automaton {
    /// The edges must be sorted.
    pub(super) fn is_deterministic(&self) -> bool {
        let has_no_choice = |state: &State| state.edges.is_sorted_by(|a, b| a.0 < b.0);
        self.starts.len() <= 1 && self.states.iter().all(has_no_choice)
    }

    /// The simulation, if there are choices that it could settle and it is cheap.
    pub(super) fn simulation(&self) -> Option<Simulation> {
        if self.is_deterministic() {
            None
        } else {
            Simulation::new(self)
        }
    }

    /// Without the choices that another choice simulates. It may have useless states.
    pub(super) fn pruned(mut self, simulation: &Simulation) -> Self {
        let first_alike = |id: StateId| {
            let mut above = simulation.above[id as usize].ones().map(|it| it as StateId);
            above.find(|&it| simulation.is_below(it, id)).unwrap_or(id)
        };
        let names: Vec<_> = (0..self.states.len() as StateId).map(first_alike).collect();
        let best =
            |ids: Vec<StateId>| sorted(simulation.best(&ids).iter().map(|&it| names[it as usize]));
        self.starts = best(self.starts);
        for state in &mut self.states {
            let choices = state.edges.chunk_by(|a, b| a.0 == b.0);
            let kept = choices.flat_map(|edges| {
                best(edges.iter().map(|it| it.1).collect())
                    .into_iter()
                    .map(|to| (edges[0].0, to))
            });
            state.edges = kept.collect();
        }
        self
    }
}

fn greatest(automaton: &Automaton, work: &mut Work) -> Result<Vec<FixedBitSet>, TooLarge> {
    let count = automaton.states.len();
    let set_steps = 1 + count / 256;
    work.spend((automaton.size() + automaton.letters as usize) * (2 + set_steps))?;
    let none = FixedBitSet::with_capacity(count);
    let (mut finals, mut recurring) = (none.clone(), none.clone());
    let mut readers = vec![none.clone(); automaton.letters as usize];
    let mut backwards = vec![State::default(); count];
    for (from, state) in automaton.states.iter().enumerate() {
        finals.set(from, state.is_final);
        recurring.set(from, state.is_recurring);
        for &(letter, to) in &state.edges {
            readers[letter as usize].insert(from);
            backwards[to as usize].edges.push((letter, from as StateId));
        }
    }
    backwards.iter_mut().for_each(|it| it.edges.sort_unstable());

    let candidates = |state: &State| {
        let mut set = none.clone();
        set.insert_range(..);
        let marks = [(state.is_final, &finals), (state.is_recurring, &recurring)];
        marks
            .iter()
            .filter(|it| it.0)
            .for_each(|it| set.intersect_with(it.1));
        state
            .edges
            .iter()
            .for_each(|it| set.intersect_with(&readers[it.0 as usize]));
        set
    };
    let mut above: Vec<_> = automaton.states.iter().map(candidates).collect();

    // The states whose set has shrunk since the sources of their edges were last checked.
    let mut queue: VecDeque<usize> = (0..count).rev().collect();
    let mut is_queued = vec![true; count];
    let mut can_follow = none;
    while let Some(target) = queue.pop_front() {
        is_queued[target] = false;
        let simulators: Vec<usize> = above[target].ones().collect();
        for edges in backwards[target].edges.chunk_by(|a, b| a.0 == b.0) {
            let letter: Letter = edges[0].0;
            let mut steps = 2 * simulators.len() + (1 + edges.len()) * set_steps;
            can_follow.clear();
            for from in simulators
                .iter()
                .flat_map(|&it| backwards[it].after(letter))
            {
                can_follow.insert(from as usize);
                steps += 1;
            }
            work.spend(steps)?;
            for from in edges.iter().map(|it| it.1 as usize) {
                if !above[from].is_subset(&can_follow) {
                    above[from].intersect_with(&can_follow);
                    if !std::mem::replace(&mut is_queued[from], true) {
                        queue.push_back(from);
                    }
                }
            }
        }
    }
    Ok(above)
}

//! A deterministic automaton for a nondeterministic one, built only as far as it is asked for.
//!
//! Each state has a priority. An infinite word is accepted if the least priority that its run
//! meets for ever is even.

use super::graph::{Components, sorted};
use super::safra::{self, Tree};
use super::simulation::Simulation;
use super::work::{Numbering, Work};
use super::{Automaton, Letter, StateId, TooLarge};

/// Odd, and outweighed by every other.
pub(super) const IDLE: u32 = u32::MAX;

/// All the runs on one word.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Runs {
    /// Where they are, in order.
    pub states: Vec<StateId>,
    /// For [`Method::Breakpoint`]: those that have been recurring since it was last empty.
    watched: Vec<StateId>,
    tree: Tree,
    pub priority: u32,
}

enum Method {
    /// Only prefixes matter.
    Subsets,
    /// The automaton is weak, so a run accepts if it recurs at every step from some step on.
    Breakpoint,
    /// With the components, and whether each is accepting.
    Safra(Components, Vec<bool>),
}

/// It starts in state 0 and never blocks.
pub(super) struct Deterministic<'a> {
    source: &'a Automaton,
    method: Method,
    /// To leave out the runs that others simulate. Safra's trees need them all.
    simulation: Option<Simulation>,
    runs: Numbering<Runs>,
    /// By state and letter, where it is known.
    next: Vec<Vec<Option<StateId>>>,
}

impl<'a> Deterministic<'a> {
    /// For finite words: the priorities mean nothing. The edges must be sorted.
    pub fn of_prefixes(source: &'a Automaton) -> Self {
        Self::with(source, Method::Subsets)
    }

    /// The edges must be sorted.
    pub fn new(source: &'a Automaton) -> Self {
        let components = source.components();
        if source.is_weak(&components) {
            return Self::with(source, Method::Breakpoint);
        }
        let accepting = source.accepting(&components);
        Self::with(source, Method::Safra(components, accepting))
    }

    fn with(source: &'a Automaton, method: Method) -> Self {
        let mut start = Runs {
            states: source.starts.clone(),
            priority: IDLE,
            ..Runs::default()
        };
        let mut simulation = None;
        match method {
            Method::Safra(..) => start.tree = Tree::new(start.states.len()),
            Method::Subsets | Method::Breakpoint => simulation = source.simulation(),
        }
        let runs = Numbering::from_iter([start]);
        Self {
            source,
            method,
            simulation,
            runs,
            next: vec![Vec::new()],
        }
    }

    pub fn runs(&self, id: StateId) -> &Runs {
        &self.runs[id as usize]
    }

    pub fn is_final(&self, id: StateId) -> bool {
        self.runs(id)
            .states
            .iter()
            .any(|&it| self.source.state(it).is_final)
    }

    pub fn next(
        &mut self,
        id: StateId,
        letter: Letter,
        work: &mut Work,
    ) -> Result<StateId, TooLarge> {
        let row = &mut self.next[id as usize];
        if row.is_empty() {
            work.spend(self.source.letters as usize)?;
            row.resize(self.source.letters as usize, None);
        }
        if let Some(known) = row[letter as usize] {
            return Ok(known);
        }
        let runs = self.step(self.runs(id), letter, work)?;
        let next = self.runs.insert_full(runs).0 as StateId;
        // The state with no runs is not part of a table, so it does not count.
        work.check_states(self.runs.len() - 1)?;
        self.next.resize_with(self.runs.len(), Vec::new);
        self.next[id as usize][letter as usize] = Some(next);
        Ok(next)
    }

    fn step(&self, runs: &Runs, letter: Letter, work: &mut Work) -> Result<Runs, TooLarge> {
        let mut moves = Vec::new();
        for (at, &from) in runs.states.iter().enumerate() {
            moves.extend(self.source.state(from).after(letter).map(|to| (at, to)));
        }
        work.spend(8 + runs.states.len() + 2 * moves.len())?;
        let states = sorted(moves.iter().map(|it| it.1));
        let mut next = Runs {
            states,
            priority: IDLE,
            ..Runs::default()
        };
        match &self.method {
            Method::Subsets => next.states = self.best(next.states, work)?,
            Method::Breakpoint => {
                let is_watched = |at: usize| {
                    runs.watched.is_empty() || runs.watched.binary_search(&runs.states[at]).is_ok()
                };
                let heirs = moves.iter().filter(|it| is_watched(it.0)).map(|it| it.1);
                let heirs = heirs.filter(|&it| self.source.state(it).is_recurring);
                // A watched run gives way only to a watched one, whose past is as good.
                next.watched = self.best(sorted(heirs), work)?;
                next.states = sorted(
                    self.best(next.states, work)?
                        .into_iter()
                        .chain(next.watched.clone()),
                );
                next.priority = if next.watched.is_empty() { 1 } else { 2 };
            }
            Method::Safra(components, accepting) => {
                work.spend(16 + 4 * runs.states.len() + moves.len())?;
                let moves = moves.iter().map(|&(from, to)| {
                    let component = components.of[to as usize];
                    safra::Move {
                        from: (components.of[runs.states[from] as usize] == component)
                            .then_some(from),
                        to: next.states.partition_point(|&it| it < to),
                        recurs: accepting[component] && self.source.state(to).is_recurring,
                    }
                });
                (next.tree, next.priority) = runs.tree.step(moves, next.states.len());
            }
        }
        Ok(next)
    }

    fn best(&self, states: Vec<StateId>, work: &mut Work) -> Result<Vec<StateId>, TooLarge> {
        let Some(simulation) = &self.simulation else {
            return Ok(states);
        };
        let best = simulation.best(&states);
        work.spend(states.len() * best.len() / 4)?;
        Ok(best)
    }
}

//! A program as a process whose traces are its histories, and what can be known from a history.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::runs::Runs;
use crate::step::Action;
use crate::{Bounded, within};

/// A position in [`Histories::actions`]. `None` is the silent action.
pub type Label = Option<usize>;

/// Each transition has at most one action, so a step with several has states in between.
pub struct Histories {
    pub actions: IndexSet<Action, FxBuildHasher>,
    pub is_low: Vec<bool>,
    pub edges: Vec<Vec<(Label, usize)>>,
    /// The state before a store is chosen.
    pub root: usize,
}

impl Histories {
    pub fn of(runs: &Runs, most: usize) -> Bounded<Self> {
        let (program, root) = (&runs.program, runs.edges.len());
        let (mut actions, mut edges) = (IndexSet::default(), vec![Vec::new(); root + 1]);
        edges[root] = Vec::from_iter((0..program.stores()).map(|it| (None, it)));
        for (from, steps) in runs.edges.iter().enumerate() {
            for &(to, cause) in steps {
                let own = program.actions(cause, runs.store(from), runs.store(to));
                let mut labels =
                    Vec::from_iter(own.into_iter().map(|it| Some(actions.insert_full(it).0)));
                let (last, mut at) = (labels.pop().flatten(), from);
                for label in labels {
                    let between = edges.len();
                    edges[at].push((label, between));
                    edges.push(Vec::new());
                    at = between;
                }
                edges[at].push((last, to));
            }
            within(edges.len(), most)?;
        }
        let is_low = actions
            .iter()
            .map(|it: &Action| program.variables[it.variable].is_low)
            .collect();
        Ok(Self {
            actions,
            is_low,
            edges,
            root,
        })
    }

    pub fn is_hidden(&self, label: Label) -> bool {
        label.is_none_or(|it| !self.is_low[it])
    }
}

/// What is done to a set of states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// The action is taken.
    Do(usize),
    /// It is taken, or it is someone else's.
    Perhaps(usize),
    /// Any number of high actions are taken.
    Hide,
}

/// Sets of the states that a process may be in. Each is closed under silent steps, and the first is
/// that of the empty history.
pub struct Knowledge<'a> {
    histories: &'a Histories,
    sets: IndexSet<Vec<usize>, FxBuildHasher>,
    moves: FxHashMap<(usize, Move), Option<usize>>,
    /// How many more members the sets may have together.
    room: usize,
}

impl<'a> Knowledge<'a> {
    pub fn new(histories: &'a Histories, most: usize) -> Bounded<Self> {
        let mut knowledge = Self {
            histories,
            sets: IndexSet::default(),
            moves: FxHashMap::default(),
            room: most.saturating_mul(16),
        };
        knowledge.close(vec![histories.root], false)?;
        Ok(knowledge)
    }

    /// `None` for the empty set.
    fn close(&mut self, mut waiting: Vec<usize>, hides: bool) -> Bounded<Option<usize>> {
        let (histories, mut seen) = (self.histories, FxHashSet::default());
        while let Some(state) = waiting.pop() {
            if seen.insert(state) {
                let edges = histories.edges[state].iter();
                waiting.extend(
                    edges
                        .filter(|it| it.0.is_none() || (hides && histories.is_hidden(it.0)))
                        .map(|it| it.1),
                );
            }
        }
        let mut set = Vec::from_iter(seen);
        set.sort_unstable();
        within(set.len(), self.room)?;
        self.room -= set.len();
        Ok((!set.is_empty()).then(|| self.sets.insert_full(set).0))
    }

    /// The actions that some state of the set can take next.
    pub fn enabled(&self, set: usize) -> Vec<usize> {
        let edges = self.sets[set]
            .iter()
            .flat_map(|it| &self.histories.edges[*it]);
        let mut actions = Vec::from_iter(edges.filter_map(|it| it.0));
        actions.sort_unstable();
        actions.dedup();
        actions
    }

    /// `None` if no state of the set can make the move.
    pub fn after(&mut self, set: usize, change: Move) -> Bounded<Option<usize>> {
        if let Some(known) = self.moves.get(&(set, change)) {
            return Ok(*known);
        }
        let (states, edges) = (&self.sets[set], &self.histories.edges);
        let taken = |action| {
            states
                .iter()
                .flat_map(|it| &edges[*it])
                .filter(move |it| it.0 == Some(action))
                .map(|it| it.1)
        };
        let targets = match change {
            Move::Do(action) => taken(action).collect(),
            Move::Perhaps(action) => taken(action).chain(states.iter().copied()).collect(),
            Move::Hide => states.clone(),
        };
        let after = self.close(targets, change == Move::Hide)?;
        self.moves.insert((set, change), after);
        Ok(after)
    }
}

//! Counts the work of an operation, and builds automata within that count.

use std::hash::Hash;

use rustc_hash::FxBuildHasher;

use super::{Automaton, Letter, MOST_LETTERS, MOST_STATES, MOST_STEPS, State, StateId, TooLarge};

/// An automaton may be this large before it is reduced.
const MOST_DRAFT_STATES: usize = 10 * MOST_STATES;
/// The steps that a state costs, apart from its edges.
const STATE_STEPS: usize = 20;
/// The steps that an edge costs, since it is looked up, stored and sorted.
const EDGE_STEPS: usize = 4;

/// Numbers things in the order in which they are first met.
pub(super) type Numbering<T> = indexmap::IndexSet<T, FxBuildHasher>;

pub(super) struct Work {
    /// A noun phrase for what is being made.
    what: &'static str,
    left: usize,
    most_states: usize,
}

impl Work {
    pub fn new(what: &'static str) -> Self {
        Self::within(what, MOST_STEPS)
    }

    pub fn within(what: &'static str, steps: usize) -> Self {
        Self {
            what,
            left: steps,
            most_states: MOST_DRAFT_STATES,
        }
    }

    pub fn unlimited() -> Self {
        Self {
            what: "",
            left: usize::MAX,
            most_states: usize::MAX,
        }
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), TooLarge> {
        self.left = self.left.checked_sub(steps).ok_or_else(|| {
            TooLarge(format!(
                "{} takes more than {MOST_STEPS} steps of work",
                self.what
            ))
        })?;
        Ok(())
    }

    /// Pays for one more state of a draft, which then has `count`.
    pub fn add_state(&mut self, count: usize) -> Result<(), TooLarge> {
        if count > self.most_states {
            return Err(self.too_many_states());
        }
        self.spend(STATE_STEPS)
    }

    pub fn add_edges(&mut self, count: usize) -> Result<(), TooLarge> {
        self.spend(count.saturating_mul(EDGE_STEPS))
    }

    pub fn check_states(&self, count: usize) -> Result<(), TooLarge> {
        if count > MOST_STATES {
            return Err(self.too_many_states());
        }
        Ok(())
    }

    pub fn check_letters(&self, count: usize) -> Result<(), TooLarge> {
        if count > MOST_LETTERS {
            return Err(TooLarge(format!(
                "{} has more than {MOST_LETTERS} letters",
                self.what
            )));
        }
        Ok(())
    }

    fn too_many_states(&self) -> TooLarge {
        TooLarge(format!(
            "{} needs more than {MOST_STATES} states",
            self.what
        ))
    }
}

/// A state whose successors have no numbers yet.
pub(super) struct Draft<K> {
    pub edges: Vec<(Letter, K)>,
    pub is_final: bool,
    pub is_recurring: bool,
}

/// An automaton that is built breadth first, with a key for each state.
pub(super) struct Exploration<K> {
    pub automaton: Automaton,
    pub keys: Numbering<K>,
    /// The states from this one on have no edges and no marks yet.
    done: usize,
}

impl<K: Clone + Eq + Hash> Exploration<K> {
    pub fn new(letters: u32, starts: impl IntoIterator<Item = K>) -> Self {
        let keys: Numbering<K> = starts.into_iter().collect();
        let automaton = Automaton {
            letters,
            starts: (0..keys.len() as StateId).collect(),
            states: vec![State::default(); keys.len()],
        };
        Self {
            automaton,
            keys,
            done: 0,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.done == self.keys.len()
    }

    /// Goes on until `count` states are filled in, or all are.
    pub fn advance(
        &mut self,
        count: usize,
        work: &mut Work,
        mut fill: impl FnMut(&K, &mut Draft<K>, &mut Work) -> Result<(), TooLarge>,
    ) -> Result<(), TooLarge> {
        let mut draft = Draft {
            edges: Vec::new(),
            is_final: false,
            is_recurring: false,
        };
        while self.done < count && !self.is_complete() {
            work.add_state(self.keys.len())?;
            (draft.is_final, draft.is_recurring) = (false, false);
            fill(&self.keys[self.done], &mut draft, work)?;
            work.add_edges(draft.edges.len())?;
            let number = |(letter, key)| (letter, self.keys.insert_full(key).0 as StateId);
            let mut edges: Vec<_> = draft.edges.drain(..).map(number).collect();
            edges.sort_unstable();
            edges.dedup();
            self.automaton
                .states
                .resize_with(self.keys.len(), State::default);
            self.automaton.states[self.done] = State {
                edges,
                is_final: draft.is_final,
                is_recurring: draft.is_recurring,
            };
            self.done += 1;
        }
        Ok(())
    }
}

/// The automaton of all the keys that can be reached.
pub(super) fn explore<K: Clone + Eq + Hash>(
    letters: u32,
    starts: impl IntoIterator<Item = K>,
    work: &mut Work,
    fill: impl FnMut(&K, &mut Draft<K>, &mut Work) -> Result<(), TooLarge>,
) -> Result<Automaton, TooLarge> {
    let mut exploration = Exploration::new(letters, starts);
    exploration.advance(usize::MAX, work, fill)?;
    Ok(exploration.automaton)
}

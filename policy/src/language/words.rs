//! Tests words, and finds short ones.

use std::hash::Hash;

use super::graph::sorted;
use super::work::{Numbering, Work, explore};
use super::{Automaton, Letter, StateId, Word};

/// How many of the nearest states are tried as the start of a cycle.
const CYCLES_TRIED: usize = 8;

impl Automaton {
    pub fn accepts(&self, word: &Word) -> bool {
        let after = |id: StateId, letter: Letter| {
            self.state(id)
                .edges
                .iter()
                .filter(move |it| it.0 == letter)
                .map(|it| it.1)
        };
        let mut states = self.starts.clone();
        for &letter in &word.prefix {
            states = sorted(states.iter().flat_map(|&it| after(it, letter)));
        }
        if word.cycle.is_empty() {
            return states.iter().any(|&it| self.state(it).is_final);
        }
        let starts = states.into_iter().map(|it| (it, 0));
        let runs = explore(1, starts, &mut Work::unlimited(), |&(id, at), draft, _| {
            let next = (at + 1) % word.cycle.len();
            draft.is_recurring = self.state(id).is_recurring;
            draft
                .edges
                .extend(after(id, word.cycle[at]).map(|to| (0, (to, next))));
            Ok(())
        });
        let runs = runs.expect("the work has no limit");
        runs.accepting(&runs.components()).contains(&true)
    }

    /// A short word of the language, and a finite one if there is any.
    pub fn example(&self) -> Option<Word> {
        let paths = self.paths();
        match paths.keys.iter().position(|&it| self.state(it).is_final) {
            Some(end) => Some(Word {
                prefix: paths.word_to(end),
                cycle: Vec::new(),
            }),
            None => self.lasso(|_| true, |it| self.states[it].is_recurring),
        }
    }

    /// A short word with a run whose cycle has only allowed states, an anchor and a recurring state.
    pub(super) fn lasso(
        &self,
        is_allowed: impl Fn(usize) -> bool,
        is_anchor: impl Fn(usize) -> bool,
    ) -> Option<Word> {
        let components = self.components_by(|from, _| is_allowed(from));
        let accepting = self.accepting(&components);
        let component = |id: StateId| components.of[id as usize];
        let cycle = |anchor: StateId| {
            let mut paths = Paths::new([(anchor, false)]);
            let mut at = 0;
            while let Some(&(id, passed)) = paths.keys.get_index(at) {
                if (id, passed) == (anchor, true) {
                    return Some(paths.word_to(at));
                }
                let state = self.state(id);
                for &(letter, to) in state
                    .edges
                    .iter()
                    .filter(|it| component(it.1) == component(id))
                {
                    paths.reach(at, letter, (to, passed || state.is_recurring));
                }
                at += 1;
            }
            None
        };
        let paths = self.paths();
        let fits =
            |&(_, &id): &(usize, &StateId)| accepting[component(id)] && is_anchor(id as usize);
        let anchors = paths
            .keys
            .iter()
            .enumerate()
            .filter(fits)
            .take(CYCLES_TRIED);
        let words = anchors.filter_map(|(at, &id)| {
            Some(Word {
                prefix: paths.word_to(at),
                cycle: cycle(id)?,
            })
        });
        words.map(Word::shortened).min_by_key(Word::length)
    }

    fn paths(&self) -> Paths<StateId> {
        let mut paths = Paths::new(self.starts.iter().copied());
        let mut at = 0;
        while let Some(&id) = paths.keys.get_index(at) {
            self.state(id)
                .edges
                .iter()
                .for_each(|&(letter, to)| paths.reach(at, letter, to));
            at += 1;
        }
        paths
    }
}

impl Word {
    pub(super) fn length(&self) -> usize {
        self.prefix.len() + self.cycle.len()
    }

    /// The shortest way to write the same word.
    pub(super) fn shortened(mut self) -> Self {
        let length = self.cycle.len();
        let repeats = |&by: &usize| {
            length.is_multiple_of(by) && self.cycle[by..] == self.cycle[..length - by]
        };
        let Some(period) = (1..=length).find(repeats) else {
            return self;
        };
        self.cycle.truncate(period);
        let backwards = self
            .prefix
            .iter()
            .rev()
            .zip(self.cycle.iter().rev().cycle());
        let shared = backwards.take_while(|(a, b)| a == b).count();
        self.prefix.truncate(self.prefix.len() - shared);
        self.cycle.rotate_right(shared % period);
        self
    }
}

/// What a breadth-first search has reached, in order, and how.
pub(super) struct Paths<K> {
    pub keys: Numbering<K>,
    steps: Vec<Option<(usize, Letter)>>,
}

impl<K: Eq + Hash> Paths<K> {
    pub fn new(starts: impl IntoIterator<Item = K>) -> Self {
        let keys: Numbering<K> = starts.into_iter().collect();
        Self {
            steps: vec![None; keys.len()],
            keys,
        }
    }

    pub fn reach(&mut self, from: usize, letter: Letter, key: K) {
        if self.keys.insert(key) {
            self.steps.push(Some((from, letter)));
        }
    }

    pub fn word_to(&self, end: usize) -> Vec<Letter> {
        let steps = std::iter::successors(self.steps[end], |step| self.steps[step.0]);
        let mut word: Vec<_> = steps.map(|step| step.1).collect();
        word.reverse();
        word
    }
}

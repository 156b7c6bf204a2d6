//! The words that an automaton lacks.

use super::classes::Classes;
use super::determinize::Deterministic;
use super::graph::sorted;
use super::work::{Exploration, Work, explore};
use super::{Automaton, StateId, TooLarge};

impl Automaton {
    /// Every other word, finite or infinite.
    pub fn complement(&self) -> Result<Self, TooLarge> {
        let work = &mut Work::new("the complement");
        let classes = Classes::new(&[self]);
        let draft = classes.prepare(self, work)?.rejected(true, work)?;
        classes.finish(&draft, work)
    }

    /// The infinite words that the table lets through but the language lacks. With none, only
    /// prefixes and ends need judging.
    pub fn stalls(&self) -> Result<Option<Self>, TooLarge> {
        let work = &mut Work::new("the search for runs that stall");
        let classes = Classes::new(&[self]);
        let automaton = classes.prepare(self, work)?;
        if automaton.is_closed() {
            return Ok(None);
        }
        let draft = automaton.rejected(false, work)?.without_ends();
        let stalls = classes.finish(&draft, work)?;
        Ok((!stalls.states.is_empty()).then_some(stalls))
    }

    /// The words that it rejects, with or without those that leave it no run.
    fn rejected(&self, has_blocked: bool, work: &mut Work) -> Result<Self, TooLarge> {
        let mut lazy = Deterministic::new(self);
        let mut whole = Exploration::new(self.letters, [0]);
        whole.advance(usize::MAX, work, |&id, draft, work| {
            draft.is_final = !lazy.is_final(id);
            for letter in 0..self.letters {
                let to = lazy.next(id, letter, work)?;
                if has_blocked || !lazy.runs(to).states.is_empty() {
                    draft.edges.push((letter, to));
                }
            }
            Ok(())
        })?;
        let priorities: Vec<_> = whole
            .keys
            .iter()
            .map(|&it| lazy.runs(it).priority)
            .collect();
        whole.automaton.with_odd_runs(&priorities, work)
    }

    /// Accepts the runs on which the least priority that is met for ever is odd.
    fn with_odd_runs(&self, priorities: &[u32], work: &mut Work) -> Result<Self, TooLarge> {
        let components = self.components();
        // By component: its least even priority. An odd one below that needs no guess.
        let least_even = |states: &Vec<usize>| {
            sorted(states.iter().map(|&it| priorities[it]))
                .into_iter()
                .find(|it| it % 2 == 0)
        };
        let least_even: Vec<_> = components.members.iter().map(least_even).collect();
        let component = |id: StateId| components.of[id as usize];
        let priority = |id: StateId| priorities[id as usize];
        let is_outweighed = |id| least_even[component(id)].is_some_and(|it| it <= priority(id));

        // A key may have a guess: the run stays in its component and meets no lesser priority.
        let starts = self.starts.iter().map(|&it| (it, None));
        explore(self.letters, starts, work, |&(id, guess), draft, _| {
            let state = self.state(id);
            draft.is_final = guess.is_none() && state.is_final;
            draft.is_recurring = guess.map_or(!is_outweighed(id), |it| it == priority(id));
            for &(letter, to) in &state.edges {
                if guess.is_none_or(|it| component(to) == component(id) && it <= priority(to)) {
                    draft.edges.push((letter, (to, guess)));
                }
                if guess.is_none() && priority(to) % 2 == 1 && is_outweighed(to) {
                    draft.edges.push((letter, (to, Some(priority(to)))));
                }
            }
            Ok(())
        })
    }
}

//! Removes the edges that read nothing.

use rustc_hash::FxHashMap;

use super::work::{Work, explore};
use super::{Automaton, Letter, StateId, TooLarge};

/// On an edge of a draft: it reads no letter.
pub(super) const SILENT: Letter = Letter::MAX;

impl Automaton {
    /// Lets a word end where an accepting run can go on in silence for ever.
    pub(super) fn end_in_silence(&mut self) {
        let components = self.components_by(|_, letter| letter == SILENT);
        for (id, state) in self.states.iter_mut().enumerate() {
            state.is_final |= state.is_recurring && components.is_on_cycle(id);
        }
    }

    /// The same words, where an infinite one needs infinitely many letters.
    pub(super) fn without_silence(&self, work: &mut Work) -> Result<Self, TooLarge> {
        // The flag says that a recurring state was passed with the last letter or just before it.
        let key = |id: StateId, passed: bool| (id, passed || self.state(id).is_recurring);
        let starts = self.starts.iter().map(|&it| key(it, false));
        explore(
            self.letters,
            starts,
            work,
            |&(first, is_recurring), draft, work| {
                draft.is_recurring = is_recurring;
                let mut reached = FxHashMap::from_iter([(first, false)]);
                let mut stack = vec![(first, false)];
                while let Some((id, passed)) = stack.pop() {
                    let state = self.state(id);
                    work.spend(4 + state.edges.len())?;
                    draft.is_final |= state.is_final;
                    for &(letter, to) in &state.edges {
                        let next = key(to, passed);
                        if letter != SILENT {
                            draft.edges.push((letter, next));
                        } else if reached.get(&to).is_none_or(|&before| next.1 && !before) {
                            reached.insert(to, next.1);
                            stack.push(next);
                        }
                    }
                }
                // Of two edges that differ only in the flag, the one that has it is enough.
                draft
                    .edges
                    .sort_unstable_by_key(|&(letter, (to, passed))| (letter, to, !passed));
                draft
                    .edges
                    .dedup_by_key(|&mut (letter, (to, _))| (letter, to));
                Ok(())
            },
        )
    }
}

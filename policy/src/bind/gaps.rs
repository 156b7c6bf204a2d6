//! Lists the runs of inserted events that stand between the events of the program.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::roles::Roles;
use super::{MOST_ACTIONS, too_large};
use crate::Diagnostic;
use crate::language::{Automaton, Letter, StateId, TooLarge, Word};

const MOST_STEPS: usize = 2_000_000;

/// Part of some word. `None` is the word's start or end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    pub after: Option<Letter>,
    pub inserted: Vec<Letter>,
    pub before: Option<Letter>,
}

impl Gap {
    pub fn spell(&self, roles: &Roles) -> String {
        let letters = self.after.iter().chain(&self.inserted).chain(&self.before);
        let word = roles.level.spell(&Word {
            prefix: letters.copied().collect(),
            cycle: Vec::new(),
        });
        match (self.after, self.before) {
            (None, None) => format!("`{word}` alone"),
            (None, _) => format!("`{word}` at the start"),
            (_, None) => format!("`{word}` at the end"),
            _ => format!("`{word}`"),
        }
    }
}

#[derive(Default)]
pub struct Gaps {
    /// Not all, but enough that actions which fit these fit every word.
    pub all: BTreeSet<Gap>,
    /// An inserted event on the second way to some state. If no two gaps disagree, that is because
    /// no event of the program ever follows it.
    pub doubled: Option<Letter>,
    steps: usize,
}

/// The inserted events from some state on, and the next event of the program.
type Way = (Vec<Letter>, Option<Letter>);

impl Gaps {
    /// Each state of the language must be on an accepted word.
    pub fn of(language: &Automaton, roles: &Roles) -> Result<Self, Diagnostic> {
        let actions = actions(roles);
        let mut entries: BTreeMap<StateId, BTreeSet<Option<Letter>>> = BTreeMap::new();
        let starts = language.starts.iter().map(|it| (None, *it));
        let edges = language.states.iter().flat_map(|it| &it.edges);
        let heard = edges.filter(|it| actions[it.0 as usize].is_none());
        for (letter, state) in starts.chain(heard.map(|it| (Some(it.0), it.1))) {
            entries.entry(state).or_default().insert(letter);
        }
        let mut gaps = Self::default();
        for (state, letters) in entries {
            let ways = gaps.ways(language, state, &actions);
            let ways = ways.map_err(|cause| too_large(roles.level, &cause))?;
            // One row and one column fix the whole table of ways in and ways out.
            let row = letters.first().into_iter().cycle().zip(&ways);
            let column = letters.iter().zip(ways.first().into_iter().cycle());
            gaps.all.extend(row.chain(column).map(|(after, way)| Gap {
                after: *after,
                inserted: way.0.clone(),
                before: way.1,
            }));
        }
        Ok(gaps)
    }

    fn ways(
        &mut self,
        language: &Automaton,
        from: StateId,
        actions: &[Option<Letter>],
    ) -> Result<BTreeSet<Way>, TooLarge> {
        let mut ways = BTreeSet::new();
        let mut seen = BTreeMap::from([(from, vec![Vec::new()])]);
        let mut queue = VecDeque::from([(from, Vec::new())]);
        while let Some((state, inserted)) = queue.pop_front() {
            let state = &language.states[state as usize];
            if inserted.len() > MOST_ACTIONS {
                let cause = format!("it has more than {MOST_ACTIONS} checks and updates in a row");
                return Err(TooLarge(cause));
            }
            self.steps += state.edges.len();
            if self.steps > MOST_STEPS {
                let cause = format!("placing its checks takes more than {MOST_STEPS} steps");
                return Err(TooLarge(cause));
            }
            if state.is_final {
                ways.insert((inserted.clone(), None));
            }
            for &(letter, to) in &state.edges {
                let Some(action) = actions[letter as usize] else {
                    ways.insert((inserted.clone(), Some(letter)));
                    continue;
                };
                let longer = [inserted.as_slice(), &[action]].concat();
                let known = seen.entry(to).or_default();
                // Two ways to one state are enough to show that the actions are not determined.
                if known.len() < 2 && !known.contains(&longer) {
                    if !known.is_empty() {
                        self.doubled.get_or_insert(action);
                    }
                    known.push(longer.clone());
                    queue.push_back((to, longer));
                }
            }
        }
        Ok(ways)
    }
}

/// For each inserted letter, the first one that does the same: an argument may go unread.
fn actions(roles: &Roles) -> Vec<Option<Letter>> {
    let mut firsts = BTreeMap::new();
    let action = |letter: Letter| {
        let (role, symbol) = (roles.of(letter), &roles.level.alphabet[letter as usize]);
        role.is_inserted().then(|| {
            let read = symbol
                .values
                .iter()
                .enumerate()
                .filter(|it| role.reads(it.0));
            *firsts
                .entry((&symbol.event, Vec::from_iter(read)))
                .or_insert(letter)
        })
    };
    roles.letters().map(action).collect()
}

//! The table that a monitor runs.

use super::classes::Classes;
use super::determinize::Deterministic;
use super::work::{Work, explore};
use super::{Automaton, State, Table, TooLarge};

impl Automaton {
    /// The empty language has one state, with no way on and no end.
    pub fn table(&self) -> Result<Table, TooLarge> {
        let work = &mut Work::new("the monitor's table");
        let classes = Classes::new(&[self]);
        // Once each state is useful, a word is a prefix if it has a run, and recurrence is no help.
        let mut source = classes.prepare(self, work)?;
        source
            .states
            .iter_mut()
            .for_each(|it| it.is_recurring = true);
        let source = source.shrunk(work)?;

        let mut subsets = Deterministic::of_prefixes(&source);
        let whole = explore(source.letters, [0], work, |&id, draft, work| {
            draft.is_final = subsets.is_final(id);
            for letter in 0..source.letters {
                let to = subsets.next(id, letter, work)?;
                if !subsets.runs(to).states.is_empty() {
                    draft.edges.push((letter, to));
                }
            }
            Ok(())
        })?;
        let least = whole.merged(work)?;
        // Numbered breadth first, equal languages have equal tables.
        let least = explore(
            least.letters,
            least.starts.clone(),
            work,
            |&id, draft, _| {
                draft.is_final = least.state(id).is_final;
                draft.edges.extend(&least.state(id).edges);
                Ok(())
            },
        )?;
        work.check_states(least.states.len())?;
        work.spend(least.states.len() * classes.of.len())?;
        let row = |state: &State| {
            classes
                .of
                .iter()
                .map(|&it| state.after(it).next())
                .collect()
        };
        Ok(Table {
            next: least.states.iter().map(row).collect(),
            may_end: least.states.iter().map(|it| it.is_final).collect(),
        })
    }
}

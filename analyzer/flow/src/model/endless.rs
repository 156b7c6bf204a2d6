//! The runs in which a machine hears events for ever, and that break it with no one wrong step.

use orhalt_policy::bind::Machine;
use orhalt_policy::language::Letter;

/// A nondeterministic automaton that accepts a run in which it makes laps for ever.
#[derive(Default)]
pub struct Endless {
    pub starts: Vec<usize>,
    pub states: Vec<Vec<Turn>>,
}

pub struct Turn {
    /// `None` is any event for another value of the key.
    pub letter: Option<Letter>,
    pub to: usize,
    pub is_lap: bool,
}

impl Endless {
    /// It is `None` if steps and ends are all that need judging.
    pub fn new(machine: &Machine) -> Result<Option<Self>, String> {
        let mut endless = Self::default();
        if let Some(stalls) = machine.language.stalls().map_err(|it| it.0)? {
            endless.starts = stalls.starts.iter().map(|it| *it as usize).collect();
            for state in &stalls.states {
                endless.push(state.edges.iter().map(|&(letter, to)| Turn {
                    letter: Some(letter),
                    to: to as usize,
                    is_lap: stalls.states[to as usize].is_recurring,
                }));
            }
        }
        if !machine.keys.is_empty() && machine.table.may_end.contains(&false) {
            endless.add_neglect(machine);
        }
        Ok((!endless.starts.is_empty()).then_some(endless))
    }

    /// A server that takes new requests for ever and answers none has a finite word for each of
    /// them. That word must be in the language.
    fn add_neglect(&mut self, machine: &Machine) {
        let (table, first) = (&machine.table, self.states.len());
        let neglected = |is_lap| Turn {
            letter: None,
            to: first + table.next.len(),
            is_lap,
        };
        self.starts.push(first);
        for (row, may_end) in table.next.iter().zip(&table.may_end) {
            let turns = (0..).zip(row).filter_map(|(letter, to)| {
                Some(Turn {
                    letter: Some(letter),
                    to: first + (*to)? as usize,
                    is_lap: false,
                })
            });
            self.push(turns.chain((!may_end).then(|| neglected(false))));
        }
        self.states.push(vec![neglected(true)]);
    }

    /// Adds a state that may also ignore the events of other values.
    fn push(&mut self, turns: impl Iterator<Item = Turn>) {
        let ignore = Turn {
            letter: None,
            to: self.states.len(),
            is_lap: false,
        };
        self.states.push(turns.chain([ignore]).collect());
    }
}

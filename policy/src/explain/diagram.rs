//! An automaton or a table as it is shown: one arrow for all the letters between two states.

use std::collections::{BTreeMap, VecDeque};

use crate::language::{Automaton, Letter, StateId, Table};

pub struct Diagram {
    pub places: Vec<Place>,
    /// Whether an infinite word must pass recurring states. If not, it need only have a way on.
    pub has_liveness: bool,
}

pub struct Place {
    pub is_start: bool,
    pub may_end: bool,
    pub is_recurring: bool,
    pub arrows: BTreeMap<usize, Vec<Letter>>,
}

fn arrows(edges: impl Iterator<Item = (Letter, StateId)>) -> BTreeMap<usize, Vec<Letter>> {
    let mut arrows = BTreeMap::<_, Vec<_>>::new();
    for (letter, to) in edges {
        arrows.entry(to as usize).or_default().push(letter);
    }
    arrows.values_mut().for_each(|it| it.sort_unstable());
    arrows
}

impl Diagram {
    /// A table is easier to follow, but it cannot say what must happen in the end.
    pub fn of(language: &Automaton) -> Self {
        match (language.table(), language.stalls()) {
            (Ok(table), Ok(None)) if table.next.len() <= 2 * language.states.len().max(1) => {
                Self::of_table(&table)
            }
            _ => Self::of_automaton(language),
        }
    }

    pub fn of_automaton(language: &Automaton) -> Self {
        let places = (0..).zip(&language.states).map(|(at, state)| Place {
            is_start: language.starts.contains(&at),
            may_end: state.is_final,
            is_recurring: state.is_recurring,
            arrows: arrows(state.edges.iter().copied()),
        });
        let has_liveness = language.states.iter().any(|it| !it.is_recurring);
        Self {
            places: places.collect(),
            has_liveness,
        }
    }

    pub fn of_table(table: &Table) -> Self {
        let places = table.next.iter().enumerate().map(|(at, row)| Place {
            is_start: at == 0,
            may_end: table.may_end[at],
            is_recurring: true,
            arrows: arrows(
                (0..)
                    .zip(row)
                    .filter_map(|(letter, to)| Some((letter, (*to)?))),
            ),
        });
        Self {
            places: places.collect(),
            has_liveness: false,
        }
    }

    /// The nearest state that passes the test, with a shortest way to it.
    pub fn nearest(
        &self,
        from: usize,
        test: impl Fn(usize) -> bool,
    ) -> Option<(usize, Vec<Letter>)> {
        let mut came_by: Vec<Option<(usize, Letter)>> = vec![None; self.places.len()];
        let mut waiting = VecDeque::from([from]);
        while let Some(at) = waiting.pop_front() {
            if test(at) {
                let back = std::iter::successors(came_by[at], |it| came_by[it.0]);
                let mut letters: Vec<_> = back.map(|it| it.1).collect();
                letters.reverse();
                return Some((at, letters));
            }
            for (to, letters) in &self.places[at].arrows {
                if *to != from && came_by[*to].is_none() {
                    came_by[*to] = Some((at, letters[0]));
                    waiting.push_back(*to);
                }
            }
        }
        None
    }
}

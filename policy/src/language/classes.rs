//! Letters that behave alike count as one while an operation runs.

use super::graph::sorted;
use super::work::{Numbering, Work};
use super::{Automaton, Letter, State, StateId, TooLarge, Word};

/// Classes are numbered in the order of their first letters.
pub(super) struct Classes {
    /// By letter.
    pub of: Vec<Letter>,
    members: Vec<Vec<Letter>>,
}

impl Classes {
    /// Two letters are in one class if they have the same edges in all these automata.
    pub fn new(automata: &[&Automaton]) -> Self {
        let letters = automata.iter().map(|it| it.letters).max().unwrap_or(0);
        let mut edges = vec![Vec::new(); letters as usize];
        for (from, state) in automata.iter().flat_map(|it| &it.states).enumerate() {
            for &(letter, to) in &state.edges {
                edges[letter as usize].push((from as StateId, to));
            }
        }
        let mut seen = Numbering::default();
        let of: Vec<_> = edges
            .into_iter()
            .map(|it| seen.insert_full(sorted(it)).0 as Letter)
            .collect();
        let mut members = vec![Vec::new(); seen.len()];
        for (letter, &class) in of.iter().enumerate() {
            members[class as usize].push(letter as Letter);
        }
        Self { of, members }
    }

    /// One of the automata that the classes are of, with a letter for each class.
    pub fn narrow(&self, automaton: &Automaton) -> Automaton {
        relabel(automaton, self.members.len(), |letter| {
            let class = &self.of[letter as usize];
            let is_first = self.members[*class as usize][0] == letter;
            if is_first {
                std::slice::from_ref(class)
            } else {
                &[]
            }
        })
    }

    /// An operand: narrowed and reduced.
    pub fn prepare(&self, automaton: &Automaton, work: &mut Work) -> Result<Automaton, TooLarge> {
        work.spend(automaton.size())?;
        self.narrow(automaton).shrunk(work)
    }

    pub fn widen(&self, automaton: &Automaton) -> Automaton {
        relabel(automaton, self.of.len(), |class| {
            &self.members[class as usize]
        })
    }

    /// The result of an operation: reduced, within the limits, and over letters again.
    pub fn finish(&self, draft: &Automaton, work: &mut Work) -> Result<Automaton, TooLarge> {
        let automaton = draft.finished(work)?;
        let edges = automaton.states.iter().flat_map(|it| &it.edges);
        work.add_edges(edges.map(|edge| self.members[edge.0 as usize].len()).sum())?;
        Ok(self.widen(&automaton))
    }

    pub fn widen_word(&self, mut word: Word) -> Word {
        for class in word.prefix.iter_mut().chain(&mut word.cycle) {
            *class = self.members[*class as usize][0];
        }
        word
    }
}

fn relabel<'a>(
    automaton: &Automaton,
    letters: usize,
    new: impl Fn(Letter) -> &'a [Letter],
) -> Automaton {
    let edges = |&(letter, to): &(Letter, StateId)| new(letter).iter().map(move |&it| (it, to));
    let state = |it: &State| State {
        edges: sorted(it.edges.iter().flat_map(edges)),
        ..*it
    };
    Automaton {
        letters: letters as u32,
        starts: automaton.starts.clone(),
        states: automaton.states.iter().map(state).collect(),
    }
}

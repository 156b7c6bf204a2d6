//! Finds the states that are bisimilar. In a deterministic automaton, no word tells those apart.

use super::graph::sorted;
use super::work::Work;
use super::{Automaton, State, StateId, TooLarge};

struct Partition {
    /// By state.
    block: Vec<StateId>,
    /// By block. A list may still have states that have left.
    members: Vec<Vec<usize>>,
    sizes: Vec<usize>,
}

impl Partition {
    /// Splits a block into these groups and the rest, and notes the states that move. The largest
    /// part stays, so a state moves only a logarithmic number of times.
    fn split(&mut self, block: usize, groups: Vec<Vec<usize>>, moved: &mut Vec<usize>) {
        let mut groups = groups;
        groups.sort_by_key(Vec::len);
        let rest = self.sizes[block] - groups.iter().map(Vec::len).sum::<usize>();
        let staying = groups.pop_if(|largest| largest.len() > rest);
        for group in groups {
            self.move_out(block, group, moved);
        }
        if let Some(staying) = staying {
            let mut rest = std::mem::take(&mut self.members[block]);
            rest.retain(|it| {
                self.block[*it] as usize == block && staying.binary_search(it).is_err()
            });
            self.members[block] = staying;
            if !rest.is_empty() {
                self.move_out(block, rest, moved);
            }
        }
    }

    fn move_out(&mut self, block: usize, group: Vec<usize>, moved: &mut Vec<usize>) {
        group
            .iter()
            .for_each(|&it| self.block[it] = self.members.len() as StateId);
        moved.extend(&group);
        self.sizes[block] -= group.len();
        self.sizes.push(group.len());
        self.members.push(group);
    }
}

impl Automaton {
    /// With one state for each set of bisimilar ones.
    pub(super) fn merged(&self, work: &mut Work) -> Result<Self, TooLarge> {
        let count = self.states.len();
        let mut sources = vec![Vec::new(); count];
        for (from, state) in self.states.iter().enumerate() {
            for &(_, to) in &state.edges {
                if sources[to as usize].last() != Some(&from) {
                    sources[to as usize].push(from);
                }
            }
        }
        // The states whose edges may no longer lead to the same blocks as their neighbours' do.
        let mut unsure: Vec<usize> = (0..count).collect();
        let mut partition = Partition {
            block: vec![0; count],
            members: vec![unsure.clone()],
            sizes: vec![count],
        };
        while !unsure.is_empty() {
            unsure.retain(|&it| partition.sizes[partition.block[it] as usize] > 1);
            work.spend(
                unsure
                    .iter()
                    .map(|&it| 4 + self.states[it].edges.len())
                    .sum(),
            )?;
            let signed = sorted(unsure.iter().map(|&id| {
                let state = renamed(&self.states[id], &partition.block);
                (
                    partition.block[id],
                    (state.is_final, state.is_recurring, state.edges),
                    id,
                )
            }));
            let mut moved = Vec::new();
            for block in signed.chunk_by(|a, b| a.0 == b.0) {
                let groups = block.chunk_by(|a, b| a.1 == b.1);
                let groups = groups
                    .map(|group| group.iter().map(|it| it.2).collect())
                    .collect();
                partition.split(block[0].0 as usize, groups, &mut moved);
            }
            unsure = sorted(moved.iter().flat_map(|&it| sources[it].iter().copied()));
        }

        let mut states = vec![None; partition.sizes.len()];
        for (state, &block) in self.states.iter().zip(&partition.block) {
            states[block as usize].get_or_insert_with(|| renamed(state, &partition.block));
        }
        Ok(Self {
            letters: self.letters,
            starts: sorted(self.starts.iter().map(|&it| partition.block[it as usize])),
            states: states.into_iter().flatten().collect(),
        })
    }
}

fn renamed(state: &State, names: &[StateId]) -> State {
    let edges = state
        .edges
        .iter()
        .map(|&(letter, to)| (letter, names[to as usize]));
    State {
        edges: sorted(edges),
        ..*state
    }
}

//! Parity games, solved by Zielonka's algorithm.
//!
//! The prover wins a play in which the greatest priority that recurs is even.

pub struct Game {
    is_universal: Vec<bool>,
    priorities: Vec<u16>,
    /// The successors of each position, one list after another, and where each list ends.
    edges: Vec<u32>,
    ends: Vec<usize>,
}

/// A game with its edges reversed.
struct Solver<'a> {
    game: &'a Game,
    sources: Vec<u32>,
    ends: Vec<usize>,
}

fn list<'a>(all: &'a [u32], ends: &[usize], at: usize) -> &'a [u32] {
    &all[at.checked_sub(1).map_or(0, |it| ends[it])..ends[at]]
}

impl Game {
    /// It begins with a position that the prover has lost, and one that the prover has won.
    pub fn new() -> Self {
        Self {
            is_universal: vec![true; 2],
            priorities: vec![1, 0],
            edges: vec![0, 1],
            ends: vec![1, 2],
        }
    }

    pub fn end(is_won: bool) -> u32 {
        is_won.into()
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// A player who has no move loses.
    pub fn add(
        &mut self,
        is_universal: bool,
        priority: u16,
        successors: impl Iterator<Item = u32>,
    ) {
        let start = self.edges.len();
        self.edges.extend(successors);
        if self.edges.len() == start {
            self.edges.push(Self::end(is_universal));
        }
        self.ends.push(self.edges.len());
        self.is_universal.push(is_universal);
        self.priorities.push(priority);
    }

    fn successors(&self, at: usize) -> &[u32] {
        list(&self.edges, &self.ends, at)
    }

    /// Whether the prover wins from the position.
    pub fn is_won(&self, at: usize) -> bool {
        let mut ends = vec![0; self.len()];
        self.edges.iter().for_each(|it| ends[*it as usize] += 1);
        let mut total = 0;
        // Each is first where its list starts, and moves on as that is filled.
        ends.iter_mut()
            .for_each(|it| total += std::mem::replace(it, total));
        let mut sources = vec![0; self.edges.len()];
        for from in 0..self.len() {
            for &to in self.successors(from) {
                sources[ends[to as usize]] = from as u32;
                ends[to as usize] += 1;
            }
        }
        Solver {
            game: self,
            sources,
            ends,
        }
        .solve(vec![true; self.len()])[at]
    }
}

impl Solver<'_> {
    /// The positions that the prover wins, of those that are present. Each has a present successor.
    fn solve(&self, mut present: Vec<bool>) -> Vec<bool> {
        let (priorities, mut won) = (&self.game.priorities, vec![false; present.len()]);
        let members = |set: &[bool]| Vec::from_iter((0..set.len()).filter(|it| set[*it]));
        while let Some(top) = members(&present).into_iter().map(|it| priorities[it]).max() {
            let is_prover = top % 2 == 0;
            let mut highest = members(&present);
            highest.retain(|it| priorities[*it] == top);
            let rest = self.without_attractor(&present, highest, is_prover);
            let (mut lost, inner) = (members(&rest), self.solve(rest));
            lost.retain(|it| inner[*it] != is_prover);
            if lost.is_empty() {
                members(&present)
                    .into_iter()
                    .for_each(|it| won[it] = is_prover);
                break;
            }
            let rest = self.without_attractor(&present, lost, !is_prover);
            members(&present)
                .into_iter()
                .filter(|it| !rest[*it])
                .for_each(|it| won[it] = !is_prover);
            present = rest;
        }
        won
    }

    /// The present positions from which a player cannot force the play into the targets.
    fn without_attractor(
        &self,
        present: &[bool],
        mut targets: Vec<usize>,
        is_prover: bool,
    ) -> Vec<bool> {
        let (game, mut rest) = (self.game, present.to_vec());
        // For the other player's positions: how many successors have joined.
        let mut joined = vec![0_u32; present.len()];
        let mut needed = vec![0_u32; present.len()];
        targets.iter().for_each(|it| rest[*it] = false);
        while let Some(to) = targets.pop() {
            for from in list(&self.sources, &self.ends, to)
                .iter()
                .map(|it| *it as usize)
            {
                if !rest[from] {
                    continue;
                }
                if joined[from] == 0 {
                    needed[from] = match game.is_universal[from] == is_prover {
                        true => game
                            .successors(from)
                            .iter()
                            .filter(|it| present[**it as usize])
                            .count() as u32,
                        false => 1,
                    };
                }
                joined[from] += 1;
                if joined[from] == needed[from] {
                    rest[from] = false;
                    targets.push(from);
                }
            }
        }
        rest
    }
}

//! Safra's trees, with the nodes numbered by age so that they give priorities.
//!
//! A run enters a new child of its node when it recurs. If all the runs of a node are in its
//! children, each has recurred, and the node takes them back. A word is accepted if some node lives
//! for ever and does so again and again. The root takes no part: it holds the runs that have not
//! recurred since they entered their component.

use super::determinize::IDLE;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Tree {
    /// By node, oldest first. The root is node 0.
    parents: Vec<u32>,
    /// By run: the deepest node that has it.
    homes: Vec<u32>,
}

/// An edge between runs, which are given by position.
pub(super) struct Move {
    /// `None` if it enters another component, where its past does not matter.
    pub from: Option<usize>,
    pub to: usize,
    pub recurs: bool,
}

impl Tree {
    pub fn new(runs: usize) -> Self {
        Self {
            parents: vec![0],
            homes: vec![0; runs],
        }
    }

    /// The next tree, which has so many runs, and the priority of the step.
    pub fn step(&self, moves: impl Iterator<Item = Move>, runs: usize) -> (Self, u32) {
        // Node `old + n` is the new child of node `n`.
        let old = self.parents.len();
        let parents: Vec<usize> = self
            .parents
            .iter()
            .map(|&it| it as usize)
            .chain(0..old)
            .collect();
        let ranks = ranks(&parents);
        let mut homes = vec![0; runs];
        for step in moves {
            let node = step.from.map_or(0, |it| self.homes[it] as usize);
            let node = if step.recurs { old + node } else { node };
            if ranks[node] < ranks[homes[step.to]] {
                homes[step.to] = node;
            }
        }

        let mut has_own = vec![false; parents.len()];
        has_own[0] = true;
        homes.iter().for_each(|&it| has_own[it] = true);
        let mut is_alive = has_own.clone();
        for node in (1..parents.len()).rev() {
            is_alive[parents[node]] |= is_alive[node];
        }

        let mut next = Self::new(0);
        let mut priority = IDLE;
        let mut names = vec![0; parents.len()];
        let mut takes_back = vec![false; parents.len()];
        for (node, &parent) in parents.iter().enumerate().skip(1) {
            if takes_back[parent] {
                (names[node], takes_back[node]) = (names[parent], true);
            } else if is_alive[node] {
                names[node] = next.parents.len() as u32;
                next.parents.push(names[parent]);
                takes_back[node] = !has_own[node];
                if takes_back[node] {
                    priority = priority.min(2 * node as u32);
                }
            } else if node < old {
                priority = priority.min(2 * node as u32 - 1);
            }
        }
        next.homes = homes.into_iter().map(|it| names[it]).collect();
        (next, priority)
    }
}

/// By node: who gets a run that several claim. Children come before their parent, the oldest first.
fn ranks(parents: &[usize]) -> Vec<usize> {
    let mut sizes = vec![1; parents.len()];
    for node in (1..parents.len()).rev() {
        sizes[parents[node]] += sizes[node];
    }
    // By node: the first rank below it that is not given out yet. In the end only its own is left.
    let mut free = vec![0; parents.len()];
    for (node, &parent) in parents.iter().enumerate().skip(1) {
        free[node] = free[parent];
        free[parent] += sizes[node];
    }
    free
}

//! A model checker for the modal mu-calculus, with any alternation of fixed points.
//!
//! It builds the parity game of a formula only as far as the formula leads into the system, so
//! the states of a product that it does not speak of cost nothing.

mod game;

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::{Bounded, within};
use game::Game;

/// A labelled transition system.
pub trait System {
    type State: Copy + Eq + Hash;
    /// A set of labels.
    type Moves;
    type Fact;

    fn holds(&self, state: Self::State, fact: &Self::Fact) -> bool;

    /// Adds the states that the moves lead to.
    fn successors(
        &mut self,
        state: Self::State,
        moves: &Self::Moves,
        to: &mut Vec<Self::State>,
    ) -> Bounded<()>;
}

/// A position in [`Formulas`].
pub type Id = usize;

/// In positive form: only a fact can be negated, and the system does that.
pub enum Formula<M, F> {
    Fact(F),
    All(Vec<Id>),
    Any(Vec<Id>),
    /// `[moves] formula`
    Each(M, Id),
    /// `<moves> formula`
    Some(M, Id),
    /// `mu X. body`, where the body names `X` by this formula's own id.
    Least(Id),
    Greatest(Id),
}

/// A fixed point comes before every one inside it.
pub struct Formulas<M, F>(Vec<Formula<M, F>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    pub holds: bool,
    /// How many states of the system were seen.
    pub states: usize,
}

impl<M, F> Default for Formulas<M, F> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<M, F> Formulas<M, F> {
    pub fn add(&mut self, formula: Formula<M, F>) -> Id {
        self.0.push(formula);
        self.0.len() - 1
    }

    pub fn get(&self, id: Id) -> &Formula<M, F> {
        &self.0[id]
    }

    /// `kind` is `Formula::Least` or `Formula::Greatest`, and `body` is given the variable.
    pub fn fix(
        &mut self,
        kind: fn(Id) -> Formula<M, F>,
        body: impl FnOnce(&mut Self, Id) -> Id,
    ) -> Id {
        let own = self.add(kind(0));
        self.0[own] = kind(body(self, own));
        own
    }

    /// On a cycle the outermost fixed point decides, and that is the first. An even priority is
    /// that of a greatest one. Others have none that matters.
    fn priorities(&self) -> Vec<u16> {
        let mut priority = 0;
        let each = self.0.iter().rev().map(|formula| {
            let parity = match formula {
                Formula::Greatest(_) => 0,
                Formula::Least(_) => 1,
                _ => return 0,
            };
            priority += u16::from(priority % 2 != parity);
            priority
        });
        let mut priorities = Vec::from_iter(each);
        priorities.reverse();
        priorities
    }

    /// Whether the one who would refute it chooses what follows.
    fn is_universal(&self, id: Id) -> bool {
        match self.0[id] {
            Formula::Least(body) | Formula::Greatest(body) => {
                matches!(self.0[body], Formula::All(_) | Formula::Each(..))
            }
            Formula::All(_) | Formula::Each(..) => true,
            _ => false,
        }
    }

    /// Whether a state meets a formula, if that can be told from at most `most` states.
    pub fn check<S: System<Moves = M, Fact = F>>(
        &self,
        system: &mut S,
        start: S::State,
        formula: Id,
        most: usize,
    ) -> Bounded<Answer> {
        let mut states: IndexSet<S::State, FxBuildHasher> = IndexSet::from_iter([start]);
        // The first two positions are the game's own.
        let mut positions: IndexSet<(u32, u32), FxBuildHasher> =
            IndexSet::from_iter([(u32::MAX, 0), (u32::MAX, 1), (0, formula as u32)]);
        let (priorities, mut game) = (self.priorities(), Game::new());
        let (mut waiting, mut reached, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(&(at, id)) = positions.get_index(game.len()) {
            let (state, id) = (states[at as usize], id as usize);
            let is_universal = self.is_universal(id);
            let mut position =
                |at: usize, id: Id| positions.insert_full((at as u32, id as u32)).0 as u32;
            waiting.push(match self.0[id] {
                Formula::Least(body) | Formula::Greatest(body) => body,
                _ => id,
            });
            // Choices that one player makes in a row are one choice.
            while let Some(part) = waiting.pop() {
                match (&self.0[part], is_universal) {
                    (Formula::Fact(fact), _) => edges.push(Game::end(system.holds(state, fact))),
                    (Formula::All(parts), true) | (Formula::Any(parts), false) => {
                        waiting.extend(parts)
                    }
                    (Formula::Each(moves, then), true) | (Formula::Some(moves, then), false) => {
                        system.successors(state, moves, &mut reached)?;
                        for state in reached.drain(..) {
                            edges.push(position(states.insert_full(state).0, *then));
                        }
                    }
                    _ => edges.push(position(at as usize, part)),
                }
            }
            game.add(is_universal, priorities[id], edges.drain(..));
            within(states.len(), most)?;
            // Positions are numbered in 32 bits.
            within(positions.len(), most.saturating_mul(16).min(1 << 31))?;
        }
        let states = states.len();
        drop(positions);
        Ok(Answer {
            holds: game.is_won(2),
            states,
        })
    }
}

//! Linear temporal logic, in Spot's syntax.
//!
//! ```text
//! text ─ parse ─▶ Formula ─ normalize, simplify ─▶ term ─ tableau, reduce ─▶ Büchi automaton
//! ```

mod graph;
mod guard;
mod hoa;
mod normalize;
mod parse;
mod reduce;
mod simplify;
mod tableau;
mod term;

use std::ops::Range;

use crate::language::{Automaton, Letter, State, StateId, TooLarge};
use graph::Graph;
use guard::Guard;
use term::Terms;

pub const MOST_NESTING: usize = 200;
pub const MOST_ATOMS: usize = 500;
/// The largest number in `X[n]`, `F[n:m]` and `G[n:m]`.
pub const MOST_STEPS: u32 = 1_000;

/// A formula with its atoms.
#[derive(Clone, Debug)]
pub struct Formula {
    /// Each distinct one, in order of appearance.
    pub atoms: Vec<Atom>,
    /// Each comes after its operands, and the last is the whole formula.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
enum Node {
    Constant(bool),
    Atom(usize),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

/// The numbers are steps ahead: at least so many, and at most so many.
#[derive(Clone, Copy, Debug)]
enum Unary {
    Not,
    Next(u32),
    Eventually(u32, Option<u32>),
    Always(u32, Option<u32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Binary {
    Equivalent,
    Implies,
    Or,
    Xor,
    And,
    Until,
    WeakUntil,
    Release,
    StrongRelease,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub name: String,
    /// The text between the brackets of `read(user, _)`, which only a policy's formula may have.
    pub arguments: Option<Range<usize>>,
    /// Its first occurrence, in bytes of the formula.
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Spot,
    /// An atom may have arguments, and there may be `//` comments.
    Policy,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: String,
    pub range: Range<usize>,
}

impl Formula {
    pub fn parse(text: &str, dialect: Dialect) -> Result<Self, SyntaxError> {
        parse::parse(text, dialect)
    }

    /// A Büchi automaton of the formula, in the Hanoi Omega-Automata format.
    pub fn hoa(&self) -> Result<String, TooLarge> {
        let mut terms = Terms::new(false);
        let variable = |it| terms.guards.branch(it as u32, Guard::FALSE, Guard::TRUE);
        let atoms: Vec<_> = (0..self.atoms.len()).map(variable).collect();
        let graph = self.translate(&atoms, &mut terms)?;
        hoa::write(&graph, &self.atoms, &mut terms.guards)
    }

    /// The words that meet it, where each atom holds of the letters that are given for it.
    ///
    /// On a finite word `F` and `U` must be met before its end, and `X` needs a next letter.
    /// `F[n:m]` needs one of its positions, and `G[n:m]` asks nothing of those past the end. The
    /// empty word has no position, so no atom holds of it.
    pub fn language(&self, letters: u32, atoms: &[Vec<Letter>]) -> Result<Automaton, TooLarge> {
        let mut terms = Terms::new(true);
        // A guard is on the bits of a letter. The numbers that are left over act as the last letter.
        let mut table = vec![false; letters.next_power_of_two() as usize];
        let guard = |atom: &Vec<Letter>| {
            table.fill(false);
            for letter in atom {
                table[*letter as usize] = true;
            }
            let last = table[letters.saturating_sub(1) as usize];
            table[letters as usize..].fill(last);
            terms.guards.tabulated(&table, 0)
        };
        let atoms: Vec<_> = atoms.iter().map(guard).collect();
        let graph = self.translate(&atoms, &mut terms)?;
        let mut states = Vec::new();
        for vertex in &graph.vertices {
            let mut edges = Vec::new();
            for edge in &vertex.edges {
                terms.guards.spend(table.len())?;
                terms.guards.tabulate(edge.guard, &mut table, 0);
                let read = (0..letters).filter(|it| table[*it as usize]);
                edges.extend(read.map(|it| (it, edge.to as StateId)));
            }
            edges.sort_unstable();
            let (is_final, is_recurring) = (vertex.is_final, vertex.is_recurring());
            states.push(State {
                edges,
                is_final,
                is_recurring,
            });
        }
        let starts = vec![graph.start as StateId];
        Ok(Automaton {
            letters,
            starts,
            states,
        })
    }

    fn translate(&self, atoms: &[Guard], terms: &mut Terms) -> Result<Graph, TooLarge> {
        let root = normalize::normalize(self, atoms, terms)?;
        let tableau = tableau::tableau(terms, root, normalize::holds_of_empty_word(self))?;
        reduce::reduce(&tableau, &mut terms.guards)
    }
}

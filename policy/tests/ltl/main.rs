//! Formulas: how they are read, and that their automata accept just the words that meet them.

mod hoa;
mod limits;
mod semantics;
mod syntax;
mod words;

use orhalt_policy::ltl::{Dialect, Formula};

fn formula(text: &str) -> Formula {
    Formula::parse(text, Dialect::Spot).unwrap_or_else(|error| panic!("{text}: {error}"))
}

//! The properties as formulas of the mu-calculus, on a program's composition with itself.

mod pair;
mod triple;

use crate::histories::Histories;
use crate::mu::Answer;
use crate::runs::Runs;
use crate::{Bounded, Program, Property};

/// `None` for the bisimulation, whose chances no such formula can speak of.
pub fn check(program: &Program, property: Property, most: usize) -> Option<Bounded<Answer>> {
    match property {
        Property::Determinism => {
            Some(Runs::of(program, most).and_then(|it| pair::check(&it, most)))
        }
        Property::Invariance(observer) => {
            Some(histories(program, most).and_then(|it| triple::check(&it, observer, most)))
        }
        Property::Bisimulation => None,
    }
}

/// Checks the slides' own formula for eager invariance, in which the third copy is one run. It
/// asks more than the definition does.
pub fn check_as_published(program: &Program, most: usize) -> Bounded<Answer> {
    triple::check_as_published(&histories(program, most)?, most)
}

fn histories(program: &Program, most: usize) -> Bounded<Histories> {
    Histories::of(&Runs::of(program, most)?, most)
}

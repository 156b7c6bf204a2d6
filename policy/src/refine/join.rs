//! The one language of levels under operators.

use indexmap::IndexSet;

use super::words::renumbered;
use super::{Level, MOST_LETTERS, Refinement, Symbol};
use crate::language::{Automaton, Letter, TooLarge};
use crate::{Link, Operator};

/// What a level makes of a letter that only another level has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foreign {
    /// As in the operators' definition on sets of words.
    Forbidden,
    /// As the machines that enforce the levels do.
    Ignored,
}

#[derive(Clone, Debug)]
pub struct Joined {
    /// By letter.
    pub alphabet: Vec<Symbol>,
    pub language: Automaton,
}

impl Refinement {
    /// `BOTH` is intersection, `EITHER` is union, and `IMP` is union with a complement. Under a
    /// `for each` this joins single slices, which is the meaning of `BOTH` only.
    pub fn joined(&self, foreign: Foreign) -> Result<Joined, TooLarge> {
        let levels: Vec<_> = self.levels.iter().collect();
        joined(&levels, &super::last_levels(&self.leaves), foreign)
    }
}

pub(super) fn joined(
    levels: &[&Level],
    link: &Link<usize>,
    foreign: Foreign,
) -> Result<Joined, TooLarge> {
    let symbols = link
        .leaves()
        .into_iter()
        .flat_map(|it| &levels[*it].alphabet);
    let symbols: IndexSet<_> = symbols.collect();
    if symbols.len() > MOST_LETTERS {
        return Err(TooLarge(format!(
            "together they have more than {MOST_LETTERS} letters"
        )));
    }
    let widened = |level: usize| {
        let level = levels[level];
        let new = level
            .alphabet
            .iter()
            .filter_map(|it| symbols.get_index_of(it));
        let new: Vec<_> = new.map(|it| it as Letter).collect();
        if foreign == Foreign::Forbidden {
            return Ok(renumbered(&level.language, symbols.len() as u32, &new));
        }
        let mut images = vec![Some(Vec::new()); symbols.len()];
        for (old, new) in (0..).zip(new) {
            images[new as usize] = Some(vec![old]);
        }
        level.language.preimage(&images)
    };
    Ok(Joined {
        language: language(link, &widened)?,
        alphabet: symbols.into_iter().cloned().collect(),
    })
}

fn language(
    link: &Link<usize>,
    leaf: &impl Fn(usize) -> Result<Automaton, TooLarge>,
) -> Result<Automaton, TooLarge> {
    let (operator, operands) = match link {
        Link::Leaf(level) => return leaf(*level),
        Link::Join(operator, operands) => (operator, operands),
    };
    operands[1..]
        .iter()
        .try_fold(language(&operands[0], leaf)?, |so_far, next| {
            let next = language(next, leaf)?;
            let both = match operator {
                Operator::Both => so_far.intersection(&next),
                Operator::Either => so_far.union(&next),
                Operator::Imp => so_far.complement()?.union(&next),
            };
            Ok(both?.reduced())
        })
}

//! Finds where the arguments of checks and updates come from.

use std::collections::BTreeMap;

use super::attach::unavailable;
use super::roles::Roles;
use crate::Diagnostic;
use crate::language::Letter;
use crate::refine::Value;

/// A check or an update, with a source for each argument that it reads.
#[derive(Clone, PartialEq, Eq)]
pub struct Step<'a> {
    pub event: &'a str,
    pub sources: Vec<Option<Source<'a>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source<'a> {
    /// Of the program's event.
    Argument(usize),
    Constant(&'a str),
}

/// The steps of each letter that has a block. `kinds` gives, by letter, the first one that differs
/// from it only in anonymous values.
pub fn steps<'a>(
    blocks: &BTreeMap<Letter, Vec<Letter>>,
    kinds: &[Letter],
    roles: &Roles<'a>,
) -> Result<BTreeMap<Letter, Vec<Step<'a>>>, Diagnostic> {
    let event = |it: &Letter| &roles.level.alphabet[*it as usize].event;
    let mut alike: BTreeMap<_, Vec<Letter>> = BTreeMap::new();
    for (letter, block) in blocks {
        let shape: Vec<_> = [letter].into_iter().chain(block).map(event).collect();
        alike.entry(shape).or_default().push(*letter);
    }
    let mut steps = BTreeMap::new();
    for letters in alike.values() {
        // The same sources for all, if there are any, so that no constant needs a case of its own.
        let shared = common(letters, blocks, roles);
        for letter in letters {
            let kind = kinds[*letter as usize];
            let own = shared.clone().or_else(|_| {
                let same = letters.iter().filter(|it| kinds[**it as usize] == kind);
                common(&Vec::from_iter(same.copied()), blocks, roles)
            });
            let name = roles.of(*letter).name();
            let own = own.map_err(|action| unavailable(roles, action, name))?;
            if *steps.entry(kind).or_insert_with(|| own.clone()) != own {
                let message = format!(
                    "the checks and updates of `{}` depend on which of its arguments are equal",
                    name.text
                );
                let help = "compare the arguments in the condition of a check";
                return Err(Diagnostic::new(name.span, message).help(help));
            }
        }
    }
    Ok(steps)
}

/// The steps that fit all these letters, or an action that has none.
fn common<'a>(
    letters: &[Letter],
    blocks: &BTreeMap<Letter, Vec<Letter>>,
    roles: &Roles<'a>,
) -> Result<Vec<Step<'a>>, Letter> {
    let symbol = |it: Letter| &roles.level.alphabet[it as usize];
    let step = |(at, &action): (usize, &Letter)| {
        let source = |(position, value): (usize, &'a Value)| {
            if !roles.of(action).reads(position) {
                return Ok(None);
            }
            let wanted = |it: &Letter| &symbol(blocks[it][at]).values[position];
            let has =
                |from: &usize| (letters.iter()).all(|it| symbol(*it).values[*from] == *wanted(it));
            match ((0..symbol(letters[0]).values.len()).find(has), value) {
                (Some(from), _) => Ok(Some(Source::Argument(from))),
                (_, Value::Constant(name)) if letters.iter().all(|it| wanted(it) == value) => {
                    Ok(Some(Source::Constant(name)))
                }
                _ => Err(action),
            }
        };
        let sources = symbol(action).values.iter().enumerate().map(source);
        Ok(Step {
            event: &symbol(action).event,
            sources: sources.collect::<Result<_, _>>()?,
        })
    };
    blocks[&letters[0]].iter().enumerate().map(step).collect()
}

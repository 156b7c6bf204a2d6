//! Names a machine's letters for people.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::Meaning;
use super::cases::Outline;
use crate::refine::{Level, Refinement, Symbol, Value};

pub struct Meanings<'a> {
    level: &'a Level,
    /// The abstract letters that some word has.
    allowed: BTreeSet<&'a Symbol>,
}

impl<'a> Meanings<'a> {
    pub fn new(refinement: &'a Refinement, level: &'a Level) -> Self {
        let mut root = level;
        while let Some(parent) = root.parents.first() {
            root = &refinement.levels[*parent];
        }
        let edges = root.language.states.iter().flat_map(|it| &it.edges);
        let allowed = edges.map(|it| &root.alphabet[it.0 as usize]).collect();
        Self { level, allowed }
    }

    pub fn of(&self, event: &str, outline: &Outline) -> Meaning {
        let (text, origins) = match outline.letter.map(|it| it as usize) {
            Some(letter) => (
                spell(&self.level.alphabet[letter]),
                &self.level.origins[letter][..],
            ),
            None => {
                let constants = Vec::from_iter(outline.tests.iter().map(|it| it.1)).join(" and ");
                (format!("{event}({constants} at once)"), &[][..])
            }
        };
        // Where a letter of an allowed event is forbidden, it is that event out of its turn.
        let named = |is_allowed| {
            let some = origins
                .iter()
                .filter(|it| self.allowed.contains(it) == is_allowed);
            let mut names: IndexSet<_> = some.map(spell).collect();
            if names.is_empty() {
                names.extend(origins.iter().map(spell));
            }
            match names.is_empty() {
                true => text.clone(),
                false => Vec::from_iter(names).join(" or "),
            }
        };
        Meaning {
            allowed_as: named(true),
            forbidden_as: named(false),
            text,
        }
    }
}

fn spell(symbol: &Symbol) -> String {
    if symbol.values.is_empty() {
        return symbol.event.clone();
    }
    let values = symbol.values.iter().map(|it| match it {
        Value::Other(_) => "_",
        Value::Constant(name) | Value::Key(name) => name,
    });
    format!("{}({})", symbol.event, Vec::from_iter(values).join(", "))
}

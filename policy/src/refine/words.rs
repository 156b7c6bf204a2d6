//! Words as automata, and as people read them.

use std::collections::BTreeSet;
use std::fmt;

use super::{Level, Symbol, Value};
use crate::language::{Automaton, Letter, State, Word};
use crate::syntax::did_you_mean;

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(name) | Self::Key(name) => out.write_str(name),
            Self::Other(number) => write!(out, "_{}", u32::from(*number) + 1),
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.spelled(&Value::to_string))
    }
}

impl Symbol {
    fn spelled(&self, value: &dyn Fn(&Value) -> String) -> String {
        if self.values.is_empty() {
            return self.event.clone();
        }
        let values: Vec<_> = self.values.iter().map(value).collect();
        format!("{}({})", self.event, values.join(", "))
    }
}

impl Level {
    /// A word as a regex would have it. Anonymous values are numbered only if they differ.
    pub fn spell(&self, word: &Word) -> String {
        spell(&self.alphabet, word)
    }
}

pub(super) fn spell(alphabet: &[Symbol], word: &Word) -> String {
    let symbol = |letter: &Letter| &alphabet[*letter as usize];
    let values = word
        .prefix
        .iter()
        .chain(&word.cycle)
        .flat_map(|it| &symbol(it).values);
    let others: BTreeSet<_> = values.filter(|it| matches!(it, Value::Other(_))).collect();
    let value = |value: &Value| match value {
        Value::Other(_) if others.len() == 1 => "_".to_owned(),
        _ => value.to_string(),
    };
    let run = |run: &[Letter]| match (symbol(&run[0]).spelled(&value), run.len()) {
        (text, times @ ..4) => vec![text; times],
        (text, times) => vec![format!("{text}{{{times}}}")],
    };
    let each =
        |letters: &[Letter]| -> Vec<_> { letters.chunk_by(Letter::eq).flat_map(run).collect() };
    let mut parts = each(&word.prefix);
    match each(&word.cycle).as_slice() {
        [] if parts.is_empty() => parts.push("nothing".to_owned()),
        [] => {}
        [one] if word.cycle.len() == 1 => parts.push(format!("{one}^w")),
        several => parts.push(format!("({})^w", several.join(" "))),
    }
    parts.join(" ")
}

/// Every word of these letters, finite or infinite.
pub(super) fn all_of(letters: u32, used: impl Iterator<Item = Letter>) -> Automaton {
    let state = State {
        edges: used.map(|it| (it, 0)).collect(),
        is_final: true,
        is_recurring: true,
    };
    Automaton {
        letters,
        starts: vec![0],
        states: vec![state],
    }
}

pub(super) fn everything(letters: u32) -> Automaton {
    all_of(letters, 0..letters)
}

/// One word.
pub(super) fn only(letters: u32, word: &Word) -> Automaton {
    let each = (1..).zip(word.prefix.iter().chain(&word.cycle));
    let state = |(next, letter): (_, &Letter)| State {
        edges: vec![(*letter, next)],
        ..State::default()
    };
    let mut states: Vec<_> = each.map(state).collect();
    match states.last_mut().filter(|_| !word.cycle.is_empty()) {
        Some(last) => (last.edges[0].1, last.is_recurring) = (word.prefix.len() as u32, true),
        None => states.push(State {
            is_final: true,
            ..State::default()
        }),
    }
    Automaton {
        letters,
        starts: vec![0],
        states,
    }
}

/// The letters that some word has, if the automaton is reduced.
pub(super) fn letters_in(language: &Automaton) -> BTreeSet<Letter> {
    language
        .states
        .iter()
        .flat_map(|it| &it.edges)
        .map(|it| it.0)
        .collect()
}

/// The same words, with `new[letter]` for each letter.
pub(super) fn renumbered(language: &Automaton, letters: u32, new: &[Letter]) -> Automaton {
    let mut language = Automaton {
        letters,
        ..language.clone()
    };
    for state in &mut language.states {
        state
            .edges
            .iter_mut()
            .for_each(|it| it.0 = new[it.0 as usize]);
        state.edges.sort_unstable();
    }
    language
}

/// The help for a name that is none of these. `intro` leads into the list of them.
pub(super) fn suggest<'a>(name: &str, known: impl Iterator<Item = &'a str>, intro: &str) -> String {
    let known: BTreeSet<_> = known.collect();
    did_you_mean(name, known.iter().copied()).unwrap_or_else(|| {
        let some: Vec<_> = known.iter().take(12).map(|it| format!("`{it}`")).collect();
        match known.len() - some.len() {
            0 if some.is_empty() => format!("{intro} none"),
            0 => format!("{intro} {}", some.join(", ")),
            more => format!("{intro} {} and {more} more", some.join(", ")),
        }
    })
}

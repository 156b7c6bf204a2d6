//! Short words that show what a language allows and forbids.

use super::constants;
use super::diagram::Diagram;
use crate::language::{Automaton, Word};
use crate::refine::{Level, Value};

/// Each with its label.
pub fn examples(level: &Level) -> Vec<(&'static str, String)> {
    let language = &level.language;
    let finite = |prefix| {
        spell(
            level,
            &Word {
                prefix,
                cycle: Vec::new(),
            },
        )
    };
    let table = language.table();
    let Some(shortest) = language.example() else {
        return vec![("allowed", "no run at all".to_owned())];
    };
    let Ok(table) = table else {
        let forbidden = "no example, since the language is too large to search".to_owned();
        return vec![
            ("allowed", spell(level, &shortest)),
            ("forbidden", forbidden),
        ];
    };
    let diagram = Diagram::of_table(&table);

    // The shortest is often `nothing`, so take one that leaves the first state.
    let first = diagram.places[0].arrows.iter().max_by_key(|it| *it.0 != 0);
    let telling = first.and_then(|(to, letters)| {
        let (_, rest) = diagram.nearest(*to, |it| table.may_end[it])?;
        Some(finite([&letters[..1], &rest].concat()))
    });
    let mut examples = vec![(
        "allowed",
        telling.unwrap_or_else(|| spell(level, &shortest)),
    )];

    let refused = |state: usize| (0..).zip(&table.next[state]).find(|it| it.1.is_none());
    if let Some((state, mut word)) = diagram.nearest(0, |it| refused(it).is_some()) {
        word.extend(refused(state).map(|it| it.0));
        examples.push(("forbidden", finite(word)));
    }
    if let Some((_, word)) = diagram.nearest(0, |it| !table.may_end[it]) {
        let text = if word.is_empty() {
            "to end before any event".to_owned()
        } else {
            format!("to end after {}", finite(word))
        };
        examples.push(("forbidden", text));
    }
    match language
        .stalls()
        .map(|it| it.as_ref().and_then(Automaton::example))
    {
        Ok(Some(word)) => examples.push(("forbidden", spell(level, &word))),
        Ok(None) if examples.len() == 1 => examples.push(("forbidden", "no run at all".to_owned())),
        _ => {}
    }
    examples
}

/// In a word `_` is not every value, as it is in a pattern. That matters only beside constants.
fn spell(level: &Level, word: &Word) -> String {
    let symbols = word
        .prefix
        .iter()
        .chain(&word.cycle)
        .map(|it| &level.alphabet[*it as usize]);
    let is_anonymous = symbols
        .flat_map(|it| &it.values)
        .any(|it| matches!(it, Value::Other(_)));
    let (text, constants) = (level.spell(word), constants(level));
    if is_anonymous && !constants.is_empty() {
        return format!("{text}, where `_` is none of {constants}");
    }
    text
}

//! Sorts the values of an event's arguments into the cases that a machine must tell apart.

use std::collections::{BTreeMap, BTreeSet};

use super::MOST_CASES;
use super::arguments::Step;
use super::roles::Roles;
use crate::Diagnostic;
use crate::language::{Automaton, Letter, StateId};
use crate::refine::Value;
use crate::syntax::Name;

/// A value that equals no constant.
const OTHER: Value = Value::Other(0);

/// A position, and the constant that the argument there equals.
pub type Test<'a> = (usize, &'a str);

pub struct Outline<'a> {
    pub tests: Vec<Test<'a>>,
    /// Of the level. It is `None` for a value that equals two constants which mean different
    /// things: that is forbidden, since to read it as either could hide a breach.
    pub letter: Option<Letter>,
}

/// What each letter does.
pub struct Effects<'a> {
    roles: &'a Roles<'a>,
    /// By letter.
    edges: Vec<BTreeSet<(usize, StateId)>>,
    /// By the first letter of each kind.
    steps: &'a BTreeMap<Letter, Vec<Step<'a>>>,
}

pub fn edges_by_letter(language: &Automaton) -> Vec<BTreeSet<(usize, StateId)>> {
    let mut edges = vec![BTreeSet::new(); language.letters as usize];
    for (from, state) in language.states.iter().enumerate() {
        for &(letter, to) in &state.edges {
            edges[letter as usize].insert((from, to));
        }
    }
    edges
}

/// By letter: the first one that differs from it only in anonymous values.
pub fn kinds(roles: &Roles) -> Vec<Letter> {
    let mut firsts = BTreeMap::new();
    let each = roles
        .level
        .alphabet
        .iter()
        .zip(0..)
        .map(|(symbol, letter)| {
            let values: Vec<_> = symbol.values.iter().map(blurred).collect();
            *firsts.entry((&symbol.event, values)).or_insert(letter)
        });
    each.collect()
}

fn blurred(value: &Value) -> &Value {
    match value {
        Value::Other(_) => &OTHER,
        _ => value,
    }
}

/// The first letter of each kind of one event, by its values.
type Letters<'a> = BTreeMap<Vec<&'a Value>, Letter>;

impl<'a> Effects<'a> {
    pub fn new(
        roles: &'a Roles<'a>,
        language: &Automaton,
        steps: &'a BTreeMap<Letter, Vec<Step<'a>>>,
    ) -> Self {
        let edges = edges_by_letter(language);
        Self {
            roles,
            edges,
            steps,
        }
    }

    pub fn steps(&self, letter: Option<Letter>) -> &'a [Step<'a>] {
        let steps = letter.and_then(|it| self.steps.get(&it));
        steps.map_or(&[], Vec::as_slice)
    }

    /// The first whose tests all hold is the one.
    pub fn outlines(&self, event: &Name) -> Result<Vec<Outline<'a>>, Diagnostic> {
        let mut letters = Letters::new();
        for (symbol, letter) in self.roles.level.alphabet.iter().zip(0..) {
            if symbol.event == event.text {
                letters
                    .entry(symbol.values.iter().map(blurred).collect())
                    .or_insert(letter);
            }
        }
        let too_many = || {
            let message = format!("`{}` has more than {MOST_CASES} cases", event.text);
            Diagnostic::new(event.span, message)
                .help("tell its values apart in a check, not by constants")
        };
        let mut outlines = Vec::new();
        for at in 0..letters.keys().next().map_or(0, Vec::len) {
            let values: BTreeSet<_> = letters.keys().map(|it| it[at]).collect();
            let matters = |it: &&Value| !self.are_alike(&letters, at, it, &OTHER);
            let constants = values.into_iter().filter(|it| name(it).is_some());
            let constants: Vec<_> = constants.filter(matters).collect();
            if constants.len() > MOST_CASES {
                return Err(too_many());
            }
            letters
                .retain(|values, _| name(values[at]).is_none() || constants.contains(&values[at]));
            for (first, one) in constants.iter().enumerate() {
                for other in &constants[first + 1..] {
                    if outlines.len() <= MOST_CASES && !self.are_alike(&letters, at, one, other) {
                        let tests = [one, other]
                            .into_iter()
                            .filter_map(|it| Some((at, name(it)?)));
                        outlines.push(Outline {
                            tests: tests.collect(),
                            letter: None,
                        });
                    }
                }
            }
        }
        // Constants sort before anonymous values, so each case comes before the more general ones.
        outlines.extend(letters.into_iter().map(|(values, letter)| {
            let tests = values
                .into_iter()
                .enumerate()
                .filter_map(|(at, it)| Some((at, name(it)?)));
            Outline {
                tests: tests.collect(),
                letter: Some(letter),
            }
        }));
        match outlines.len() > MOST_CASES {
            true => Err(too_many()),
            false => Ok(outlines),
        }
    }

    /// Whether it never matters which of two values an argument has.
    fn are_alike(&self, letters: &Letters, at: usize, one: &Value, other: &Value) -> bool {
        let effect = |it: Letter| (&self.edges[it as usize], self.steps(Some(it)));
        let mut with_one = letters.iter().filter(|it| it.0[at] == one);
        with_one.all(|(values, letter)| {
            let mut values = values.clone();
            values[at] = other;
            letters
                .get(&values)
                .is_some_and(|it| effect(*it) == effect(*letter))
        })
    }
}

fn name(value: &Value) -> Option<&str> {
    match value {
        Value::Constant(name) => Some(name),
        _ => None,
    }
}

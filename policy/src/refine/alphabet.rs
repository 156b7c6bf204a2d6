//! The events of a level, and their letters.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};

use super::values::Domains;
use super::{MOST_LETTERS, Symbol, Value};
use crate::language::{self, Letter};
use crate::syntax::{Argument, Name, Pattern, Regex, counted};
use crate::{Diagnostic, Span};

/// The values of some variables.
pub(super) type Bound<'a> = BTreeMap<&'a str, Value>;

#[derive(Clone)]
pub(super) struct Event {
    /// By parameter: the `for each` whose value it has.
    pub keys: Vec<Option<String>>,
    /// The keys of the abstract events that it stands for. A map may have dropped some.
    pub scope: BTreeSet<String>,
    /// Where it is declared, or first made.
    pub span: Span,
}

#[derive(Clone, Default)]
pub(super) struct Events(pub IndexMap<String, Event>);

impl Events {
    /// An event that comes from several places must have the same parameters in each.
    pub fn add(&mut self, name: &str, event: Event) -> Result<(), Diagnostic> {
        let known = self
            .0
            .entry(name.to_owned())
            .or_insert_with(|| event.clone());
        if known.keys.len() != event.keys.len() {
            let (here, there) = (counted(event.keys.len(), "argument"), known.keys.len());
            let message = format!("`{name}` has {here} here, but {there} in the same level");
            return Err(Diagnostic::new(event.span, message)
                .note(known.span, format!("it has {there} here"))
                .help("give it the same parameters in both places, or map one to another event"));
        }
        let mut pairs = known.keys.iter().zip(&event.keys);
        let clash = pairs.find(|(one, other)| one != other);
        if let Some(key) = clash.and_then(|(one, other)| one.as_ref().or(other.as_ref())) {
            let message = format!(
                "a parameter of `{name}` is the `{key}` of the `for each` in only one of two places"
            );
            return Err(Diagnostic::new(event.span, message)
                .note(known.span, "this is the other")
                .help("pass the key in the same position in both, or use two events"));
        }
        known.scope.extend(event.scope);
        Ok(())
    }
}

pub(super) struct Alphabet {
    pub events: IndexMap<String, Event>,
    /// By event and parameter.
    values: Vec<Vec<Vec<Value>>>,
    pub symbols: IndexSet<Symbol>,
}

impl Alphabet {
    /// `owner` is the policy or step that has the events.
    pub fn new(events: Events, domains: &Domains, owner: &Name) -> Result<Self, Diagnostic> {
        let (mut values, mut symbols) = (Vec::new(), IndexSet::new());
        for (name, event) in &events.0 {
            let of = |(position, key): (usize, &Option<String>)| match key {
                Some(key) => vec![Value::Key(key.clone())],
                None => domains.values(name, event.keys.len(), position),
            };
            let each: Vec<_> = event.keys.iter().enumerate().map(of).collect();
            if combinations(&each) > MOST_LETTERS - symbols.len() {
                let message = format!("`{}` has more than {MOST_LETTERS} letters", owner.text);
                return Err(Diagnostic::new(owner.span, message)
                    .note(
                        event.span,
                        format!("`{name}` has one for each choice of its values"),
                    )
                    .help("leave out the parameters and constants that nothing depends on"));
            }
            let event = name.clone();
            let symbol = |values| Symbol {
                event: event.clone(),
                values,
            };
            symbols.extend(product(&each).into_iter().map(symbol));
            values.push(each);
        }
        Ok(Self {
            events: events.0,
            values,
            symbols,
        })
    }

    pub fn letters(&self) -> u32 {
        self.symbols.len() as u32
    }

    pub fn symbol(&self, letter: Letter) -> &Symbol {
        &self.symbols[letter as usize]
    }

    pub fn letter(&self, symbol: &Symbol) -> Option<Letter> {
        self.symbols.get_index_of(symbol).map(|it| it as Letter)
    }

    /// By letter of a part of this alphabet.
    pub fn of(&self, part: &Self) -> Vec<Letter> {
        part.symbols
            .iter()
            .filter_map(|it| self.letter(it))
            .collect()
    }

    /// By parameter.
    pub fn values(&self, event: &str) -> &[Vec<Value>] {
        self.events
            .get_index_of(event)
            .map_or(&[], |it| &self.values[it])
    }

    /// The event of a pattern, if the level has it.
    pub fn event(&self, pattern: &Pattern) -> Result<Option<&Event>, Diagnostic> {
        let name = &pattern.event.text;
        match self.events.get(name) {
            Some(event) if event.keys.len() != pattern.arguments.len() => {
                let (wanted, given) = (
                    counted(event.keys.len(), "argument"),
                    pattern.arguments.len(),
                );
                let message = format!("`{name}` takes {wanted}, but has {given}");
                Err(Diagnostic::new(pattern.span, message)
                    .note(event.span, "it gets its parameters here")
                    .help("give one argument for each parameter; `_` is any value"))
            }
            event => Ok(event),
        }
    }

    /// A variable that is not bound is like `_`.
    pub fn matching(&self, pattern: &Pattern, bound: &Bound) -> Vec<Letter> {
        let event = &pattern.event.text;
        let of = |(argument, all): (&Argument, &Vec<Value>)| match argument {
            Argument::Constant(name) => vec![Value::Constant(name.text.clone())],
            Argument::Variable(name) if bound.contains_key(name.text.as_str()) => {
                vec![bound[name.text.as_str()].clone()]
            }
            _ => all.clone(),
        };
        let each: Vec<_> = pattern
            .arguments
            .iter()
            .zip(self.values(event))
            .map(of)
            .collect();
        let letter = |values| {
            self.letter(&Symbol {
                event: event.clone(),
                values,
            })
        };
        product(&each).into_iter().filter_map(letter).collect()
    }

    pub fn regex(&self, regex: &Regex, bound: &Bound) -> language::Regex {
        let all = |parts: &[Regex]| parts.iter().map(|it| self.regex(it, bound)).collect();
        match regex {
            Regex::Event(pattern) => language::Regex::Letters(self.matching(pattern, bound)),
            Regex::Except(patterns, _) => {
                let each = patterns.iter().flat_map(|it| self.matching(it, bound));
                let left_out: BTreeSet<_> = each.collect();
                let rest = (0..self.letters()).filter(|it| !left_out.contains(it));
                language::Regex::Letters(rest.collect())
            }
            Regex::Sequence(parts) => language::Regex::Sequence(all(parts)),
            Regex::Choice(parts) => language::Regex::Choice(all(parts)),
            Regex::Repeat(inner, least, most) => {
                language::Regex::Repeat(Box::new(self.regex(inner, bound)), *least, *most)
            }
            Regex::Omega(inner) => language::Regex::Omega(Box::new(self.regex(inner, bound))),
        }
    }
}

/// The length of [`product`], or the greatest `usize`.
pub(super) fn combinations(choices: &[Vec<Value>]) -> usize {
    choices.iter().map(Vec::len).fold(1, usize::saturating_mul)
}

/// Every way to take one value of each.
pub(super) fn product(choices: &[Vec<Value>]) -> Vec<Vec<Value>> {
    choices.iter().fold(vec![Vec::new()], |rows, choice| {
        let longer = |row: &Vec<Value>, value: &Value| [row, std::slice::from_ref(value)].concat();
        rows.iter()
            .flat_map(|row| choice.iter().map(move |it| longer(row, it)))
            .collect()
    })
}

//! Writes sets of letters and regexes as a policy would, with `_` and variables for like letters.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};

use crate::bind::Machine;
use crate::language::{Letter, Regex};
use crate::refine::{Symbol, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Token<'a> {
    Text(String),
    /// A value that may give way to a variable, with all the values of its parameter.
    Value(&'a Value, &'a BTreeSet<Value>),
    /// The number of brackets and repeats around what follows goes up or down.
    Depth(i32),
}

type Phrase<'a> = Vec<Token<'a>>;

fn text<'a>(text: &str) -> Token<'a> {
    Token::Text(text.to_owned())
}

fn written(phrase: &[Token]) -> String {
    let each = phrase.iter().map(|token| match token {
        Token::Text(text) => text.clone(),
        Token::Value(value, _) => value.to_string(),
        Token::Depth(_) => String::new(),
    });
    each.collect()
}

fn bracketed<'a>(alternatives: &[Phrase<'a>]) -> Phrase<'a> {
    let (open, close) = ([text("("), Token::Depth(1)], [Token::Depth(-1), text(")")]);
    [&open[..], &alternatives.join(&text(" | ")), &close].concat()
}

pub struct Spelling {
    symbols: Vec<Symbol>,
    /// By event and position.
    domains: BTreeMap<String, Vec<BTreeSet<Value>>>,
}

impl Spelling {
    pub fn new(symbols: &[Symbol]) -> Self {
        let mut domains = BTreeMap::<_, Vec<BTreeSet<_>>>::new();
        for symbol in symbols {
            let each = domains.entry(symbol.event.clone()).or_default();
            each.resize(symbol.values.len(), BTreeSet::new());
            for (domain, value) in each.iter_mut().zip(&symbol.values) {
                domain.insert(value.clone());
            }
        }
        Self {
            symbols: symbols.to_vec(),
            domains,
        }
    }

    pub fn of_machine(machine: &Machine) -> Self {
        let symbol = |text: &String| Symbol {
            event: text.clone(),
            values: Vec::new(),
        };
        Self::new(&Vec::from_iter(
            machine.letters.iter().map(|it| symbol(&it.text)),
        ))
    }

    /// Patterns that cover just these letters.
    pub fn patterns(&self, letters: &[Letter]) -> Vec<String> {
        self.cover(letters).iter().map(|it| written(it)).collect()
    }

    /// Such as `a | b(_)`, `!c` or `any`.
    pub fn letters(&self, letters: &[Letter]) -> String {
        written(&self.set(letters).join(&text(" | ")))
    }

    /// The regex, and the variables that it was given.
    pub fn regex(&self, regex: &Regex) -> (String, Vec<String>) {
        let mut variables = 0;
        let phrase = self.alternatives(regex, &mut variables).join(&text(" | "));
        (
            written(&phrase),
            (0..variables).map(|it| self.variable(it)).collect(),
        )
    }

    fn variable(&self, number: usize) -> String {
        let is_key = |name: &String| {
            let key = Value::Key(name.clone());
            self.domains.values().flatten().any(|it| it.contains(&key))
        };
        let names = ["x", "y", "z"].map(String::from).into_iter();
        let mut free = names
            .chain((4..).map(|it| format!("x{it}")))
            .filter(|it| !is_key(it));
        free.nth(number).expect("there is no end of names")
    }

    fn cover(&self, letters: &[Letter]) -> Vec<Phrase<'_>> {
        let chosen: Vec<_> = letters
            .iter()
            .map(|it| &self.symbols[*it as usize])
            .collect();
        let mut covered = vec![false; chosen.len()];
        let mut patterns = Vec::new();
        while let Some(at) = covered.iter().position(|it| !it) {
            let Symbol { event, values } = chosen[at];
            let domains = &self.domains[event];
            let fits = |symbol: &Symbol, is_free: &[bool]| {
                let is_same = |it: usize| is_free[it] || symbol.values[it] == values[it];
                symbol.event == *event && (0..values.len()).all(is_same)
            };
            let (mut is_free, mut count) = (vec![false; values.len()], 1);
            for (position, domain) in domains.iter().enumerate() {
                is_free[position] = !matches!(values[position], Value::Key(_));
                if chosen.iter().filter(|it| fits(it, &is_free)).count() == count * domain.len() {
                    count *= domain.len();
                } else {
                    is_free[position] = false;
                }
            }
            for (is_covered, symbol) in covered.iter_mut().zip(&chosen) {
                *is_covered |= fits(symbol, &is_free);
            }
            let mut pattern = vec![text(event)];
            for (position, value) in values.iter().enumerate() {
                pattern.push(text(if position == 0 { "(" } else { ", " }));
                let token = Token::Value(value, &domains[position]);
                pattern.push(if is_free[position] { text("_") } else { token });
            }
            pattern.extend((!values.is_empty()).then(|| text(")")));
            patterns.push(pattern);
        }
        patterns
    }

    fn set(&self, letters: &[Letter]) -> Vec<Phrase<'_>> {
        let listed = self.cover(letters);
        if listed.len() <= 3 {
            return listed;
        }
        let all = 0..self.symbols.len() as Letter;
        let others: Vec<_> = all
            .filter(|it| letters.binary_search(it).is_err())
            .collect();
        // What is left out is text, since `!a(x)` would not be one value's part of `!a(_)`.
        match &self.patterns(&others)[..] {
            [] => vec![vec![text("any")]],
            [only] => vec![vec![text(&format!("!{only}"))]],
            few if 2 * few.len() < listed.len() => {
                vec![vec![text(&format!("!({})", few.join(" | ")))]]
            }
            _ => listed,
        }
    }

    /// `variables` counts those in use. Only alternatives may share a name.
    fn alternatives(&self, regex: &Regex, variables: &mut usize) -> Vec<Phrase<'_>> {
        match regex {
            Regex::Letters(letters) => self.set(letters),
            Regex::Sequence(parts) if parts.is_empty() => vec![vec![text("nothing")]],
            Regex::Sequence(parts) => {
                let each = parts
                    .iter()
                    .map(|it| match &self.alternatives(it, variables)[..] {
                        [only] => only.clone(),
                        several => bracketed(several),
                    });
                vec![each.collect::<Vec<_>>().join(&text(" "))]
            }
            Regex::Choice(parts) => {
                let (first, mut all) = (*variables, Vec::new());
                for part in parts {
                    let mut own = first;
                    all.extend(self.alternatives(part, &mut own));
                    *variables = own.max(*variables);
                }
                self.folded(all, variables)
            }
            Regex::Omega(body) => self.repeated(body, "^w", variables),
            Regex::Repeat(body, least, most) => {
                let suffix = match (least, most) {
                    (0, None) => "*".to_owned(),
                    (1, None) => "+".to_owned(),
                    (0, Some(1)) => "?".to_owned(),
                    (_, None) => format!("{{{least},}}"),
                    (_, Some(most)) => format!("{{{least},{most}}}"),
                };
                self.repeated(body, &suffix, variables)
            }
        }
    }

    fn repeated(&self, body: &Regex, suffix: &str, variables: &mut usize) -> Vec<Phrase<'_>> {
        let mut phrase = match (body, &self.alternatives(body, variables)[..]) {
            (Regex::Letters(_), [only]) if !written(only).starts_with('!') => {
                [&[Token::Depth(1)], &only[..], &[Token::Depth(-1)]].concat()
            }
            (_, alternatives) => bracketed(alternatives),
        };
        phrase.push(text(suffix));
        vec![phrase]
    }

    /// Makes `a(x) b(x)` of `a(_1) b(_1) | a(_2) b(_2)`.
    fn folded<'a>(&self, alternatives: Vec<Phrase<'a>>, variables: &mut usize) -> Vec<Phrase<'a>> {
        let mut groups = IndexMap::<Phrase, IndexSet<Phrase>>::new();
        for phrase in alternatives {
            let blank = |token: &Token<'a>| match token {
                Token::Value(_, domain) => Token::Value(&Value::Other(0), domain),
                other => other.clone(),
            };
            groups
                .entry(phrase.iter().map(blank).collect())
                .or_default()
                .insert(phrase);
        }
        let (first, mut all) = (*variables, Vec::new());
        for group in groups.into_values() {
            let group = Vec::from_iter(group);
            match self.generalized(&group, first) {
                Some((phrase, count)) => {
                    all.push(phrase);
                    *variables = (first + count).max(*variables);
                }
                None => all.extend(group),
            }
        }
        all
    }

    /// One phrase for several that differ only in values, if they have every choice of those.
    fn generalized<'a>(&self, group: &[Phrase<'a>], first: usize) -> Option<(Phrase<'a>, usize)> {
        let mut phrase = group[0].clone();
        // By the values that a place has in each phrase: whether one such is outside all brackets.
        let mut columns = IndexMap::<Vec<&Token>, bool>::new();
        let (mut depth, mut choices) = (0, 1_usize);
        for (at, token) in phrase.iter_mut().enumerate() {
            let column: Vec<_> = group.iter().map(|it| &it[at]).collect();
            match *token {
                Token::Depth(change) => depth += change,
                Token::Value(_, domain) if column.iter().any(|it| *it != column[0]) => {
                    if !columns.contains_key(&column) {
                        choices = choices.saturating_mul(domain.len());
                    }
                    let entry = columns.entry(column);
                    *token = Token::Text(self.variable(first + entry.index()));
                    *entry.or_default() |= depth == 0;
                }
                _ => {}
            }
        }
        // A variable that is only inside a repeat would seem to be chosen anew in each round.
        (choices == group.len() && columns.values().all(|it| *it))
            .then_some((phrase, columns.len()))
    }
}

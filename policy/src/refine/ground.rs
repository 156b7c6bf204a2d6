//! Writes out the rules of a map for each choice of values.

use std::collections::{BTreeMap, BTreeSet};

use super::alphabet::{Alphabet, Bound, Event, combinations, product};
use super::values::{patterns, variables};
use super::{Value, words};
use crate::Diagnostic;
use crate::language::{self, Letter, Word};
use crate::syntax::{Argument, Pattern, Rule};

/// Of the events in all the rules of one map, once they are written out.
const MOST_EVENTS: usize = 200_000;

/// A rule whose events the level has.
pub(super) struct Fit<'a> {
    pub rule: &'a Rule,
    /// The variables on the left that have the value of a `for each`.
    keys: BTreeMap<&'a str, String>,
    scope: BTreeSet<String>,
    pub instances: Vec<Instance<'a>>,
}

pub(super) struct Instance<'a> {
    pub from: Vec<Letter>,
    pub bound: Bound<'a>,
}

#[derive(Default)]
pub(super) struct Budget(usize);

impl Budget {
    fn spend(&mut self, events: usize, rule: &Rule) -> Result<(), Diagnostic> {
        self.0 = self.0.saturating_add(events);
        if self.0 <= MOST_EVENTS {
            return Ok(());
        }
        let message = format!("written out for all values, the map has over {MOST_EVENTS} events");
        Err(Diagnostic::new(rule.span, message).help("use fewer variables in this rule"))
    }
}

/// The rules that apply to a level.
pub(super) fn fits<'a>(
    rules: &'a [Rule],
    alphabet: &Alphabet,
    budget: &mut Budget,
) -> Result<Vec<Fit<'a>>, Diagnostic> {
    let mut fits = Vec::new();
    for rule in rules {
        let events = rule.from.iter().map(|it| alphabet.event(it));
        let events: Vec<_> = events.collect::<Result<_, _>>()?;
        if let Some(events) = events.into_iter().collect::<Option<Vec<_>>>() {
            fits.push(Fit {
                rule,
                keys: keys(rule, &events)?,
                scope: scope(rule, &events)?,
                instances: instances(rule, alphabet, budget)?,
            });
        }
    }
    prefer_constants(&mut fits, alphabet)?;
    Ok(fits)
}

fn keys<'a>(rule: &'a Rule, events: &[&Event]) -> Result<BTreeMap<&'a str, String>, Diagnostic> {
    let mut seen = BTreeMap::new();
    for (pattern, event) in rule.from.iter().zip(events) {
        for (argument, key) in pattern.arguments.iter().zip(&event.keys) {
            let (name, key) = match argument {
                Argument::Any => continue,
                Argument::Constant(name) => (name, key.as_ref()),
                Argument::Variable(name) => {
                    let first = *seen.entry(name.text.as_str()).or_insert(key);
                    (
                        name,
                        first.as_ref().or(key.as_ref()).filter(|_| first != key),
                    )
                }
            };
            if let Some(key) = key {
                let message = format!(
                    "`for each {key}` sees one `{key}` at a time, and cannot compare it with `{}`",
                    name.text
                );
                return Err(
                    Diagnostic::new(name.span, message).help("give the key a variable of its own")
                );
            }
        }
    }
    Ok(seen
        .into_iter()
        .filter_map(|(name, key)| Some((name, key.clone()?)))
        .collect())
}

/// An event of all slices cannot be merged with one of a single slice: the others would miss it.
fn scope(rule: &Rule, events: &[&Event]) -> Result<BTreeSet<String>, Diagnostic> {
    if events.windows(2).any(|it| it[0].scope != it[1].scope) {
        let message = "the events on the left do not have the same keys of the `for each`";
        return Err(Diagnostic::new(rule.span, message).help("map each by a rule of its own"));
    }
    Ok(events
        .first()
        .map(|it| it.scope.clone())
        .unwrap_or_default())
}

fn instances<'a>(
    rule: &'a Rule,
    alphabet: &Alphabet,
    budget: &mut Budget,
) -> Result<Vec<Instance<'a>>, Diagnostic> {
    let mut instances = vec![Instance {
        from: Vec::new(),
        bound: Bound::new(),
    }];
    for pattern in &rule.from {
        for shorter in std::mem::take(&mut instances) {
            for letter in alphabet.matching(pattern, &shorter.bound) {
                budget.spend(shorter.from.len() + 1, rule)?;
                let (values, mut bound) = (&alphabet.symbol(letter).values, shorter.bound.clone());
                let agrees = |(at, name): (usize, _)| {
                    *bound.entry(name).or_insert_with(|| values[at].clone()) == values[at]
                };
                if variables(pattern).all(agrees) {
                    let from = [shorter.from.as_slice(), &[letter]].concat();
                    instances.push(Instance { from, bound });
                }
            }
        }
    }
    Ok(instances)
}

/// `a(Msg)` is an exception to `a(_)`. As a mere alternative it would allow more than was meant.
fn prefer_constants(fits: &mut [Fit], alphabet: &Alphabet) -> Result<(), Diagnostic> {
    let constants = |fit: &Fit| -> BTreeSet<usize> {
        let each = fit
            .rule
            .from
            .iter()
            .flat_map(|it| &it.arguments)
            .enumerate();
        each.filter(|it| matches!(it.1, Argument::Constant(_)))
            .map(|it| it.0)
            .collect()
    };
    let named: Vec<_> = fits.iter().map(constants).collect();
    let mut best = BTreeMap::new();
    for (at, fit) in fits.iter().enumerate() {
        for instance in &fit.instances {
            let best = best.entry(instance.from.clone()).or_insert(at);
            if named[at].len() > named[*best].len() {
                *best = at;
            }
        }
    }
    for at in 0..fits.len() {
        let is_rival = |it: &&Instance| !named[at].is_subset(&named[best[&it.from]]);
        if let Some(instance) = fits[at].instances.iter().find(is_rival) {
            let symbols: Vec<_> = alphabet.symbols.iter().cloned().collect();
            let word = Word {
                prefix: instance.from.clone(),
                cycle: Vec::new(),
            };
            let word = words::spell(&symbols, &word);
            let message = format!("two rules fit `{word}`, and neither is the more specific");
            return Err(Diagnostic::new(fits[at].rule.span, message)
                .note(fits[best[&instance.from]].rule.span, "this is the other")
                .help(format!("add a rule for `{word}`")));
        }
        fits[at]
            .instances
            .retain(|it| named[at] == named[best[&it.from]]);
    }
    Ok(())
}

impl<'a> Fit<'a> {
    /// The event that a pattern on the right makes.
    pub fn event(&self, pattern: &Pattern) -> Result<Event, Diagnostic> {
        let mut keys = vec![None; pattern.arguments.len()];
        for (position, name) in variables(pattern) {
            let key = self.keys.get(name).cloned();
            if key.is_some() && keys.contains(&key) {
                let message = format!("`{}` has the same key twice", pattern.event.text);
                return Err(Diagnostic::new(pattern.span, message).help("pass the key once"));
            }
            keys[position] = key;
        }
        Ok(Event {
            keys,
            scope: self.scope.clone(),
            span: pattern.span,
        })
    }

    /// The right side of an instance, for every value of the variables that only it has.
    pub fn image(
        &self,
        instance: &Instance<'a>,
        target: &Alphabet,
        budget: &mut Budget,
    ) -> Result<language::Regex, Diagnostic> {
        let (mut free, mut size) = (BTreeMap::new(), 1);
        for pattern in patterns(&self.rule.to) {
            let values = target.values(&pattern.event.text);
            let unbound = variables(pattern).filter(|it| !instance.bound.contains_key(it.1));
            free.extend(unbound.map(|(position, name)| (name, values[position].clone())));
            let each = pattern.arguments.iter().zip(values);
            let any = each.filter(|it| matches!(it.0, Argument::Any));
            size += any.map(|it| it.1.len()).product::<usize>();
        }
        let (names, choices): (Vec<_>, Vec<_>) = free.into_iter().unzip();
        budget.spend(combinations(&choices).saturating_mul(size), self.rule)?;
        let one = |values: Vec<Value>| {
            let mut bound = instance.bound.clone();
            bound.extend(names.iter().copied().zip(values));
            target.regex(&self.rule.to, &bound)
        };
        Ok(language::Regex::Choice(
            product(&choices).into_iter().map(one).collect(),
        ))
    }
}

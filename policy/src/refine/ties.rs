//! Refuses what two anonymous values cannot stand for.
//!
//! If nothing requires two unnamed values to differ, a word stays in a language when its values are
//! merged. A level is then exactly the true language, cut down to two of them. Only a variable that
//! is repeated on the left of a rule can require a difference, by not fitting. So the level before
//! must already have made those values the same.
//!
//! A variable that is repeated on the right ties values together. Among three values, "some two are
//! the same" holds of all words over two values, though not of all words. So no tie may be left
//! between events of the program, which no machine could compare anyway.

use std::collections::{BTreeMap, BTreeSet};

use super::Value;
use super::alphabet::Bound;
use super::ground::Fit;
use super::levels::Stage;
use super::values::{patterns, variables};
use super::words::letters_in;
use crate::language::Letter;
use crate::syntax::{Binding, Regex, Rule};
use crate::{Diagnostic, Span};

/// An event, and the position of a parameter.
type Place = (String, usize);

/// Places at which some allowed word must have the same unnamed value, each pair with its rule.
pub(super) type Ties = BTreeMap<(Place, Place), Span>;

pub(super) fn check_comparisons(rule: &Rule, parent: &Stage) -> Result<(), Diagnostic> {
    let mut firsts = BTreeMap::new();
    for (at, pattern) in rule.from.iter().enumerate() {
        for (position, name) in variables(pattern) {
            let first = *firsts.entry(name).or_insert((at, position));
            if first != (at, position) && can_differ(rule, parent, [first, (at, position)]) {
                let message =
                    format!("the level before does not make each `{name}` the same value");
                return Err(Diagnostic::new(pattern.span, message).help(
                    "a rule cannot compare values; use two variables, or a `for each` in the policy",
                ));
            }
        }
    }
    Ok(())
}

/// Whether an allowed word has the left side of the rule with different values in two places.
fn can_differ(rule: &Rule, parent: &Stage, places: [(usize, usize); 2]) -> bool {
    let states = &parent.level.language.states;
    let mut reached: BTreeSet<_> = (0..states.len()).collect();
    for (at, pattern) in rule.from.iter().enumerate() {
        let differs = |letter: &Letter| {
            let values = &parent.alphabet.symbol(*letter).values;
            let mut each = places.iter().zip(0..);
            each.all(|(place, other)| place.0 != at || values[place.1] == Value::Other(other))
        };
        let letters = parent.alphabet.matching(pattern, &Bound::new());
        let letters: BTreeSet<_> = letters.into_iter().filter(differs).collect();
        let edges = reached.iter().flat_map(|it| &states[*it].edges);
        reached = edges
            .filter(|it| letters.contains(&it.0))
            .map(|it| it.1 as usize)
            .collect();
    }
    !reached.is_empty()
}

pub(super) fn after_map(parent: &Stage, fits: &[Fit], staying: &BTreeSet<Letter>) -> Ties {
    let allowed = letters_in(&parent.level.language);
    let mut ties = Ties::new();
    let mut flows: BTreeMap<Place, BTreeSet<Place>> = BTreeMap::new();
    for symbol in staying.iter().map(|it| parent.alphabet.symbol(*it)) {
        for place in (0..symbol.values.len()).map(|it| (symbol.event.clone(), it)) {
            flows.entry(place.clone()).or_default().insert(place);
        }
    }
    let mut alone: BTreeSet<_> = flows.keys().map(|it| it.0.clone()).collect();
    let singles = fits.iter().filter(|it| it.rule.from.len() == 1);
    alone.extend(singles.map(|it| it.rule.from[0].event.text.clone()));

    for fit in fits {
        let instances = fit.instances.iter();
        let used: Vec<_> = instances
            .filter(|it| it.from.iter().all(|it| allowed.contains(it)))
            .collect();
        let right = patterns(&fit.rule.to).into_iter().flat_map(variables);
        for name in right.map(|it| it.1).collect::<BTreeSet<_>>() {
            let mut values = used.iter().map(|it| it.bound.get(name));
            if !values.any(|it| matches!(it, None | Some(Value::Other(_)))) {
                continue;
            }
            let places = walk(&fit.rule.to, name, &mut |one, other| {
                ties.entry((one.clone(), other.clone()))
                    .or_insert(fit.rule.span);
            });
            // Its places on the left are tied already, so any one of them speaks for all. One that
            // is also mapped alone adds no tie between the two ways to map it.
            let left = fit.rule.from.iter().flat_map(|pattern| {
                let here = variables(pattern).filter(|it| it.1 == name);
                here.map(|it| (pattern.event.text.clone(), it.0))
            });
            if let Some(place) = left.max_by_key(|it| alone.contains(&it.0)) {
                flows.entry(place).or_default().extend(places);
            }
        }
    }
    for ((one, other), span) in &parent.ties {
        for one in flows.get(one).into_iter().flatten() {
            for other in flows.get(other).into_iter().flatten() {
                ties.entry((one.clone(), other.clone())).or_insert(*span);
            }
        }
    }
    ties
}

/// The places of a variable. `tie` is told of each two that one word can have.
fn walk(regex: &Regex, name: &str, tie: &mut impl FnMut(&Place, &Place)) -> BTreeSet<Place> {
    let mut all = BTreeSet::new();
    let parts: Vec<BTreeSet<Place>> = match regex {
        Regex::Event(pattern) => variables(pattern)
            .filter(|it| it.1 == name)
            .map(|it| BTreeSet::from([(pattern.event.text.clone(), it.0)]))
            .collect(),
        Regex::Except(..) => Vec::new(),
        Regex::Choice(parts) => vec![parts.iter().flat_map(|it| walk(it, name, tie)).collect()],
        Regex::Sequence(parts) => parts.iter().map(|it| walk(it, name, tie)).collect(),
        Regex::Repeat(inner, _, Some(0 | 1)) => vec![walk(inner, name, tie)],
        Regex::Repeat(inner, ..) | Regex::Omega(inner) => vec![walk(inner, name, tie); 2],
    };
    for part in parts {
        for earlier in &all {
            part.iter().for_each(|later| tie(earlier, later));
        }
        all.extend(part);
    }
    all
}

/// Checks the values of the events that the binding takes from the program.
pub(super) fn check_triggers(stage: &Stage, binding: &Binding) -> Result<(), Diagnostic> {
    let trigger = |event: &str| binding.triggers.iter().find(|it| it.event.text == event);
    for (((one, _), (other, _)), span) in &stage.ties {
        if let Some((_, second)) = trigger(one).zip(trigger(other)) {
            let message = format!(
                "this asks for the same value in `{one}` and `{other}`, which only a `for each` can \
                 compare"
            );
            return Err(Diagnostic::new(*span, message)
                .note(second.span, format!("`{other}` is an event of the program"))
                .help("make the value a key of the policy, or write `_` for it"));
        }
    }
    // Without its key, an event of one slice would go to all of them.
    for (name, event) in &stage.alphabet.events {
        let lost = event
            .scope
            .iter()
            .find(|key| !event.keys.iter().flatten().any(|it| it == *key));
        if let Some((key, trigger)) = lost.zip(trigger(name)) {
            let message =
                format!("`{name}` stands for an event of one `{key}`, but does not say which");
            return Err(Diagnostic::new(event.span, message)
                .note(trigger.span, "it is an event of the program")
                .help("pass the key on from the left of the rule"));
        }
    }
    Ok(())
}

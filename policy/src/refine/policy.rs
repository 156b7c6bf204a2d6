//! Makes the abstract level of a policy.
//!
//! A variable in a policy must be a key of its `for each`. Any other could mean "some value" or
//! "every value", in each round or in the whole run, and no finite automaton has most of these.

use indexmap::IndexSet;

use super::alphabet::{Alphabet, Bound, Event, Events};
use super::levels::Stage;
use super::plan::Abstract;
use super::values::{Domains, patterns};
use super::words::everything;
use super::{Level, too_large};
use crate::Diagnostic;
use crate::language::{self, Automaton, Letter, MOST_STATES, State, StateId, TooLarge};
use crate::syntax::{Argument, Language, Name, Pattern, Policy, Regex};

pub(super) fn stage(source: &Abstract, domains: &Domains) -> Result<Stage, Diagnostic> {
    let (name, policy) = (&source.definition.name, source.policy);
    let alphabet = Alphabet::new(events(policy)?, domains, name)?;
    let check = |pattern| check_arguments(pattern, policy, &alphabet);
    let (letters, unbound) = (alphabet.letters(), Bound::new());
    let language = match &policy.language {
        Language::Regex(regex) => {
            patterns(regex).into_iter().try_for_each(check)?;
            Automaton::from_regex(letters, &alphabet.regex(regex, &unbound))
        }
        Language::Ltl(formula, atoms) => {
            atoms.iter().try_for_each(check)?;
            let atoms: Vec<_> = atoms
                .iter()
                .map(|it| alphabet.matching(it, &unbound))
                .collect();
            formula.language(letters, &atoms)
        }
        Language::Automaton {
            starts,
            accepting,
            edges,
        } => {
            edges
                .iter()
                .flat_map(|it| patterns(&it.2))
                .try_for_each(check)?;
            automaton(starts, accepting, edges, &alphabet)
        }
    };
    let language = language.map_err(|it| too_large(name, &it))?;
    let level = Level {
        policy: name.clone(),
        text: source.definition.text.clone(),
        step: None,
        parents: Vec::new(),
        alphabet: alphabet.symbols.iter().cloned().collect(),
        origins: alphabet.symbols.iter().map(|it| vec![it.clone()]).collect(),
        keys: policy.keys.clone(),
        is_per_thread: policy.is_per_thread,
        language: language.reduced(),
    };
    Ok(Stage {
        level,
        alphabet,
        range: everything(letters),
        rules: Vec::new(),
        rule_spans: Default::default(),
        ties: Default::default(),
    })
}

fn events(policy: &Policy) -> Result<Events, Diagnostic> {
    let mut events = Events::default();
    let is_key = |name: &&Name| policy.keys.iter().any(|it| it.text == name.text);
    for (name, parameters) in &policy.events {
        let keys = parameters
            .iter()
            .map(|it| Some(it).filter(is_key).map(|it| it.text.clone()));
        let keys: Vec<_> = keys.collect();
        let scope = keys.iter().flatten().cloned().collect();
        let event = Event {
            keys,
            scope,
            span: name.span,
        };
        events.add(&name.text, event)?;
    }
    Ok(events)
}

fn check_arguments(
    pattern: &Pattern,
    policy: &Policy,
    alphabet: &Alphabet,
) -> Result<(), Diagnostic> {
    let name = &pattern.event.text;
    for (argument, key) in pattern.arguments.iter().zip(&alphabet.events[name].keys) {
        let (Argument::Variable(value) | Argument::Constant(value)) = argument else {
            continue;
        };
        let text = &value.text;
        let (message, help) = match (argument, key) {
            (Argument::Constant(_), None) => continue,
            (Argument::Variable(_), Some(key)) if key == text => continue,
            (_, Some(key)) => (
                format!("`for each {key}` sees one `{key}` at a time, so this cannot be `{text}`"),
                format!("write `{key}`, or say this in a policy without `for each {key}`"),
            ),
            _ if policy.keys.iter().any(|it| it.text == *text) => (
                format!("this parameter of `{name}` is not the key `{text}`"),
                format!("a key is the parameter that is named `{text}` under `events`"),
            ),
            _ => (
                format!("`{text}` is not bound by a `for each`"),
                format!(
                    "write `_` for any value, or add `for each {text};` if the policy is to hold \
                     for each value by itself"
                ),
            ),
        };
        return Err(Diagnostic::new(value.span, message).help(help));
    }
    Ok(())
}

fn automaton(
    starts: &[Name],
    accepting: &[Name],
    edges: &[(Name, Name, Regex)],
    alphabet: &Alphabet,
) -> Result<Automaton, TooLarge> {
    let entered = starts.iter().chain(edges.iter().map(|it| &it.1));
    let names: IndexSet<_> = entered.map(|it| it.text.as_str()).collect();
    if names.len() > MOST_STATES {
        return Err(TooLarge(format!("it has more than {MOST_STATES} states")));
    }
    let id = |name: &Name| {
        names
            .get_index_of(name.text.as_str())
            .expect("the state is entered")
    };
    let mut states = vec![State::default(); names.len()];
    for name in accepting {
        let state = &mut states[id(name)];
        (state.is_final, state.is_recurring) = (true, true);
    }
    for (from, to, label) in edges {
        let letters =
            single(&alphabet.regex(label, &Bound::new())).expect("an edge reads one event");
        let to = id(to) as StateId;
        states[id(from)]
            .edges
            .extend(letters.into_iter().map(|it| (it, to)));
    }
    Ok(Automaton {
        letters: alphabet.letters(),
        starts: starts.iter().map(|it| id(it) as StateId).collect(),
        states,
    })
}

/// The letters of a regex whose words all have one.
pub(super) fn single(regex: &language::Regex) -> Option<Vec<Letter>> {
    match regex {
        language::Regex::Letters(letters) => Some(letters.clone()),
        language::Regex::Choice(parts) => Some(
            parts
                .iter()
                .map(single)
                .collect::<Option<Vec<_>>>()?
                .concat(),
        ),
        language::Regex::Sequence(parts) if parts.len() == 1 => single(&parts[0]),
        _ => None,
    }
}

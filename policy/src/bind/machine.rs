//! Makes the machine of one last level.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::cases::{self, Effects};
use super::meaning::Meanings;
use super::roles::{Role, Roles, parts};
use super::triggers::Triggers;
use super::{Action, Case, Input, Machine, arguments, attach, too_large};
use crate::Diagnostic;
use crate::language::{Automaton, Letter, Regex, Rule};
use crate::refine::{Leaf, Refinement, Value};
use crate::syntax::{Change, Condition, Name, Rust};

pub fn build(
    refinement: &Refinement,
    leaf: &Leaf,
    roles: &Roles,
    triggers: &mut Triggers,
) -> Result<Machine, Diagnostic> {
    let level = roles.level;
    let possible = without_absent(roles)?;
    let blocks = attach::blocks(&possible, roles)?;
    let heard = without_inserted(possible, roles)?;
    let kinds = cases::kinds(roles);
    check_anonymity(&heard, &kinds, roles)?;
    let steps = arguments::steps(&blocks, &kinds, roles)?;
    let (effects, meanings) = (
        Effects::new(roles, &heard, &steps),
        Meanings::new(refinement, level),
    );

    let (mut inputs, mut letters, mut images) = (Vec::new(), Vec::new(), Vec::new());
    for role in roles.events.values() {
        let Role::Heard(written) = role else { continue };
        let (keys, outlines) = (keys(role.name(), roles)?, effects.outlines(role.name())?);
        for trigger in written {
            let (trigger, mut listener) = triggers.listen(trigger, roles);
            let mut cases = Vec::new();
            for (outline, letter) in outlines.iter().zip(letters.len() as Letter..) {
                cases.push(Case {
                    facts: listener.tests(&outline.tests)?,
                    letter,
                    actions: listener.actions(effects.steps(outline.letter))?,
                });
            }
            let keys = keys.clone();
            inputs.push(Input {
                trigger,
                keys,
                cases,
            });
        }
        letters.extend(outlines.iter().map(|it| meanings.of(&role.name().text, it)));
        images.extend(outlines.iter().map(|it| it.letter.map(|it| vec![it])));
    }
    inputs.sort_by_key(|it| it.trigger);

    let language = heard
        .preimage(&images)
        .map_err(|it| too_large(level, &it))?;
    let typed = |key: &Name| (key.text.clone(), declared(&roles.binding.keys, &key.text));
    let mut machine = Machine {
        name: level.policy.text.clone(),
        level: leaf.level,
        keys: level.keys.iter().map(typed).collect(),
        is_per_thread: level.is_per_thread,
        counters: Vec::new(),
        sets: Vec::new(),
        inputs,
        letters,
        table: language.table().map_err(|it| too_large(level, &it))?,
        language,
        is_monitored: false,
    };
    keep_memory(&mut machine, roles)?;
    Ok(machine)
}

fn declared(declarations: &[(Name, Rust)], name: &str) -> Option<Rust> {
    let found = declarations.iter().find(|it| it.0.text == name);
    found.map(|it| it.1.clone())
}

fn without_absent(roles: &Roles) -> Result<Automaton, Diagnostic> {
    let (level, is_absent) = (roles.level, |it| matches!(roles.of(it), Role::Absent(_)));
    let mut language = level.language.clone();
    for state in &mut language.states {
        state.edges.retain(|it| !is_absent(it.0));
    }
    let language = language.reduced();
    if language.example().is_none()
        && let Some(word) = level.language.example()
        && let Some(letter) = word
            .prefix
            .iter()
            .chain(&word.cycle)
            .find(|it| is_absent(**it))
    {
        let (name, policy) = (roles.of(*letter).name(), &level.policy.text);
        let message = format!("no program can meet `{policy}` without its absent events");
        let help = format!(
            "it asks for such as `{}`; bind `{}` with `on`",
            level.spell(&word),
            name.text
        );
        return Err(Diagnostic::new(name.span, message).help(help));
    }
    Ok(language)
}

fn without_inserted(language: Automaton, roles: &Roles) -> Result<Automaton, Diagnostic> {
    if !roles.events.values().any(Role::is_inserted) {
        return Ok(language);
    }
    let rule = |letter| Rule {
        from: vec![letter],
        to: match roles.of(letter).is_inserted() {
            true => Regex::Sequence(Vec::new()),
            false => Regex::Letters(vec![letter]),
        },
    };
    let image = language.map(language.letters, &Vec::from_iter(roles.letters().map(rule)));
    image.map_err(|it| too_large(roles.level, &it))
}

/// A table cannot remember a value, so any anonymous one must do wherever another does.
fn check_anonymity(
    language: &Automaton,
    kinds: &[Letter],
    roles: &Roles,
) -> Result<(), Diagnostic> {
    let (level, edges) = (roles.level, cases::edges_by_letter(language));
    let differs = |it: &Letter| edges[*it as usize] != edges[kinds[*it as usize] as usize];
    let Some(letter) = roles.letters().find(differs) else {
        return Ok(());
    };
    let mut merged = language.clone();
    for state in &mut merged.states {
        let edges = state.edges.iter().map(|it| (kinds[it.0 as usize], it.1));
        state.edges = BTreeSet::from_iter(edges).into_iter().collect();
    }
    let images: Vec<_> = kinds.iter().map(|it| Some(vec![*it])).collect();
    let extra = merged
        .preimage(&images)
        .and_then(|it| it.difference(language));
    let Some(word) = extra.map_err(|it| too_large(level, &it))? else {
        return Ok(());
    };
    let (policy, word) = (&level.policy.text, level.spell(&word));
    let message = format!(
        "`{policy}` compares values that it has no name for: it forbids `{word}`, but allows that \
         with other values"
    );
    let help = "make the parameter a key with `for each`, or compare the values in a check";
    Err(Diagnostic::new(roles.of(letter).name().span, message).help(help))
}

/// The position of each key among an event's arguments, or none.
fn keys(event: &Name, roles: &Roles) -> Result<Vec<usize>, Diagnostic> {
    let (level, name) = (roles.level, &event.text);
    let symbol = level.alphabet.iter().find(|it| it.event == *name);
    let values = symbol.map_or(&[][..], |it| &it.values);
    if !values.iter().any(|it| matches!(it, Value::Key(_))) {
        return Ok(Vec::new());
    }
    let position = |key: &Name| {
        let is_key = |at: &usize| matches!(&values[*at], Value::Key(it) if *it == key.text);
        let (fault, help) = match Vec::from_iter((0..values.len()).filter(is_key))[..] {
            [position] => return Ok(position),
            [] => (
                "lacks",
                "an event has all the keys of the `for each`, or none",
            ),
            _ => ("repeats", "give the event the key only once"),
        };
        let error = Diagnostic::new(
            event.span,
            format!("`{name}` {fault} the key `{}`", key.text),
        );
        Err(error.note(key.span, "it is a key here").help(help))
    };
    level.keys.iter().map(position).collect()
}

/// Keeps the counters and sets that a check reads, and drops the changes to any others.
fn keep_memory(machine: &mut Machine, roles: &Roles) -> Result<(), Diagnostic> {
    // By name, and whether it is a set.
    let (mut read, mut changed) = (IndexMap::new(), BTreeSet::new());
    let cases = machine.inputs.iter().flat_map(|it| &it.cases);
    for action in cases.flat_map(|it| &it.actions) {
        match action {
            Action::Change(change) => drop(changed.insert(target(change))),
            Action::Check { condition, .. } => {
                read.extend(parts(condition).into_iter().filter_map(|it| match it {
                    Condition::Count(name, ..) => Some(((name.text.clone(), false), name.span)),
                    Condition::Contains(name, _) => Some(((name.text.clone(), true), name.span)),
                    _ => None,
                }));
            }
        }
    }
    for (memory @ (name, is_set), span) in &read {
        if !changed.contains(memory) {
            let message = format!("no event of `{}` changes `{name}`", machine.name);
            let help =
                "each policy has its own counters and sets; insert the `do` into this one too";
            return Err(Diagnostic::new(*span, message).help(help));
        }
        match declared(&roles.binding.sets, name).filter(|_| *is_set) {
            Some(element) => machine.sets.push((name.clone(), element)),
            None => machine.counters.push(name.clone()),
        }
    }
    for case in machine.inputs.iter_mut().flat_map(|it| &mut it.cases) {
        case.actions.retain(|it| match it {
            Action::Change(change) => read.contains_key(&target(change)),
            Action::Check { .. } => true,
        });
    }
    Ok(())
}

fn target(change: &Change) -> (String, bool) {
    match change {
        Change::Add(name, _) | Change::Subtract(name, _) | Change::Assign(name, _) => {
            (name.text.clone(), false)
        }
        Change::Insert(name, _) | Change::Remove(name, _) => (name.text.clone(), true),
    }
}

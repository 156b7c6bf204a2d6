//! Makes the level that a map gives.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::alphabet::{Alphabet, Events};
use super::ground::{self, Budget, Fit};
use super::levels::Stage;
use super::values::{Domains, patterns};
use super::words::letters_in;
use super::{Level, Symbol, ties, too_large};
use crate::Diagnostic;
use crate::language::{self, Letter, Regex, TooLarge};
use crate::syntax::{Name, Rule};

pub(super) fn stage(
    (position, parent): (usize, &Stage),
    (name, rules): (&Name, &[Rule]),
    domains: &Domains,
) -> Result<Stage, Diagnostic> {
    let large = |cause| too_large(name, &cause);
    let mut budget = Budget::default();
    let fits = ground::fits(rules, &parent.alphabet, &mut budget)?;
    fits.iter()
        .try_for_each(|it| ties::check_comparisons(it.rule, parent))?;
    let staying = staying(parent, &fits).map_err(large)?;
    let alphabet = Alphabet::new(events(parent, &fits, &staying)?, domains, name)?;

    let mut rules = Vec::new();
    for fit in &fits {
        for instance in &fit.instances {
            let to = fit.image(instance, &alphabet, &mut budget)?;
            rules.push(language::Rule {
                from: instance.from.clone(),
                to,
            });
        }
    }
    complete(&mut rules, parent.alphabet.letters(), |letter| {
        let old = parent.alphabet.symbol(letter);
        let same = || match alphabet.letter(old) {
            Some(letter) => vec![letter],
            None => (0..alphabet.letters())
                .filter(|it| alphabet.symbol(*it).event == old.event)
                .collect(),
        };
        staying.contains(&letter).then(same)
    });

    let image = |of: &language::Automaton| of.map(alphabet.letters(), &rules).map_err(large);
    let level = Level {
        step: Some(name.clone()),
        parents: vec![position],
        alphabet: alphabet.symbols.iter().cloned().collect(),
        origins: origins(parent, &rules, &alphabet),
        language: image(&parent.level.language)?.reduced(),
        ..parent.level.clone()
    };
    let mut longest_first: Vec<_> = fits.iter().map(|it| it.rule).collect();
    longest_first.sort_by_key(|it| Reverse(it.from.len()));
    let spans = |rule: &Rule| -> Vec<_> {
        rule.from
            .iter()
            .map(|it| (it.event.text.clone(), rule.span))
            .collect()
    };
    Ok(Stage {
        rule_spans: longest_first.into_iter().flat_map(spans).collect(),
        level,
        range: image(&parent.range)?.reduced(),
        ties: ties::after_map(parent, &fits, &staying),
        alphabet,
        rules,
    })
}

/// Gives a rule to each letter that has none of its own. One without an image becomes nothing.
fn complete(
    rules: &mut Vec<language::Rule>,
    letters: u32,
    image: impl Fn(Letter) -> Option<Vec<Letter>>,
) {
    let ruled: BTreeSet<_> = rules
        .iter()
        .filter(|it| it.from.len() == 1)
        .map(|it| it.from[0])
        .collect();
    for letter in (0..letters).filter(|it| !ruled.contains(it)) {
        let to = image(letter).map_or(Regex::Sequence(Vec::new()), Regex::Letters);
        rules.push(language::Rule {
            from: vec![letter],
            to,
        });
    }
}

/// The letters that no rule consumes in some word, allowed or not. A check that only ever comes
/// with its event leaves the alphabet when a rule takes the two together.
fn staying(parent: &Stage, fits: &[Fit]) -> Result<BTreeSet<Letter>, TooLarge> {
    let instances = fits.iter().flat_map(|it| &it.instances);
    let erase = |from| language::Rule {
        from,
        to: Regex::Sequence(Vec::new()),
    };
    let mut rules: Vec<_> = instances.map(|it| erase(it.from.clone())).collect();
    let letters = parent.alphabet.letters();
    complete(&mut rules, letters, |letter| Some(vec![letter]));
    Ok(letters_in(&parent.range.map(letters, &rules)?.reduced()))
}

fn events(parent: &Stage, fits: &[Fit], staying: &BTreeSet<Letter>) -> Result<Events, Diagnostic> {
    let mut events = Events::default();
    for fit in fits {
        for pattern in patterns(&fit.rule.to) {
            events.add(&pattern.event.text, fit.event(pattern)?)?;
        }
    }
    for letter in staying {
        let name = &parent.alphabet.symbol(*letter).event;
        let mut event = parent.alphabet.events[name].clone();
        // Beside `check add -> check(x) add(x)`, a lone `add` stays with any value.
        if let Some(made) = events.0.get(name).filter(|_| event.keys.is_empty()) {
            event.keys = vec![None; made.keys.len()];
        }
        events.add(name, event)?;
    }
    Ok(events)
}

fn origins(parent: &Stage, rules: &[language::Rule], alphabet: &Alphabet) -> Vec<Vec<Symbol>> {
    let mut sources = vec![BTreeSet::new(); alphabet.symbols.len()];
    for rule in rules {
        for letter in letters_of(&rule.to) {
            // An event that a longer rule keeps stands for itself, not for its neighbours.
            let event = &alphabet.symbol(letter).event;
            let is_same = |it: &Letter| parent.alphabet.symbol(*it).event == *event;
            let is_kept = rule.from.iter().any(is_same);
            sources[letter as usize].extend(
                rule.from
                    .iter()
                    .copied()
                    .filter(|it| !is_kept || is_same(it)),
            );
        }
    }
    let of = |sources: BTreeSet<Letter>| {
        let all = sources
            .iter()
            .flat_map(|it| &parent.level.origins[*it as usize]);
        all.collect::<BTreeSet<_>>().into_iter().cloned().collect()
    };
    sources.into_iter().map(of).collect()
}

fn letters_of(regex: &Regex) -> Vec<Letter> {
    match regex {
        Regex::Letters(letters) => letters.clone(),
        Regex::Sequence(parts) | Regex::Choice(parts) => {
            parts.iter().flat_map(letters_of).collect()
        }
        Regex::Repeat(inner, ..) | Regex::Omega(inner) => letters_of(inner),
    }
}

//! Finds the forbidden words that a step turns into allowed ones.
//!
//! Only words that stand for an abstract word count. Once `safe_read` has become `check_read read`,
//! nothing stands behind `check_read write`, so the two checks may be merged.

use std::collections::BTreeMap;

use super::levels::Stage;
use super::policy::single;
use super::words::{all_of, everything, only, renumbered};
use crate::Span;
use crate::language::{Automaton, Letter, Regex, Rule, State, StateId, Table, TooLarge, Word};

/// The words that are lost at one step, and first go wrong at one event.
pub(super) struct Loss {
    pub level: usize,
    /// The parent that has the event and the words.
    pub from: usize,
    pub event: String,
    pub words: Automaton,
    pub witness: String,
    pub span: Span,
}

pub(super) fn at(stages: &[Stage], level: usize) -> Result<Vec<Loss>, TooLarge> {
    let stage = &stages[level];
    let mut losses: Vec<Loss> = Vec::new();
    for (operand, &from) in stage.level.parents.iter().enumerate() {
        let parent = &stages[from];
        let lost = match stage.level.parents.len() {
            1 => by_map(parent, stage)?,
            _ => by_shuffle(stages, stage, operand)?,
        };
        let Some(lost) = lost else { continue };
        for (event, words, word) in blame(parent, &lost)? {
            let is_same = |it: &&mut Loss| it.from == from && it.event == event;
            if let Some(known) = losses.iter_mut().find(is_same) {
                known.words = known.words.union(&words)?;
                continue;
            }
            let (witness, span) = explain(parent, stage, &event, &word)?;
            losses.push(Loss {
                level,
                from,
                event,
                words,
                witness,
                span,
            });
        }
    }
    Ok(losses)
}

fn forbidden(stage: &Stage) -> Result<Automaton, TooLarge> {
    Ok(stage
        .range
        .intersection(&stage.level.language.complement()?)?
        .reduced())
}

fn by_map(parent: &Stage, stage: &Stage) -> Result<Option<Automaton>, TooLarge> {
    if only_renames(&stage.rules) {
        return Ok(None);
    }
    let (forbidden, allowed) = (forbidden(parent)?, &stage.level.language);
    let images = forbidden.map(allowed.letters, &stage.rules)?;
    if images.intersection(allowed)?.example().is_none() {
        return Ok(None);
    }
    sources(&forbidden, &stage.rules, allowed).map(Some)
}

/// Whether each letter becomes one letter, and no two the same. That needs no complement.
fn only_renames(rules: &[Rule]) -> bool {
    let mut sources = BTreeMap::new();
    rules
        .iter()
        .all(|rule| match (rule.from.as_slice(), single(&rule.to)) {
            ([from], Some(to)) => to
                .into_iter()
                .all(|it| *sources.entry(it).or_insert(from) == from),
            _ => false,
        })
}

/// The forbidden words of one operand that allowed words of the others can make up for. Only finite
/// ones count, since an unfair shuffle may put off any event for ever.
fn by_shuffle(
    stages: &[Stage],
    stage: &Stage,
    operand: usize,
) -> Result<Option<Automaton>, TooLarge> {
    let mut others: Vec<_> = stage.level.parents.iter().map(|it| &stages[*it]).collect();
    let parent = others.remove(operand);
    let events = &parent.alphabet.events;
    if !others
        .iter()
        .flat_map(|it| it.alphabet.events.keys())
        .any(|it| events.contains_key(it))
    {
        return Ok(None);
    }
    // The operand keeps its own letters, and those of the others come after them.
    let (own, shared) = (parent.alphabet.letters(), stage.alphabet.letters());
    let mut mixed = Automaton {
        letters: own + shared,
        ..finite(forbidden(parent)?)
    };
    for other in others {
        let new: Vec<_> = stage
            .alphabet
            .of(&other.alphabet)
            .iter()
            .map(|it| own + it)
            .collect();
        let other = renumbered(&other.level.language, own + shared, &new);
        mixed = mixed.shuffle(&finite(other))?.reduced();
    }
    let images = stage
        .alphabet
        .of(&parent.alphabet)
        .into_iter()
        .chain(0..shared);
    let images: Vec<_> = images.map(|it| Some(vec![it])).collect();
    let both = mixed.intersection(&stage.level.language.preimage(&images)?)?;
    first_letters(&both, own).map(Some)
}

fn finite(mut language: Automaton) -> Automaton {
    language
        .states
        .iter_mut()
        .for_each(|it| it.is_recurring = false);
    language
}

/// The words of `among` that the rules can turn into a word of `target`.
pub(super) fn sources(
    among: &Automaton,
    rules: &[Rule],
    target: &Automaton,
) -> Result<Automaton, TooLarge> {
    // Each rule keeps its left side and adds its right, in letters that come after the old ones.
    let (old, new) = (among.letters, target.letters);
    let marked = rules.iter().map(|rule| {
        let left = rule.from.iter().map(|it| Regex::Letters(vec![*it]));
        let to = Regex::Sequence(left.chain([shifted(&rule.to, old)]).collect());
        Rule {
            from: rule.from.clone(),
            to,
        }
    });
    let pairs = among.map(old + new, &marked.collect::<Vec<_>>())?;
    let images = (0..old)
        .map(|_| Vec::new())
        .chain((0..new).map(|it| vec![it]));
    let images: Vec<_> = images.map(Some).collect();
    first_letters(&pairs.intersection(&target.preimage(&images)?)?, old)
}

fn shifted(regex: &Regex, by: Letter) -> Regex {
    let all = |parts: &[Regex]| parts.iter().map(|it| shifted(it, by)).collect();
    match regex {
        Regex::Letters(letters) => Regex::Letters(letters.iter().map(|it| it + by).collect()),
        Regex::Sequence(parts) => Regex::Sequence(all(parts)),
        Regex::Choice(parts) => Regex::Choice(all(parts)),
        Regex::Repeat(inner, least, most) => {
            Regex::Repeat(Box::new(shifted(inner, by)), *least, *most)
        }
        Regex::Omega(inner) => Regex::Omega(Box::new(shifted(inner, by))),
    }
}

/// Erases each letter from `kept` on.
fn first_letters(language: &Automaton, kept: u32) -> Result<Automaton, TooLarge> {
    let rule = |letter| Rule {
        from: vec![letter],
        to: if letter < kept {
            Regex::Letters(vec![letter])
        } else {
            Regex::Sequence(Vec::new())
        },
    };
    let rules: Vec<_> = (0..language.letters).map(rule).collect();
    Ok(language.map(kept, &rules)?.reduced())
}

/// Splits lost words by the event at which they go wrong, so that the waiver of one event hides no
/// other. Each part comes with a short word.
fn blame(parent: &Stage, lost: &Automaton) -> Result<Vec<(String, Automaton, Word)>, TooLarge> {
    let table = parent.level.language.table()?;
    let event = |letter: Letter| &parent.alphabet.symbol(letter).event;
    let mut parts = Vec::new();
    for name in parent.alphabet.events.keys() {
        let words = lost.intersection(&stopped_at(&table, |it| event(it) == name))?;
        parts.extend(words.example().map(|word| (name.clone(), words, word)));
    }
    // The rest break no rule at any event, but leave something undone.
    let mut rest = lost.intersection(&prefixes(&table))?;
    while let Some(word) = rest.example() {
        let Some(letter) = debt(&table, &word) else {
            let allowed = parent.level.language.example().unwrap_or_default();
            let first = allowed.prefix.iter().chain(&allowed.cycle).next();
            parts.push((event(first.copied().unwrap_or(0)).clone(), rest, word));
            break;
        };
        let others = (0..lost.letters).filter(|it| event(*it) != event(letter));
        let without = rest.intersection(&all_of(lost.letters, others))?;
        parts.push((
            event(letter).clone(),
            std::mem::replace(&mut rest, without),
            word,
        ));
    }
    Ok(parts)
}

/// The words that the table never stops.
fn prefixes(table: &Table) -> Automaton {
    let state = |row: &Vec<Option<StateId>>| State {
        edges: (0..)
            .zip(row)
            .filter_map(|(letter, next)| Some((letter, (*next)?)))
            .collect(),
        is_final: true,
        is_recurring: true,
    };
    Automaton {
        letters: table.next[0].len() as u32,
        starts: vec![0],
        states: table.next.iter().map(state).collect(),
    }
}

/// The words that the table stops at one of some letters.
fn stopped_at(table: &Table, is_wanted: impl Fn(Letter) -> bool) -> Automaton {
    let mut words = prefixes(table);
    let (letters, stopped) = (words.letters, words.states.len() as StateId);
    for (state, row) in words.states.iter_mut().zip(&table.next) {
        (state.is_final, state.is_recurring) = (false, false);
        let stops = (0..letters).filter(|it| row[*it as usize].is_none() && is_wanted(*it));
        state.edges.extend(stops.map(|it| (it, stopped)));
        state.edges.sort_unstable();
    }
    let mut last = everything(letters).states.remove(0);
    last.edges.iter_mut().for_each(|it| it.1 = stopped);
    words.states.push(last);
    words
}

/// The last letter that takes a word from where it may end to where it may not.
fn debt(table: &Table, word: &Word) -> Option<Letter> {
    let (mut state, mut debt) = (0, word.cycle.first().copied());
    for &letter in word.prefix.iter().chain(&word.cycle) {
        let next = table.next[state][letter as usize]? as usize;
        if table.may_end[state] && !table.may_end[next] {
            debt = Some(letter);
        }
        state = next;
    }
    debt
}

/// What becomes of a lost word, and the rule that is most likely at fault.
fn explain(
    parent: &Stage,
    stage: &Stage,
    event: &str,
    word: &Word,
) -> Result<(String, Span), TooLarge> {
    let (before, after) = (&parent.level, &stage.level);
    let (forbidden, step) = (
        before.spell(word),
        after.step.as_ref().unwrap_or(&after.policy),
    );
    if after.parents.len() > 1 {
        let witness =
            format!("the forbidden `{forbidden}` is allowed among the other side's events");
        return Ok((witness, step.span));
    }
    let letters = after.language.letters;
    let images = only(before.language.letters, word).map(letters, &stage.rules)?;
    let image = images
        .intersection(&after.language)?
        .example()
        .unwrap_or_default();
    let twins = sources(&before.language, &stage.rules, &only(letters, &image))?;
    let twin = twins.example().unwrap_or_default();
    let witness = if image == Word::default() && *word != Word::default() {
        format!("the forbidden `{forbidden}` becomes nothing")
    } else {
        let (twin, image) = (before.spell(&twin), after.spell(&image));
        format!("the forbidden `{forbidden}` and the allowed `{twin}` both become `{image}`")
    };
    let involved = [word, &twin]
        .into_iter()
        .flat_map(|it| it.prefix.iter().chain(&it.cycle));
    let involved = involved.map(|it| parent.alphabet.symbol(*it).event.as_str());
    let rule = [event]
        .into_iter()
        .chain(involved)
        .find_map(|it| stage.rule_spans.get(it));
    Ok((witness, rule.copied().unwrap_or(step.span)))
}

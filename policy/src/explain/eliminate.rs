//! Looks for a short regex of a language, by taking the states out of its automaton one by one.

use std::collections::BTreeMap;

use super::diagram::Diagram;
use crate::language::{Automaton, Regex};

const MOST_STATES: usize = 80;
/// Of the letter sets in a regex.
const MOST_SIZE: usize = 200;
const EMPTY: Regex = Regex::Sequence(Vec::new());

/// Each has been checked to give exactly the language, finite words and infinite ones.
pub fn regexes(language: &Automaton, diagram: &Diagram) -> Vec<Regex> {
    let is_within = |one: &Automaton, other: &Automaton| matches!(one.difference(other), Ok(None));
    let is_exact = |regex: &Regex| {
        Automaton::from_regex(language.letters, regex)
            .is_ok_and(|it| is_within(&it, language) && is_within(language, &it))
    };
    let each = [diagram, &Diagram::of_automaton(language)].map(finite_words);
    let mut finite: Vec<_> = each.into_iter().flatten().collect();
    finite.dedup();
    let exact = |it: Regex| [for_ever(&it), it].into_iter().find(is_exact);
    finite
        .into_iter()
        .filter_map(exact)
        .map(with_plus)
        .collect()
}

/// With `a+` for `a a*`.
fn with_plus(regex: Regex) -> Regex {
    match regex {
        Regex::Letters(_) => regex,
        Regex::Choice(parts) => Regex::Choice(parts.into_iter().map(with_plus).collect()),
        Regex::Repeat(body, least, most) => Regex::Repeat(Box::new(with_plus(*body)), least, most),
        Regex::Omega(body) => Regex::Omega(Box::new(with_plus(*body))),
        Regex::Sequence(parts) => {
            let mut done = Vec::new();
            for mut part in parts.into_iter().map(with_plus) {
                if let Regex::Repeat(body, least @ 0, None) = &mut part
                    && done.ends_with(&steps(body))
                {
                    done.truncate(done.len() - steps(body).len());
                    *least = 1;
                }
                done.push(part);
            }
            sequence(done)
        }
    }
}

/// With `^w` for each `*` that nothing follows.
fn for_ever(regex: &Regex) -> Regex {
    match regex {
        Regex::Repeat(body, 0, None) => Regex::Omega(body.clone()),
        Regex::Repeat(body, 0, Some(1)) if for_ever(body) != **body => {
            Regex::Choice(vec![EMPTY, for_ever(body)])
        }
        Regex::Choice(parts) => Regex::Choice(parts.iter().map(for_ever).collect()),
        Regex::Sequence(parts) => match parts.split_last() {
            Some((last, rest)) => Regex::Sequence([rest, &[for_ever(last)]].concat()),
            None => EMPTY,
        },
        _ => regex.clone(),
    }
}

fn finite_words(diagram: &Diagram) -> Option<Regex> {
    let count = diagram.places.len();
    if count > MOST_STATES {
        return None;
    }
    let (entry, exit) = (count, count + 1);
    let mut arrows = BTreeMap::new();
    for (from, place) in diagram.places.iter().enumerate() {
        let each = place.arrows.iter();
        arrows.extend(each.map(|(to, letters)| ((from, *to), Regex::Letters(letters.clone()))));
        arrows.extend(place.is_start.then_some(((entry, from), EMPTY)));
        arrows.extend(place.may_end.then_some(((from, exit), EMPTY)));
    }
    let mut left: Vec<_> = (0..count).collect();
    // The starts go last, which gives the form `(round)* rest`.
    let cost = |state: usize, arrows: &BTreeMap<(usize, usize), _>| {
        let into = arrows.keys().filter(|it| it.1 == state && it.0 != state);
        let out = arrows.keys().filter(|it| it.0 == state && it.1 != state);
        (diagram.places[state].is_start, into.count() * out.count())
    };
    while let Some(at) = (0..left.len()).min_by_key(|it| cost(left[*it], &arrows)) {
        let state = left.remove(at);
        let stay = arrows.remove(&(state, state)).map_or(EMPTY, star);
        let (near, far): (BTreeMap<_, _>, _) = arrows
            .into_iter()
            .partition(|it| it.0.0 == state || it.0.1 == state);
        arrows = far;
        for (&(from, _), into) in near.iter().filter(|it| it.0.1 == state) {
            for (&(_, to), out) in near.iter().filter(|it| it.0.0 == state) {
                let mut way = sequence([into, &stay, out].into_iter().flat_map(steps));
                if let Some(other) = arrows.remove(&(from, to)) {
                    way = choice(&other, &way);
                }
                arrows.insert((from, to), way);
            }
        }
        if arrows.values().map(size).sum::<usize>() > 4 * MOST_SIZE {
            return None;
        }
    }
    arrows
        .remove(&(entry, exit))
        .filter(|it| size(it) <= MOST_SIZE)
}

fn size(regex: &Regex) -> usize {
    match regex {
        Regex::Letters(_) => 1,
        Regex::Sequence(parts) | Regex::Choice(parts) => parts.iter().map(size).sum(),
        Regex::Repeat(body, ..) | Regex::Omega(body) => size(body),
    }
}

fn steps(regex: &Regex) -> Vec<Regex> {
    match regex {
        Regex::Sequence(parts) => parts.clone(),
        _ => vec![regex.clone()],
    }
}

fn star(body: Regex) -> Regex {
    match body {
        Regex::Repeat(inner, 0, _) => star(*inner),
        _ => Regex::Repeat(Box::new(body), 0, None),
    }
}

fn sequence(parts: impl IntoIterator<Item = Regex>) -> Regex {
    let mut parts: Vec<_> = parts.into_iter().collect();
    if parts.len() == 1 {
        return parts.remove(0);
    }
    Regex::Sequence(parts)
}

fn alternatives(regex: &Regex) -> Vec<Regex> {
    match regex {
        Regex::Choice(parts) => parts.clone(),
        Regex::Repeat(body, 0, Some(1)) => [alternatives(body), vec![EMPTY]].concat(),
        _ => vec![regex.clone()],
    }
}

fn choice(left: &Regex, right: &Regex) -> Regex {
    let mut parts = alternatives(left);
    for new in alternatives(right) {
        let merged = |(at, old)| Some((at, merge(old, &new)?));
        match parts.iter().enumerate().find_map(merged) {
            Some((at, merged)) => parts[at] = merged,
            None => parts.push(new),
        }
    }
    let is_optional = parts.contains(&EMPTY);
    parts.retain(|it| *it != EMPTY);
    let whole = match parts.len() {
        0 => return EMPTY,
        1 => parts.remove(0),
        _ => Regex::Choice(parts),
    };
    match (is_optional, &steps(&whole)[..]) {
        (false, _) | (true, [Regex::Repeat(_, 0, _)]) => whole,
        // `(a a*)?` is `a*`.
        (true, [once @ .., last @ Regex::Repeat(body, 0, None)]) if steps(body) == once => {
            last.clone()
        }
        (true, _) => Regex::Repeat(Box::new(whole), 0, Some(1)),
    }
}

/// One alternative for two, if they begin or end alike.
fn merge(left: &Regex, right: &Regex) -> Option<Regex> {
    if let (Regex::Letters(left), Regex::Letters(right)) = (left, right) {
        let mut letters = [&left[..], right].concat();
        letters.sort_unstable();
        letters.dedup();
        return Some(Regex::Letters(letters));
    }
    let (left, right) = (steps(left), steps(right));
    let is_same = |it: &(&Regex, &Regex)| it.0 == it.1;
    let head = left.iter().zip(&right).take_while(is_same).count();
    let ends = left[head..].iter().rev().zip(right[head..].iter().rev());
    let tail = ends.take_while(is_same).count();
    if head + tail == 0 {
        return None;
    }
    let middle = |it: &[Regex]| sequence(it[head..it.len() - tail].to_vec());
    let middle = steps(&choice(&middle(&left), &middle(&right)));
    Some(sequence(
        [&left[..head], &middle, &left[left.len() - tail..]].concat(),
    ))
}

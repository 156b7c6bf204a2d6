use orhalt_policy::language::{Automaton, Regex, Word};

use crate::oracle::{Graph, Places, ends, has, repeats, step, word};
use crate::random::{self, for_seeds};

pub fn text(letters: &str) -> Regex {
    Regex::Sequence(
        word(letters)
            .prefix
            .into_iter()
            .map(|it| Regex::Letters(vec![it]))
            .collect(),
    )
}

pub fn repeat(part: Regex, least: u32, most: Option<u32>) -> Regex {
    Regex::Repeat(Box::new(part), least, most)
}

pub fn star(part: Regex) -> Regex {
    repeat(part, 0, None)
}

pub fn omega(part: Regex) -> Regex {
    Regex::Omega(Box::new(part))
}

pub fn sequence<const N: usize>(letters: u32, parts: [Regex; N]) -> Automaton {
    Automaton::from_regex(letters, &Regex::Sequence(parts.into())).unwrap()
}

#[track_caller]
pub fn check(automaton: &Automaton, accepted: &[&str], rejected: &[&str]) {
    for text in accepted.iter().chain(rejected) {
        assert_eq!(
            has(automaton, &word(text)),
            accepted.contains(text),
            "`{text}`"
        );
    }
}

fn has_omega(regex: &Regex) -> bool {
    match regex {
        Regex::Letters(_) => false,
        Regex::Sequence(parts) | Regex::Choice(parts) => parts.iter().any(has_omega),
        Regex::Repeat(part, ..) => has_omega(part),
        Regex::Omega(_) => true,
    }
}

/// Whether the rest of the word can be spent in one loop. If `is_closed`, that may be a `*`.
fn stays(regex: &Regex, word: &Word, from: &Places, is_closed: bool) -> bool {
    let (part, most, is_endless) = match regex {
        Regex::Letters(_) => return false,
        Regex::Choice(parts) => return parts.iter().any(|it| stays(it, word, from, is_closed)),
        Regex::Sequence(parts) => {
            let mut from = from.clone();
            return parts.iter().any(|it| {
                let next = ends(it, word, &from);
                stays(it, word, &std::mem::replace(&mut from, next), is_closed)
            });
        }
        Regex::Repeat(part, _, most) => (part, *most, is_closed && most.is_none()),
        Regex::Omega(part) => (part, None, true),
    };
    let from = repeats(part, 0, most.map(|it| it - 1), word, from);
    let round = |&at: &usize| {
        let ends = ends(part, word, &[(at, false)].into());
        ends.into_iter()
            .map(|(to, has_read)| (u8::from(has_read), to))
            .collect()
    };
    stays(part, word, &from, is_closed)
        || is_endless && Graph::new(from.iter().map(|it| it.0), round).has_cycle(1, 0)
}

#[test]
fn a_regex_has_the_words_of_its_definition() {
    for_seeds(200, |rng| {
        let may_have_omega = rng.bool();
        let regex = random::regex(rng, 3, 3, may_have_omega);
        let automaton = Automaton::from_regex(3, &regex).unwrap();
        let start = [(0, false)].into();
        for word in random::words(rng, 3, 18) {
            let expected = stays(&regex, &word, &start, !has_omega(&regex))
                || ends(&regex, &word, &start)
                    .iter()
                    .any(|it| step(&word, it.0).is_none());
            assert_eq!(has(&automaton, &word), expected, "{regex:?} {word:?}");
        }
    });
}

#[test]
fn only_a_regex_without_omega_may_stay_in_a_star() {
    check(
        &sequence(2, [star(text("a")), text("b")]),
        &["b", "aab", "(a)"],
        &["a", "(b)"],
    );
    check(
        &sequence(2, [star(text("a")), omega(text("b"))]),
        &["a", "ab", "a(b)"],
        &["(a)"],
    );
}

#[test]
fn a_star_that_cannot_be_completed_gives_no_infinite_word() {
    assert_eq!(
        sequence(1, [star(text("a")), Regex::Letters(Vec::new())]).example(),
        None
    );
    assert_eq!(
        sequence(1, [star(text("a")), Regex::Choice(Vec::new())]).example(),
        None
    );
}

#[test]
fn empty_rounds_do_not_count_as_recurring() {
    let round = star(Regex::Sequence(vec![star(text("a")), text("b")]));
    check(
        &sequence(2, [omega(round)]),
        &["", "ab", "(ab)"],
        &["(a)", "b(a)"],
    );
}

#[test]
fn a_protocol_gets_the_states_that_one_would_draw() {
    let round = Regex::Sequence(vec![text("a"), star(text("b")), text("c")]);
    assert_eq!(sequence(3, [omega(round)]).states.len(), 2);
}

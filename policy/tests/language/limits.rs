use orhalt_policy::language::{Automaton, MOST_LETTERS, MOST_STATES, Regex, State};

use crate::oracle::has;
use crate::regexes::{repeat, sequence, star, text};

fn refusal(regex: &Regex) -> String {
    Automaton::from_regex(2, regex).unwrap_err().0
}

/// Counts the letter modulo `count`, and ignores the other one.
fn counter(letter: u32, count: u32) -> Automaton {
    let state = |id| State {
        edges: vec![(letter, (id + 1) % count), (1 - letter, id)],
        is_final: id == 0,
        is_recurring: true,
    };
    Automaton {
        letters: 2,
        starts: vec![0],
        states: (0..count).map(state).collect(),
    }
}

/// The words with an `a` so many letters before the end.
fn looks_back(letters: u32, count: u32) -> Automaton {
    let any = || Regex::Letters((0..letters).collect());
    sequence(
        letters,
        [star(any()), text("a"), repeat(any(), count, Some(count))],
    )
}

#[test]
fn huge_repeats_are_refused() {
    let message = format!("the regular expression needs more than {MOST_STATES} states");
    assert_eq!(
        refusal(&repeat(text("a"), 4_000_000_000, Some(4_000_000_000))),
        message
    );
    assert_eq!(
        refusal(&(0..9).fold(text(""), |it, _| repeat(it, 9, Some(9)))),
        message
    );
    assert_eq!(
        sequence(2, [repeat(text("a"), 500, Some(500))])
            .states
            .len(),
        501
    );
}

#[test]
fn nesting_is_free_up_to_its_limit() {
    let nested = |depth| (0..depth).fold(text("a"), |it, _| repeat(it, 1, None));
    assert_eq!(sequence(2, [nested(400)]).states.len(), 2);
    assert!(refusal(&nested(600)).contains("nested more than 500 deep"));
}

#[test]
fn too_many_letters_are_refused() {
    assert!(Automaton::from_regex(MOST_LETTERS as u32, &text("a")).is_ok());
    let error = Automaton::from_regex(MOST_LETTERS as u32 + 1, &text("a")).unwrap_err();
    assert!(error.0.contains("letters"), "{error}");
}

#[test]
fn an_exponential_table_is_refused() {
    let error = looks_back(2, 30).table().unwrap_err();
    assert_eq!(
        error.0,
        format!("the monitor's table needs more than {MOST_STATES} states")
    );
    assert_eq!(looks_back(2, 5).table().unwrap().next.len(), 64);
}

#[test]
fn inclusion_needs_no_table() {
    let large = looks_back(2, 30);
    let any = || Regex::Letters(vec![0, 1]);
    let fewer = sequence(2, [star(any()), text("ab"), repeat(any(), 29, Some(29))]);
    assert_eq!(fewer.difference(&large).unwrap(), None);
    let word = large.difference(&fewer).unwrap().unwrap();
    assert!(has(&large, &word) && !has(&fewer, &word));
}

#[test]
fn letters_that_behave_alike_count_as_one() {
    let table = looks_back(1_000, 6).table().unwrap();
    assert_eq!((table.next.len(), table.next[0].len()), (128, 1_000));
}

#[test]
#[ignore = "takes some seconds without optimisation"]
fn large_products_are_refused() {
    assert!(counter(0, 1_000).intersection(&counter(1, 1_000)).is_err());
    assert!(counter(0, 1_000).shuffle(&counter(1, 1_000)).is_err());
    assert!(looks_back(2, 30).complement().is_err());
    assert_eq!(
        counter(0, 100)
            .intersection(&counter(1, 100))
            .unwrap()
            .states
            .len(),
        10_000
    );
}

use std::collections::BTreeSet;

use orhalt_policy::language::{Automaton, Regex, Table, Word};

use crate::oracle::{Graph, after, has, is_useful, step};
use crate::random::{self, for_seeds};
use crate::regexes::{check, omega, repeat, sequence, star, text};

fn next(table: &Table, row: Option<u32>, letter: u32) -> Option<u32> {
    table.next[row? as usize][letter as usize]
}

fn lets_through(table: &Table, word: &Word) -> bool {
    let runs = Graph::new([(0, 0)].into_iter(), |&(row, at)| {
        let next =
            step(word, at).and_then(|(letter, at)| Some((next(table, Some(row), letter)?, at)));
        next.map(|it| (1, it)).into_iter().collect()
    });
    runs.has_cycle(1, 0)
}

#[test]
fn a_table_has_the_prefixes_and_no_two_rows_alike() {
    for_seeds(120, |rng| {
        let automaton = random::automaton(rng, 3, 6);
        let table = automaton.table().unwrap();
        let count = automaton.states.len() as u32;
        let useful: BTreeSet<_> = (0..count).filter(|&it| is_useful(&automaton, it)).collect();
        let start: BTreeSet<_> = automaton.starts.iter().copied().collect();
        let pairs = Graph::new([(0, start)].into_iter(), |(row, set)| {
            let may_end = set.iter().any(|&it| automaton.states[it as usize].is_final);
            assert_eq!(table.may_end[*row as usize], may_end, "{automaton:?}");
            let pair = |letter| {
                let set: BTreeSet<_> = set
                    .iter()
                    .flat_map(|&it| after(&automaton, it, letter))
                    .collect();
                let row = next(&table, Some(*row), letter);
                assert_eq!(row.is_none(), set.is_disjoint(&useful), "{automaton:?}");
                Some((0, (row?, set)))
            };
            (0..3).filter_map(pair).collect()
        });
        let rows: BTreeSet<_> = pairs.nodes.iter().map(|it| it.0).collect();
        assert_eq!(rows.len(), table.next.len());

        let verdict = |row: Option<u32>| row.map(|it| table.may_end[it as usize]);
        for (a, b) in rows.iter().flat_map(|&a| (0..a).map(move |b| (a, b))) {
            let pairs = Graph::new([[Some(a), Some(b)]].into_iter(), |pair| {
                let letters = (0..3).filter(|_| verdict(pair[0]) == verdict(pair[1]));
                letters
                    .map(|letter| (0, pair.map(|it| next(&table, it, letter))))
                    .collect()
            });
            assert!(
                pairs
                    .nodes
                    .iter()
                    .any(|it| verdict(it[0]) != verdict(it[1])),
                "{automaton:?}"
            );
        }
    });
}

#[test]
fn the_empty_language_has_one_row_that_allows_nothing() {
    let table = Automaton {
        letters: 2,
        ..Automaton::default()
    }
    .table()
    .unwrap();
    assert_eq!(
        table,
        Table {
            next: vec![vec![None, None]],
            may_end: vec![false]
        }
    );
}

#[test]
fn only_the_latest_deadline_is_remembered() {
    let any = || Regex::Letters(vec![0, 1]);
    let within = sequence(2, [star(any()), text("a"), repeat(any(), 0, Some(30))]);
    assert_eq!(within.table().unwrap().next.len(), 32);
    assert!(within.complement().unwrap().states.len() <= 32);
}

#[test]
fn stalls_are_what_the_table_lets_through_wrongly() {
    for_seeds(120, |rng| {
        let automaton = random::automaton(rng, 3, 5);
        let (table, stalls) = (automaton.table().unwrap(), automaton.stalls().unwrap());
        let example = stalls.as_ref().map(|it| it.example().unwrap());
        for word in random::words(rng, 3, 15).into_iter().chain(example) {
            let expected = lets_through(&table, &word) && !has(&automaton, &word);
            let found = stalls.as_ref().is_some_and(|it| has(it, &word));
            assert_eq!(found, expected, "{automaton:?} {word:?}");
        }
    });
}

#[test]
fn only_a_promise_can_stall() {
    let round = || Regex::Sequence(vec![text("a"), star(text("b")), text("c")]);
    assert_eq!(sequence(3, [star(round())]).stalls().unwrap(), None);
    let stalls = sequence(3, [omega(round())]).stalls().unwrap().unwrap();
    check(&stalls, &["a(b)", "aca(b)"], &["(abc)", "(b)", "a"]);
}

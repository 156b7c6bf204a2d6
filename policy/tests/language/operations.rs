use orhalt_policy::language::{Automaton, Regex, State, Word};

use crate::oracle::{Graph, after, has, is_useful, step, word};
use crate::random::{self, for_seeds};
use crate::regexes::{check, omega, sequence, star, text};

#[test]
fn membership_and_reduction_keep_to_the_definition() {
    for_seeds(150, |rng| {
        let automaton = random::automaton(rng, 3, 7);
        let (reduced, infinite) = (automaton.reduced(), automaton.infinite_part());
        assert!(reduced.states.len() <= automaton.states.len());
        assert!((0..reduced.states.len()).all(|it| is_useful(&reduced, it as u32)));
        for word in random::words(rng, 3, 12) {
            let expected = has(&automaton, &word);
            assert_eq!(automaton.accepts(&word), expected, "{automaton:?} {word:?}");
            assert_eq!(has(&reduced, &word), expected, "{automaton:?} {word:?}");
            assert_eq!(has(&infinite, &word), expected && !word.cycle.is_empty());
        }
    });
}

#[test]
fn an_example_is_accepted_and_no_finite_word_is_shorter() {
    for_seeds(150, |rng| {
        let automaton = random::automaton(rng, 2, 6);
        let Some(example) = automaton.example() else {
            return assert!(!automaton.starts.iter().any(|&it| is_useful(&automaton, it)));
        };
        assert!(has(&automaton, &example), "{automaton:?}");
        for word in random::words(rng, 2, 12)
            .iter()
            .filter(|it| it.cycle.is_empty())
        {
            let is_better = !example.cycle.is_empty() || word.prefix.len() < example.prefix.len();
            assert!(
                !(is_better && has(&automaton, word)),
                "{automaton:?} {word:?}"
            );
        }
    });
}

#[test]
fn union_and_intersection_are_or_and_and() {
    for_seeds(100, |rng| {
        let [left, right] = [(); 2].map(|()| random::automaton(rng, 3, 4));
        let (union, both) = (
            left.union(&right).unwrap(),
            left.intersection(&right).unwrap(),
        );
        for word in random::words(rng, 3, 15) {
            let (a, b) = (has(&left, &word), has(&right, &word));
            let found = (has(&union, &word), has(&both, &word));
            assert_eq!(found, (a || b, a && b), "{left:?} {right:?} {word:?}");
        }
    });
}

#[test]
fn a_complement_has_exactly_the_other_words() {
    for_seeds(150, |rng| {
        let letters = rng.u32(2..4);
        let automaton = random::automaton(rng, letters, 6);
        let complement = automaton.complement().unwrap();
        assert_eq!(
            automaton.intersection(&complement).unwrap().example(),
            None,
            "{automaton:?}"
        );
        for word in random::words(rng, letters, 18) {
            assert_ne!(
                has(&complement, &word),
                has(&automaton, &word),
                "{automaton:?} {word:?}"
            );
        }
    });
}

#[test]
fn runs_that_recur_rarely_are_told_apart() {
    for_seeds(150, |rng| {
        // Each state has a way on by each letter, so that many runs live side by side.
        let count = rng.u32(3..7);
        let state = |id| State {
            edges: [0, 1, rng.u32(..2)].map(|it| (it, rng.u32(..count))).into(),
            is_final: false,
            is_recurring: id == 1 || rng.u8(..6) == 0,
        };
        let states = (0..count).map(state).collect();
        let automaton = Automaton {
            letters: 2,
            starts: vec![0],
            states,
        };
        let complement = automaton.complement().unwrap();
        assert_eq!(
            automaton.intersection(&complement).unwrap().example(),
            None,
            "{automaton:?}"
        );
        for word in random::words(rng, 2, 9) {
            assert_ne!(
                has(&complement, &word),
                has(&automaton, &word),
                "{automaton:?} {word:?}"
            );
        }
    });
}

#[test]
fn an_old_run_does_not_give_way_to_an_abler_new_one() {
    let settled = Regex::Choice(vec![omega(text("a")), omega(text("c"))]);
    let settles = sequence(3, [star(Regex::Letters(vec![0, 1])), text("a"), settled]);
    check(
        &settles.complement().unwrap(),
        &["(ab)", "(c)"],
        &["(a)", "ba(c)"],
    );
}

#[test]
fn a_difference_is_found_if_there_is_one() {
    let mut outcomes = [0; 3];
    for_seeds(200, |rng| {
        let right = random::automaton(rng, 2, 6);
        // A near twin often has the same finite words and prefixes, and differs only in the limit.
        let mut left = if rng.bool() {
            right.clone()
        } else {
            random::automaton(rng, 2, 4)
        };
        left.states
            .iter_mut()
            .for_each(|it| it.is_recurring ^= rng.u8(..3) == 0);
        let found = left.difference(&right).unwrap();
        let differs = |word: &Word| has(&left, word) && !has(&right, word);
        let other = left
            .intersection(&right.complement().unwrap())
            .unwrap()
            .example();
        let shape = |word: &Word| word.cycle.is_empty().then_some(word.prefix.len());
        assert_eq!(
            found.as_ref().map(shape),
            other.as_ref().map(shape),
            "{left:?} {right:?}"
        );
        match &found {
            Some(word) => assert!(differs(word), "{left:?} {right:?}"),
            None => assert!(
                !random::words(rng, 2, 18).iter().any(differs),
                "{left:?} {right:?}"
            ),
        }
        outcomes[found.map_or(0, |it| 1 + usize::from(it.cycle.is_empty()))] += 1;
    });
    assert!(outcomes.iter().all(|&it| it > 10), "{outcomes:?}");
}

#[test]
fn a_witness_is_written_in_its_shortest_form() {
    let any = || Regex::Letters(vec![0, 1]);
    let all = sequence(2, [star(any())]).infinite_part();
    let often_b = sequence(
        2,
        [omega(Regex::Sequence(vec![star(text("a")), text("b")]))],
    );
    assert_eq!(all.difference(&often_b).unwrap(), Some(word("(a)")));
    assert_eq!(often_b.infinite_part().difference(&all).unwrap(), None);
    let long = sequence(2, [text("abab"), omega(text("abab"))]).infinite_part();
    assert_eq!(long.example(), Some(word("(ab)")));
}

fn is_shuffle(sides: [&Automaton; 2], word: &Word) -> bool {
    let [left, right] = sides;
    let state = |side: usize, id: u32| &sides[side].states[id as usize];
    let useful = sides.map(|it| {
        (0..it.states.len() as u32)
            .map(|id| is_useful(it, id))
            .collect::<Vec<_>>()
    });
    let starts = left
        .starts
        .iter()
        .flat_map(|&a| right.starts.iter().map(move |&b| ([a, b], 0)));
    // Marks 1 and 2 say which side moves, and 4 and 8 that it recurs.
    let runs = Graph::new(starts, |&(ids, at)| {
        let Some((letter, next)) = step(word, at) else {
            return Vec::new();
        };
        let mut edges = Vec::new();
        for side in (0..2).filter(|side| useful[1 - side][ids[1 - side] as usize]) {
            for to in after(sides[side], ids[side], letter) {
                let mut ids = ids;
                ids[side] = to;
                edges.push((
                    if state(side, to).is_recurring { 5 } else { 1 } << side,
                    (ids, next),
                ));
            }
        }
        edges
    });
    let ends = |&([a, b], at): &([u32; 2], usize)| {
        state(0, a).is_final && state(1, b).is_final && step(word, at).is_none()
    };
    runs.nodes.iter().any(ends)
        || runs.has_cycle(12, 0)
        || runs.has_cycle(4, 2)
        || runs.has_cycle(8, 1)
}

#[test]
fn a_shuffle_has_each_interleaving() {
    for_seeds(100, |rng| {
        let [left, right] = [(); 2].map(|()| random::automaton(rng, 4, 3));
        let shuffle = left.shuffle(&right).unwrap();
        for word in random::words(rng, 4, 15) {
            let expected = is_shuffle([&left, &right], &word);
            assert_eq!(
                has(&shuffle, &word),
                expected,
                "{left:?} {right:?} {word:?}"
            );
        }
    });
}

#[test]
fn a_side_of_a_shuffle_may_starve_but_not_stall() {
    let waits = sequence(3, [star(text("a")), omega(text("b"))]);
    let shuffle = waits.shuffle(&sequence(3, [omega(text("c"))])).unwrap();
    check(
        &shuffle,
        &["a(c)", "a(bc)", "ac(b)", "acb"],
        &["(ac)", "c(a)", "bca"],
    );
}

use orhalt_policy::language::{Automaton, Letter, Regex, Rule, Word};

use crate::oracle::{Graph, after, ends, has, step, word};
use crate::random::{self, for_seeds};
use crate::regexes::{check, omega, sequence, star, text};

/// The longest left side of a random rule.
const WINDOW: usize = 3;

/// Each way to fill a window over two letters. One that is not full is the end of the word.
fn windows(kept: &[Letter]) -> Vec<Vec<Letter>> {
    let longer = (0..2)
        .filter(|_| kept.len() < WINDOW)
        .flat_map(|it| windows(&[kept, &[it]].concat()));
    longer.chain([kept.to_vec()]).collect()
}

/// Guesses the source word a window ahead, so that the longest rule can simply be looked up.
fn is_image(source: &Automaton, rules: &[Rule], word: &Word) -> bool {
    let state = |id: u32| &source.states[id as usize];
    let starts = source
        .starts
        .iter()
        .flat_map(|&id| windows(&[]).into_iter().map(move |it| (id, it, 0)));
    // Mark 1 says that the source recurs, and 2 that a letter is written.
    let runs = Graph::new(starts, |(id, window, at)| {
        let fitting = || rules.iter().filter(|it| window.starts_with(&it.from));
        let Some(length) = fitting().map(|it| it.from.len()).max() else {
            return Vec::new();
        };
        let (read, kept) = window.split_at(length);
        let mut states = vec![(*id, 0)];
        for &letter in read {
            let next = states.iter().flat_map(|&(id, mark)| {
                after(source, id, letter)
                    .map(move |to| (to, mark | u8::from(state(to).is_recurring)))
            });
            states = next.collect();
            states.sort_unstable();
            states.dedup();
        }
        let next = if window.len() == WINDOW {
            windows(kept)
        } else {
            vec![kept.to_vec()]
        };
        let mut edges = Vec::new();
        for rule in fitting().filter(|it| it.from.len() == length) {
            for (at, has_written) in ends(&rule.to, word, &[(*at, false)].into()) {
                for &(id, mark) in &states {
                    let marks = mark | (2 * u8::from(has_written));
                    edges.extend(next.iter().map(|it| (marks, (id, it.clone(), at))));
                }
            }
        }
        // Only at the end of the word does silence count.
        edges
            .iter_mut()
            .for_each(|it| it.0 |= 2 * u8::from(step(word, *at).is_none()));
        edges
    });
    let is_end = |(id, window, at): &(u32, Vec<Letter>, usize)| {
        state(*id).is_final && window.is_empty() && step(word, *at).is_none()
    };
    runs.nodes.iter().any(is_end) || runs.has_cycle(3, 0)
}

#[test]
fn an_image_has_the_words_of_its_definition() {
    for_seeds(60, |rng| {
        let source = random::automaton(rng, 2, 3);
        let mut sides = vec![vec![0], vec![1]];
        sides.extend((0..rng.u8(..4)).map(|_| random::letters(rng, 2, 1..WINDOW + 1)));
        let rule = |from| {
            let to = if rng.u8(..4) == 0 {
                text("")
            } else {
                random::regex(rng, 3, 1, false)
            };
            Rule { from, to }
        };
        let rules: Vec<_> = sides.into_iter().map(rule).collect();
        let image = source.map(3, &rules).unwrap();
        for word in random::words(rng, 3, 9)
            .into_iter()
            .chain(image.infinite_part().example())
        {
            let expected = is_image(&source, &rules, &word);
            assert_eq!(
                has(&image, &word),
                expected,
                "{source:?} {rules:?} {word:?}"
            );
        }
    });
}

fn rules(pairs: &[(&str, &str)]) -> Vec<Rule> {
    pairs
        .iter()
        .map(|(from, to)| Rule {
            from: word(from).prefix,
            to: text(to),
        })
        .collect()
}

#[test]
fn the_longest_rule_wins_and_a_near_miss_is_read_again() {
    let rules = rules(&[("a", "a"), ("b", "b"), ("aab", "c"), ("ba", "d")]);
    let image = |source| sequence(2, [text(source)]).map(4, &rules).unwrap();
    check(&image("aaaba"), &["aca"], &["aaaba", "aaad"]);
    check(&image("aa"), &["aa"], &["c"]);
    check(&image("baab"), &["dab"], &["bc"]);
}

#[test]
fn an_infinite_word_whose_tail_is_erased_becomes_finite() {
    let rules = rules(&[("a", "a"), ("b", "")]);
    let image = |source: Automaton| source.infinite_part().map(1, &rules).unwrap();
    check(
        &image(sequence(2, [text("a"), omega(text("b"))])),
        &["a"],
        &["", "(a)"],
    );
    let waits = Regex::Sequence(vec![star(text("b")), text("a")]);
    check(&image(sequence(2, [omega(waits)])), &["(a)"], &["", "a"]);
}

#[test]
fn a_loop_in_a_right_side_is_left_in_the_end() {
    let to = Regex::Sequence(vec![star(text("a")), text("b")]);
    let image = sequence(1, [omega(text("a"))])
        .map(2, &[Rule { from: vec![0], to }])
        .unwrap();
    check(&image, &["aab", "(aab)"], &["(a)", "b(a)", "a"]);
}

#[test]
fn a_preimage_has_the_words_whose_images_are_accepted() {
    for_seeds(150, |rng| {
        let target = random::automaton(rng, 3, 5);
        let images: Vec<_> = (0..4)
            .map(|_| (rng.u8(..8) > 0).then(|| random::letters(rng, 3, 0..3)))
            .collect();
        let preimage = target.preimage(&images).unwrap();
        let replace = |letters: &[Letter]| {
            let parts = letters.iter().map(|&it| images[it as usize].clone());
            Some(parts.collect::<Option<Vec<_>>>()?.concat())
        };
        for word in random::words(rng, 4, 18) {
            let image = replace(&word.prefix).zip(replace(&word.cycle));
            let expected =
                image.is_some_and(|(prefix, cycle)| has(&target, &Word { prefix, cycle }));
            assert_eq!(
                has(&preimage, &word),
                expected,
                "{target:?} {images:?} {word:?}"
            );
        }
    });
}

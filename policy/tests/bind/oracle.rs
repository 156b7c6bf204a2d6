//! Random levels, against the definition: a level's words are the machine's, with their actions.

use std::collections::BTreeSet;

use orhalt_policy::bind::Action;
use orhalt_policy::language::{Automaton, Word};

use crate::{attempt, file};

const LONGEST: usize = 6;

fn regex(random: &mut fastrand::Rng, blocks: &[String; 2], depth: u8) -> String {
    let kind = if depth == 0 { 0 } else { random.u8(..5) };
    if kind == 0 {
        return match random.u8(..12) {
            0 => ["a", "b", "c", "u"][random.usize(..4)].to_owned(),
            _ => blocks[random.usize(..2)].clone(),
        };
    }
    let mut part = || regex(random, blocks, depth - 1);
    match kind {
        1 => format!("({})*", part()),
        2 => format!("({} | {})", part(), part()),
        _ => format!("{} {}", part(), part()),
    }
}

/// The finite words that are no longer than [`LONGEST`] once each letter is written out.
fn words(language: &Automaton, spell: &dyn Fn(u32) -> String) -> BTreeSet<String> {
    let table = language.table().unwrap();
    let (mut words, mut open) = (BTreeSet::new(), vec![(0, Word::default(), String::new())]);
    while let Some((state, word, text)) = open.pop() {
        if text.len() > LONGEST {
            continue;
        }
        for (next, letter) in table.next[state as usize].iter().zip(0..) {
            let mut longer = word.clone();
            longer.prefix.push(letter);
            open.extend(next.map(|it| (it, longer, text.clone() + &spell(letter))));
        }
        if language.accepts(&word) {
            words.insert(text);
        }
    }
    words
}

#[test]
fn a_machine_with_its_actions_has_the_words_of_its_level() {
    let (mut random, mut lowered) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..250 {
        let blocks = ["a", "b"].map(|event| {
            let before = ["", "c", "u", "c u", "u c"][random.usize(..5)];
            format!("{before} {event} {}", ["", "u"][random.usize(..2)])
        });
        let regex = regex(&mut random, &blocks, 3);
        if !regex.contains('c') || !regex.contains('u') {
            continue;
        }
        let binding =
            "counter n; on call f => a; on call g => b; check c = n < 1; do u { n += 1; }";
        let text = file(&format!("events a, b, c, u; regex {regex};"), "", binding);
        let Ok(enforcement) = attempt(&text) else {
            let rest = blocks
                .iter()
                .fold(regex.clone(), |rest, it| rest.replace(it, ""));
            assert!(
                rest.contains(char::is_alphabetic),
                "only blocks, but refused: {regex}"
            );
            continue;
        };
        lowered += 1;
        let machine = &enforcement.machines[0];
        let level = &enforcement.refinement.levels[machine.level];
        let expected = words(&level.language, &|it| {
            level.alphabet[it as usize].event.clone()
        });
        let actions = |letter: u32| {
            let each = machine.inputs[letter as usize].cases[0].actions.iter();
            String::from_iter(each.map(|it| {
                if matches!(it, Action::Check { .. }) {
                    'c'
                } else {
                    'u'
                }
            }))
        };
        // A case does not say which of its updates follow the event, so each place is tried.
        let fits = |after: [usize; 2]| {
            let block = |letter: u32| {
                let mut block = actions(letter);
                let updates = block.len() - block.trim_end_matches('u').len();
                let at = block.len() - updates.min(after[letter as usize]);
                block.insert_str(at, &machine.letters[letter as usize].text);
                block
            };
            words(&machine.language, &block) == expected
        };
        assert!((0..16).any(|it| fits([it % 4, it / 4])), "{regex}");
    }
    assert!(lowered > 60, "{lowered}");
}

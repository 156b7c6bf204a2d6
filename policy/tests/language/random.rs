//! Small automata, regexes and words, from seeds.

use fastrand::Rng;
use orhalt_policy::language::{Automaton, Letter, Regex, State, Word};

pub fn for_seeds(count: u64, mut check: impl FnMut(&mut Rng)) {
    let rounds = std::env::var("ORHALT_LANGUAGE_ROUNDS").map_or(1, |it| it.parse().unwrap());
    (0..count * rounds).for_each(|seed| check(&mut Rng::with_seed(seed)));
}

/// Its edges are in no order and may repeat. Letter 2 behaves like letter 1 in half of them.
pub fn automaton(rng: &mut Rng, letters: u32, most_states: u32) -> Automaton {
    let count = rng.u32(1..=most_states);
    let (has_twin, most_edges) = (
        letters > 2 && rng.bool(),
        letters + rng.u32(1..=letters + 1),
    );
    let (ends, recurs) = (rng.u8(..3), rng.u8(1..=4));
    let mut state = |from: u32| {
        // Edges that go forward make several components.
        let first = if rng.u8(..3) == 0 { from } else { 0 };
        let mut edges: Vec<_> = (0..rng.u32(1..=most_edges))
            .map(|_| (rng.u32(..letters), rng.u32(first..count)))
            .collect();
        if has_twin {
            edges.retain(|it| it.0 != 2);
            edges.extend(
                edges
                    .clone()
                    .iter()
                    .filter(|it| it.0 == 1)
                    .map(|it| (2, it.1)),
            );
        }
        State {
            edges,
            is_final: rng.u8(..3) < ends,
            is_recurring: rng.u8(..5) < recurs,
        }
    };
    let states = (0..count).map(&mut state).collect();
    Automaton {
        letters,
        starts: vec![0, rng.u32(..count) * rng.u32(..2)],
        states,
    }
}

/// Each of its parts has some word.
pub fn regex(rng: &mut Rng, letters: u32, depth: u32, has_omega: bool) -> Regex {
    let part = |rng: &mut Rng| regex(rng, letters, depth - 1, has_omega);
    match if depth == 0 {
        0
    } else {
        rng.u8(..7 + 2 * u8::from(has_omega))
    } {
        0 => Regex::Letters((0..rng.u8(1..3)).map(|_| rng.u32(..letters)).collect()),
        1 | 2 => Regex::Sequence((0..rng.u8(..4)).map(|_| part(rng)).collect()),
        3 | 4 => Regex::Choice((0..rng.u8(1..4)).map(|_| part(rng)).collect()),
        5 | 6 => {
            let least = rng.u32(..3);
            let most = rng.bool().then(|| (least + rng.u32(..3)).max(1));
            Regex::Repeat(Box::new(part(rng)), least, most)
        }
        _ => Regex::Omega(Box::new(part(rng))),
    }
}

pub fn letters(rng: &mut Rng, letters: u32, lengths: std::ops::Range<usize>) -> Vec<Letter> {
    (0..rng.usize(lengths))
        .map(|_| rng.u32(..letters))
        .collect()
}

/// A third of them are finite.
pub fn words(rng: &mut Rng, alphabet: u32, count: usize) -> Vec<Word> {
    let word = |at| Word {
        prefix: letters(rng, alphabet, 0..4 + usize::from(at % 3 == 0)),
        cycle: letters(rng, alphabet, if at % 3 == 0 { 0..1 } else { 1..5 }),
    };
    (0..count).map(word).collect()
}

//! The automata against the direct semantics. `ORHALT_LTL_CASES` sets the number of formulas.

use fastrand::Rng;
use orhalt_policy::language::{Automaton, Word};

use crate::semantics::{ATOMS, Tree};
use crate::{formula, hoa};

fn for_each_formula(check: impl Fn(&Tree, &mut Rng)) {
    let cases = std::env::var("ORHALT_LTL_CASES").map_or(500, |it| it.parse().unwrap());
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let size = rng.usize(2..14);
        check(&Tree::random(rng, size, &mut Vec::new()), rng);
    }
}

fn word(rng: &mut Rng, letters: u32, is_infinite: bool) -> Word {
    let lengths = [
        rng.usize(..6),
        if is_infinite { rng.usize(1..4) } else { 0 },
    ];
    let [prefix, cycle] = lengths.map(|it| (0..it).map(|_| rng.u32(..letters)).collect());
    Word { prefix, cycle }
}

#[test]
fn a_hoa_automaton_accepts_the_lassos_that_meet_its_formula() {
    for_each_formula(|tree, rng| {
        let automaton = hoa::read(&formula(&tree.to_string()).hoa().unwrap(), &ATOMS);
        for _ in 0..24 {
            let word = word(rng, automaton.letters, true);
            let is_met = tree.is_met(&word, &|atom, letter| letter >> atom & 1 == 1);
            assert_eq!(automaton.accepts(&word), is_met, "{tree} on {word:?}");
        }
    });
}

#[test]
fn a_language_has_the_finite_words_and_lassos_that_meet_its_formula() {
    for_each_formula(|tree, rng| {
        let letters = rng.u32(1..7);
        let sets = ATOMS.map(|_| Vec::from_iter((0..letters).filter(|_| rng.bool())));
        let formula = formula(&tree.to_string());
        let set = |name: &str| sets[ATOMS.iter().position(|it| *it == name).unwrap()].clone();
        let atoms: Vec<_> = formula.atoms.iter().map(|it| set(&it.name)).collect();
        let language = formula.language(letters, &atoms).unwrap();
        for round in 0..32 {
            let word = word(rng, letters, round % 2 == 0);
            let is_met = tree.is_met(&word, &|atom, letter| sets[atom].contains(&letter));
            assert_eq!(
                language.accepts(&word),
                is_met,
                "{tree} on {word:?} with {sets:?}"
            );
        }
    });
}

/// Each atom is one letter, in order of appearance, and there is one letter more.
fn events(text: &str) -> Automaton {
    let formula = formula(text);
    let count = formula.atoms.len() as u32;
    let atoms: Vec<_> = (0..count).map(|it| vec![it]).collect();
    formula.language(count + 1, &atoms).unwrap()
}

#[test]
fn next_needs_a_letter_and_its_negation_does_not() {
    let once = Word {
        prefix: vec![0],
        cycle: Vec::new(),
    };
    assert!(!events("G(a -> X !a)").accepts(&once));
    assert!(events("G(a -> !X a)").accepts(&once));
}

#[test]
fn the_empty_word_meets_always_and_not_eventually() {
    assert!(events("G 0").accepts(&Word::default()));
    assert!(!events("F 1").accepts(&Word::default()));
}

#[test]
fn an_eventuality_that_is_renewed_at_each_step_is_still_owed() {
    let for_ever = |cycle| Word {
        prefix: Vec::new(),
        cycle,
    };
    assert!(events("G X F a").accepts(&for_ever(vec![1, 0])));
    assert!(!events("G X F a").accepts(&for_ever(vec![1])));
}

#[test]
fn common_formulas_have_as_few_states_as_spot_gives_them() {
    for (text, states) in [
        ("1", 1),
        ("a & !a", 1),
        ("G a", 1),
        ("a U b", 2),
        ("GF a", 2),
        ("FG a", 2),
        ("G(a -> F b)", 2),
        ("GF a & GF b & GF c", 4),
        ("FG a & FG b", 2),
        ("GF a -> GF b", 4),
        ("G(a -> X(b U c))", 3),
        ("G(a -> F[0:6] b)", 7),
        ("G(a -> G[1:6] b)", 7),
    ] {
        let hoa = formula(text).hoa().unwrap();
        assert_eq!(hoa::read(&hoa, &ATOMS).states.len(), states, "{text}");
    }
}

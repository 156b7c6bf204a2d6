//! The automata, against the definition of LTL, on random formulas and on words that end in a cycle.

use std::collections::BTreeSet;

use fastrand::Rng;
use orhalt_certificate::Policy;
use orhalt_certificate::circuit::{Bit, Circuit};
use orhalt_certificate::policy::Frame;

struct Word {
    /// The values of `a` and `b`.
    letters: Vec<[bool; 2]>,
    /// The position that follows the last.
    back: usize,
}

impl Word {
    fn random(random: &mut Rng) -> Self {
        let letters = (0..random.usize(1..=6)).map(|_| [random.bool(), random.bool()]);
        let letters = Vec::from_iter(letters);
        let back = random.usize(..letters.len());
        Self { letters, back }
    }

    fn next(&self, at: usize) -> usize {
        if at + 1 == self.letters.len() {
            self.back
        } else {
            at + 1
        }
    }

    /// Each position from this one on, in order, until all have been seen.
    fn future(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |it| Some(self.next(*it))).take(self.letters.len())
    }
}

/// A formula, and its value at each position. The seed alone decides the formula.
fn formula(random: &mut Rng, depth: usize, word: &Word) -> (String, Vec<bool>) {
    let positions = 0..word.letters.len();
    if depth == 0 || random.usize(..8) == 0 {
        let atom = random.usize(..10);
        let value = |at: usize| {
            if atom < 8 {
                word.letters[at][atom % 2]
            } else {
                atom == 8
            }
        };
        let name = ["a", "b", "true", "false"][if atom < 8 { atom % 2 } else { atom - 6 }];
        return (name.to_owned(), positions.map(value).collect());
    }
    let operator = *random
        .choice(&["!", "X", "F", "G", "&&", "||", "->", "U", "W", "R"])
        .unwrap();
    let [(left, p), (right, q)] = [(); 2].map(|()| formula(random, depth - 1, word));
    let value = |at: usize| {
        let decisive = word.future(at).find(|it| q[*it] || !p[*it]);
        match operator {
            "!" => !p[at],
            "X" => p[word.next(at)],
            "F" => word.future(at).any(|it| p[it]),
            "G" => word.future(at).all(|it| p[it]),
            "&&" => p[at] && q[at],
            "||" => p[at] || q[at],
            "->" => !p[at] || q[at],
            "U" => decisive.is_some_and(|it| q[it]),
            "W" => decisive.is_none_or(|it| q[it]),
            _ => (word.future(at).find(|it| p[*it] || !q[*it])).is_none_or(|it| q[it]),
        }
    };
    let text = match operator {
        "!" | "X" | "F" | "G" => format!("{operator}({left})"),
        _ => format!("({left}) {operator} ({right})"),
    };
    (text, positions.map(value).collect())
}

/// Whether some run on the word takes an edge without a target, and whether one accepts for ever.
fn runs(policy: &Policy, word: &Word) -> (bool, bool) {
    let automaton = &policy.requirements[0].1;
    let atoms = Vec::from_iter(word.letters.iter().map(|letter| {
        let values = policy.constants(letter.map(i128::from));
        automaton.truths(&mut Circuit::default(), Frame::still(&values))
    }));
    let edges = |(state, at): (usize, usize)| {
        let all = automaton.edges[state].iter();
        let taken = all.filter(|it| it.is_taken(&mut Circuit::default(), &atoms[at]) == Bit::TRUE);
        Vec::from_iter(taken.map(|it| (it.target.map(|it| (it, word.next(at))), it.is_accepting)))
    };
    let reach = |start| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(node) = open.pop() {
            if seen.insert(node) {
                open.extend(edges(node).into_iter().filter_map(|it| it.0));
            }
        }
        seen
    };
    let reached = reach((0, 0));
    let all =
        || (reached.iter()).flat_map(|node| edges(*node).into_iter().map(move |it| (node, it)));
    let is_broken = all().any(|(_, (target, _))| target.is_none());
    let accepts = all().any(|(node, (target, is_accepting))| {
        is_accepting && target.is_some_and(|it| reach(it).contains(node))
    });
    (is_broken, accepts)
}

#[test]
fn an_automaton_accepts_the_fair_words_that_break_its_formula() {
    let mut counts = [0; 3];
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let (text, _) = formula(&mut Rng::with_seed(seed), 3, &Word::random(random));
        let fairness = ["", "fair f: a;", "fair f: a; fair g: b;"][seed as usize % 3];
        let inputs = "inputs 2 bytes { a: bool at 0; b: bool at 1; }";
        let policy = format!("interface f; {inputs} {fairness} require r: {text};");
        let policy = Policy::parse(&policy).unwrap();
        for word in [(); 8].map(|()| Word::random(random)) {
            let holds = formula(&mut Rng::with_seed(seed), 3, &word).1[0];
            let recurs = |atom: usize| word.letters[word.back..].iter().any(|it| it[atom]);
            let is_fair = (0..policy.fairness.len()).all(recurs);
            let (is_broken, accepts) = runs(&policy, &word);
            let is_right = match (holds, is_fair) {
                (true, _) => !is_broken && !accepts,
                (false, true) => is_broken || accepts,
                (false, false) => !accepts,
            };
            assert!(
                is_right,
                "{fairness} {text} on {:?}, {}",
                word.letters, word.back
            );
            counts[if holds { 0 } else { 1 + usize::from(is_broken) }] += 1;
        }
    }
    assert!(counts.iter().all(|it| *it > 500), "{counts:?}");
}

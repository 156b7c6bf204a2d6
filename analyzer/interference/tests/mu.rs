//! The model checker against the fixed points as they are defined.

use std::collections::HashMap;

use fastrand::Rng;
use orhalt_interference::Bounded;
use orhalt_interference::mu::{Formula, Formulas, Id, System};

const STATES: usize = 6;

/// The edges of each of two labels. A fact is the set of the states where it holds.
struct Graph([Vec<(usize, usize)>; 2]);

impl System for Graph {
    type State = usize;
    type Moves = usize;
    type Fact = u8;

    fn holds(&self, state: usize, fact: &u8) -> bool {
        fact >> state & 1 == 1
    }

    fn successors(&mut self, state: usize, label: &usize, to: &mut Vec<usize>) -> Bounded<()> {
        to.extend(
            self.0[*label]
                .iter()
                .filter(|it| it.0 == state)
                .map(|it| it.1),
        );
        Ok(())
    }
}

fn random(all: &mut Formulas<usize, u8>, dice: &mut Rng, bound: &[Id], depth: u32) -> Id {
    let part = |all: &mut _, dice: &mut Rng| random(all, dice, bound, depth - 1);
    let formula = match dice.u8(..if depth == 0 { 1 } else { 9 }) {
        0 if !bound.is_empty() && dice.u8(..4) > 0 => return bound[dice.usize(..bound.len())],
        0 => Formula::Fact(dice.u8(..)),
        1 => Formula::All(vec![part(all, dice), part(all, dice)]),
        2 | 3 => Formula::Any(vec![part(all, dice), part(all, dice)]),
        4 => Formula::Each(dice.usize(..2), part(all, dice)),
        5 => Formula::Some(dice.usize(..2), part(all, dice)),
        6 => Formula::All(vec![part(all, dice), part(all, dice)]),
        _ => {
            let kind = if dice.bool() {
                Formula::Least
            } else {
                Formula::Greatest
            };
            return all.fix(kind, |all, own| {
                random(all, dice, &[bound, &[own]].concat(), depth - 1)
            });
        }
    };
    all.add(formula)
}

fn meaning(all: &Formulas<usize, u8>, graph: &Graph, id: Id, bound: &HashMap<Id, u8>) -> u8 {
    let of = |id: &Id| meaning(all, graph, *id, bound);
    let before = |label: &usize, set: u8| {
        graph.0[*label]
            .iter()
            .fold(0, |all, it| all | (set >> it.1 & 1) << it.0)
    };
    let iterate = |body: Id, mut set: u8| loop {
        let mut bound = bound.clone();
        bound.insert(id, set);
        let next = meaning(all, graph, body, &bound);
        if std::mem::replace(&mut set, next) == next {
            break next;
        }
    };
    match all.get(id) {
        _ if bound.contains_key(&id) => bound[&id],
        Formula::Fact(set) => *set,
        Formula::All(parts) => parts.iter().fold(!0, |set, it| set & of(it)),
        Formula::Any(parts) => parts.iter().fold(0, |set, it| set | of(it)),
        Formula::Each(label, then) => !before(label, !of(then)),
        Formula::Some(label, then) => before(label, of(then)),
        Formula::Least(body) => iterate(*body, 0),
        Formula::Greatest(body) => iterate(*body, !0),
    }
}

#[test]
fn random_formulas_mean_what_their_fixed_points_are() {
    let mut counts = [0; 2];
    for seed in 0..3000 {
        let (mut dice, mut all) = (Rng::with_seed(seed), Formulas::default());
        let mut graph =
            Graph([0; 2].map(|_| {
                Vec::from_iter((0..8).map(|_| (dice.usize(..STATES), dice.usize(..STATES))))
            }));
        let formula = random(&mut all, &mut dice, &[], 7);
        let expected = meaning(&all, &graph, formula, &HashMap::new());
        for state in 0..STATES {
            let holds = all.check(&mut graph, state, formula, 1000).unwrap().holds;
            assert_eq!(
                holds,
                expected >> state & 1 == 1,
                "seed {seed}, state {state}"
            );
            counts[usize::from(holds)] += 1;
        }
    }
    assert!(counts.iter().all(|it| *it > 5000), "{counts:?}");
}

//! Eager and lazy invariance on three copies of a program.
//!
//! The first two take histories with the same low actions. The third takes the second's history,
//! and must then be able to do what the first can. It is the set of all states that the history
//! may lead to: a single run would have to choose its schedule before it knew what
//! it was to mimic.

use crate::histories::{Histories, Knowledge, Label, Move};
use crate::mu::{Answer, Formula, Formulas, Id, System};
use crate::{Bounded, Observer};

struct Triple<'a> {
    histories: &'a Histories,
    knowledge: Knowledge<'a>,
}

#[derive(Clone, Copy)]
enum Moves {
    /// Of a copy that is one run.
    Label(usize, Label),
    /// Its silent steps and its high actions.
    Hidden(usize),
    /// Of the third copy, as a set.
    Set(Move),
    /// Nothing after this reads the second copy, so states that differ only there can be one.
    Forget,
}

/// These formulas have no facts.
enum Never {}

impl System for Triple<'_> {
    type State = [u32; 3];
    type Moves = Moves;
    type Fact = Never;

    fn holds(&self, _: [u32; 3], fact: &Never) -> bool {
        match *fact {}
    }

    fn successors(
        &mut self,
        state: [u32; 3],
        moves: &Moves,
        to: &mut Vec<[u32; 3]>,
    ) -> Bounded<()> {
        let histories = self.histories;
        let with = |copy: usize, target: usize| {
            let mut next = state;
            next[copy] = target as u32;
            next
        };
        let edges = |copy: usize| histories.edges[state[copy] as usize].iter();
        match *moves {
            Moves::Label(copy, label) => to.extend(
                edges(copy)
                    .filter(|it| it.0 == label)
                    .map(|it| with(copy, it.1)),
            ),
            Moves::Hidden(copy) => to.extend(
                edges(copy)
                    .filter(|it| histories.is_hidden(it.0))
                    .map(|it| with(copy, it.1)),
            ),
            Moves::Set(change) => to.extend(
                self.knowledge
                    .after(state[2] as usize, change)?
                    .map(|it| with(2, it)),
            ),
            Moves::Forget => to.push(with(1, histories.root)),
        }
        Ok(())
    }
}

type Builder = Formulas<Moves, Never>;

fn each(all: &mut Builder, copy: usize, label: Label, then: Id) -> Id {
    all.add(Formula::Each(Moves::Label(copy, label), then))
}

/// That `mimics` holds after any two histories with the same low actions. `follows` makes the third
/// copy take an action.
fn invariant(
    all: &mut Builder,
    histories: &Histories,
    mimics: Id,
    follows: impl Fn(&mut Builder, usize, Id) -> Id,
) -> Id {
    let mimics = all.add(Formula::Each(Moves::Forget, mimics));
    all.fix(Formula::Greatest, |all, again| {
        let mut parts = vec![
            mimics,
            all.add(Formula::Each(Moves::Hidden(0), again)),
            each(all, 1, None, again),
        ];
        for (action, &is_low) in histories.is_low.iter().enumerate() {
            let third = follows(all, action, again);
            let second = each(all, 1, Some(action), third);
            parts.push(if is_low {
                each(all, 0, Some(action), second)
            } else {
                second
            });
        }
        all.add(Formula::All(parts))
    })
}

/// That the third copy can take each low action of the first, whatever high ones come between.
fn mimic(
    all: &mut Builder,
    histories: &Histories,
    follows: impl Fn(&mut Builder, usize, Id) -> Id,
) -> Id {
    all.fix(Formula::Greatest, |all, again| {
        let mut parts = vec![all.add(Formula::Each(Moves::Hidden(0), again))];
        for action in (0..histories.is_low.len()).filter(|it| histories.is_low[*it]) {
            let third = follows(all, action, again);
            parts.push(each(all, 0, Some(action), third));
        }
        all.add(Formula::All(parts))
    })
}

pub fn check(histories: &Histories, observer: Observer, most: usize) -> Bounded<Answer> {
    let all = &mut Builder::default();
    let can = |all: &mut Builder, change, then| all.add(Formula::Some(Moves::Set(change), then));
    let mimics = match observer {
        Observer::Eager => mimic(all, histories, |all, action, then| {
            let takes = can(all, Move::Do(action), then);
            can(all, Move::Hide, takes)
        }),
        Observer::Lazy => all.fix(Formula::Greatest, |all, again| {
            let mut parts = vec![each(all, 0, None, again)];
            for (action, &is_low) in histories.is_low.iter().enumerate() {
                let third = can(
                    all,
                    if is_low {
                        Move::Do(action)
                    } else {
                        Move::Perhaps(action)
                    },
                    again,
                );
                parts.push(each(all, 0, Some(action), third));
            }
            all.add(Formula::All(parts))
        }),
    };
    let whole = invariant(all, histories, mimics, |all, action, then| {
        can(all, Move::Do(action), then)
    });
    run(all, histories, whole, 0, most)
}

pub fn check_as_published(histories: &Histories, most: usize) -> Bounded<Answer> {
    let all = &mut Builder::default();
    let weakly = |unseen: Moves| {
        move |all: &mut Builder, action, then| {
            all.fix(Formula::Least, |all, later| {
                let ways = [(Moves::Label(2, Some(action)), then), (unseen, later)];
                let ways = ways.map(|(moves, then)| all.add(Formula::Some(moves, then)));
                all.add(Formula::Any(ways.to_vec()))
            })
        }
    };
    let mimics = mimic(all, histories, weakly(Moves::Hidden(2)));
    let whole = invariant(all, histories, mimics, weakly(Moves::Label(2, None)));
    // The slides leave out the start. The third copy chooses its store last, which suits it best.
    let third = all.add(Formula::Some(Moves::Label(2, None), whole));
    let second = each(all, 1, None, third);
    let first = each(all, 0, None, second);
    run(all, histories, first, histories.root, most)
}

fn run(
    all: &Builder,
    histories: &Histories,
    formula: Id,
    third: usize,
    most: usize,
) -> Bounded<Answer> {
    let mut system = Triple {
        histories,
        knowledge: Knowledge::new(histories, most)?,
    };
    let start = [histories.root, histories.root, third].map(|it| it as u32);
    all.check(&mut system, start, formula, most)
}

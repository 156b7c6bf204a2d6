//! Eager and lazy invariance: after two histories with the same low actions, an observer can go on
//! to see the same things.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::histories::{Histories, Knowledge, Move};
use crate::program::Program;
use crate::{Bounded, Observer, Witness, within};

/// What is known after each of two histories, and whether the observer has begun to compare what
/// follows them.
type Pair = ([usize; 2], bool);

/// An action, and which of the two histories has it.
type Edge = Option<(usize, [bool; 2])>;

pub fn refute(
    program: &Program,
    histories: &Histories,
    observer: Observer,
    most: usize,
) -> Bounded<Option<Witness>> {
    let mut knowledge = Knowledge::new(histories, most)?;
    let mut pairs: IndexMap<Pair, (usize, Edge), FxBuildHasher> = IndexMap::default();
    pairs.insert(([0, 0], false), (0, None));
    let mut at = 0;
    while let Some((&(sets, is_comparing), _)) = pairs.get_index(at) {
        // An eager observer's next action may follow any number of high ones.
        let seen = |knowledge: &mut Knowledge<'_>, set| match observer {
            Observer::Eager => knowledge.after(set, Move::Hide).map(|it| it.unwrap_or(set)),
            Observer::Lazy => Ok(set),
        };
        let mut next: Vec<(Pair, Edge)> = Vec::new();
        if !is_comparing && sets[0] != sets[1] {
            next.push((
                (
                    [
                        seen(&mut knowledge, sets[0])?,
                        seen(&mut knowledge, sets[1])?,
                    ],
                    true,
                ),
                None,
            ));
        }
        // Each pair is met both ways round, so it is enough that the second can do what the first
        // can. A high action that the first leaves to someone else only helps the second.
        let mut actions = knowledge.enabled(sets[0]);
        if !is_comparing {
            actions.extend(knowledge.enabled(sets[1]));
        }
        for action in actions {
            let (is_low, both) = (histories.is_low[action], Some((action, [true; 2])));
            let answer = match (is_comparing && !is_low, observer) {
                (false, _) => Move::Do(action),
                (true, Observer::Lazy) => Move::Perhaps(action),
                (true, Observer::Eager) => continue,
            };
            let after = [
                knowledge.after(sets[0], Move::Do(action))?,
                knowledge.after(sets[1], answer)?,
            ];
            match (after, is_comparing) {
                ([Some(a), Some(b)], true) => {
                    let sets = [seen(&mut knowledge, a)?, seen(&mut knowledge, b)?];
                    next.extend((sets[0] != sets[1]).then_some(((sets, true), both)));
                }
                (_, true) => return Ok(Some(witness(program, histories, &pairs, at, action))),
                ([Some(a), Some(b)], false) if is_low => next.push((([a, b], false), both)),
                (_, false) if is_low => {}
                ([a, b], false) => {
                    next.extend(
                        a.map(|it| (([it, sets[1]], false), Some((action, [true, false])))),
                    );
                    next.extend(
                        b.map(|it| (([sets[0], it], false), Some((action, [false, true])))),
                    );
                }
            }
        }
        for (pair, edge) in next {
            pairs.entry(pair).or_insert((at, edge));
        }
        at += 1;
        within(pairs.len(), most)?;
    }
    Ok(None)
}

/// From the pair at `at`, only the first side can take the last action.
fn witness(
    program: &Program,
    histories: &Histories,
    pairs: &IndexMap<Pair, (usize, Edge), FxBuildHasher>,
    mut at: usize,
    last: usize,
) -> Witness {
    let (mut own, mut sequel) = ([Vec::new(), Vec::new()], vec![last]);
    while let Some((&(_, is_comparing), &(before, edge))) = pairs.get_index(at).filter(|_| at > 0) {
        match edge {
            Some((action, _)) if is_comparing => sequel.push(action),
            Some((action, sides)) => (0..2)
                .filter(|it| sides[*it])
                .for_each(|it| own[it].push(action)),
            None => {}
        }
        at = before;
    }
    let show = |actions: &[usize]| {
        let each = actions
            .iter()
            .rev()
            .map(|it| program.show_action(histories.actions[*it]));
        format!("[{}]", Vec::from_iter(each).join(", "))
    };
    let [can, cannot] = own.map(|it| show(&it));
    Witness {
        summary: "two histories have the same low actions, but what can be seen next differs"
            .to_owned(),
        parts: vec![
            ("it can see", show(&sequel)),
            ("after", can),
            ("but not after", cannot),
        ],
    }
}

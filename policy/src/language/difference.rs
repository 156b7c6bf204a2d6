//! Decides inclusion, by the cheapest way that applies.

use super::classes::Classes;
use super::determinize::Deterministic;
use super::graph::sorted;
use super::simulation::Simulation;
use super::words::Paths;
use super::work::{Exploration, Work};
use super::{Automaton, Letter, StateId, TooLarge, Word};

/// How many sets each state keeps, to skip their supersets.
const SETS_KEPT: usize = 16;

impl Automaton {
    /// A short word that this accepts and `other` does not.
    pub fn difference(&self, other: &Self) -> Result<Option<Word>, TooLarge> {
        let work = &mut Work::new("the comparison of the languages");
        let classes = Classes::new(&[self, other]);
        let [left, right] = [classes.prepare(self, work)?, classes.prepare(other, work)?];
        Ok(difference(left, right, work)?.map(|it| classes.widen_word(it)))
    }
}

fn difference(
    left: Automaton,
    right: Automaton,
    work: &mut Work,
) -> Result<Option<Word>, TooLarge> {
    if left == right {
        return Ok(None);
    }
    let ends_alone = |id, runs: &[StateId]| {
        left.state(id).is_final && !runs.iter().any(|&it| right.state(it).is_final)
    };
    if left.states.iter().any(|it| it.is_final)
        && let Some((prefix, _)) = shortest(&left, &right, ends_alone, work)?
    {
        return Ok(Some(Word {
            prefix,
            cycle: Vec::new(),
        }));
    }

    let left = left.without_ends().shrunk(work)?;
    let right = right.without_ends().shrunk(work)?;
    if left == right {
        return Ok(None);
    }
    if !right.is_closed() {
        return rejected_lasso(&left, &right, work);
    }
    let Some((mut prefix, id)) = shortest(&left, &right, |_, runs| runs.is_empty(), work)? else {
        return Ok(None);
    };
    let rest = Automaton {
        starts: vec![id],
        ..left
    }
    .example()
    .expect("each state is useful");
    prefix.extend(rest.prefix);
    Ok(Some(
        Word {
            prefix,
            cycle: rest.cycle,
        }
        .shortened(),
    ))
}

/// Tells if one of some states on the right simulates a state on the left, and so has all its words.
fn cover(left: &Automaton, right: &Automaton) -> impl Fn(StateId, &[StateId]) -> bool {
    let shift = left.states.len() as StateId;
    // Against a deterministic automaton the search itself is cheaper.
    let simulation = if right.is_deterministic() {
        None
    } else {
        Simulation::new(&left.beside(right))
    };
    move |id, runs| {
        simulation
            .as_ref()
            .is_some_and(|it| runs.iter().any(|run| it.is_below(id, run + shift)))
    }
}

/// A shortest word, with its state on the left, that is a goal given all its states on the right.
/// A goal must stay one with fewer of those.
fn shortest(
    left: &Automaton,
    right: &Automaton,
    is_goal: impl Fn(StateId, &[StateId]) -> bool,
    work: &mut Work,
) -> Result<Option<(Vec<Letter>, StateId)>, TooLarge> {
    let is_covered = cover(left, right);
    let mut subsets = Deterministic::of_prefixes(right);
    let mut paths = Paths::new(left.starts.iter().map(|&it| (it, 0)));
    let mut kept: Vec<Vec<StateId>> = vec![Vec::new(); left.states.len()];
    let mut done = 0;
    while done < paths.keys.len() {
        // The words of one length, with the small sets first.
        let mut level: Vec<_> = (done..paths.keys.len()).collect();
        level.sort_by_key(|&at| subsets.runs(paths.keys[at].1).states.len());
        done = paths.keys.len();
        for at in level {
            let (id, set) = paths.keys[at];
            let runs = &subsets.runs(set).states;
            if is_goal(id, runs) {
                return Ok(Some((paths.word_to(at), id)));
            }
            let kept = &mut kept[id as usize];
            work.add_state(paths.keys.len())?;
            work.spend(runs.len() * (1 + kept.len()))?;
            // What a superset leads to, the subset has led to already, and by no longer a word.
            if is_covered(id, runs)
                || kept
                    .iter()
                    .any(|&it| is_subset(&subsets.runs(it).states, runs))
            {
                continue;
            }
            kept.push(set);
            kept.sort_by_key(|&it| subsets.runs(it).states.len());
            kept.truncate(SETS_KEPT);
            work.spend(2 * left.state(id).edges.len())?;
            for &(letter, to) in &left.state(id).edges {
                paths.reach(at, letter, (to, subsets.next(set, letter, work)?));
            }
        }
    }
    Ok(None)
}

fn is_subset(few: &[StateId], many: &[StateId]) -> bool {
    few.len() <= many.len() && few.iter().all(|it| many.binary_search(it).is_ok())
}

/// Searches the product with the deterministic form of `right`. A part of the product is enough to
/// show a word, so it is searched each time that it has grown by much.
fn rejected_lasso(
    left: &Automaton,
    right: &Automaton,
    work: &mut Work,
) -> Result<Option<Word>, TooLarge> {
    let is_covered = cover(left, right);
    let mut lazy = Deterministic::new(right);
    let mut product = Exploration::new(left.letters, left.starts.iter().map(|&it| (it, 0)));
    let mut count = 64;
    while !product.is_complete() {
        count *= 4;
        product.advance(count, work, |&(id, runs), draft, work| {
            work.spend(lazy.runs(runs).states.len())?;
            if is_covered(id, &lazy.runs(runs).states) {
                return Ok(());
            }
            draft.is_recurring = left.state(id).is_recurring;
            for &(letter, to) in &left.state(id).edges {
                draft
                    .edges
                    .push((letter, (to, lazy.next(runs, letter, work)?)));
            }
            Ok(())
        })?;
        let priorities: Vec<_> = product
            .keys
            .iter()
            .map(|it| lazy.runs(it.1).priority)
            .collect();
        let mut words = Vec::new();
        for odd in sorted(priorities.iter().copied().filter(|it| it % 2 == 1)) {
            work.spend(product.automaton.size() + 8 * priorities.len())?;
            let lasso = product
                .automaton
                .lasso(|it| priorities[it] >= odd, |it| priorities[it] == odd);
            words.extend(lasso);
        }
        if !words.is_empty() {
            return Ok(words.into_iter().min_by_key(Word::length));
        }
    }
    Ok(None)
}

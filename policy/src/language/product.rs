//! Union, intersection and shuffle.

use super::classes::Classes;
use super::work::{Work, explore};
use super::{Automaton, State, StateId, TooLarge};

/// Which of two runs must pass a recurring state next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Turn {
    Left,
    Right,
    /// Both just have, and it is the left one's turn again.
    Done,
}

impl Turn {
    fn after(self, left_recurs: bool, right_recurs: bool) -> Self {
        match (self == Self::Right || left_recurs, right_recurs) {
            (true, true) => Self::Done,
            (true, false) => Self::Right,
            (false, _) => Self::Left,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shuffled {
    Both([StateId; 2], Turn),
    /// Only the run on this side goes on. The other has ended or starves.
    Alone(usize, StateId),
}

impl Automaton {
    pub fn union(&self, other: &Self) -> Result<Self, TooLarge> {
        self.beside(other).finished(&mut Work::new("the union"))
    }

    /// Both in one, with the states of `other` last.
    pub(super) fn beside(&self, other: &Self) -> Self {
        let shift = self.states.len() as StateId;
        let mut both = self.clone();
        both.letters = self.letters.max(other.letters);
        both.starts.extend(other.starts.iter().map(|it| it + shift));
        both.states.extend(other.states.iter().map(|state| {
            State {
                edges: state
                    .edges
                    .iter()
                    .map(|&(letter, to)| (letter, to + shift))
                    .collect(),
                ..*state
            }
        }));
        both
    }

    pub fn intersection(&self, other: &Self) -> Result<Self, TooLarge> {
        let work = &mut Work::new("the intersection");
        let classes = Classes::new(&[self, other]);
        let [left, right] = [classes.prepare(self, work)?, classes.prepare(other, work)?];
        // An accepting run of a weak automaton stays in recurring states, so it needs no turn.
        let takes_turns = [&left, &right]
            .iter()
            .all(|it| !it.is_weak(&it.components()));
        let key = |[a, b]: [StateId; 2], turn: Turn| {
            let turn = if takes_turns { turn } else { Turn::Left };
            let turn = turn.after(left.state(a).is_recurring, right.state(b).is_recurring);
            (
                [a, b],
                if turn == Turn::Right && !takes_turns {
                    Turn::Left
                } else {
                    turn
                },
            )
        };
        let starts = start_pairs(&left, &right, work)?.map(|it| key(it, Turn::Left));
        let draft = explore(
            left.letters,
            starts,
            work,
            |&([a, b], turn), draft, work| {
                let (a, b) = (left.state(a), right.state(b));
                draft.is_final = a.is_final && b.is_final;
                draft.is_recurring = turn == Turn::Done;
                for &(letter, to) in &a.edges {
                    let before = draft.edges.len();
                    draft
                        .edges
                        .extend(b.after(letter).map(|it| (letter, key([to, it], turn))));
                    work.spend(1 + draft.edges.len() - before)?;
                }
                Ok(())
            },
        )?;
        classes.finish(&draft, work)
    }

    /// Every interleaving of a word of each. An infinite word may starve the other.
    pub fn shuffle(&self, other: &Self) -> Result<Self, TooLarge> {
        let work = &mut Work::new("the shuffle");
        let classes = Classes::new(&[self, other]);
        // Each state is useful after this, so a run that starves could have gone on.
        let sides = [classes.prepare(self, work)?, classes.prepare(other, work)?];
        // A closed side accepts whether it goes on or starves, so the other never waits for it.
        let is_closed = sides.each_ref().map(Self::is_closed);
        let first = Turn::Left.after(is_closed[0], is_closed[1]);
        let starts = start_pairs(&sides[0], &sides[1], work)?.map(|it| Shuffled::Both(it, first));
        let draft = explore(sides[0].letters, starts, work, |&key, draft, _| {
            match key {
                Shuffled::Alone(side, id) => {
                    let state = sides[side].state(id);
                    let edges = state.edges.iter();
                    draft.is_recurring = state.is_recurring;
                    draft
                        .edges
                        .extend(edges.map(|&(it, to)| (it, Shuffled::Alone(side, to))));
                }
                Shuffled::Both(ids, turn) => {
                    draft.is_final = (0..2).all(|side| sides[side].state(ids[side]).is_final);
                    draft.is_recurring = turn == Turn::Done;
                    for (side, automaton) in sides.iter().enumerate() {
                        for &(letter, to) in &automaton.state(ids[side]).edges {
                            let (mut ids, mut recurs) = (ids, is_closed);
                            ids[side] = to;
                            recurs[side] = automaton.state(to).is_recurring;
                            if recurs[side] && !is_closed[1 - side] {
                                draft.edges.push((letter, Shuffled::Alone(side, to)));
                            }
                            let turn = turn.after(recurs[0], recurs[1]);
                            draft.edges.push((letter, Shuffled::Both(ids, turn)));
                        }
                    }
                }
            }
            Ok(())
        })?;
        classes.finish(&draft, work)
    }
}

fn start_pairs<'a>(
    left: &'a Automaton,
    right: &'a Automaton,
    work: &mut Work,
) -> Result<impl Iterator<Item = [StateId; 2]> + use<'a>, TooLarge> {
    work.add_state(left.starts.len() * right.starts.len())?;
    Ok(left
        .starts
        .iter()
        .flat_map(|&a| right.starts.iter().map(move |&b| [a, b])))
}

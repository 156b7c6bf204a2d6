//! Chooses how to run a loop: turn by turn where its tests are known, and else by a summary.

use orhalt_ir::BlockId;

use super::frame::Frame;
use super::{Flow, Hint, Machine, Purpose, feasible};
use crate::memory::{Path, State, Value};
use crate::term::{Substitution, Term};

/// The most turns, and statements, that a proof spends on writing a loop out.
const MOST_TURNS: usize = 70;
const MOST_PEELED: usize = 16;
const MOST_STATEMENTS: usize = 60_000;

pub(super) type Exits = Vec<(BlockId, State)>;

impl<'p> Machine<'_, 'p> {
    /// The states in which the loop is left.
    pub(super) fn run_loop(
        &mut self,
        frame: &Frame<'p>,
        head: BlockId,
        entry: State,
    ) -> Flow<Exits> {
        if let Purpose::Search { turns } = self.mode.purpose {
            return self.search_loop(frame, head, entry, turns);
        }
        let (checkpoint, mut on_entry) = (self.trace.checkpoint(), Vec::new());
        let exits = match self.write_out(frame, head, entry.clone(), &mut on_entry)? {
            Some(exits) => exits,
            None => {
                self.trace.roll_back(checkpoint);
                self.trace.hints.extend(on_entry);
                self.summarise(frame, head, entry, true)?
            }
        };
        for hint in &mut self.trace.hints[checkpoint.hints..] {
            hint.is_on_entry.get_or_insert(false);
        }
        Ok(exits)
    }

    /// A small bound on a loop's turns, if the path seems to give one with every lemma in force.
    pub(super) fn few_turns(&self, entry: &State, limit: Term) -> Option<usize> {
        let (mut switches, mut path) = (Substitution::default(), Path::default());
        self.switches
            .values()
            .for_each(|it| switches.set(*it, Term::TRUE));
        path.assume(switches.apply(entry.path.term())).ok()?;
        let is_bound = |turns: &usize| {
            path.decide(path.resolve(limit).at_most(Term::int(*turns))) == Some(true)
        };
        Some(MOST_PEELED)
            .filter(is_bound)
            .and_then(|most| (0..=most).find(is_bound))
    }

    /// Writes out the first turns and the test after them, and summarises whatever may be left.
    pub(super) fn peel(
        &mut self,
        frame: &Frame<'p>,
        head: BlockId,
        mut state: State,
        turns: usize,
    ) -> Flow<Exits> {
        let mut exits = Vec::new();
        for _ in 0..=turns {
            let pass = self.pass(frame, Some(head), state)?;
            exits.extend(pass.exits);
            if pass.ends.is_empty() {
                return Ok(exits);
            }
            state = State::join(pass.ends)?;
        }
        exits.extend(
            feasible(self.summarise(frame, head, state, false))?
                .into_iter()
                .flatten(),
        );
        Ok(exits)
    }

    /// Follows the executions that leave within so many turns whose tests are not known.
    fn search_loop(
        &mut self,
        frame: &Frame<'p>,
        head: BlockId,
        entry: State,
        turns: usize,
    ) -> Flow<Exits> {
        let (mut exits, mut next, mut taken) = (Vec::new(), Some(entry), 0);
        for turn in 0.. {
            let Some(state) = next.take() else { break };
            if taken > turns {
                self.was_cut = true;
                break;
            }
            let known = state.path.conditions.len();
            self.turns.push(turn);
            let pass = self.pass(frame, Some(head), state);
            self.turns.pop();
            let pass = pass?;
            exits.extend(pass.exits);
            next = feasible(State::join(pass.ends).map_err(Into::into))?;
            let is_open = next
                .as_ref()
                .is_some_and(|it| it.path.conditions.len() > known);
            taken += usize::from(is_open && !pass.is_decided);
        }
        Ok(exits)
    }

    /// Runs every turn, if a known test in each shows that there are few.
    fn write_out(
        &mut self,
        frame: &Frame<'p>,
        head: BlockId,
        mut state: State,
        on_entry: &mut Vec<Hint>,
    ) -> Flow<Option<Exits>> {
        let (mut exits, fuel, first_hint) = (Vec::new(), self.fuel, self.trace.hints.len());
        for turn in 0..MOST_TURNS {
            let before = state.clone();
            let pass = self.pass(frame, Some(head), state)?;
            for hint in &mut self.trace.hints[first_hint..] {
                if turn == 0 && hint.is_on_entry.is_none() {
                    hint.is_on_entry = Some(true);
                    on_entry.push(hint.clone());
                }
            }
            exits.extend(pass.exits);
            if pass.ends.is_empty() {
                return Ok(Some(exits));
            }
            state = State::join(pass.ends)?;
            let is_halving = !pass.is_decided && is_halving(&before, &state);
            // An invariant is tried first, as it makes for smaller formulas.
            let is_deferred = is_halving && self.mode.purpose != Purpose::Proof { modular: false };
            self.was_modular |= is_deferred;
            if !(pass.is_decided || is_halving) || is_deferred || fuel - self.fuel > MOST_STATEMENTS
            {
                break;
            }
        }
        Ok(None)
    }
}

/// Whether a turn has at least halved the range of some variable.
fn is_halving(before: &State, after: &State) -> bool {
    let mut cells = before.cells.iter();
    cells.any(|(cell, old)| after.cells.get(cell).is_some_and(|new| is_halved(old, new)))
}

/// Whether the range of a number is at most half of what it was, which it can only be so often.
pub(super) fn is_halved(old: &Value, new: &Value) -> bool {
    let size = |value: &Value| {
        let interval = value.term().ok().filter(|it| !it.is_bool())?.interval();
        Some(&interval.high - &interval.low)
    };
    let sizes = size(old).zip(size(new));
    sizes.is_some_and(|(old, new)| new < old && new * 2 <= old)
}

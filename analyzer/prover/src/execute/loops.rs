//! Chooses how to run a loop: turn by turn where its tests are known, and else by a summary.

use orhalt_ir::BlockId;

use super::frame::Frame;
use super::{Flow, Machine, Purpose, feasible};
use crate::memory::State;

/// The most turns, and statements, that a proof spends on writing a loop out.
const MOST_TURNS: usize = 70;
const MOST_STATEMENTS: usize = 60_000;

pub(super) type Exits = Vec<(BlockId, State)>;

impl<'p> Machine<'_, 'p> {
    /// The states in which the loop is left.
    pub(super) fn run_loop(&mut self, frame: &Frame<'p>, head: BlockId, entry: State) -> Flow<Exits> {
        if let Purpose::Search { turns } = self.mode.purpose {
            return self.search_loop(frame, head, entry, turns);
        }
        let checkpoint = self.trace.checkpoint();
        if let Some(exits) = self.write_out(frame, head, entry.clone())? {
            return Ok(exits);
        }
        self.trace.roll_back(checkpoint);
        self.summarise(frame, head, entry)
    }

    /// Follows the executions that leave within so many turns whose tests are not known.
    fn search_loop(&mut self, frame: &Frame<'p>, head: BlockId, entry: State, turns: usize) -> Flow<Exits> {
        let (mut exits, mut next, mut taken) = (Vec::new(), Some(entry), 0);
        while let Some(state) = next.take().filter(|_| taken <= turns) {
            let known = state.path.conditions.len();
            let pass = self.pass(frame, Some(head), state)?;
            exits.extend(pass.exits);
            next = feasible(State::join(pass.ends).map_err(Into::into))?;
            let is_open = next.as_ref().is_some_and(|it| it.path.conditions.len() > known);
            taken += usize::from(is_open && !pass.is_decided);
        }
        Ok(exits)
    }

    /// Runs every turn, if a known test in each shows that there are few.
    fn write_out(&mut self, frame: &Frame<'p>, head: BlockId, mut state: State) -> Flow<Option<Exits>> {
        let (mut exits, fuel) = (Vec::new(), self.fuel);
        for _ in 0..MOST_TURNS {
            let pass = self.pass(frame, Some(head), state)?;
            exits.extend(pass.exits);
            if pass.ends.is_empty() {
                return Ok(Some(exits));
            }
            if !pass.is_decided || fuel - self.fuel > MOST_STATEMENTS {
                break;
            }
            state = State::join(pass.ends)?;
        }
        Ok(None)
    }
}

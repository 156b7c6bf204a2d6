//! Compiles a regex, by way of silent edges.

use super::silence::SILENT;
use super::work::Work;
use super::{Automaton, Letter, Regex, State, StateId, TooLarge};

const MOST_DEPTH: usize = 500;

impl Automaton {
    /// A regex without `Omega` says nothing of runs that never end. So it also gets each infinite
    /// word whose prefixes can all be completed.
    pub fn from_regex(letters: u32, regex: &Regex) -> Result<Self, TooLarge> {
        let work = &mut Work::new("the regular expression");
        work.check_letters(letters as usize)?;
        let (mut automaton, has_omega) = compile(letters, regex, work)?;
        if !has_omega {
            // By König's lemma, a word has an infinite run if each of its prefixes has a run.
            automaton = automaton.trimmed();
            automaton
                .states
                .iter_mut()
                .for_each(|it| it.is_recurring = true);
        }
        automaton.finished(work)
    }
}

/// Only the words that the regex spells out, and whether an `Omega` takes part.
pub(super) fn compile(
    letters: u32,
    regex: &Regex,
    work: &mut Work,
) -> Result<(Automaton, bool), TooLarge> {
    let mut builder = Builder {
        states: Vec::new(),
        depth: 0,
        work,
    };
    let (start, end) = (builder.state()?, builder.state()?);
    builder.add(regex, start, end, true)?;
    let mut states = builder.states;
    states[end as usize].is_final = true;
    let has_omega = states.iter().any(|it| it.is_recurring);
    let draft = Automaton {
        letters,
        starts: vec![start],
        states,
    };
    Ok((draft.without_silence(work)?, has_omega))
}

struct Builder<'a> {
    states: Vec<State>,
    depth: usize,
    work: &'a mut Work,
}

impl Builder<'_> {
    fn state(&mut self) -> Result<StateId, TooLarge> {
        self.states.push(State::default());
        self.work.add_state(self.states.len())?;
        Ok(self.states.len() as StateId - 1)
    }

    fn edge(&mut self, from: StateId, letter: Letter, to: StateId) -> Result<(), TooLarge> {
        self.states[from as usize].edges.push((letter, to));
        self.work.add_edges(1)
    }

    /// Joins two states by the words of a regex. No path comes back to `from` or goes on from `to`,
    /// so other parts can share both. `is_last` says that nothing can follow.
    fn add(
        &mut self,
        regex: &Regex,
        from: StateId,
        to: StateId,
        is_last: bool,
    ) -> Result<(), TooLarge> {
        self.work.spend(1)?;
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(TooLarge(format!(
                "the regular expression is nested more than {MOST_DEPTH} deep"
            )));
        }
        match regex {
            Regex::Letters(letters) => letters.iter().try_for_each(|&it| self.edge(from, it, to)),
            Regex::Sequence(parts) => self.sequence(parts, from, to, is_last),
            Regex::Choice(parts) => parts
                .iter()
                .try_for_each(|it| self.add(it, from, to, is_last)),
            Regex::Repeat(part, least, most) => self.repeat(part, (*least, *most), from, to),
            Regex::Omega(part) => self.omega(part, from, to, is_last),
        }?;
        self.depth -= 1;
        Ok(())
    }

    fn sequence(
        &mut self,
        parts: &[Regex],
        mut from: StateId,
        to: StateId,
        is_last: bool,
    ) -> Result<(), TooLarge> {
        let Some((last, others)) = parts.split_last() else {
            return self.edge(from, SILENT, to);
        };
        for part in others {
            from = self.follow(part, from)?;
        }
        self.add(last, from, to, is_last)
    }

    fn repeat(
        &mut self,
        part: &Regex,
        (least, most): (u32, Option<u32>),
        mut from: StateId,
        to: StateId,
    ) -> Result<(), TooLarge> {
        let Some(most) = most else {
            for _ in 1..least {
                from = self.follow(part, from)?;
            }
            // The last copy is also the loop, or nested `+` would double at each level.
            let head = self.state()?;
            let tail = self.follow(part, head)?;
            self.edge(from, SILENT, head)?;
            self.edge(tail, SILENT, head)?;
            return self.edge(if least == 0 { head } else { tail }, SILENT, to);
        };
        for count in 0..=most {
            if count >= least {
                self.edge(from, SILENT, to)?;
            }
            if count < most {
                from = self.follow(part, from)?;
            }
        }
        Ok(())
    }

    fn omega(
        &mut self,
        part: &Regex,
        from: StateId,
        to: StateId,
        is_last: bool,
    ) -> Result<(), TooLarge> {
        let head = self.state()?;
        self.states[head as usize].is_recurring = true;
        self.edge(from, SILENT, head)?;
        self.add(part, head, head, false)?;
        if is_last {
            return self.edge(head, SILENT, to);
        }
        // A run that leaves and comes back must not count as staying, so it gets a loop of its own.
        self.repeat(part, (0, None), from, to)
    }

    fn follow(&mut self, part: &Regex, from: StateId) -> Result<StateId, TooLarge> {
        let to = self.state()?;
        self.add(part, from, to, false)?;
        Ok(to)
    }
}

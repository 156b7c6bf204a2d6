//! Observational determinism on two copies of a program, by the formula of the slides.

use crate::mu::{Answer, Formula, Formulas, Id, System};
use crate::runs::Runs;
use crate::{Bounded, within};

struct Pair<'a> {
    runs: &'a Runs,
    most: usize,
}

#[derive(Clone, Copy)]
enum Moves {
    /// To each pair of stores that look alike.
    Start,
    /// Of one copy: the steps that change a variable, or those that do not.
    Changing(usize, usize, bool),
    Any(usize),
}

/// That the copies agree on this variable.
struct Agrees(usize);

impl System for Pair<'_> {
    /// Each copy's configuration.
    type State = [u32; 2];
    type Moves = Moves;
    type Fact = Agrees;

    fn holds(&self, [a, b]: [u32; 2], Agrees(variable): &Agrees) -> bool {
        self.runs.value(a as usize, *variable) == self.runs.value(b as usize, *variable)
    }

    fn successors(
        &mut self,
        state: [u32; 2],
        moves: &Moves,
        to: &mut Vec<[u32; 2]>,
    ) -> Bounded<()> {
        let runs = self.runs;
        let (Moves::Changing(copy, ..) | Moves::Any(copy)) = *moves else {
            let groups = runs.program.look_alikes();
            within(
                groups
                    .len()
                    .saturating_mul(groups[0].len().saturating_pow(2)),
                self.most,
            )?;
            for group in groups {
                to.extend(
                    group
                        .iter()
                        .flat_map(|a| group.iter().map(|b| [*a as u32, *b as u32])),
                );
            }
            return Ok(());
        };
        let from = state[copy] as usize;
        for &(target, _) in &runs.edges[from] {
            if let Moves::Changing(_, variable, changes) = *moves
                && changes == (runs.value(from, variable) == runs.value(target, variable))
            {
                continue;
            }
            let mut next = state;
            next[copy] = target as u32;
            to.push(next);
        }
        Ok(())
    }
}

type Builder = Formulas<Moves, Agrees>;

/// That `then` holds after the next change of the variable in one copy, whenever that comes.
fn after_change(all: &mut Builder, copy: usize, variable: usize, then: Id) -> Id {
    all.fix(Formula::Greatest, |all, again| {
        let changes = all.add(Formula::Each(Moves::Changing(copy, variable, true), then));
        let waits = all.add(Formula::Each(Moves::Changing(copy, variable, false), again));
        all.add(Formula::All(vec![changes, waits]))
    })
}

pub fn check(runs: &Runs, most: usize) -> Bounded<Answer> {
    let mut all = Builder::default();
    let each = Vec::from_iter(runs.program.lows().map(|variable| {
        all.fix(Formula::Greatest, |all, again| {
            let agrees = all.add(Formula::Fact(Agrees(variable)));
            let catches_up = all.fix(Formula::Least, |all, later| {
                let step = all.add(Formula::Each(Moves::Any(1), later));
                all.add(Formula::Any(vec![agrees, step]))
            });
            let agreed = all.add(Formula::All(vec![agrees, again]));
            let follows = after_change(all, 1, variable, agreed);
            let both = all.add(Formula::All(vec![catches_up, follows]));
            after_change(all, 0, variable, both)
        })
    }));
    let each = all.add(Formula::All(each));
    let whole = all.add(Formula::Each(Moves::Start, each));
    all.check(&mut Pair { runs, most }, [0, 0], whole, most)
}

//! Finds a run that meets a goal, or shows that there is none.
//!
//! Runs come from bounded model checking, and are replayed before they count. Proofs come from
//! k-induction with inferred invariants. A machine with few inputs is also searched state by state,
//! and any machine at random.

mod explore;
mod guesses;
mod invariants;
mod unroll;
mod walk;

use crate::circuit::Wire;
pub use crate::circuit::smt::Solver;
use crate::model::Machine;
use crate::system::{System, Trace};
pub use guesses::facts;
pub use unroll::Sample;
use unroll::{Found, Unrolling};

/// How many steps after the start the solver looks.
pub const DEFAULT_DEPTH: usize = 20;
/// Induction is tried up to this depth, and at the last one.
const SHALLOW: usize = 4;

#[derive(Clone, Debug)]
pub enum Outcome {
    Reached(Trace),
    Impossible(Proof),
    /// With the limit that was reached.
    Unknown(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    Induction,
    /// Every reachable state was seen.
    Exhaustion,
}

pub struct Search<'s> {
    pub solver: Solver<'s>,
    pub depth: usize,
}

/// What is known of some goals.
struct Progress<'a> {
    goals: &'a [Wire],
    outcomes: Vec<Option<Outcome>>,
    /// Random runs, which count only if no shortest one is found.
    walks: Vec<Option<Trace>>,
}

impl Progress<'_> {
    /// The positions and the wires of the open goals. `with_walked` keeps those that a random run met.
    fn open(&self, with_walked: bool) -> (Vec<usize>, Vec<Wire>) {
        let is_open =
            |at: &usize| self.outcomes[*at].is_none() && (with_walked || self.walks[*at].is_none());
        (0..self.goals.len())
            .filter(is_open)
            .map(|at| (at, self.goals[at]))
            .unzip()
    }

    fn settle(&mut self, with_walked: bool, attempt: impl FnOnce(&[Wire]) -> Vec<Option<Outcome>>) {
        let (open, goals) = self.open(with_walked);
        if !open.is_empty() {
            (open.into_iter().zip(attempt(&goals))).for_each(|(at, it)| self.outcomes[at] = it);
        }
    }

    fn walk(&mut self, system: &System<'_>) {
        let (open, goals) = self.open(true);
        if !open.is_empty() {
            (open.into_iter().zip(walk::walk(system, &goals)))
                .for_each(|(at, it)| self.walks[at] = it);
        }
    }
}

impl Search<'_> {
    /// A goal is about one step. Runs have only admitted steps, and before their last step only
    /// specified ones.
    pub fn reach(&mut self, system: &mut System<'_>, goals: &[Wire]) -> Vec<Outcome> {
        let mut progress = Progress {
            goals,
            outcomes: vec![None; goals.len()],
            walks: vec![None; goals.len()],
        };
        // Invariants are costly, so they wait until short runs have been tried. Without them
        // induction says nothing of a twin.
        let patience = if system.twin.is_some() { SHALLOW } else { 2 }.min(self.depth);
        // Induction at a depth is sound only for a goal that no shorter run meets. A goal on which
        // the solver gives up is therefore settled, as unknown.
        for depth in 0..=self.depth {
            progress.settle(true, |goals| self.run(system, goals, depth));
            if depth == patience {
                progress.walk(system);
            }
            if (depth <= SHALLOW || depth == self.depth)
                && (depth >= patience || system.twin.is_none())
            {
                progress.settle(false, |goals| {
                    if depth >= patience {
                        self.strengthen(system);
                    }
                    self.induct(system, goals, depth)
                });
            }
            if depth == SHALLOW.min(self.depth) {
                progress.settle(true, |goals| explore::explore(system, goals));
            }
        }
        let limit = format!(
            "no run of up to {} steps decides it, and induction fails",
            self.depth
        );
        let each = progress
            .outcomes
            .into_iter()
            .zip(progress.walks)
            .map(|pair| match pair {
                (None | Some(Outcome::Unknown(_)), Some(trace)) => Outcome::Reached(trace),
                (outcome, _) => outcome.unwrap_or_else(|| Outcome::Unknown(limit.clone())),
            });
        each.collect()
    }

    /// The machine's system, without the wires that say where a variable is specified if it always is.
    pub fn simplest<'m>(&mut self, machine: &'m Machine) -> System<'m> {
        let mut system = System::new(machine);
        let firsts = Vec::from_iter(machine.definitions.iter().map(|it| it.written()[0]));
        let is_open = |id: &usize| system.circuit.not(system.behaviour.now[*id].known);
        let goals = Vec::from_iter(firsts.iter().map(is_open));
        let answers = firsts
            .into_iter()
            .zip(self.anywhere(&system, Wire::TRUE, &goals));
        let total = answers.filter_map(|(id, it)| matches!(it, Ok(None)).then_some(id));
        System::with_total(machine, &Vec::from_iter(total))
    }

    /// Looks for a few more steps after a run, the last of which meets the goal.
    pub fn onward(&mut self, system: &System<'_>, run: &Trace, goal: Wire) -> Option<Trace> {
        let (mut program, mut registers) = (system.program([goal]), vec![0; system.next.len()]);
        run.iter().for_each(|inputs| program.step(inputs));
        (program.registers().zip(&program.state)).for_each(|(at, value)| registers[at] = *value);
        (0..SHALLOW.min(self.depth)).find_map(|last| {
            let mut unrolling = Unrolling::from_state(system, registers.clone(), last);
            let asked = unrolling.at(last, goal);
            let Found::Sample(sample) = unrolling.ask(self.solver, &[asked]).remove(0) else {
                return None;
            };
            Some([run.clone(), sample.trace].concat())
                .filter(|it| system.meets(&mut program, it, goal))
        })
    }

    /// Whether it is shown that no run has as many steps as the solver looks ahead.
    pub fn all_runs_end(&mut self, system: &System<'_>) -> bool {
        let answers = Unrolling::from_start(system, self.depth).ask(self.solver, &[Wire::TRUE]);
        matches!(answers[..], [Found::Nothing])
    }

    /// Infers invariants, unless that has been done.
    pub fn strengthen(&mut self, system: &mut System<'_>) {
        if system.invariant.is_none() {
            let guesses = guesses::of_one(system);
            system.invariant = Some(invariants::keep(self.solver, system, guesses));
        }
        if let Some(twin) = system.twin.take() {
            let guesses = guesses::of_two(system, &twin);
            system.invariant = Some(invariants::keep(self.solver, system, guesses));
        }
    }

    /// Looks for one admitted step, from any state in which `given` holds.
    pub fn anywhere(
        &mut self,
        system: &System<'_>,
        given: Wire,
        goals: &[Wire],
    ) -> Vec<Result<Option<Sample>, String>> {
        let mut unrolling = Unrolling::from_anywhere(system, 0);
        unrolling.assume(0, given);
        let goals = Vec::from_iter(goals.iter().map(|it| unrolling.at(0, *it)));
        let answers = unrolling.ask(self.solver, &goals).into_iter();
        let each = answers.map(|found| match found {
            Found::Sample(sample) => Ok(Some(sample)),
            Found::Nothing => Ok(None),
            Found::Unknown(why) => Err(why),
        });
        each.collect()
    }

    /// Looks for runs of exactly this many steps after the start.
    fn run(&mut self, system: &System<'_>, goals: &[Wire], depth: usize) -> Vec<Option<Outcome>> {
        let mut unrolling = Unrolling::from_start(system, depth);
        let asked = Vec::from_iter(goals.iter().map(|it| unrolling.at(depth, *it)));
        // At most depths nothing is met, which one question shows.
        if goals.len() > 1 && depth > 0 {
            let any = unrolling.circuit.any(asked.iter().copied());
            if let [Found::Nothing] = unrolling.ask(self.solver, &[any])[..] {
                return vec![None; goals.len()];
            }
        }
        let answers = unrolling.ask(self.solver, &asked).into_iter().zip(goals);
        let each = answers.map(|(found, &goal)| match found {
            Found::Sample(it) if system.meets(&mut system.program([goal]), &it.trace, goal) => {
                Some(Outcome::Reached(it.trace))
            }
            Found::Sample(_) => Some(Outcome::Unknown("the solver's run does not replay".into())),
            Found::Nothing => None,
            Found::Unknown(why) => Some(Outcome::Unknown(why)),
        });
        each.collect()
    }

    /// Tries to show that `depth` steps without a goal are never followed by one with it.
    fn induct(
        &mut self,
        system: &System<'_>,
        goals: &[Wire],
        depth: usize,
    ) -> Vec<Option<Outcome>> {
        let mut unrolling = Unrolling::from_anywhere(system, depth);
        unrolling.assume(0, system.invariant.unwrap_or(Wire::TRUE));
        let asked = Vec::from_iter(goals.iter().map(|&goal| {
            (0..depth).fold(unrolling.at(depth, goal), |first_time, step| {
                let earlier = unrolling.at(step, goal);
                unrolling.circuit.but(first_time, earlier)
            })
        }));
        let answers = unrolling.ask(self.solver, &asked).into_iter();
        let proof =
            |it| matches!(it, Found::Nothing).then_some(Outcome::Impossible(Proof::Induction));
        answers.map(proof).collect()
    }
}

//! Looks for real executions: one that breaks a row, or one that returns.
//!
//! Candidates come from the solver and from dice. One counts only if running the function on it,
//! with every value known and no step abstracted, shows what was sought.

pub mod cover;
mod example;
mod observe;
mod pair;
mod print;
mod shrink;
mod typed;
mod vary;

use orhalt_obligations::Counterexample;

use crate::execute::{Inputs, Machine, Mode, Purpose, Subject};
use crate::smt::{Answer, Effort, Oracle};
use crate::term::Term;
pub use example::Example;
pub use observe::Aim;
use observe::Observation;
pub use pair::PairFinder;
pub use print::parameter_name;

/// The longest sequences and the most undecided turns of each loop, in ever wider searches.
const RUNGS: [(u64, usize); 4] = [(2, 3), (4, 5), (8, 9), (8, 34)];
/// How many statements a search may run, and how many parts its formula may have.
const SEARCH_FUEL: usize = 120_000;
const LARGEST: usize = 12_000;
/// How many statements one replay may run, and how many all of one search together.
const REPLAY_FUEL: usize = 400_000;
const ALL_FUEL: usize = 1_200_000;
const RANDOM_EXAMPLES: u64 = 40;

/// A search for one kind of execution of one function.
pub struct Finder<'a, 'p> {
    subject: Subject<'a, 'p>,
    aim: Aim,
    /// How many rungs were climbed.
    climbed: usize,
    fuel: usize,
    /// Whether a search left nothing out, and so showed that there is no such execution.
    pub is_exhausted: bool,
    /// Whether the latest candidate plainly did something else.
    pub was_denied: bool,
}

impl<'a, 'p> Finder<'a, 'p> {
    pub fn new(subject: Subject<'a, 'p>, aim: Aim) -> Self {
        Self {
            subject,
            aim,
            climbed: 0,
            fuel: ALL_FUEL,
            is_exhausted: false,
            was_denied: false,
        }
    }

    fn machine(&self, turns: usize, fuel: usize) -> Machine<'a, 'p> {
        let (purpose, overflow_panics) = (Purpose::Search { turns }, self.aim == Aim::Panic);
        let mut machine = Machine::new(
            self.subject,
            Mode {
                purpose,
                overflow_panics,
            },
        );
        machine.fuel = fuel;
        machine.stops_at_unknown = self.aim != Aim::Return;
        machine
    }

    /// Tries the inputs of one model of a formula, which may be about an abstraction.
    pub fn along(
        &mut self,
        oracle: &mut Oracle<'_>,
        formula: Term,
        inputs: &Inputs,
    ) -> Option<Example> {
        let example = Example::solve(&mut self.machine(0, REPLAY_FUEL), oracle, formula, inputs)?;
        self.replay(&example).map(|_| example)
    }

    /// Tries the executions with very short sequences and loops.
    pub fn nearby(&mut self, oracle: &mut Oracle<'_>) -> Option<Example> {
        self.climb(oracle, 1)
    }

    /// Tries longer executions, and then random inputs.
    pub fn further(&mut self, oracle: &mut Oracle<'_>) -> Option<Example> {
        self.climb(oracle, RUNGS.len()).or_else(|| {
            let mut machine = self.machine(0, REPLAY_FUEL);
            let inputs = machine
                .inputs(Some(12))
                .ok()
                .filter(|_| !self.is_exhausted)?;
            let mut examples =
                (1..=RANDOM_EXAMPLES).filter_map(|seed| Example::roll(&mut machine, &inputs, seed));
            examples.find(|example| self.replay(example).is_some())
        })
    }

    fn climb(&mut self, oracle: &mut Oracle<'_>, top: usize) -> Option<Example> {
        while let Some((formula, inputs)) = self.next_rung(oracle, top) {
            if let Some(example) = self.along(oracle, formula, &inputs) {
                return Some(example);
            }
        }
        None
    }

    /// Whether some execution meets the aim, if unknown code does its part.
    pub fn is_reachable(&mut self, oracle: &mut Oracle<'_>) -> bool {
        let mut machine = self.machine(0, REPLAY_FUEL);
        let plainest = machine
            .inputs(Some(0))
            .ok()
            .and_then(|inputs| Example::roll(&mut machine, &inputs, 0));
        self.fuel = SEARCH_FUEL;
        let is_plain = plainest.is_some_and(|example| self.replay(&example).is_some());
        (self.fuel, self.was_denied) = (ALL_FUEL, false);
        is_plain || self.next_rung(oracle, RUNGS.len()).is_some()
    }

    /// The condition for the aim on the next rung on which it can be met, below `top`.
    fn next_rung(&mut self, oracle: &mut Oracle<'_>, top: usize) -> Option<(Term, Inputs)> {
        while let Some(&(longest, turns)) = RUNGS[..top].get(self.climbed) {
            self.climbed += 1;
            let mut machine = self.machine(turns, SEARCH_FUEL);
            let inputs = machine.inputs(Some(longest)).ok()?;
            let seen = observe::observe(&mut machine, &inputs, self.aim);
            let Some(formula) = seen
                .map(|it| it.condition())
                .filter(|it| machine.fuel > 0 && it.size() <= LARGEST)
            else {
                self.climbed = RUNGS.len();
                return None;
            };
            let is_bounded = example::has_sequences(&inputs);
            let is_whole = !machine.was_cut && !is_bounded;
            let answer = oracle.ask(formula, &[], Effort::Full);
            let is_last = !machine.was_cut
                && RUNGS
                    .get(self.climbed)
                    .is_none_or(|(next, _)| *next == longest);
            if is_whole || is_last || matches!(answer, Answer::Unknown(_)) {
                self.climbed = RUNGS.len();
            }
            match answer {
                Answer::Possible(_) => return Some((formula, inputs)),
                Answer::Impossible(_) => self.is_exhausted = is_whole && !machine.was_recursive,
                Answer::Unknown(_) => {}
            }
        }
        None
    }

    /// What the function does on the example, if that is what is sought.
    fn replay(&mut self, example: &Example) -> Option<Observation> {
        let fuel = self.fuel.min(REPLAY_FUEL);
        let mut machine = self.machine(0, fuel);
        self.was_denied = false;
        let seen = observe::observe(
            &mut machine,
            &example.inputs(self.subject.typing)?,
            self.aim,
        );
        self.fuel -= fuel - machine.fuel;
        let seen = seen.filter(|_| machine.fuel > 0 && !machine.was_cut)?;
        self.was_denied = seen.condition() == Term::FALSE;
        seen.cause().is_some().then_some(seen)
    }

    /// The example, made small and written as Rust.
    pub fn describe(&mut self, example: Example) -> Counterexample {
        self.fuel = ALL_FUEL;
        let mut seen = self
            .replay(&example)
            .expect("an example that was found replays");
        let (typing, cause) = (self.subject.typing, seen.cause().cloned());
        let example = shrink::shrink(typing, example, &mut |smaller| {
            let same = |it: &Observation| {
                it.cause().map(|it| &it.span) == cause.as_ref().map(|it| &it.span)
            };
            self.replay(smaller)
                .filter(same)
                .map(|it| seen = it)
                .is_some()
        });
        print::counterexample(&mut self.machine(0, REPLAY_FUEL), &example, &seen)
    }
}

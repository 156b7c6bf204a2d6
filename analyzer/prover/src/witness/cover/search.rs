//! Finds an input for each goal of one function, or shows that there is none.
//!
//! Candidates come from the solver and from dice. One reaches a goal only if running the function on
//! it shows that.

use std::collections::BTreeSet;
use std::rc::Rc;

use orhalt_obligations::RowId;

use super::infeasible::Calls;
use super::parameters::{Parts, writable};
use super::reach::{Aims, Body};
use super::{Cover, Criterion, Reach};
use crate::execute::{Cause, Inputs, Machine, Purpose};
use crate::smt::Oracle;
use crate::term::{Interval, Term};
use crate::witness::{
    Example, LARGEST, RANDOM_EXAMPLES, REPLAY_FUEL, RUNGS, SEARCH_FUEL, print, vary,
};

/// How many queries, and how many statements of replays, one function may take.
const MOST_QUERIES: usize = 3_000;
const ALL_FUEL: usize = 12_000_000;
/// The longest sequence in an input, and the longest that a test may have the function make.
const LONGEST_GIVEN: usize = 4_096;
const LONGEST_MADE: usize = 1 << 20;
/// How many random inputs are kept although they reach nothing new, and how many where goals are
/// left that they may reach unseen.
const SPARE_TESTS: usize = 4;
const SPARE_TESTS_WITH_GAPS: usize = 16;

const NO_CALL: &str = "no call that meets the `requires` and returns without overflow reaches it";
const NO_SOUND_CALL: &str = "only a call that breaks an obligation reaches it";

pub(super) struct Search<'s, 'a, 'p> {
    aims: &'s Aims<'a, 'p>,
    dice: fastrand::Rng,
    fuel: usize,
    /// The inputs of each test.
    tests: Vec<Vec<(String, String)>>,
    /// For each goal, unless it is still open.
    settled: Vec<Option<Reach>>,
    /// The first step that a replay could not follow.
    vague: Option<Rc<Cause>>,
}

impl<'s, 'a, 'p> Search<'s, 'a, 'p> {
    pub fn new(aims: &'s Aims<'a, 'p>, seed: u64) -> Self {
        Self {
            aims,
            dice: fastrand::Rng::with_seed(seed),
            fuel: ALL_FUEL,
            tests: Vec::new(),
            settled: vec![None; aims.goals.len()],
            vague: None,
        }
    }

    /// The cheap steps come first. A goal is put down to a broken obligation only after a search, so
    /// that a call which does break one becomes a test.
    pub fn run(mut self, oracle: &mut Oracle<'_>, proved: &BTreeSet<RowId>) -> Cover {
        let mut is_whole = self.climb(oracle, RUNGS[0], Body::Followed);
        let calls = self.rule_out(oracle, Body::Followed, proved);
        self.climb(oracle, RUNGS[0], Body::Skipped);
        self.rule_out(oracle, Body::Skipped, proved);
        for rung in &RUNGS[1..] {
            is_whole = is_whole || self.climb(oracle, *rung, Body::Followed);
        }
        if let Some(calls) = &calls {
            self.solve_each(oracle, &calls.inputs, &calls.sight.parts, |goal| {
                calls.reaching(self.aims, goal)
            });
        }
        self.climb(oracle, RUNGS[2], Body::Skipped);
        self.roll();
        self.conclude(oracle)
    }

    fn is_spent(&self, oracle: &Oracle<'_>) -> bool {
        oracle.queries > MOST_QUERIES || self.fuel == 0
    }

    /// The ends of types come last, so that they do not make the other tests all alike.
    fn open(&self) -> Vec<usize> {
        let mut open =
            Vec::from_iter((0..self.settled.len()).filter(|it| self.settled[*it].is_none()));
        open.sort_by_key(|it| self.aims.goals[*it].criterion);
        open
    }

    fn machine(&self, turns: usize, body: Body, fuel: usize) -> Machine<'a, 'p> {
        let mut machine = self.aims.machine(Purpose::Search { turns }, body);
        machine.fuel = fuel;
        machine
    }

    /// Tries the executions of one size, and says whether no larger size is worth trying.
    fn climb(
        &mut self,
        oracle: &mut Oracle<'_>,
        (longest, turns): (u64, usize),
        body: Body,
    ) -> bool {
        if self.open().is_empty() || self.is_spent(oracle) {
            return true;
        }
        let mut machine = self.machine(turns, body, SEARCH_FUEL);
        let Ok(inputs) = machine.inputs(Some(longest)) else {
            return true;
        };
        let sight = self.aims.watch(&mut machine, &inputs);
        let Some(sight) = sight.filter(|_| machine.fuel > 0) else {
            return true;
        };
        let is_call = sight.admitted & sight.exit & sight.answered;
        if is_call.size() > LARGEST {
            return true;
        }
        self.solve_each(oracle, &inputs, &sight.parts, |goal| {
            is_call & sight.reached[goal]
        });
        !machine.was_cut && !crate::witness::example::has_sequences(&inputs)
    }

    fn rule_out(
        &mut self,
        oracle: &mut Oracle<'_>,
        body: Body,
        proved: &BTreeSet<RowId>,
    ) -> Option<Calls<'p>> {
        let (aims, mut open) = (self.aims, self.open());
        open.retain(|it| body == Body::Followed || aims.goals[*it].criterion != Criterion::End);
        if open.is_empty() {
            return None;
        }
        let calls = Calls::of(aims, body, proved)?;
        for goal in open {
            if !self.is_spent(oracle) && calls.miss(oracle, aims, goal) {
                self.settled[goal] = Some(Reach::Infeasible(match body {
                    Body::Followed => NO_CALL,
                    Body::Skipped => NO_SOUND_CALL,
                }));
            }
        }
        Some(calls)
    }

    fn solve_each(
        &mut self,
        oracle: &mut Oracle<'_>,
        inputs: &Inputs,
        parts: &Parts,
        formula: impl Fn(usize) -> Term,
    ) {
        let mut machine = self.machine(0, Body::Followed, REPLAY_FUEL);
        let lengths = (parts.lengths.iter()).map(|it| it.at_most(Term::int(LONGEST_GIVEN)));
        let is_fit = Term::all(lengths.chain(writable(&mut machine, inputs)));
        for goal in self.open() {
            if self.settled[goal].is_some() || self.is_spent(oracle) {
                continue;
            }
            let formula = formula(goal) & is_fit;
            let mut solve = |this: &mut Self, formula: Term| {
                let example = Example::solve(&mut machine, oracle, formula, inputs)?;
                this.reaches(&example, goal).then_some(example)
            };
            let Some(plain) = solve(self, formula) else {
                continue;
            };
            // The solver likes zeros, on which many a faulty function agrees with the right one.
            let least = self.dice.u8(2..40);
            let band = Interval::new(least, least + 60);
            let is_lively = Term::all(parts.integers.iter().map(|it| band.contains(*it)));
            let lively = (is_lively != Term::TRUE).then(|| solve(self, formula & is_lively));
            let (typing, mut dice) = (self.aims.subject.typing, self.dice.fork());
            let example = lively.flatten().unwrap_or(plain);
            let mut reached = BTreeSet::new();
            let example = vary::vary(typing, example, &mut dice, &mut |it| {
                let found = self.replay(it).filter(|it| it.contains(&goal));
                found.map(|it| reached = it).is_some()
            });
            if reached.is_empty() {
                reached = self.replay(&example).unwrap_or_default();
            }
            if !reached.is_empty() {
                self.keep(&example, &reached);
            }
        }
    }

    /// Tries random inputs, which may be longer than the solver's.
    fn roll(&mut self) {
        let mut machine = self.machine(0, Body::Followed, REPLAY_FUEL);
        let mut spare = match self.vague.is_some() && !self.open().is_empty() {
            true => SPARE_TESTS_WITH_GAPS,
            false => SPARE_TESTS,
        };
        let Ok(inputs) = machine.inputs(Some(12)) else {
            return;
        };
        for _ in 0..RANDOM_EXAMPLES {
            let Some(example) = Example::roll(&mut machine, &inputs, self.dice.u64(1..)) else {
                return;
            };
            let Some(reached) = self.replay(&example) else {
                continue;
            };
            let is_new = reached.iter().any(|it| self.settled[*it].is_none());
            if is_new || spare > 0 {
                spare -= usize::from(!is_new);
                self.keep(&example, &reached);
            }
            if spare == 0 && self.open().is_empty() {
                return;
            }
        }
    }

    fn reaches(&mut self, example: &Example, goal: usize) -> bool {
        self.replay(example).is_some_and(|it| it.contains(&goal))
    }

    /// The goals that the example is sure to reach, if it is fit for a test.
    fn replay(&mut self, example: &Example) -> Option<BTreeSet<usize>> {
        let (aims, inputs) = (self.aims, example.inputs(self.aims.subject.typing)?);
        let mut watch = |body| {
            let fuel = self.fuel.min(REPLAY_FUEL);
            let mut machine = self.machine(0, body, fuel);
            let can_write = Term::all(writable(&mut machine, &inputs)) == Term::TRUE;
            let sight = can_write.then(|| aims.watch(&mut machine, &inputs));
            self.fuel -= fuel - machine.fuel;
            // A test that the prover cannot finish may not end either.
            let is_brief =
                machine.fuel > 0 && !machine.was_recursive && machine.longest <= LONGEST_MADE;
            sight.flatten().filter(|_| is_brief)
        };
        let sight = watch(Body::Followed)?;
        if sight.admitted != Term::TRUE || sight.is_doomed {
            return None;
        }
        // Unknown code is taken to return. What the inputs alone decide is then still reached.
        let blind = match sight.vague.is_empty() {
            true if sight.exit & sight.answered != Term::TRUE => return None,
            true => None,
            false => watch(Body::Skipped),
        };
        self.vague = self.vague.take().or(sight.vague.first().cloned());
        let sights = || [&sight].into_iter().chain(&blind);
        let is_reached = |goal: &usize| sights().any(|it| it.reached[*goal] == Term::TRUE);
        Some((0..aims.goals.len()).filter(is_reached).collect())
    }

    fn keep(&mut self, example: &Example, reached: &BTreeSet<usize>) {
        let inputs = print::inputs(&mut self.machine(0, Body::Followed, REPLAY_FUEL), example);
        if self.tests.contains(&inputs) {
            return;
        }
        for goal in reached {
            if let Some(Reach::Infeasible(proof)) = self.settled[*goal] {
                let (function, goal) = (self.aims.subject.item.function, &self.aims.goals[*goal]);
                log::debug!(
                    "{}: {inputs:?} reaches {goal:?}, but {proof}",
                    function.path
                );
            }
            match &mut self.settled[*goal] {
                Some(Reach::By(tests)) => tests.push(self.tests.len()),
                other => *other = Some(Reach::By(vec![self.tests.len()])),
            }
        }
        self.tests.push(inputs);
    }

    fn conclude(self, oracle: &Oracle<'_>) -> Cover {
        let cause = match (&oracle.breakdown, &self.vague) {
            (Some(breakdown), _) => breakdown.clone(),
            _ if self.is_spent(oracle) => {
                "the search reached its limit for one function".to_owned()
            }
            (_, Some(it)) => format!(
                "it may depend on what is not followed: {}, at {}:{}",
                it.message, it.span.file, it.span.line
            ),
            _ => "no input was found, and none is ruled out".to_owned(),
        };
        let mut goals = self.aims.goals.clone();
        for (goal, settled) in goals.iter_mut().zip(self.settled) {
            goal.reach = settled.unwrap_or_else(|| Reach::Incomplete(cause.clone()));
        }
        let obstacle = "no input was found that is known to meet its `requires` and return";
        Cover {
            obstacle: self.tests.is_empty().then(|| obstacle.to_owned()),
            tests: self.tests,
            goals,
        }
    }
}

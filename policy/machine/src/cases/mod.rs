//! Test cases from a specification: runs with the results that it expects.

mod goals;
mod kill;
mod mutate;
mod paths;
mod steer;

use heck::ToSnakeCase;
use indexmap::IndexMap;
use orhalt_policy::{Diagnostic, Span};
use rustc_hash::FxBuildHasher;

use crate::circuit::Wire;
use crate::expression::Expression;
use crate::finding::Finding;
use crate::mapping::Difference;
use crate::model::{Machine, Variable, VariableId};
use crate::scenario::Step;
use crate::search::{Outcome, Search, Solver};
use crate::system::{System, Trace};
use steer::Heading;

/// A longer run is no test that anyone would read.
const MOST_STEPS: usize = 2000;

pub struct Options<'a> {
    pub seed: u64,
    /// How many steps after the start the solver looks.
    pub depth: usize,
    /// The variables that the tests compare.
    pub observed: &'a [VariableId],
    pub differences: &'a [Difference],
    pub has_mutants: bool,
    /// Is told what is being worked on.
    pub progress: &'a dyn Fn(&str),
}

pub struct Suite {
    pub tests: Vec<Test>,
    pub goals: Vec<Goal>,
}

pub struct Test {
    pub name: String,
    /// The position of the first goal that it was made for.
    pub goal: usize,
    pub steps: Vec<Step>,
    /// Where the system under test is known to give another value than the specification.
    pub deviations: Vec<Deviation>,
}

pub struct Deviation {
    pub step: usize,
    /// A position in [`Options::differences`].
    pub difference: usize,
    pub value: i128,
}

/// Something that a test should do.
#[derive(Clone)]
pub struct Goal {
    pub criterion: Criterion,
    /// The variable of the table or the chart.
    pub variable: VariableId,
    pub span: Span,
    /// What its row gives, such as `latch = Locked` or `Low -> High`.
    pub effect: String,
    pub purpose: String,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Criterion {
    /// One conjunction of a row's condition: a domain convergence path.
    Path,
    /// The same of a mode transition.
    Transition,
    /// One side of an `if` among the actions.
    Branch,
    /// A path with one condition false, so that its row does not apply.
    Negation,
    /// A path with its inputs as high as they go, or a comparison on one side of its edge.
    Boundary,
    /// A run on which the system under test is known to differ.
    Difference,
    /// A run on which a faulty copy of the specification gives another result.
    Mutant,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// By the test at this position.
    Covered(usize),
    /// No run meets it. For a mutant: it is equivalent.
    Infeasible,
    /// Runs meet it, but the tables leave their results open.
    Unspecified,
    /// With the limit that was reached.
    Incomplete(String),
}

impl Criterion {
    pub fn plural(self) -> &'static str {
        match self {
            Self::Path => "paths",
            Self::Transition => "transitions",
            Self::Branch => "branches",
            Self::Negation => "negations",
            Self::Boundary => "boundaries",
            Self::Difference => "differences",
            Self::Mutant => "mutants",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Transition => "transition",
            Self::Branch => "branch",
            Self::Negation => "negation",
            Self::Boundary => "boundary",
            Self::Difference => "difference",
            Self::Mutant => "mutant",
        }
    }
}

/// The tests and goals so far.
struct Builder<'a, 's> {
    search: Search<'s>,
    options: &'a Options<'a>,
    dice: fastrand::Rng,
    /// Each with its first goal.
    traces: IndexMap<Trace, usize, FxBuildHasher>,
    goals: Vec<Goal>,
}

pub fn generate(machine: &Machine, solver: Solver<'_>, options: &Options<'_>) -> Suite {
    let depth = options.depth;
    let mut builder = Builder {
        search: Search { solver, depth },
        options,
        dice: fastrand::Rng::with_seed(options.seed),
        traces: IndexMap::default(),
        goals: Vec::new(),
    };
    let mut system = builder.search.simplest(machine);
    if machine.variables.iter().any(Variable::is_kept) {
        builder.search.strengthen(&mut system);
    }
    let mut with_aims = system.clone();
    let aims = goals::aims(&mut with_aims, options.differences);
    (options.progress)(&format!("{} goals", aims.len()));
    builder.meet(&mut with_aims, aims);
    if options.has_mutants {
        builder.kill(&system);
    }
    let differences = Vec::from_iter(options.differences.iter().map(|it| {
        (
            system.certainly(&it.deviates(machine)),
            system.signal(&it.value).value,
        )
    }));
    let mut program = system.full_program(differences.iter().flat_map(|it| [it.0, it.1]));
    let tests = builder
        .traces
        .iter()
        .zip(1..)
        .map(|((trace, &goal), number)| {
            let (mut steps, mut deviations) = (Vec::new(), Vec::new());
            program.reset();
            for (step, inputs) in trace.iter().enumerate() {
                program.step(inputs);
                steps.push(system.values(&program));
                let found = differences
                    .iter()
                    .enumerate()
                    .filter(|it| program.holds(it.1.0));
                deviations.extend(found.map(|(difference, wires)| Deviation {
                    step,
                    difference,
                    value: program.value(wires.1),
                }));
            }
            let Goal {
                criterion,
                variable,
                ..
            } = builder.goals[goal];
            let variable = machine.variables[variable].name.to_snake_case();
            Test {
                name: format!("{variable}_{}_{number}", criterion.name()),
                goal,
                steps,
                deviations,
            }
        });
    Suite {
        tests: tests.collect(),
        goals: builder.goals,
    }
}

impl Builder<'_, '_> {
    /// The status of the goal that is added next, if this run meets it.
    fn cover(&mut self, trace: Trace) -> Status {
        if trace.len() > MOST_STEPS {
            return Status::Incomplete(format!(
                "its shortest run has more than {MOST_STEPS} steps"
            ));
        }
        let entry = self.traces.entry(trace);
        let test = entry.index();
        entry.or_insert(self.goals.len());
        Status::Covered(test)
    }

    /// Finds a run for each aim, in which as many results as can be are specified.
    fn meet(&mut self, system: &mut System<'_>, aims: Vec<goals::Aim>) {
        let known = Vec::from_iter(
            self.options
                .observed
                .iter()
                .map(|it| system.behaviour.now[*it].known),
        );
        let is_specified = system.behaviour.is_specified;
        let all = system
            .circuit
            .all(known.iter().copied().chain([is_specified]));
        let some = system.circuit.any(known);
        let some = system.circuit.and(some, is_specified);
        let mut outcomes: Vec<(Wire, Status, Option<Trace>)> =
            vec![(Wire::FALSE, Status::Infeasible, None); aims.len()];
        for (tier, wish) in [all, some, Wire::TRUE].into_iter().enumerate() {
            let mut open = Vec::new();
            for (at, (aim, outcome)) in aims.iter().zip(&mut outcomes).enumerate() {
                let own = system.behaviour.now[aim.goal.variable].known;
                let wire =
                    system
                        .circuit
                        .all([aim.wire, wish, if tier < 2 { own } else { Wire::TRUE }]);
                if outcome.1 == Status::Infeasible && outcome.2.is_none() && outcome.0 != wire {
                    outcome.0 = wire;
                    open.push(at);
                }
            }
            let wires = Vec::from_iter(open.iter().map(|at| outcomes[*at].0));
            for (at, outcome) in open.into_iter().zip(self.search.reach(system, &wires)) {
                match outcome {
                    Outcome::Reached(_) if tier == 2 => outcomes[at].1 = Status::Unspecified,
                    Outcome::Reached(trace) => outcomes[at].2 = Some(trace),
                    Outcome::Unknown(limit) => outcomes[at].1 = Status::Incomplete(limit),
                    Outcome::Impossible(_) => {}
                }
            }
        }
        for (mut aim, (wire, status, trace)) in aims.into_iter().zip(outcomes) {
            let Some(trace) = trace else {
                aim.goal.status = aim.limit.map_or(status, Status::Incomplete);
                self.goals.push(aim.goal);
                continue;
            };
            let mut program = system.program([wire]);
            let mut add = |mut goal: Goal, heading| {
                let mut trace = trace.clone();
                steer::steer(
                    system,
                    &mut program,
                    wire,
                    &mut trace,
                    heading,
                    &mut self.dice,
                );
                goal.status = self.cover(trace);
                self.goals.push(goal);
            };
            if matches!(aim.goal.criterion, Criterion::Path | Criterion::Transition) {
                let high = Goal {
                    criterion: Criterion::Boundary,
                    purpose: format!("{}, with high inputs", aim.goal.purpose),
                    ..aim.goal.clone()
                };
                add(aim.goal, Heading::Low);
                add(high, Heading::High);
            } else {
                add(aim.goal, Heading::Random);
            }
        }
    }
}

impl Difference {
    /// Where the system's value is not the specification's.
    fn deviates(&self, machine: &Machine) -> Expression {
        use crate::expression::{Kind, Time};
        let ty = machine.variables[self.variable].ty;
        let own = Expression::new(Kind::Read(self.variable, Time::Now), ty, self.span);
        let differs = Expression::binary(
            crate::value::Operator::Unequal,
            own,
            self.value.clone(),
            self.span,
        );
        Expression::all([self.condition.clone(), differs], self.span)
    }
}

impl Suite {
    /// The contradictory paths, the differences that never show, and each limit that was reached.
    pub fn findings(&self) -> Vec<Finding> {
        let mut groups: IndexMap<(Option<Span>, Option<&str>), Vec<&Goal>> = IndexMap::new();
        for goal in &self.goals {
            let limit = match (&goal.status, goal.criterion) {
                (Status::Incomplete(limit), _) => Some(limit.as_str()),
                (
                    Status::Infeasible,
                    Criterion::Path
                    | Criterion::Transition
                    | Criterion::Branch
                    | Criterion::Difference,
                ) => None,
                _ => continue,
            };
            // One limit may be reached in thousands of places, and is reported at the first.
            let place = limit.is_none().then_some(goal.span);
            groups.entry((place, limit)).or_default().push(goal);
        }
        let findings = groups.into_iter().map(|((_, limit), goals)| {
            let span = goals[0].span;
            let (criterion, purpose) = (goals[0].criterion, &goals[0].purpose);
            let more = match goals.len() {
                1 => String::new(),
                count => format!(", and {} more", count - 1),
            };
            match limit {
                Some(limit) => {
                    let message = format!(
                        "no test for the {} `{purpose}`{more}: {limit}",
                        criterion.name()
                    );
                    Finding::incomplete(Diagnostic::new(span, message))
                }
                None if criterion == Criterion::Difference => Finding::warning(
                    "unused-difference",
                    Diagnostic::new(span, "no run shows this difference"),
                ),
                None => {
                    let warning =
                        Diagnostic::new(span, format!("contradictory path `{purpose}`{more}"));
                    let help = "no run meets it; `--format json` lists every path";
                    Finding::warning("contradictory-path", warning.help(help))
                }
            }
        });
        findings.collect()
    }
}

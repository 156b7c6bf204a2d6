//! Finds, for each mutant, a run on which an observed variable has another value than specified.

use super::mutate::{Mutant, mutants};
use super::steer::{Heading, steer};
use super::{Builder, Criterion, Goal, Status};
use crate::circuit::Wire;
use crate::model::{Machine, VariableId};
use crate::search::Outcome;
use crate::system::{Behaviour, System, Trace};
use crate::value::Operator;

/// Of more, the seed chooses so many.
const MOST_MUTANTS: usize = 2000;

impl Builder<'_, '_> {
    pub(super) fn kill(&mut self, alone: &System<'_>) {
        let machine = alone.machine;
        let mut all = mutants(machine);
        if all.len() > MOST_MUTANTS {
            self.dice.shuffle(&mut all);
        }
        let (mut survivors, mut shared) = (Vec::new(), alone.clone());
        for (at, mutant) in all.iter().enumerate() {
            if at >= MOST_MUTANTS {
                self.record(
                    mutant,
                    Status::Incomplete(format!("at most {MOST_MUTANTS} are tried")),
                );
                continue;
            }
            let faulty = mutant.of(machine);
            let (system, shows) = self.product(alone, &faulty);
            match self.first_killer(&system, shows, 0, Some(mutant.variable)) {
                Some(test) => self.record(mutant, Status::Covered(test)),
                None => survivors.push((mutant, faulty)),
            }
        }
        // A mutant that takes every step as the machine does, from the machine's state, is
        // equivalent. That is far easier to show than that their runs agree.
        let kept = machine.ids().filter(|it| machine.variables[*it].is_kept());
        let visible = Vec::from_iter(kept.chain(self.options.observed.iter().copied()));
        let strays = Vec::from_iter(survivors.iter().map(|(_, faulty)| {
            let other = shared.with_same_state(faulty);
            differs(&mut shared, &other, &visible)
        }));
        let tried = self.traces.len();
        (self.options.progress)(&format!(
            "{} mutants that those tests do not kill",
            strays.len()
        ));
        for ((mutant, faulty), outcome) in survivors
            .iter()
            .zip(self.search.reach(&mut shared, &strays))
        {
            let status = match outcome {
                Outcome::Impossible(_) => Status::Infeasible,
                Outcome::Unknown(limit) => Status::Incomplete(limit),
                Outcome::Reached(trace) => self.expose(alone, faulty, trace, tried),
            };
            self.record(mutant, status);
        }
    }

    /// Takes a run at whose end the mutant strays, though perhaps only in what no test sees. The
    /// first `tried` tests do not kill it.
    fn expose(
        &mut self,
        alone: &System<'_>,
        faulty: &Machine,
        trace: Trace,
        tried: usize,
    ) -> Status {
        let (mut system, shows) = self.product(alone, faulty);
        if let Some(test) = self.first_killer(&system, shows, tried, None) {
            return Status::Covered(test);
        }
        let longer = self
            .splice(&system, &trace, shows)
            .or_else(|| self.search.onward(&system, &trace, shows));
        let mut trace = match longer.map_or_else(
            || self.search.reach(&mut system, &[shows]).remove(0),
            Outcome::Reached,
        ) {
            Outcome::Reached(trace) => trace,
            Outcome::Impossible(_) => return Status::Infeasible,
            Outcome::Unknown(limit) => return Status::Incomplete(limit),
        };
        let mut program = system.program([shows]);
        steer(
            &system,
            &mut program,
            shows,
            &mut trace,
            Heading::Low,
            &mut self.dice,
        );
        self.cover(trace)
    }

    /// The shortest run that makes the wire true, of those that go on from this one as a test does
    /// from one of its first steps.
    fn splice(&self, system: &System<'_>, run: &Trace, shows: Wire) -> Option<Trace> {
        let mut program = system.program([shows]);
        if system.meets(&mut program, run, shows) {
            return Some(run.clone());
        }
        let state = program.state.clone();
        let tails = self
            .traces
            .keys()
            .flat_map(|test| (1..test.len().min(4)).map(|from| &test[from..]));
        let shortest = tails.filter_map(|tail| {
            program.state.clone_from(&state);
            for (at, inputs) in tail.iter().enumerate() {
                program.step(inputs);
                if !program.holds(system.admits) || !program.holds(system.behaviour.is_specified) {
                    break;
                } else if program.holds(shows) {
                    return Some(&tail[..=at]);
                }
            }
            None
        });
        Some([&run[..], shortest.min_by_key(|it| it.len())?].concat())
    }

    /// The machine beside a mutant, and where a test sees them differ.
    fn product<'m>(&self, alone: &System<'m>, faulty: &Machine) -> (System<'m>, Wire) {
        let mut system = alone.clone();
        let other = system.with_own_state(faulty);
        let shows = differs(&mut system, &other, self.options.observed);
        system.twin = Some(other.old);
        (system, shows)
    }

    /// A test from a position on in which the wire is ever true. Those that were made for a
    /// variable are the likeliest to show its faults, and are tried first.
    fn first_killer(
        &self,
        system: &System<'_>,
        shows: Wire,
        from: usize,
        variable: Option<VariableId>,
    ) -> Option<usize> {
        let mut program = system.program([shows]);
        let tests = self
            .traces
            .iter()
            .enumerate()
            .skip(from)
            .filter(|_| shows != Wire::FALSE);
        let is_own = |goal: &usize| Some(self.goals[*goal].variable) == variable;
        let (own, others): (Vec<_>, Vec<_>) = tests.partition(|it| is_own(it.1.1));
        own.into_iter().chain(others).find_map(|(at, (trace, _))| {
            program.reset();
            let mut steps = trace.iter();
            steps
                .any(|inputs| {
                    program.step(inputs);
                    program.holds(shows)
                })
                .then_some(at)
        })
    }

    fn record(&mut self, mutant: &Mutant, status: Status) {
        self.goals.push(Goal {
            criterion: Criterion::Mutant,
            variable: mutant.variable,
            span: mutant.span,
            effect: "a mutant".to_owned(),
            purpose: mutant.purpose.clone(),
            status,
        });
    }
}

/// Where the step is specified, and one of the variables is specified and has another value.
fn differs(system: &mut System<'_>, other: &Behaviour, variables: &[VariableId]) -> Wire {
    let (circuit, own) = (&mut system.circuit, &system.behaviour);
    let each = Vec::from_iter(variables.iter().map(|&id| {
        let differs = circuit.binary(Operator::Unequal, own.now[id].value, other.now[id].value);
        // Nobody sees the argument of an event that does not occur.
        let event = system.machine.variables[id].event;
        circuit.all([
            own.now[id].known,
            differs,
            event.map_or(Wire::TRUE, |it| own.now[it].value),
        ])
    }));
    let any = circuit.any(each);
    circuit.and(own.is_specified, any)
}

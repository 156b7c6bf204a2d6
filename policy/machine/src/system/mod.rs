//! A machine as a circuit with registers. This is what a specification means.
//!
//! Every register is zero before the start. The start is a step of its own, in which no rule
//! applies and no event occurs.

mod lower;
mod signal;

use crate::circuit::{Circuit, Node, Program, Wire};
use crate::expression::{Expression, Read, Time};
use crate::model::{Claim, Machine, Role, Variable, VariableId};
use crate::scenario::Step;
use crate::value::{Operator, Type};
pub use lower::Behaviour;
pub use signal::Signal;

/// The inputs of each step from the start on, by variable. Other variables have a value that
/// nothing reads.
pub type Trace = Vec<Vec<i128>>;

#[derive(Clone)]
pub struct System<'m> {
    pub machine: &'m Machine,
    pub circuit: Circuit,
    /// The next value of each register.
    pub next: Vec<Wire>,
    /// False in the step that starts a run.
    pub started: Wire,
    pub behaviour: Behaviour,
    /// Whether the step is one that the environment may take.
    pub admits: Wire,
    /// What holds of the registers because an admitted step gave them their values.
    pub is_well_formed: Wire,
    /// What else is known to hold of them, once that has been sought.
    pub invariant: Option<Wire>,
    /// The old values of a machine with its own state, of which the invariant says nothing yet.
    pub twin: Option<Vec<Signal>>,
}

impl<'m> System<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        Self::with_total(machine, &[])
    }

    /// A far smaller one, if these variables have been shown to be specified in every step.
    pub fn with_total(machine: &'m Machine, total: &[VariableId]) -> Self {
        let mut circuit = Circuit::new();
        let started = circuit.add(Node::Register(0), Type::Bool);
        let mut system = Self {
            machine,
            circuit,
            next: vec![Wire::TRUE],
            started,
            behaviour: Behaviour::default(),
            admits: Wire::TRUE,
            is_well_formed: Wire::TRUE,
            invariant: None,
            twin: None,
        };
        let (mut old, mut now) = (Vec::new(), Vec::new());
        for (id, variable) in machine.variables.iter().enumerate() {
            let absent = Signal::certain(system.circuit.constant(variable.absent(), variable.ty));
            let input = Signal::certain(system.circuit.add(Node::Input(id), variable.ty));
            now.push(if variable.role.is_given() {
                input
            } else {
                absent
            });
            old.push(match variable.role {
                Role::Monitored => Signal::certain(system.register(input.value, variable.ty)),
                _ => absent,
            });
        }
        (system.behaviour.old, system.behaviour.now) = (old, now);
        system.behaviour = system.instance(machine, &|it| total.contains(&it));
        system.admits = system.admission();
        system.is_well_formed = system.formation();
        system
    }

    fn register(&mut self, next: Wire, ty: Type) -> Wire {
        self.next.push(next);
        self.circuit.add(Node::Register(self.next.len() - 1), ty)
    }

    /// Adds a machine that has the same variables and inputs, and registers of its own. Where it
    /// has a gap or an overlap, it does what generated code does.
    pub fn with_own_state(&mut self, machine: &Machine) -> Behaviour {
        self.instance(machine, &|_| true)
    }

    fn instance(&mut self, machine: &Machine, is_total: &dyn Fn(VariableId) -> bool) -> Behaviour {
        let (mut old, first) = (self.behaviour.old.clone(), self.next.len());
        let kept = Vec::from_iter(machine.ids().filter(|it| machine.variables[*it].is_kept()));
        for &id in &kept {
            old[id] = Signal::certain(self.register(Wire::FALSE, machine.variables[id].ty));
        }
        let now = self.behaviour.now.clone();
        let behaviour = lower::lower(&mut self.circuit, machine, self.started, is_total, old, now);
        for (next, id) in self.next[first..].iter_mut().zip(kept) {
            *next = behaviour.now[id].value;
        }
        behaviour
    }

    /// Adds such a machine as one that takes each step from this one's state.
    pub fn with_same_state(&mut self, machine: &Machine) -> Behaviour {
        let (old, now) = (self.behaviour.old.clone(), self.behaviour.now.clone());
        lower::lower(
            &mut self.circuit,
            machine,
            self.started,
            &|_| true,
            old,
            now,
        )
    }

    fn is_value(&mut self, wire: Wire) -> Wire {
        match self.circuit.ty(wire) {
            ty @ Type::Enum { .. } => {
                let last = self.circuit.constant(ty.range().1, ty);
                self.circuit.binary(Operator::AtMost, wire, last)
            }
            _ => Wire::TRUE,
        }
    }

    fn admission(&mut self) -> Wire {
        let (machine, mut facts) = (self.machine, Vec::new());
        for (id, variable) in machine.variables.iter().enumerate() {
            if !variable.role.is_given() {
                continue;
            }
            let value = self.behaviour.now[id].value;
            facts.push(self.is_value(value));
            let (is_free, fixed) = match variable.event {
                Some(event) => (self.behaviour.now[event].value, Some(variable.absent())),
                None if variable.role == Role::Input => (self.started, Some(0)),
                None => (self.started, variable.initial),
            };
            let is_fixed = fixed.map_or(Wire::TRUE, |it| self.circuit.is(value, it));
            facts.push(self.circuit.or(is_free, is_fixed));
        }
        let mut earlier = Wire::FALSE;
        for event in machine.input_events() {
            let occurs = self.behaviour.now[event].value;
            let both = self.circuit.and(earlier, occurs);
            facts.push(self.circuit.not(both));
            earlier = self.circuit.or(earlier, occurs);
        }
        for assumption in &machine.assumptions {
            let is_broken = self.breaks(assumption);
            facts.push(self.circuit.not(is_broken));
        }
        self.circuit.all(facts)
    }

    fn formation(&mut self) -> Wire {
        let machine = self.machine;
        let stored = |id: &usize| {
            machine.variables[*id].is_kept() || machine.variables[*id].role == Role::Monitored
        };
        let mut facts = Vec::new();
        for id in machine.ids().filter(stored) {
            facts.push(self.is_value(self.behaviour.old[id].value));
        }
        for assumption in &machine.assumptions {
            if machine.is_about_a_state(&assumption.condition) {
                facts.push(self.held(&assumption.condition));
            }
        }
        self.circuit.all(facts)
    }

    pub fn signal(&mut self, expression: &Expression) -> Signal {
        let Behaviour { old, now, .. } = &self.behaviour;
        signal::Reader::new(&mut self.circuit, old, now).read(expression, Wire::TRUE)
    }

    /// Where the condition is certainly true.
    pub fn certainly(&mut self, condition: &Expression) -> Wire {
        self.signal(condition).is_true(&mut self.circuit)
    }

    /// That a condition on one state was not false before this step, if there was a state.
    pub fn held(&mut self, condition: &Expression) -> Wire {
        let signal = self.signal(&condition.clone().earlier());
        let was_false = signal.is_false(&mut self.circuit);
        let was_false = self.circuit.and(self.started, was_false);
        self.circuit.not(was_false)
    }

    /// The value that a condition on one state had before this step, in a machine with these old
    /// values.
    pub fn was(&mut self, condition: &Expression, old: &[Signal]) -> Wire {
        let mut reader = signal::Reader::new(&mut self.circuit, old, old);
        reader.read(condition, Wire::TRUE).value
    }

    /// Where a claim says anything.
    pub fn scope(&self, claim: &Claim) -> Wire {
        if claim.is_about_steps() {
            self.started
        } else {
            Wire::TRUE
        }
    }

    pub fn breaks(&mut self, claim: &Claim) -> Wire {
        let is_false = self.signal(&claim.condition).is_false(&mut self.circuit);
        self.circuit.and(self.scope(claim), is_false)
    }

    /// One that can also tell whether a step is admitted and specified.
    pub fn program(&self, roots: impl IntoIterator<Item = Wire>) -> Program {
        let always = [self.admits, self.behaviour.is_specified];
        Program::new(&self.circuit, &self.next, roots.into_iter().chain(always))
    }

    /// One from which [`Self::read`] can take every variable.
    pub fn full_program(&self, roots: impl IntoIterator<Item = Wire>) -> Program {
        let signals = self.behaviour.old.iter().chain(&self.behaviour.now);
        self.program(signals.flat_map(|it| [it.value, it.known]).chain(roots))
    }

    pub fn read(&self, program: &Program, (id, time): Read) -> Option<i128> {
        let signal = match time {
            Time::Old => self.behaviour.old[id],
            Time::Now => self.behaviour.now[id],
        };
        program
            .holds(signal.known)
            .then(|| program.value(signal.value))
    }

    /// All variables after the last step of a full program.
    pub fn values(&self, program: &Program) -> Step {
        Vec::from_iter((self.machine.ids()).map(|id| self.read(program, (id, Time::Now))))
    }

    pub fn steps(&self, trace: &Trace) -> Vec<Step> {
        let mut program = self.full_program([]);
        let each = trace.iter().map(|inputs| {
            program.step(inputs);
            self.values(&program)
        });
        each.collect()
    }

    /// Whether the trace is a run whose last step meets the goal, which the program must know.
    pub fn meets(&self, program: &mut Program, trace: &[Vec<i128>], goal: Wire) -> bool {
        program.reset();
        let mut is_specified = true;
        let is_run = trace.iter().all(|inputs| {
            let was_specified = is_specified;
            program.step(inputs);
            is_specified = program.holds(self.behaviour.is_specified);
            was_specified && program.holds(self.admits)
        });
        is_run && program.holds(goal)
    }

    /// The inputs of a step in which nothing matters.
    pub fn plain_inputs(&self) -> Vec<i128> {
        let plain = |it: &Variable| it.initial.unwrap_or(it.absent());
        self.machine.variables.iter().map(plain).collect()
    }
}

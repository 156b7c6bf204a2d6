//! Several steps of a system as one circuit without registers.

use rustc_hash::FxHashMap;

use crate::circuit::smt::{self, Answer, Solver};
use crate::circuit::{Circuit, Node, Wire};
use crate::system::{System, Trace};

pub struct Unrolling<'a, 'm> {
    system: &'a System<'m>,
    /// Its inputs are numbered step after step, and its registers are those of the first step.
    pub circuit: Circuit,
    /// The registers before the first step, if they are known.
    first: Option<Vec<i128>>,
    last: usize,
    copies: FxHashMap<(usize, Wire), Wire>,
    given: Wire,
    /// For each question.
    pub resources: u64,
}

/// A state, and steps from it.
pub struct Sample {
    pub registers: Vec<i128>,
    pub trace: Trace,
}

pub enum Found {
    Sample(Sample),
    Nothing,
    Unknown(String),
}

impl<'a, 'm> Unrolling<'a, 'm> {
    /// The runs whose last step has this number. The start is step 0.
    pub fn from_start(system: &'a System<'m>, last: usize) -> Self {
        Self::from_state(system, vec![0; system.next.len()], last)
    }

    pub fn from_state(system: &'a System<'m>, registers: Vec<i128>, last: usize) -> Self {
        Self::new(system, Some(registers), last)
    }

    /// Likewise from any state, reachable or not.
    pub fn from_anywhere(system: &'a System<'m>, last: usize) -> Self {
        let mut unrolling = Self::new(system, None, last);
        unrolling.assume(0, system.is_well_formed);
        unrolling
    }

    fn new(system: &'a System<'m>, first: Option<Vec<i128>>, last: usize) -> Self {
        let mut unrolling = Self {
            system,
            circuit: Circuit::new(),
            first,
            last,
            copies: FxHashMap::default(),
            given: Wire::TRUE,
            resources: smt::RESOURCES,
        };
        (0..=last).for_each(|step| unrolling.assume(step, system.admits));
        (0..last).for_each(|step| unrolling.assume(step, system.behaviour.is_specified));
        unrolling
    }

    pub fn assume(&mut self, step: usize, wire: Wire) {
        let fact = self.at(step, wire);
        self.given = self.circuit.and(self.given, fact);
    }

    /// The value of one of the system's wires in a step.
    pub fn at(&mut self, step: usize, wire: Wire) -> Wire {
        let (system, mut waiting) = (self.system, vec![(step, wire)]);
        while let Some(&(step, wire)) = waiting.last() {
            if self.copies.contains_key(&(step, wire)) {
                waiting.pop();
                continue;
            }
            let (node, ty) = (system.circuit.node(wire), system.circuit.ty(wire));
            let source = match node {
                Node::Register(number) if step > 0 => Some((step - 1, system.next[number])),
                _ => None,
            };
            let needed = node.operands().map(|it| (step, it)).chain(source);
            let count = waiting.len();
            waiting.extend(needed.filter(|it| !self.copies.contains_key(it)));
            if waiting.len() > count {
                continue;
            }
            let node = match (node, &self.first) {
                (Node::Input(id), _) => Node::Input(step * system.machine.variables.len() + id),
                (Node::Register(number), Some(values)) => Node::Constant(values[number]),
                _ => node.map(|it| self.copies[&(step, it)]),
            };
            let copy = source.map_or_else(|| self.circuit.add(node, ty), |it| self.copies[&it]);
            self.copies.insert((step, wire), copy);
        }
        self.copies[&(step, wire)]
    }

    /// Takes wires of the unrolled circuit.
    pub fn ask(&self, solver: Solver<'_>, goals: &[Wire]) -> Vec<Found> {
        let answers =
            smt::ask(solver, &self.circuit, self.given, goals, self.resources).into_iter();
        let each = answers.map(|answer| match answer {
            Answer::Possible(values) => Found::Sample(self.sample(values)),
            Answer::Impossible => Found::Nothing,
            Answer::Unknown(why) => Found::Unknown(why),
        });
        each.collect()
    }

    fn sample(&self, values: Vec<(Node, i128)>) -> Sample {
        let mut registers = vec![0; self.system.next.len()];
        let mut trace = vec![self.system.plain_inputs(); self.last + 1];
        let width = self.system.machine.variables.len();
        for (leaf, value) in values {
            match leaf {
                Node::Input(number) => trace[number / width][number % width] = value,
                Node::Register(number) => registers[number] = value,
                _ => unreachable!("only inputs and registers are asked for"),
            }
        }
        Sample { registers, trace }
    }
}

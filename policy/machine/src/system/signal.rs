//! Expressions as wires, in a logic of three values.
//!
//! A table with a gap or an overlap leaves its variable unspecified there. What depends on that is
//! unspecified too, unless it is the same for every value: `true || x` is true.

use orhalt_policy::Span;

use crate::circuit::{Circuit, Node, Wire};
use crate::expression::{Expression, Kind, Time};
use crate::value::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    /// Where it is not known, this is what generated code computes.
    pub value: Wire,
    pub known: Wire,
}

impl Signal {
    pub fn certain(value: Wire) -> Self {
        let known = Wire::TRUE;
        Self { value, known }
    }

    pub fn is_true(self, circuit: &mut Circuit) -> Wire {
        circuit.and(self.known, self.value)
    }

    pub fn is_false(self, circuit: &mut Circuit) -> Wire {
        circuit.but(self.known, self.value)
    }

    pub fn not(self, circuit: &mut Circuit) -> Self {
        let value = circuit.not(self.value);
        Self { value, ..self }
    }

    pub fn and(self, other: Self, circuit: &mut Circuit) -> Self {
        let both = circuit.and(self.known, other.known);
        let decisive = [self.is_false(circuit), other.is_false(circuit)];
        Self {
            value: circuit.and(self.value, other.value),
            known: circuit.any([both, decisive[0], decisive[1]]),
        }
    }

    pub fn or(self, other: Self, circuit: &mut Circuit) -> Self {
        let both = circuit.and(self.known, other.known);
        let decisive = [self.is_true(circuit), other.is_true(circuit)];
        Self {
            value: circuit.or(self.value, other.value),
            known: circuit.any([both, decisive[0], decisive[1]]),
        }
    }

    pub fn choose(self, then: Self, otherwise: Self, circuit: &mut Circuit) -> Self {
        if then == otherwise {
            return then;
        }
        let known = circuit.choose(self.value, then.known, otherwise.known);
        Self {
            value: circuit.choose(self.value, then.value, otherwise.value),
            known: circuit.and(self.known, known),
        }
    }
}

pub struct Reader<'a> {
    circuit: &'a mut Circuit,
    old: &'a [Signal],
    now: &'a [Signal],
    /// Where each operation that was read is needed, and wraps.
    pub wraps: Vec<(Span, Wire)>,
}

impl<'a> Reader<'a> {
    pub fn new(circuit: &'a mut Circuit, old: &'a [Signal], now: &'a [Signal]) -> Self {
        Self {
            circuit,
            old,
            now,
            wraps: Vec::new(),
        }
    }

    /// `is_needed` says where the value matters.
    pub fn read(&mut self, expression: &Expression, mut is_needed: Wire) -> Signal {
        match &expression.kind {
            Kind::Constant(value, _) => {
                Signal::certain(self.circuit.constant(*value, expression.ty))
            }
            Kind::Read(id, Time::Old) => self.old[*id],
            Kind::Read(id, Time::Now) => self.now[*id],
            Kind::Not(inner) => self.read(inner, is_needed).not(self.circuit),
            Kind::All(parts) => parts.iter().fold(Signal::certain(Wire::TRUE), |all, part| {
                is_needed = self.circuit.and(is_needed, all.value);
                all.and(self.read(part, is_needed), self.circuit)
            }),
            Kind::Any(parts) => parts
                .iter()
                .fold(Signal::certain(Wire::FALSE), |any, part| {
                    is_needed = self.circuit.but(is_needed, any.value);
                    any.or(self.read(part, is_needed), self.circuit)
                }),
            Kind::Binary(operator, parts) => {
                let [a, b] = [0, 1].map(|at| self.read(&parts[at], is_needed));
                let known = self.circuit.and(a.known, b.known);
                if operator.can_wrap() {
                    let wraps = self
                        .circuit
                        .add(Node::Wraps(*operator, a.value, b.value), Type::Bool);
                    let wraps = self.circuit.all([is_needed, known, wraps]);
                    self.wraps.push((expression.span, wraps));
                }
                let value = self.circuit.binary(*operator, a.value, b.value);
                Signal { value, known }
            }
            Kind::Cast(inner) => {
                let inner = self.read(inner, is_needed);
                let value = self.circuit.add(Node::Cast(inner.value), expression.ty);
                Signal { value, ..inner }
            }
            Kind::If(parts) => {
                let condition = self.read(&parts[0], is_needed);
                let then = self.circuit.and(is_needed, condition.value);
                let otherwise = self.circuit.but(is_needed, condition.value);
                let (then, otherwise) =
                    (self.read(&parts[1], then), self.read(&parts[2], otherwise));
                condition.choose(then, otherwise, self.circuit)
            }
        }
    }
}

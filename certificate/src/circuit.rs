//! A Boolean circuit of one kind of gate, in which equal parts are one gate, and its clauses.
//!
//! A proof names clauses by their positions. So the gates that this crate makes, and their order,
//! are part of the certificate's format.

use std::collections::HashMap;
use std::ops::Not;

/// The most gates and inputs of one condition, and the most gates that may be asked for.
const MOST_GATES: usize = 1 << 20;
const MOST_WORK: usize = 1 << 24;

/// The value of a gate or an input, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(u32);

/// Variable `v` is `2v`, and its negation `2v + 1`.
pub type Literal = u32;

#[derive(Clone)]
pub struct Circuit {
    /// The condition, then and else of each gate. The first entry is false, and any other that has
    /// none is an input. A gate comes after its operands.
    gates: Vec<Option<[Bit; 3]>>,
    known: HashMap<[Bit; 3], Bit>,
    work: usize,
}

impl Bit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(value: bool) -> Self {
        Self(value.into())
    }

    /// The position of its gate.
    pub fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

impl Default for Circuit {
    fn default() -> Self {
        Self {
            gates: vec![None],
            known: HashMap::new(),
            work: 0,
        }
    }
}

impl Circuit {
    pub fn gates(&self) -> &[Option<[Bit; 3]>] {
        &self.gates
    }

    /// Whoever builds much must ask this now and then, and stop.
    pub fn is_full(&self) -> bool {
        self.gates.len() > MOST_GATES || self.work > MOST_WORK
    }

    /// Counts other work against the limit.
    pub fn spend(&mut self, work: usize) {
        self.work += work;
    }

    fn push(&mut self, gate: Option<[Bit; 3]>) -> Bit {
        self.gates.push(gate);
        Bit(2 * (self.gates.len() as u32 - 1))
    }

    /// A bit that may have either value.
    pub fn input(&mut self) -> Bit {
        self.push(None)
    }

    fn gate(&mut self, operands: [Bit; 3]) -> Bit {
        if let Some(known) = self.known.get(&operands) {
            return *known;
        }
        let bit = self.push(Some(operands));
        self.known.insert(operands, bit);
        bit
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        self.work += 1;
        match (a.min(b), a.max(b)) {
            (Bit::FALSE, _) => Bit::FALSE,
            (a, b) if a == Bit::TRUE || a == b => b,
            (a, b) if a == !b => Bit::FALSE,
            (a, b) => self.gate([a, b, Bit::FALSE]),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        self.work += 1;
        let is_negated = a.is_negated() != b.is_negated();
        let [a, b] = [a.min(b), a.max(b)].map(|it| it.negated_if(it.is_negated()));
        let plain = match a {
            Bit::FALSE => b,
            _ if a == b => Bit::FALSE,
            _ => self.gate([a, !b, b]),
        };
        plain.negated_if(is_negated)
    }

    /// `if condition { then } else { other }`
    pub fn choose(&mut self, condition: Bit, then: Bit, other: Bit) -> Bit {
        self.work += 1;
        if condition.is_negated() {
            self.choose(!condition, other, then)
        } else if condition == Bit::FALSE || then == other {
            other
        } else if then == Bit::TRUE || then == condition {
            self.or(condition, other)
        } else if then == Bit::FALSE || then == !condition {
            self.and(!condition, other)
        } else if other == Bit::TRUE || other == !condition {
            self.or(!condition, then)
        } else if other == Bit::FALSE || other == condition {
            self.and(condition, then)
        } else if then == !other {
            self.xor(condition, other)
        } else {
            let is_negated = then.is_negated();
            let [then, other] = [then, other].map(|it| it.negated_if(is_negated));
            self.gate([condition, then, other]).negated_if(is_negated)
        }
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        bits.into_iter().fold(Bit::TRUE, |a, b| self.and(a, b))
    }

    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        bits.into_iter().fold(Bit::FALSE, |a, b| self.or(a, b))
    }

    /// Clauses that can all be true if and only if the bit can. `None` if the circuit is full.
    pub fn clauses(&self, root: Bit) -> Option<Vec<Vec<Literal>>> {
        if self.is_full() {
            return None;
        }
        let mut is_needed = vec![false; root.gate() + 1];
        is_needed[root.gate()] = true;
        for at in (0..=root.gate()).rev() {
            if let (true, Some(operands)) = (is_needed[at], self.gates[at]) {
                operands.iter().for_each(|it| is_needed[it.gate()] = true);
            }
        }
        // Variable 0 is false, and the others are the needed gates in their order.
        let (mut variables, mut count) = (vec![0; is_needed.len()], 0);
        let literal = |variables: &[u32], bit: Bit| 2 * variables[bit.gate()] + (bit.0 & 1);
        let mut clauses = vec![vec![1]];
        for at in (1..is_needed.len()).filter(|at| is_needed[*at]) {
            count += 1;
            variables[at] = count;
            if let Some(operands) = self.gates[at] {
                clauses.extend(definition(
                    2 * count,
                    operands.map(|it| literal(&variables, it)),
                ));
            }
        }
        clauses.push(vec![literal(&variables, root)]);
        Some(clauses)
    }
}

/// That a literal is a gate of three others. Literal 0 is false.
pub fn definition(own: Literal, [condition, then, other]: [Literal; 3]) -> Vec<Vec<Literal>> {
    let not = |literal: Literal| literal ^ 1;
    let mut clauses = vec![vec![not(condition), not(then), own]];
    match other {
        0 => clauses.extend([vec![not(own), condition], vec![not(own), then]]),
        _ => clauses.extend([
            vec![not(condition), then, not(own)],
            vec![condition, not(other), own],
            vec![condition, other, not(own)],
        ]),
    }
    clauses
}

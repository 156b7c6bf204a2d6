//! Formulas and numbers, and their values as circuits.
//!
//! Arithmetic is that of the integers: a result has as many bits as it needs, and never wraps.

use std::sync::Arc;

use crate::circuit::{Bit, Circuit};
use crate::word::{self, Word};

/// A formula or a number, with the names in it resolved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    pub node: Arc<Node>,
    pub sort: Sort,
    /// Bounds on its nesting, and on the bits of its value.
    pub(super) depth: usize,
    pub(super) width: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(i128),
    /// A variable after the step, or with `true` before it.
    Read(usize, bool),
    Apply(Operator, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Not,
    All,
    Any,
    Equal,
    Less,
    Add,
    Subtract,
    Multiply,
    If,
    Next,
    Until,
    Release,
    WeakUntil,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Number,
    /// A variant of the enum at this position.
    Enum(usize),
    Condition,
    /// A formula about more than one step.
    Temporal,
}

/// Each variable as a signed number, before a step and after it.
#[derive(Clone, Copy)]
pub struct Frame<'v> {
    pub before: &'v [Word],
    pub after: &'v [Word],
}

impl<'v> Frame<'v> {
    /// For what is about one state.
    pub fn still(values: &'v [Word]) -> Self {
        let (before, after) = (values, values);
        Self { before, after }
    }
}

impl Expression {
    pub(super) fn constant(value: i128, sort: Sort) -> Self {
        let width = 129 - (value.max(!value).leading_zeros() as usize);
        Self::leaf(Node::Constant(value), sort, width)
    }

    pub(super) fn leaf(node: Node, sort: Sort, width: usize) -> Self {
        let (node, depth) = (Arc::new(node), 0);
        Self {
            node,
            sort,
            depth,
            width,
        }
    }

    /// Whether it reads some variable at a time of which the test says yes.
    pub fn reads(&self, test: &dyn Fn(usize, bool) -> bool) -> bool {
        match &*self.node {
            Node::Constant(_) => false,
            Node::Read(variable, is_old) => test(*variable, *is_old),
            Node::Apply(_, operands) => operands.iter().any(|it| it.reads(test)),
        }
    }

    /// The value of a condition.
    pub fn truth(&self, circuit: &mut Circuit, frame: Frame<'_>) -> Bit {
        self.value(circuit, frame)[0]
    }

    /// The value as a signed number, which for a condition is 0 or 1. In a full circuit it is any.
    pub fn value(&self, circuit: &mut Circuit, frame: Frame<'_>) -> Word {
        circuit.spend(self.width);
        let (operator, operands) = match &*self.node {
            _ if circuit.is_full() => return word::constant(0, 2),
            Node::Constant(value) => return word::constant(*value, self.width),
            Node::Read(variable, true) => return frame.before[*variable].clone(),
            Node::Read(variable, false) => return frame.after[*variable].clone(),
            Node::Apply(operator, operands) => (*operator, operands),
        };
        let values = Vec::from_iter(operands.iter().map(|it| it.value(circuit, frame)));
        let truths = values.iter().map(|it| it[0]);
        let widest = values.iter().map(Vec::len).max().unwrap_or_default();
        let sides = |width: usize| [0, 1].map(|at| word::resized(&values[at], width, true));
        let truth = match operator {
            Operator::Not => !values[0][0],
            Operator::All => circuit.all(truths),
            Operator::Any => circuit.any(truths),
            Operator::Equal | Operator::Less => {
                let [a, b] = sides(widest);
                match operator {
                    Operator::Equal => circuit.equal(&a, &b),
                    _ => circuit.less(&a, &b, true),
                }
            }
            Operator::Add | Operator::Subtract => {
                let [a, b] = sides(widest + 1);
                return match operator {
                    Operator::Add => circuit.add(&a, &b, Bit::FALSE).0,
                    _ => circuit.subtract(&a, &b, Bit::FALSE).0,
                };
            }
            Operator::If => {
                let [then, other] = [1, 2].map(|at| word::resized(&values[at], widest, true));
                return circuit.select(values[0][0], &then, &other);
            }
            Operator::Multiply => {
                let [a, b] = sides(values[0].len() + values[1].len());
                return circuit.multiply(&a, &b);
            }
            Operator::Next | Operator::Until | Operator::Release | Operator::WeakUntil => {
                unreachable!("the grammar keeps a temporal formula from any place that has a value")
            }
        };
        vec![truth, Bit::FALSE]
    }
}

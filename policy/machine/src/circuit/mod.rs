//! A graph of operations on fixed-width values, in which equal parts are one node.

mod program;
pub mod smt;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::value::{Operator, Type};
pub use program::Program;

/// The value of a node. A node comes after its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wire(usize);

impl Wire {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(i128),
    /// What the environment chooses in a step.
    Input(usize),
    /// What is kept from the step before.
    Register(usize),
    Not(Wire),
    Cast(Wire),
    /// Its only comparisons are `==` and `<`.
    Binary(Operator, Wire, Wire),
    /// Whether the operation wraps.
    Wraps(Operator, Wire, Wire),
    If(Wire, Wire, Wire),
}

#[derive(Clone, Debug)]
pub struct Circuit(IndexSet<(Node, Type), FxBuildHasher>);

impl Node {
    pub fn operands(self) -> impl Iterator<Item = Wire> {
        let (wires, count) = match self {
            Self::Constant(_) | Self::Input(_) | Self::Register(_) => ([Wire::FALSE; 3], 0),
            Self::Not(a) | Self::Cast(a) => ([a; 3], 1),
            Self::Binary(_, a, b) | Self::Wraps(_, a, b) => ([a, b, b], 2),
            Self::If(a, b, c) => ([a, b, c], 3),
        };
        wires.into_iter().take(count)
    }

    pub fn map(self, new: impl Fn(Wire) -> Wire) -> Self {
        match self {
            Self::Constant(_) | Self::Input(_) | Self::Register(_) => self,
            Self::Not(a) => Self::Not(new(a)),
            Self::Cast(a) => Self::Cast(new(a)),
            Self::Binary(operator, a, b) => Self::Binary(operator, new(a), new(b)),
            Self::Wraps(operator, a, b) => Self::Wraps(operator, new(a), new(b)),
            Self::If(a, b, c) => Self::If(new(a), new(b), new(c)),
        }
    }
}

impl Circuit {
    pub fn new() -> Self {
        Self(IndexSet::from_iter(
            [0, 1].map(|it| (Node::Constant(it), Type::Bool)),
        ))
    }

    pub fn node(&self, wire: Wire) -> Node {
        self.0[wire.0].0
    }

    pub fn ty(&self, wire: Wire) -> Type {
        self.0[wire.0].1
    }

    fn value(&self, wire: Wire) -> Option<i128> {
        match self.node(wire) {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    fn intern(&mut self, node: Node, ty: Type) -> Wire {
        Wire(self.0.insert_full((node, ty)).0)
    }

    /// The node, or a simpler one with its value.
    pub fn add(&mut self, node: Node, ty: Type) -> Wire {
        match node {
            Node::Constant(_) | Node::Input(_) | Node::Register(_) => self.intern(node, ty),
            Node::Not(a) => self.not(a),
            Node::Cast(a) => match self.value(a) {
                Some(value) => self.constant(ty.wrap(value), ty),
                None => self.intern(node, ty),
            },
            Node::Binary(operator, a, b) => self.binary(operator, a, b),
            Node::Wraps(..) => self.intern(node, ty),
            Node::If(a, b, c) => self.choose(a, b, c),
        }
    }

    pub fn constant(&mut self, value: i128, ty: Type) -> Wire {
        self.intern(Node::Constant(value), ty)
    }

    pub fn not(&mut self, wire: Wire) -> Wire {
        match self.node(wire) {
            Node::Constant(value) => self.constant(1 - value, Type::Bool),
            Node::Not(inner) => inner,
            _ => self.intern(Node::Not(wire), Type::Bool),
        }
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        let (a, b) = (a.min(b), a.max(b));
        match a {
            Wire::FALSE => Wire::FALSE,
            _ if a == Wire::TRUE || a == b => b,
            _ if self.node(b) == Node::Not(a) => Wire::FALSE,
            _ => self.intern(Node::Binary(Operator::And, a, b), Type::Bool),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        let (a, b) = (a.min(b), a.max(b));
        match a {
            _ if a == Wire::FALSE || a == b => b,
            _ if a == Wire::TRUE || self.node(b) == Node::Not(a) => Wire::TRUE,
            _ => self.intern(Node::Binary(Operator::Or, a, b), Type::Bool),
        }
    }

    /// `a && !b`
    pub fn but(&mut self, a: Wire, b: Wire) -> Wire {
        let b = self.not(b);
        self.and(a, b)
    }

    pub fn implies(&mut self, a: Wire, b: Wire) -> Wire {
        let a = self.not(a);
        self.or(a, b)
    }

    pub fn all(&mut self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        wires.into_iter().fold(Wire::TRUE, |a, b| self.and(a, b))
    }

    pub fn any(&mut self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        wires.into_iter().fold(Wire::FALSE, |a, b| self.or(a, b))
    }

    pub fn is(&mut self, wire: Wire, value: i128) -> Wire {
        let value = self.constant(value, self.ty(wire));
        self.binary(Operator::Equal, wire, value)
    }

    pub fn binary(&mut self, operator: Operator, a: Wire, b: Wire) -> Wire {
        let ty = self.ty(a);
        let result = if operator.is_comparison() {
            Type::Bool
        } else {
            ty
        };
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            return self.constant(operator.apply(ty, a, b), result);
        }
        let opposite = match operator {
            Operator::And if ty == Type::Bool => return self.and(a, b),
            Operator::Or if ty == Type::Bool => return self.or(a, b),
            Operator::Equal if a == b => return Wire::TRUE,
            Operator::Equal if a > b => return self.binary(operator, b, a),
            Operator::Equal if a == Wire::TRUE => return b,
            Operator::Equal if a == Wire::FALSE => b,
            Operator::Greater => return self.binary(Operator::Less, b, a),
            Operator::Unequal => self.binary(Operator::Equal, a, b),
            Operator::AtLeast => self.binary(Operator::Less, a, b),
            Operator::AtMost => self.binary(Operator::Less, b, a),
            _ => return self.intern(Node::Binary(operator, a, b), result),
        };
        self.not(opposite)
    }

    pub fn choose(&mut self, condition: Wire, then: Wire, otherwise: Wire) -> Wire {
        match (condition, then, otherwise) {
            (Wire::TRUE, ..) => then,
            _ if condition == Wire::FALSE || then == otherwise => otherwise,
            (_, Wire::TRUE, _) => self.or(condition, otherwise),
            (_, Wire::FALSE, _) => self.but(otherwise, condition),
            (.., Wire::TRUE) => self.implies(condition, then),
            (.., Wire::FALSE) => self.and(condition, then),
            _ => self.intern(Node::If(condition, then, otherwise), self.ty(then)),
        }
    }

    /// The roots and all that they depend on, each after its operands, but for what is in `seen`.
    /// They are added to that.
    pub fn cone(
        &self,
        roots: impl IntoIterator<Item = Wire>,
        seen: &mut FxHashSet<Wire>,
    ) -> Vec<Wire> {
        let (mut waiting, mut cone) = (Vec::from_iter(roots), Vec::new());
        while let Some(wire) = waiting.pop() {
            if seen.insert(wire) {
                cone.push(wire);
                waiting.extend(self.node(wire).operands());
            }
        }
        cone.sort_unstable();
        cone
    }
}

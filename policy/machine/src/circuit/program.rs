//! Runs the part of a circuit that some wires need, step after step.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Circuit, Node, Wire};
use crate::value::Type;

pub struct Program {
    /// Here a wire is a position in this list. The type is a cast's own, or else the operands'.
    nodes: Vec<(Node, Type)>,
    positions: FxHashMap<Wire, usize>,
    /// The number of each register that matters, and the position of its next value.
    registers: Vec<(usize, usize)>,
    values: Vec<i128>,
    /// The value of each of `registers`.
    pub state: Vec<i128>,
}

impl Program {
    /// `next` has each register's next value.
    pub fn new(circuit: &Circuit, next: &[Wire], roots: impl IntoIterator<Item = Wire>) -> Self {
        let mut seen = FxHashSet::default();
        let (mut wires, mut registers, mut read) = (circuit.cone(roots, &mut seen), Vec::new(), 0);
        while let Some(&wire) = wires.get(read) {
            read += 1;
            if let Node::Register(number) = circuit.node(wire) {
                registers.push(number);
                wires.extend(circuit.cone([next[number]], &mut seen));
            }
        }
        wires.sort_unstable();
        registers.sort_unstable();
        let positions = FxHashMap::from_iter(wires.iter().copied().zip(0..));
        let nodes = wires.iter().map(|&wire| match circuit.node(wire) {
            Node::Register(number) => {
                let at = registers.partition_point(|it| *it < number);
                (Node::Register(at), circuit.ty(wire))
            }
            node => {
                let typed = match node {
                    Node::Binary(_, operand, _) | Node::Wraps(_, operand, _) => operand,
                    _ => wire,
                };
                (node.map(|it| Wire(positions[&it])), circuit.ty(typed))
            }
        });
        Self {
            nodes: nodes.collect(),
            values: vec![0; wires.len()],
            state: vec![0; registers.len()],
            registers: Vec::from_iter(registers.iter().map(|it| (*it, positions[&next[*it]]))),
            positions,
        }
    }

    /// The work of one step.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn registers(&self) -> impl Iterator<Item = usize> {
        self.registers.iter().map(|it| it.0)
    }

    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().filter_map(|it| match it.0 {
            Node::Input(number) => Some(number),
            _ => None,
        })
    }

    /// Goes back to before the start.
    pub fn reset(&mut self) {
        self.state.fill(0);
    }

    /// Takes the state from the values of all registers.
    pub fn load(&mut self, registers: &[i128]) {
        self.state = Vec::from_iter(self.registers().map(|it| registers[it]));
    }

    pub fn step(&mut self, inputs: &[i128]) {
        let values = &mut self.values;
        for (at, &(node, ty)) in self.nodes.iter().enumerate() {
            values[at] = match node {
                Node::Constant(value) => value,
                Node::Input(number) => inputs[number],
                Node::Register(number) => self.state[number],
                Node::Not(a) => 1 - values[a.0],
                Node::Cast(a) => ty.wrap(values[a.0]),
                Node::Binary(operator, a, b) => operator.apply(ty, values[a.0], values[b.0]),
                Node::Wraps(operator, a, b) => operator.wraps(ty, values[a.0], values[b.0]).into(),
                Node::If(a, b, c) => values[if values[a.0] != 0 { b.0 } else { c.0 }],
            };
        }
        for (value, (_, next)) in self.state.iter_mut().zip(&self.registers) {
            *value = values[*next];
        }
    }

    /// The value that a root had in the last step.
    pub fn value(&self, root: Wire) -> i128 {
        self.values[self.positions[&root]]
    }

    pub fn holds(&self, root: Wire) -> bool {
        self.value(root) != 0
    }
}

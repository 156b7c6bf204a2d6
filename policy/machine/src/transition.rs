//! What a certifier needs of a machine: one step as a function, and guesses at its invariants.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::circuit::Circuit;
pub use crate::circuit::{Node, Wire};
use crate::expression::{Expression, Kind};
use crate::model::{Definition, Machine, Table, VariableId};
use crate::search::facts;
use crate::system::System;
pub use crate::value::Operator;

/// A step after the start. Here the number of an input, or of a register, is that of its variable.
pub struct Transition {
    circuit: Circuit,
    /// The value of each variable after it.
    pub values: Vec<Wire>,
}

impl Transition {
    /// Where the tables have a gap or an overlap, it does what generated code does.
    pub fn of(machine: &Machine) -> Self {
        let system = total(machine);
        let old = machine.ids().map(|id| (system.behaviour.old[id].value, id));
        // A term that only repeats a variable has that one's register.
        let is_stored = |id: &VariableId| {
            machine.variables[*id].is_kept() || machine.variables[*id].role.is_given()
        };
        let owners = FxHashMap::from_iter(old.filter(|(_, id)| is_stored(id)));
        let roots = system.behaviour.now.iter().map(|it| it.value);
        let (mut circuit, mut copies) = (Circuit::new(), FxHashMap::default());
        for wire in system
            .circuit
            .cone(roots.clone(), &mut FxHashSet::default())
        {
            let node = match system.circuit.node(wire) {
                _ if wire == system.started => Node::Constant(1),
                Node::Register(_) => Node::Register(owners[&wire]),
                node => node.map(|it| copies[&it]),
            };
            copies.insert(wire, circuit.add(node, system.circuit.ty(wire)));
        }
        let values = roots.map(|it| copies[&it]).collect();
        Self { circuit, values }
    }

    /// All that these variables depend on, each after its operands.
    pub fn nodes(
        &self,
        variables: impl Iterator<Item = VariableId>,
    ) -> Vec<(Wire, Node, crate::Type)> {
        let cone = (self.circuit).cone(
            variables.map(|it| self.values[it]),
            &mut FxHashSet::default(),
        );
        Vec::from_iter(
            cone.into_iter()
                .map(|it| (it, self.circuit.node(it), self.circuit.ty(it))),
        )
    }
}

fn total(machine: &Machine) -> System<'_> {
    System::with_total(machine, &Vec::from_iter(machine.ids()))
}

impl Machine {
    /// Each variable at the start. `given` has the monitored ones that have no first value.
    pub fn start(&self, given: impl Fn(VariableId) -> Option<i128>) -> Vec<i128> {
        let system = total(self);
        let (mut program, mut inputs) = (system.full_program([]), system.plain_inputs());
        for id in self
            .ids()
            .filter(|it| self.variables[*it].initial.is_none())
        {
            inputs[id] = given(id).unwrap_or(inputs[id]);
        }
        program.step(&inputs);
        Vec::from_iter(
            system
                .behaviour
                .now
                .iter()
                .map(|it| program.value(it.value)),
        )
    }

    /// Conditions that may hold in all states, or in all of some mode, as a certificate's policy
    /// writes them.
    pub fn guesses(&self) -> Vec<String> {
        let claims = self.assertions.iter().map(|it| it.condition.clone());
        let all = claims
            .filter(|it| self.is_about_a_state(it))
            .chain(facts(self));
        let tables = self.definitions.iter().flat_map(|it| match it {
            Definition::Table(table) => self.rows_in_policy(table),
            Definition::Reaction(_) => Vec::new(),
        });
        tables
            .chain(all.filter_map(|it| self.in_policy(&it, false)))
            .collect()
    }

    /// For each row that a policy can state: that the variable has its value where it applies.
    fn rows_in_policy(&self, table: &Table) -> Vec<String> {
        let text = |it: &Expression| Some(format!("({})", self.in_policy(it, false)?));
        let rows = table.rows.iter().filter_map(|row| {
            let others = table.rows.iter().flat_map(|it| &it.condition);
            let mut cases: Vec<String> = match &row.condition {
                Some(condition) => vec![format!("!{}", text(condition)?)],
                None => others.map(text).collect::<Option<_>>()?,
            };
            cases.push(format!(
                "{} == {}",
                self.variables[table.variable].name,
                text(&row.value)?
            ));
            Some(cases.join(" || "))
        });
        rows.collect()
    }

    /// The expression in a certificate's policy, whose arithmetic neither wraps nor saturates. So it
    /// means the same only if nothing in it can, which `is_exact` asks for.
    pub(crate) fn in_policy(&self, expression: &Expression, is_exact: bool) -> Option<String> {
        let parts = expression.parts().iter().map(|part| {
            let text = self.in_policy(part, is_exact)?;
            Some(if part.parts().is_empty() {
                text
            } else {
                format!("({text})")
            })
        });
        let parts: Vec<String> = parts.collect::<Option<_>>()?;
        Some(match expression.kind {
            Kind::Constant(value, _) if expression.ty.is_int() => value.to_string(),
            Kind::Constant(value, _) => self.rust_value(expression.ty, value),
            Kind::Read(id, time) => self.show_read((id, time)),
            Kind::Not(_) => format!("!{}", parts[0]),
            Kind::All(_) | Kind::Any(_) if parts.is_empty() => return None,
            Kind::All(_) => parts.join(" && "),
            Kind::Any(_) => parts.join(" || "),
            Kind::If(_) => format!("if {} {{ {} }} else {{ {} }}", parts[0], parts[1], parts[2]),
            Kind::Binary(operator, _) if operator.is_comparison() => {
                parts.join(&format!(" {} ", operator.symbol()))
            }
            _ if is_exact => return crate::interface::arithmetic(self, expression, &parts),
            Kind::Cast(_) => parts.concat(),
            Kind::Binary(Operator::Add | Operator::SaturatingAdd, _) => parts.join(" + "),
            Kind::Binary(Operator::Subtract | Operator::SaturatingSub, _) => parts.join(" - "),
            Kind::Binary(Operator::Multiply, _) => parts.join(" * "),
            Kind::Binary(..) => return None,
        })
    }
}

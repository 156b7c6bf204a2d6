//! Tables and charts as wires.

use orhalt_policy::Span;

use super::signal::{Reader, Signal};
use crate::circuit::{Circuit, Wire};
use crate::expression::{Action, Expression};
use crate::model::{Definition, Machine, Reaction, Table, VariableId};
use crate::value::Operator;

/// What one machine does in a step.
#[derive(Clone)]
pub struct Behaviour {
    /// By variable.
    pub old: Vec<Signal>,
    pub now: Vec<Signal>,
    /// Whether every variable that is kept has one new value. A run ends where it has not.
    pub is_specified: Wire,
    /// Of each row or rule of each definition.
    pub cases: Vec<Vec<Case>>,
    /// Where each `if` among the actions is reached with each value of its condition.
    pub branches: Vec<Branch>,
    pub wraps: Vec<(Span, Wire)>,
}

#[derive(Clone, Copy)]
pub struct Case {
    pub applies: Signal,
    /// Whether its result is certainly not that of the first case that applies.
    pub differs: Wire,
}

#[derive(Clone)]
pub struct Branch {
    /// The first variable of its chart.
    pub owner: VariableId,
    /// Negated, for an `else`.
    pub condition: Expression,
    pub is_taken: Wire,
}

impl Default for Behaviour {
    fn default() -> Self {
        Self {
            old: Vec::new(),
            now: Vec::new(),
            is_specified: Wire::TRUE,
            cases: Vec::new(),
            branches: Vec::new(),
            wraps: Vec::new(),
        }
    }
}

struct Lowering<'a> {
    circuit: &'a mut Circuit,
    machine: &'a Machine,
    started: Wire,
    is_total: &'a dyn Fn(VariableId) -> bool,
    made: Behaviour,
}

/// Takes the inputs from `now`, and what is monitored or kept from `old`. A definition whose first
/// variable `is_total` is taken to be always specified.
pub fn lower(
    circuit: &mut Circuit,
    machine: &Machine,
    started: Wire,
    is_total: &dyn Fn(VariableId) -> bool,
    old: Vec<Signal>,
    now: Vec<Signal>,
) -> Behaviour {
    let mut lowering = Lowering {
        circuit,
        machine,
        started,
        is_total,
        made: Behaviour {
            now: old,
            ..Behaviour::default()
        },
    };
    // A condition table gave its variable the old value too.
    for definition in &machine.definitions {
        if let Definition::Table(table) = definition {
            lowering.table(table);
        }
    }
    lowering.made = Behaviour {
        old: lowering.made.now,
        now,
        ..Behaviour::default()
    };
    for definition in &machine.definitions {
        let cases = match definition {
            Definition::Table(table) => lowering.table(table),
            Definition::Reaction(reaction) => lowering.reaction(reaction),
        };
        lowering.made.cases.push(cases);
    }
    for assertion in &machine.assertions {
        let scope = if assertion.is_about_steps() {
            started
        } else {
            Wire::TRUE
        };
        lowering.read(&assertion.condition, scope);
    }
    lowering.made
}

impl Lowering<'_> {
    fn read(&mut self, expression: &Expression, is_needed: Wire) -> Signal {
        let mut reader = Reader::new(self.circuit, &self.made.old, &self.made.now);
        let signal = reader.read(expression, is_needed);
        self.made.wraps.append(&mut reader.wraps);
        signal
    }

    fn table(&mut self, table: &Table) -> Vec<Case> {
        let (mut cases, mut any) = (Vec::new(), Signal::certain(Wire::FALSE));
        for row in &table.rows {
            let applies = match &row.condition {
                Some(condition) => self.read(condition, Wire::TRUE),
                None => any.not(self.circuit),
            };
            any = any.or(applies, self.circuit);
            cases.push((applies, vec![self.read(&row.value, applies.value)]));
        }
        self.join(&[table.variable], &cases)
    }

    fn reaction(&mut self, reaction: &Reaction) -> Vec<Case> {
        let written = &reaction.written;
        let (mut first, mut kept) = (Vec::new(), Vec::new());
        for &id in written {
            let variable = &self.machine.variables[id];
            let value = variable.initial.unwrap_or(variable.absent());
            let value = Signal::certain(self.circuit.constant(value, variable.ty));
            first.push(value);
            kept.push(if variable.is_kept() {
                self.made.old[id]
            } else {
                value
            });
        }
        let started = Signal::certain(self.started);
        let (mut cases, mut any) = (Vec::new(), started.not(self.circuit));
        for rule in &reaction.rules {
            let applies = self.read(&rule.condition, self.started);
            let applies = started.and(applies, self.circuit);
            any = any.or(applies, self.circuit);
            cases.push((
                applies,
                self.run(written, &kept, &rule.actions, applies.value),
            ));
        }
        let starts = started.not(self.circuit);
        cases.push((
            starts,
            self.run(written, &first, &reaction.start, starts.value),
        ));
        cases.push((any.not(self.circuit), kept));
        let mut cases = self.join(written, &cases);
        let known = written.iter().map(|it| self.made.now[*it].known);
        self.made.is_specified = self.circuit.all(known.chain([self.made.is_specified]));
        cases.truncate(reaction.rules.len());
        cases
    }

    /// The values of the written variables after the actions.
    fn run(
        &mut self,
        written: &[VariableId],
        from: &[Signal],
        actions: &[Action],
        is_reached: Wire,
    ) -> Vec<Signal> {
        let mut values = from.to_vec();
        for action in actions {
            for (id, value) in written.iter().zip(&values) {
                self.made.now[*id] = *value;
            }
            let value = self.read(action.expression(), is_reached);
            match action {
                Action::Assign(id, _) => {
                    let at = written.iter().position(|it| it == id);
                    values[at.expect("what is assigned is written")] = value;
                }
                Action::If(condition, then, otherwise) => {
                    let arms = [
                        (value, condition.clone(), then),
                        (
                            value.not(self.circuit),
                            condition.clone().negated(),
                            otherwise,
                        ),
                    ];
                    let [then, otherwise] = arms.map(|(holds, condition, actions)| {
                        let is_taken = self.circuit.and(is_reached, holds.value);
                        self.made.branches.push(Branch {
                            owner: written[0],
                            condition,
                            is_taken,
                        });
                        self.run(written, &values, actions, is_taken)
                    });
                    let pairs = then.into_iter().zip(otherwise);
                    values = Vec::from_iter(pairs.map(|(a, b)| value.choose(a, b, self.circuit)));
                }
            }
        }
        values
    }

    /// Gives the variables the results of the first case that applies, or else of the last. They
    /// are known if some case certainly applies, and all that may apply agree.
    fn join(&mut self, written: &[VariableId], cases: &[(Signal, Vec<Signal>)]) -> Vec<Case> {
        let circuit = &mut *self.circuit;
        let ((_, last), others) = cases.split_last().expect("a table has a row");
        let values = Vec::from_iter((0..written.len()).map(|at| {
            let choose = |rest, case: &(Signal, Vec<Signal>)| {
                circuit.choose(case.0.value, case.1[at].value, rest)
            };
            others.iter().rev().fold(last[at].value, choose)
        }));
        if (self.is_total)(written[0]) {
            (written.iter().zip(values))
                .for_each(|(id, it)| self.made.now[*id] = Signal::certain(it));
            let case = |it: &(Signal, _)| Case {
                applies: it.0,
                differs: Wire::FALSE,
            };
            return cases.iter().map(case).collect();
        }
        let (mut any, mut earlier, mut agree) = (Wire::FALSE, Wire::FALSE, Wire::TRUE);
        let mut summaries = Vec::new();
        for (applies, results) in cases {
            let known = circuit.all(results.iter().map(|it| it.known));
            let pairs = results.iter().zip(&values);
            let same =
                Vec::from_iter(pairs.map(|(a, b)| circuit.binary(Operator::Equal, a.value, *b)));
            // The first case that applies agrees with itself. Saying so spares the solver much.
            let is_first = circuit.but(applies.value, earlier);
            let same = circuit.all(same);
            let same = circuit.or(is_first, same);
            let (is_excluded, fits) = (applies.is_false(circuit), circuit.and(known, same));
            let is_harmless = circuit.or(is_excluded, fits);
            agree = circuit.and(agree, is_harmless);
            let is_certain = applies.is_true(circuit);
            (any, earlier) = (
                circuit.or(any, is_certain),
                circuit.or(earlier, applies.value),
            );
            summaries.push(Case {
                applies: *applies,
                differs: circuit.but(known, same),
            });
        }
        let known = circuit.and(any, agree);
        for (id, value) in written.iter().zip(values) {
            self.made.now[*id] = Signal { value, known };
        }
        summaries
    }
}

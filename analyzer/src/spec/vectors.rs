//! Runs and test cases as JSON and CSV.

use orhalt_machine::cases::{Status, Suite};
use orhalt_machine::scenario::Step;
use orhalt_machine::{Machine, Type, VariableId};
use serde_json::{Map, Value, json};

use super::files::Files;

/// No variable can have one of these names.
const COLUMNS: [&str; 5] = [
    "test name",
    "step number",
    "test criterion",
    "row effect",
    "test purpose",
];

/// `null` where the tables leave it open.
pub fn value(machine: &Machine, id: VariableId, value: Option<i128>) -> Value {
    match (machine.variables[id].ty, value) {
        (_, None) => Value::Null,
        (Type::Bool, Some(value)) => (value != 0).into(),
        (Type::Int { .. }, Some(value)) => serde_json::Number::from_i128(value).into(),
        (ty, Some(value)) => machine.show(ty, value).into(),
    }
}

/// The variables of a step, without the arguments of the events that do not occur.
fn present(machine: &Machine, step: &Step, id: VariableId) -> bool {
    machine.variables[id]
        .event
        .is_none_or(|it| step[it] != Some(0))
}

pub fn steps(machine: &Machine, steps: &[Step]) -> Value {
    let each = steps.iter().map(|step| {
        let part = |is_given: bool| {
            let ids = machine
                .ids()
                .filter(|it| machine.variables[*it].role.is_given() == is_given);
            let ids = ids.filter(|it| present(machine, step, *it));
            Map::from_iter(ids.map(|id| {
                (
                    machine.variables[id].name.clone(),
                    value(machine, id, step[id]),
                )
            }))
        };
        json!({ "inputs": part(true), "expected": part(false) })
    });
    each.collect()
}

pub fn json(machine: &Machine, suite: &Suite, files: &Files, mut document: Value) -> String {
    let tests = suite.tests.iter().map(|test| {
        let goal = &suite.goals[test.goal];
        json!({
            "name": test.name,
            "criterion": goal.criterion.name(),
            "effect": goal.effect,
            "purpose": goal.purpose,
            "steps": steps(machine, &test.steps),
        })
    });
    let goals = suite.goals.iter().map(|goal| {
        let (status, test, limit) = match &goal.status {
            Status::Covered(test) => ("covered", Some(&suite.tests[*test].name), None),
            Status::Infeasible => ("infeasible", None, None),
            Status::Unspecified => ("unspecified", None, None),
            Status::Incomplete(limit) => ("incomplete", None, Some(limit)),
        };
        json!({
            "criterion": goal.criterion.name(),
            "variable": machine.variables[goal.variable].name,
            "line": files.locate(goal.span).line,
            "effect": goal.effect,
            "purpose": goal.purpose,
            "status": status,
            "test": test,
            "limit": limit,
        })
    });
    (document["tests"], document["goals"]) = (tests.collect(), goals.collect());
    format!("{document:#}\n")
}

/// A record for each step of each test. A value is a number, `true`, `false` or a variant's name.
pub fn csv(machine: &Machine, suite: &Suite) -> String {
    let mut writer =
        (csv::WriterBuilder::new().terminator(csv::Terminator::CRLF)).from_writer(Vec::new());
    let mut write = |cells: Vec<String>| {
        writer
            .write_record(cells)
            .expect("a vector takes any bytes")
    };
    let names = machine.variables.iter().map(|it| it.name.as_str());
    write(
        COLUMNS
            .into_iter()
            .chain(names)
            .map(str::to_owned)
            .collect(),
    );
    for test in &suite.tests {
        let goal = &suite.goals[test.goal];
        for (number, step) in test.steps.iter().enumerate() {
            let about = [
                &test.name,
                &number.to_string(),
                goal.criterion.name(),
                &goal.effect,
                &goal.purpose,
            ];
            let values = machine.ids().map(|id| {
                let value = step[id].filter(|_| present(machine, step, id));
                value.map_or_else(String::new, |it| machine.show(machine.variables[id].ty, it))
            });
            write(
                about
                    .map(crate::report::cell)
                    .into_iter()
                    .chain(values)
                    .collect(),
            );
        }
    }
    let bytes = writer.into_inner().expect("a vector takes any bytes");
    String::from_utf8(bytes).expect("only text was written")
}

//! Conditions and numbers that invariants and ranks might be made of, as a policy writes them.

use std::collections::BTreeSet;

use orhalt_certificate::Policy;
use orhalt_certificate::policy::{Block, Expression, Node, Operator, Sort, Variable};

/// Only so many numbers are compared with each other, and with so many constants.
const MOST_NUMBERS: usize = 12;
const MOST_CONSTANTS: usize = 8;

/// Whether its value says something of the steps to come, unlike an event or its argument.
fn lasts(variable: &Variable) -> bool {
    variable.block == Block::State || (variable.events.is_empty() && !variable.name.contains('.'))
}

/// A variable's value as a policy writes it.
pub fn constant(policy: &Policy, sort: Sort, value: i128) -> String {
    match sort {
        Sort::Enum(at) => format!(
            "{}::{}",
            policy.enums[at].0, policy.enums[at].1[value as usize]
        ),
        Sort::Number => value.to_string(),
        Sort::Condition | Sort::Temporal => (value != 0).to_string(),
    }
}

/// For each enum and then each Boolean of the state, the conditions that it has each of its values.
pub fn modes(policy: &Policy) -> Vec<Vec<String>> {
    let all = policy.within(Block::State).map(|at| &policy.variables[at]);
    let mut all = Vec::from_iter(all.filter(|it| it.sort != Sort::Number));
    all.sort_by_key(|it| it.sort == Sort::Condition);
    let cases = |it: &Variable| {
        let values = (it.range.0..=it.range.1).map(|value| constant(policy, it.sort, value));
        Vec::from_iter(values.map(|value| format!("{} == {value}", it.name)))
    };
    all.into_iter().map(cases).collect()
}

/// The numeric variables that last.
pub fn numbers(policy: &Policy) -> Vec<&Variable> {
    let all = policy
        .variables
        .iter()
        .filter(|it| it.sort == Sort::Number && lasts(it));
    all.take(MOST_NUMBERS).collect()
}

fn visit<'e>(expression: &'e Expression, parts: &mut Vec<&'e Expression>) {
    parts.push(expression);
    if let Node::Apply(_, operands) = &*expression.node {
        operands.iter().for_each(|it| visit(it, parts));
    }
}

fn parts(policy: &Policy) -> Vec<&Expression> {
    let atoms = policy.requirements.iter().flat_map(|it| &it.1.atoms);
    let mut parts = Vec::new();
    (atoms.chain(policy.assumptions.iter().map(|it| &it.condition)))
        .for_each(|it| visit(it, &mut parts));
    parts
}

/// The parts of the policy's own conditions, read as about one state.
pub fn of_policy(policy: &Policy) -> Vec<String> {
    let is_passing = |at: usize, _| !lasts(&policy.variables[at]);
    let conditions = parts(policy)
        .into_iter()
        .filter(|it| it.sort == Sort::Condition && !it.reads(&is_passing));
    conditions.map(|it| text(policy, it)).collect()
}

/// Comparisons of the numbers with each other, and with the policy's constants.
pub fn comparisons(policy: &Policy) -> Vec<String> {
    let constants = parts(policy).into_iter().filter_map(|it| match *it.node {
        Node::Constant(value) if it.sort == Sort::Number => Some(value),
        _ => None,
    });
    let (constants, numbers) = (BTreeSet::from_iter(constants), numbers(policy));
    let mut all = Vec::new();
    for (at, own) in numbers.iter().enumerate() {
        let values = constants
            .iter()
            .rev()
            .take(MOST_CONSTANTS)
            .chain([&own.initial]);
        let others = numbers[..at].iter().map(|it| it.name.clone());
        for other in others.chain(values.map(i128::to_string)) {
            all.extend(["<=", ">=", "=="].map(|sign| format!("{} {sign} {other}", own.name)));
        }
    }
    all
}

fn text(policy: &Policy, expression: &Expression) -> String {
    let (operator, operands) = match &*expression.node {
        Node::Constant(value) => return constant(policy, expression.sort, *value),
        Node::Read(variable, _) => return policy.variables[*variable].name.clone(),
        Node::Apply(operator, operands) => (operator, operands),
    };
    let parts = Vec::from_iter(operands.iter().map(|it| match *it.node {
        Node::Apply(..) => format!("({})", text(policy, it)),
        _ => text(policy, it),
    }));
    parts.join(match operator {
        Operator::Not => return format!("!{}", parts[0]),
        Operator::If => {
            return format!("if {} {{ {} }} else {{ {} }}", parts[0], parts[1], parts[2]);
        }
        Operator::All => " && ",
        Operator::Any => " || ",
        Operator::Equal => " == ",
        Operator::Less => " < ",
        Operator::Add => " + ",
        Operator::Subtract => " - ",
        Operator::Multiply => " * ",
        Operator::Next | Operator::Until | Operator::Release | Operator::WeakUntil => {
            unreachable!("an atom is about one step")
        }
    })
}

//! Guesses at what holds in every reachable state. Each is true before the start.

use indexmap::IndexSet;

use crate::circuit::Wire;
use crate::expression::{Expression, Kind, Time};
use crate::model::{Machine, Variable};
use crate::system::{Signal, System};
use crate::value::{Operator, Type};

const MOST_GUESSES: usize = 1500;

/// The assertions, plain facts about the variables, and those facts in each mode. Any variable
/// that is kept and is no number counts as a mode.
pub fn of_one(system: &mut System<'_>) -> Vec<Wire> {
    let machine = system.machine;
    let claims = machine.assertions.iter().map(|it| &it.condition);
    let claims = claims.filter(|it| machine.is_about_a_state(it));
    let mut guesses = IndexSet::<Wire>::from_iter(claims.map(|it| system.held(it)));
    let facts = IndexSet::<Wire>::from_iter(facts(machine).iter().map(|it| system.held(it)));
    guesses.extend(&facts);
    let is_mode = |it: &Variable| it.is_kept() && !it.ty.is_int();
    for id in machine.ids().filter(|it| is_mode(&machine.variables[*it])) {
        for value in 0..=machine.variables[id].range.1 {
            let is_there = system.circuit.is(system.behaviour.old[id].value, value);
            let room = MOST_GUESSES.saturating_sub(guesses.len());
            guesses.extend(
                facts
                    .iter()
                    .take(room)
                    .map(|it| system.circuit.implies(is_there, *it)),
            );
        }
    }
    Vec::from_iter(guesses)
}

/// That the machine and its twin agree on a fact or a variable, and that a fact holds where they
/// disagree on a variable.
pub fn of_two(system: &mut System<'_>, twin: &[Signal]) -> Vec<Wire> {
    let (machine, own) = (system.machine, system.behaviour.old.clone());
    let kept = machine.ids().filter(|it| machine.variables[*it].is_kept());
    let same = |id: usize| {
        system
            .circuit
            .binary(Operator::Equal, own[id].value, twin[id].value)
    };
    let agreements = Vec::from_iter(kept.map(same));
    let mut guesses = IndexSet::<Wire>::from_iter(agreements.iter().copied());
    for fact in facts(machine) {
        let [a, b] = [&own[..], twin].map(|it| system.was(&fact, it));
        guesses.insert(system.circuit.binary(Operator::Equal, a, b));
        for agreement in agreements
            .iter()
            .take(MOST_GUESSES.saturating_sub(guesses.len()))
        {
            guesses.extend([a, b].map(|it| system.circuit.or(*agreement, it)));
        }
    }
    Vec::from_iter(
        guesses
            .into_iter()
            .map(|it| system.circuit.implies(system.started, it)),
    )
}

/// Comparisons of what the machine compares, and of each variable with its likely values.
pub fn facts(machine: &Machine) -> Vec<Expression> {
    let (span, mut facts) = (machine.span, Vec::new());
    let mut compare = |left: &Expression, right: &Expression| {
        use Operator::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        let operators = match left.ty.is_int() {
            true => &[AtMost, AtLeast, Less, Greater, Unequal][..],
            false => &[Equal, Unequal],
        };
        let fact = |it: &Operator| Expression::binary(*it, left.clone(), right.clone(), span);
        facts.extend(operators.iter().map(fact));
    };
    let claims = machine.assertions.iter().map(|it| &it.condition);
    let expressions = machine.definitions.iter().flat_map(|it| it.expressions());
    for expression in claims.chain(expressions) {
        expression.visit(&mut |part| {
            let is_event = |it: &(usize, Time)| machine.variables[it.0].role.is_event();
            if let Kind::Binary(operator, sides) = &part.kind
                && operator.is_comparison()
                && !part.reads().iter().any(is_event)
            {
                compare(&sides[0], &sides[1]);
            }
        });
    }
    let mut integers: Vec<Expression> = Vec::new();
    let numbers = machine.numbers();
    for (id, variable) in machine.variables.iter().enumerate() {
        let (ty, read) = (
            variable.ty,
            Expression::new(Kind::Read(id, Time::Now), variable.ty, span),
        );
        if variable.role.is_event() {
            continue;
        }
        let values = match ty {
            Type::Int { .. } if variable.is_kept() => {
                let limits = numbers
                    .iter()
                    .copied()
                    .filter(|it| ty.holds(*it) && Some(*it) != variable.initial);
                Vec::from_iter(variable.initial.into_iter().chain(limits.take(8)))
            }
            Type::Int { .. } => Vec::from_iter(variable.initial),
            _ => Vec::from_iter(0..=ty.range().1),
        };
        for value in values
            .into_iter()
            .map(|it| Expression::constant(it, ty, span))
        {
            compare(&read, &value);
        }
        if ty.is_int() && variable.initial.is_some() && integers.len() < 16 {
            (integers.iter().filter(|it| it.ty == ty)).for_each(|it| compare(&read, it));
            integers.push(read);
        }
    }
    facts.truncate(MOST_GUESSES);
    facts
}

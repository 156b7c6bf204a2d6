//! Decides which obligations an enforcement has, and names them.

use super::{Clause, PREFIX, Purpose, either};
use crate::bind::{Action, Case, Enforcement, Input, Machine};
use crate::syntax::{BackEnd, Condition, Moment};

/// In the order in which they go on a function. Those of a `call` are `requires`, and those of a
/// `return` are `satisfies`.
pub fn clauses(enforcement: &Enforcement) -> Vec<Clause> {
    let policy = &enforcement.refinement.policy.text;
    let mut clauses: Vec<Clause> = Vec::new();
    let mut add = |name: &str, purpose| {
        let plain = format!("{PREFIX}{policy}.{name}");
        let (mut name, mut number) = (plain.clone(), 1);
        while clauses.iter().any(|it| it.name == name) {
            number += 1;
            name = format!("{plain}.{number}");
        }
        clauses.push(Clause { name, purpose });
    };
    if needs_main(enforcement) {
        add("main", Purpose::Main);
    }
    for (trigger, bound) in enforcement.triggers.iter().enumerate() {
        if !is_of_function(&bound.trigger.moment) {
            continue;
        }
        for check in whole_checks(enforcement, trigger) {
            let purpose = Purpose::Fact {
                trigger,
                fact: check.fact,
                is_monitored: check.is_monitored,
            };
            add(&format!("{}.{}", bound.name, check.event), purpose);
        }
        add(&bound.name, Purpose::Event { trigger });
    }
    clauses
}

pub fn is_of_function(moment: &Moment) -> bool {
    matches!(moment, Moment::Call(_) | Moment::Return(_))
}

/// Whether a monitor has anything to do at the start or at the exit.
pub fn needs_main(enforcement: &Enforcement) -> bool {
    let moment = |input: &Input| &enforcement.triggers[input.trigger].trigger.moment;
    let mut monitors = enforcement.machines.iter().filter(|it| it.is_monitored);
    monitors.any(|machine| {
        machine.table.may_end.contains(&false)
            || machine.inputs.iter().any(|it| !is_of_function(moment(it)))
    })
}

/// A check that has a clause of its own.
pub struct WholeCheck<'a> {
    pub fact: usize,
    pub event: &'a str,
    pub text: &'a str,
    pub is_monitored: bool,
}

/// The checks of one fact each that some machine makes at every firing of a trigger.
pub fn whole_checks(enforcement: &Enforcement, trigger: usize) -> Vec<WholeCheck<'_>> {
    let mut found: Vec<WholeCheck> = Vec::new();
    for (position, machine) in enforcement.machines.iter().enumerate() {
        let Some(input) = input(machine, trigger) else {
            continue;
        };
        // A clause halts by itself, which a branch of an `EITHER` must not.
        let is_monitored = machine.is_monitored && either::excuse(enforcement, position).is_none();
        let mut goals = enforcement.goals.leaves().into_iter();
        if !is_monitored
            && !goals.any(|it| it.machine == position && it.back_end != BackEnd::Monitor)
        {
            continue;
        }
        for mut check in input.cases.iter().take(1).flat_map(checks_of) {
            let is_in = |case| checks_of(case).any(|it| it.fact == check.fact);
            if !input.cases.iter().all(is_in) {
                continue;
            }
            check.is_monitored = is_monitored;
            match found.iter_mut().find(|it| it.fact == check.fact) {
                Some(earlier) => earlier.is_monitored |= is_monitored,
                None => found.push(check),
            }
        }
    }
    found
}

pub fn input(machine: &Machine, trigger: usize) -> Option<&Input> {
    machine.inputs.iter().find(|it| it.trigger == trigger)
}

fn checks_of(case: &Case) -> impl Iterator<Item = WholeCheck<'_>> {
    case.actions.iter().filter_map(|action| match action {
        Action::Check {
            event,
            text,
            condition: Condition::Rust(_),
            facts,
        } => Some(WholeCheck {
            fact: facts[0],
            event,
            text,
            is_monitored: false,
        }),
        _ => None,
    })
}

//! Works out when a broken monitor need not halt, because another branch of an `EITHER` holds.
//!
//! Only a branch that is all monitors can excuse another. What a static back end will say is not
//! known here, so a monitor beside one halts by itself.

use crate::bind::{Enforcement, Goal};
use crate::syntax::BackEnd;
use crate::{Link, Operator};

/// The machines that must be unbroken for the program to go on when this one breaks, if any will do.
pub fn excuse(enforcement: &Enforcement, machine: usize) -> Option<Link<usize>> {
    let mut demands = Vec::new();
    collect(&enforcement.goals, &mut demands);
    demands.retain(|it| it.leaves().contains(&&machine));
    let rest = demands.iter().map(|it| without(it, machine));
    let rest: Vec<_> = rest.collect::<Option<_>>()?;
    join(Operator::Both, rest)
}

/// What the monitors keep true, as a conjunction.
fn collect(link: &Link<Goal>, demands: &mut Vec<Link<usize>>) {
    match link {
        Link::Leaf(_) => demands.extend(monitors(link)),
        Link::Join(Operator::Either, operands) => {
            let whole = operands.iter().filter_map(monitors);
            demands.extend(join(Operator::Either, whole.collect()));
            for mixed in operands.iter().filter(|it| monitors(it).is_none()) {
                collect(mixed, demands);
            }
        }
        Link::Join(_, operands) => operands.iter().for_each(|it| collect(it, demands)),
    }
}

/// The link's machines, if it has no static back end.
fn monitors(link: &Link<Goal>) -> Option<Link<usize>> {
    let machines = link.replace(&mut |goal| match goal.back_end {
        BackEnd::Monitor => Ok(Link::Leaf(goal.machine)),
        _ => Err(()),
    });
    machines.ok()
}

/// What is left to hold once `broken` is false.
fn without(link: &Link<usize>, broken: usize) -> Option<Link<usize>> {
    match link {
        Link::Leaf(machine) => (*machine != broken).then(|| link.clone()),
        Link::Join(operator, operands) => {
            let rest = operands.iter().map(|it| without(it, broken));
            match operator {
                Operator::Either => join(Operator::Either, rest.flatten().collect()),
                _ => join(Operator::Both, rest.collect::<Option<_>>()?),
            }
        }
    }
}

fn join(operator: Operator, mut operands: Vec<Link<usize>>) -> Option<Link<usize>> {
    match operands.len() {
        0 | 1 => operands.pop(),
        _ => Some(Link::Join(operator, operands)),
    }
}

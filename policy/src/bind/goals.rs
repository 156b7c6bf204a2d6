//! Checks that each monitor can do what its place among the operators asks of it.

use std::collections::HashMap;

use super::{Enforcement, Goal, Machine};
use crate::syntax::{BackEnd, Moment};
use crate::{Diagnostic, Link, Operator};

pub fn check(enforcement: &Enforcement) -> Result<(), Diagnostic> {
    let (span, goals) = (enforcement.refinement.span, &enforcement.goals);
    let policy = |goal: &Goal| {
        let level = enforcement.machines[goal.machine].level;
        &enforcement.refinement.levels[level].policy.text
    };
    if let Some(goal) = left_of_imp(goals) {
        let message = format!(
            "a monitor of `{}` stands on the left of `IMP`",
            policy(goal)
        );
        let help = "a monitor sees one run, so it cannot decide that side; use `structure`, `spin` \
                    or `prover`";
        return Err(Diagnostic::new(span, message).help(help));
    }
    let mut monitored = enforcement.machines.iter().filter(|it| it.is_monitored);
    monitored.try_for_each(|it| check_monitor(enforcement, it))?;

    let (mut demands, mut implications) = (Vec::new(), Implications::default());
    collect(goals, &mut demands);
    let Some(demand) = demands.iter().find(|it| !implications.implies(goals, it)) else {
        return Ok(());
    };
    let message = format!(
        "the monitor of `{}` could halt a program that meets another branch of `EITHER`",
        policy(demand.leaves()[0])
    );
    let help = "make every branch a monitor, or none; for both kinds write \
                `BOTH(monitor, structure)` around the `EITHER`";
    Err(Diagnostic::new(span, message).help(help))
}

fn check_monitor(enforcement: &Enforcement, machine: &Machine) -> Result<(), Diagnostic> {
    let refinement = &enforcement.refinement;
    let triggers = machine.inputs.iter();
    let mut triggers = triggers.map(|it| &enforcement.triggers[it.trigger].trigger);
    if let Some(lock) = triggers.find(|it| matches!(it.moment, Moment::Lock(_) | Moment::Unlock(_)))
    {
        let error = Diagnostic::new(lock.span, "a monitor cannot see a lock");
        let error = error.note(refinement.span, "this asks for a monitor");
        return Err(error.help("end the configuration with `then structure`"));
    }
    let mut keys = refinement.levels[machine.level]
        .keys
        .iter()
        .zip(&machine.keys);
    if let Some((key, _)) = keys.find(|it| it.1.1.is_none()) {
        let error = Diagnostic::new(key.span, format!("the key `{}` has no type", key.text));
        let error = error.note(refinement.span, "the monitor of this must keep its values");
        return Err(error.help(format!("add `key {}: Type;` to the binding", key.text)));
    }
    Ok(())
}

fn is_monitor(goal: &&Goal) -> bool {
    goal.back_end == BackEnd::Monitor
}

fn left_of_imp(link: &Link<Goal>) -> Option<&Goal> {
    let Link::Join(operator, operands) = link else {
        return None;
    };
    let left = (*operator == Operator::Imp).then(|| operands[0].leaves());
    let left = left.into_iter().flatten().find(is_monitor);
    left.or_else(|| operands.iter().find_map(left_of_imp))
}

/// The monitors halt a program as soon as it breaks one of these. Only a branch that is all
/// monitors can excuse another at run time.
fn collect(link: &Link<Goal>, demands: &mut Vec<Link<Goal>>) {
    let is_monitored = |it: &&Link<Goal>| it.leaves().iter().all(is_monitor);
    match link {
        Link::Leaf(_) => demands.extend(Some(link).filter(is_monitored).cloned()),
        Link::Join(Operator::Either, operands) => {
            let (whole, mixed): (Vec<_>, Vec<_>) = operands.iter().partition(is_monitored);
            if !whole.is_empty() {
                demands.push(Link::Join(
                    Operator::Either,
                    whole.into_iter().cloned().collect(),
                ));
            }
            mixed.into_iter().for_each(|it| collect(it, demands));
        }
        Link::Join(_, operands) => operands.iter().for_each(|it| collect(it, demands)),
    }
}

/// Answers so far, by the addresses of the two links.
#[derive(Default)]
struct Implications(HashMap<[*const Link<Goal>; 2], bool>);

impl Implications {
    /// Whether a run that meets `link` must meet `demand`, as far as their shapes show.
    fn implies(&mut self, link: &Link<Goal>, demand: &Link<Goal>) -> bool {
        let key = [link, demand].map(std::ptr::from_ref);
        if let Some(known) = self.0.get(&key) {
            return *known;
        }
        let answer = match (link, demand) {
            (Link::Leaf(one), Link::Leaf(other)) => one.machine == other.machine,
            (Link::Join(Operator::Either, all), _) => all.iter().all(|it| self.implies(it, demand)),
            (_, Link::Join(Operator::Both, all)) => all.iter().all(|it| self.implies(link, it)),
            (_, Link::Join(_, any)) if any.iter().any(|it| self.implies(link, it)) => true,
            (Link::Join(Operator::Both, any), _) => any.iter().any(|it| self.implies(it, demand)),
            // A monitor on the right of `IMP` is defined to run whatever the left turns out to be.
            (Link::Join(Operator::Imp, sides), _) => {
                sides[1].leaves().iter().any(is_monitor) && self.implies(&sides[1], demand)
            }
            (Link::Leaf(_), Link::Join(..)) => false,
        };
        self.0.insert(key, answer);
        answer
    }
}

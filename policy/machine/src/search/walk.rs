//! Random runs. They meet goals that lie deep, and refute most false guesses without the solver.

use fastrand::Rng;

use crate::circuit::{Program, Wire};
use crate::model::Role;
use crate::system::{System, Trace};

/// The most operations of all runs together.
const MOST_WORK: usize = 4_000_000;
const LENGTHS: [usize; 4] = [4, 12, 40, 400];
/// So many inputs are tried for a step before its run ends.
const ATTEMPTS: usize = 16;

/// For each goal, the shortest of the runs that met it. The runs are always the same.
pub fn walk(system: &System<'_>, goals: &[Wire]) -> Vec<Option<Trace>> {
    let (machine, mut dice) = (system.machine, Rng::with_seed(0));
    let (mut program, numbers) = (system.program(goals.iter().copied()), machine.numbers());
    let mut found: Vec<Option<Trace>> = vec![None; goals.len()];
    let mut attempts = MOST_WORK / (program.size() + goals.len() + machine.variables.len());
    for length in LENGTHS.into_iter().cycle() {
        let mut trace = Trace::new();
        program.reset();
        while trace.len() < length {
            let before = program.state.clone();
            let attempt = |program: &mut Program, inputs: &Vec<i128>| {
                program.state.clone_from(&before);
                program.step(inputs);
                program.holds(system.admits)
            };
            let choices = (0..ATTEMPTS.min(attempts))
                .map(|_| choose(system, trace.last(), &numbers, &mut dice));
            let Some(inputs) = choices
                .inspect(|_| attempts -= 1)
                .find(|it| attempt(&mut program, it))
            else {
                break;
            };
            trace.push(inputs);
            for (goal, best) in goals.iter().zip(&mut found) {
                if best.as_ref().is_none_or(|it| it.len() > trace.len()) && program.holds(*goal) {
                    *best = Some(trace.clone());
                }
            }
            if !program.holds(system.behaviour.is_specified) {
                break;
            }
        }
        if attempts == 0 {
            break;
        }
    }
    found
}

/// The inputs of the start, or of a step after one with these.
fn choose(
    system: &System<'_>,
    last: Option<&Vec<i128>>,
    numbers: &[i128],
    dice: &mut Rng,
) -> Vec<i128> {
    let (machine, mut inputs) = (system.machine, system.plain_inputs());
    let events = Vec::from_iter(machine.input_events());
    let event = dice
        .choice(events)
        .filter(|_| last.is_some() && dice.u8(..4) > 0);
    let monitored = machine
        .variables
        .iter()
        .filter(|it| it.role == Role::Monitored)
        .count();
    for (id, variable) in machine.variables.iter().enumerate() {
        let (before, (low, high)) = (last.map_or(inputs[id], |it| it[id]), variable.range);
        let is_free = match (variable.role, last) {
            (Role::Monitored, None) => variable.initial.is_none(),
            (Role::Monitored, Some(_)) => {
                inputs[id] = before;
                dice.usize(..=monitored) == 0
            }
            _ => event.is_some() && variable.event == event,
        };
        if is_free {
            let number = numbers[dice.usize(..numbers.len())] + dice.i128(-1..=1);
            let value = match dice.u8(..8) {
                _ if high - low < 16 => dice.i128(low..=high),
                0 => dice.i128(low..=high),
                1 | 2 => before + dice.i128(-2..=2),
                3 | 4 => before + number,
                _ => number,
            };
            inputs[id] = value.clamp(low, high);
        }
    }
    event.into_iter().for_each(|it| inputs[it] = 1);
    inputs
}

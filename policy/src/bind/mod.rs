//! Turns last levels into machines over the events of a program.
//!
//! A level speaks of checks and updates as events. Here each is attached to an event of the
//! program, and the language that is left is one that a table can follow.

mod arguments;
mod attach;
mod cases;
mod gaps;
mod goals;
mod machine;
mod meaning;
mod roles;
mod triggers;
mod uses;
mod weakness;

use std::collections::BTreeMap;

use crate::language::{Automaton, Letter, Table, TooLarge};
use crate::refine::{Level, Refinement};
use crate::syntax::{BackEnd, Change, Condition, Name, Rust, Trigger};
use crate::{Diagnostic, Link};

/// Of checks and updates between two events of the program.
pub const MOST_ACTIONS: usize = 64;
/// Of one event.
pub const MOST_CASES: usize = 1_024;

/// All that one `enforce` asks of a program.
#[derive(Clone, Debug)]
pub struct Enforcement {
    pub refinement: Refinement,
    pub goals: Link<Goal>,
    /// No two are the same.
    pub machines: Vec<Machine>,
    /// Those that some machine hears, each once, in the order in which they fire at one moment.
    pub triggers: Vec<BoundTrigger>,
    pub uses: Vec<Rust>,
    /// The events that the program is said not to have, each with its reason.
    pub absent: Vec<(Name, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub machine: usize,
    pub back_end: BackEnd,
}

#[derive(Clone, Debug)]
pub struct BoundTrigger {
    /// After the event's arguments come any constants that its checks and updates are given.
    pub trigger: Trigger,
    /// An identifier that no other trigger of the enforcement has: the event's name if it can be.
    pub name: String,
    /// All that any machine asks about its arguments.
    pub facts: Vec<Fact>,
}

/// A `bool` about the arguments of an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    /// The argument at this position equals the constant of this name and expression.
    Is(usize, String, Rust),
    /// The expression holds, where each name is a reference to the argument at its position.
    Holds(Rust, Vec<(String, usize)>),
}

/// One last level, with the inserted events taken out of its language and attached to the others.
/// It has its own counters and sets, and is deaf to the triggers that it does not list.
#[derive(Clone, Debug)]
pub struct Machine {
    /// An identifier that no other machine of the enforcement has: its policy's name if it can be.
    pub name: String,
    /// The position of its last level.
    pub level: usize,
    /// Each `for each`, with its type if the binding gives one. A monitor has them all.
    pub keys: Vec<(String, Option<Rust>)>,
    pub is_per_thread: bool,
    /// Only those that a check reads. All the values of a key, and all threads, share them.
    pub counters: Vec<String>,
    pub sets: Vec<(String, Rust)>,
    pub inputs: Vec<Input>,
    /// By letter.
    pub letters: Vec<Meaning>,
    pub language: Automaton,
    pub table: Table,
    /// Whether it runs in the program.
    pub is_monitored: bool,
}

/// How a machine hears a trigger.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub trigger: usize,
    /// The position of the argument for each key. It is empty if the event is for all their values.
    pub keys: Vec<usize>,
    /// The first whose facts all hold gives the letter. The last has none.
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// Positions in [`BoundTrigger::facts`].
    pub facts: Vec<usize>,
    pub letter: Letter,
    /// In order, before the letter is read, and as one step with that.
    pub actions: Vec<Action>,
}

/// What a letter is, for people.
#[derive(Clone, Debug)]
pub struct Meaning {
    /// Such as `disable(Msg)` or `add(_)`.
    pub text: String,
    /// What it is in the abstract policy's words, where it is allowed and where it is forbidden.
    pub allowed_as: String,
    pub forbidden_as: String,
}

/// Positions in conditions and changes are those of the trigger's arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Check {
        /// The inserted event.
        event: String,
        /// The condition as it is written.
        text: String,
        condition: Condition,
        /// The fact of each [`Condition::Rust`] in it, from left to right.
        facts: Vec<usize>,
    },
    Change(Change),
}

/// Makes a machine of each last level, or says why no sound one exists.
pub fn lower(mut refinement: Refinement) -> Result<Enforcement, Diagnostic> {
    let mut triggers = triggers::Triggers::heard_in(&refinement);
    let (mut machines, mut absent) = (Vec::<Machine>::new(), Vec::new());
    let (mut known, mut vacuities) = (BTreeMap::new(), Vec::new());
    let goals = refinement.leaves.replace(&mut |leaf| {
        let bindings: Vec<_> = leaf.bindings.iter().map(|it| it.text.clone()).collect();
        let key = (leaf.level, bindings);
        if !known.contains_key(&key) {
            let roles = roles::Roles::new(&refinement, leaf)?;
            for event in roles.absent() {
                if !absent.contains(event) {
                    absent.push(event.clone());
                }
            }
            let new = machine::build(&refinement, leaf, &roles, &mut triggers)?;
            vacuities.extend(weakness::vacuity(&refinement, leaf, &roles, &new));
            known.insert(key.clone(), add(&mut machines, new));
        }
        let (machine, back_end) = (known[&key], leaf.back_end);
        machines[machine].is_monitored |= back_end == BackEnd::Monitor;
        Ok::<_, Diagnostic>(Link::Leaf(Goal { machine, back_end }))
    })?;
    refinement.vacuities.extend(vacuities);
    let mut names = Names::default();
    for machine in &mut machines {
        machine.name = names.fresh(&machine.name);
    }
    let enforcement = Enforcement {
        uses: uses::merged(&refinement)?,
        refinement,
        goals,
        machines,
        triggers: triggers.0,
        absent,
    };
    goals::check(&enforcement)?;
    Ok(enforcement)
}

fn add(machines: &mut Vec<Machine>, new: Machine) -> usize {
    let is_same = |it: &Machine| {
        (it.level, &it.inputs, &it.keys, &it.sets) == (new.level, &new.inputs, &new.keys, &new.sets)
            && it.language == new.language
    };
    machines.iter().position(is_same).unwrap_or_else(|| {
        machines.push(new);
        machines.len() - 1
    })
}

/// Each name that is taken, with the last number that was put after it.
#[derive(Default)]
struct Names(BTreeMap<String, usize>);

impl Names {
    fn fresh(&mut self, name: &str) -> String {
        let mut fresh = name.to_owned();
        while self.0.contains_key(&fresh) {
            let number = self.0.entry(name.to_owned()).or_default();
            *number += 1;
            fresh = format!("{name}_{number}");
        }
        self.0.insert(fresh.clone(), 1);
        fresh
    }
}

fn too_large(level: &Level, cause: &TooLarge) -> Diagnostic {
    let Name { text, span } = &level.policy;
    Diagnostic::new(*span, format!("`{text}` is too large: {cause}"))
        .help("split the policy into smaller ones under `BOTH`")
}

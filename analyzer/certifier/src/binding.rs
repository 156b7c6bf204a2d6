//! Matches the variables of a policy's interface with those of a machine.

use orhalt_certificate::Policy;
use orhalt_certificate::policy::{Block, Sort, Variable};
use orhalt_machine::interface::PREVIOUS;
use orhalt_machine::transition::{Node, Transition, Wire};
use orhalt_machine::{Machine, Role, Type, VariableId};

use crate::{Failure, FailureKind};

const HELP: &str =
    "`cargo obligations spec interface FILE` prints an interface that fits the machine";

/// A machine's step, in the terms of an interface.
pub struct Binding<'a> {
    pub machine: &'a Machine,
    pub policy: &'a Policy,
    /// Each after its operands. An input or a register has its place here.
    pub nodes: Vec<(Wire, Node, Type, Option<Place>)>,
    /// The position in the policy of each variable of the state, and its new value.
    pub results: Vec<(usize, Wire)>,
}

/// Where a step finds a value. A number is a position in the policy's variables.
#[derive(Clone, Copy)]
pub enum Place {
    Variable(usize),
    /// Whether the variable has this code.
    Event(usize, i128),
    /// The variable if that event occurs, and otherwise this value.
    Argument(usize, (usize, i128), i128),
}

fn mismatch(message: String) -> Failure {
    Failure::new(FailureKind::Unusable, message).help(HELP)
}

impl<'a> Binding<'a> {
    pub fn new(machine: &'a Machine, policy: &'a Policy) -> Result<Self, Failure> {
        let (nodes, results) = (Vec::new(), Vec::new());
        let mut this = Self {
            machine,
            policy,
            nodes,
            results,
        };
        let start = machine.start(|id| {
            let own = this.find(&machine.variables[id].name);
            Some(
                policy.variables[own.filter(|_| machine.variables[id].role == Role::Monitored)?]
                    .initial,
            )
        });
        let (transition, mut defined) = (Transition::of(machine), Vec::new());
        for (at, variable) in policy.variables.iter().enumerate() {
            let fault = |message: String| mismatch(message).at(variable.position);
            let Some(id) = this.counterpart(variable).map_err(fault)? else {
                continue;
            };
            if variable.initial != start[id] && machine.variables[id].role != Role::Input {
                let value = machine.show(machine.variables[id].ty, start[id]);
                return Err(fault(format!(
                    "in the machine, this is {value} at the start"
                )));
            }
            if variable.block == Block::State {
                defined.push(id);
                this.results.push((at, transition.values[id]));
            }
        }
        for (wire, node, ty) in transition.nodes(defined.into_iter()) {
            let place = match node {
                Node::Input(id) => Some(this.input(id)?),
                Node::Register(id) if machine.variables[id].is_kept() => Some(this.place("", id)?),
                Node::Register(id) => Some(this.place(PREVIOUS, id)?),
                _ => None,
            };
            this.nodes.push((wire, node, ty, place));
        }
        Ok(this)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.policy.variables.iter().position(|it| it.name == name)
    }

    /// The machine's variable that it stands for, unless it holds the event.
    fn counterpart(&self, variable: &Variable) -> Result<Option<VariableId>, String> {
        let machine = self.machine;
        let is_event = |name: &str| {
            machine
                .input_events()
                .any(|it| machine.variables[it].name == name)
        };
        if let Some((name, _)) = variable.events.iter().find(|it| !is_event(&it.0)) {
            return Err(format!("the machine has no input event `{name}`"));
        }
        if !variable.events.is_empty() {
            return Ok(None);
        }
        let kept = variable.name.strip_prefix(PREVIOUS);
        let name = kept.unwrap_or(&variable.name);
        let id = machine
            .find(name)
            .ok_or(format!("the machine has no variable `{name}`"))?;
        let own = &machine.variables[id];
        let is_in_place = match (variable.block, kept) {
            (Block::State, None) => !own.role.is_given(),
            (Block::Inputs, None) => own.role.is_given() && !is_event(name),
            (block, Some(_)) => block == Block::State && own.role == Role::Monitored,
        };
        if !is_in_place {
            return Err(format!(
                "`{name}` is declared with `{}`, and does not belong here",
                own.role.keyword()
            ));
        }
        let ty = machine.type_name(own.ty);
        let is_same = match (own.ty, variable.sort) {
            (Type::Enum { id, .. }, Sort::Enum(at)) => {
                (machine.enums[id].variants.iter().map(|it| &it.0)).eq(&self.policy.enums[at].1)
            }
            _ => true,
        };
        match is_same && ty == variable.ty {
            true => Ok(Some(id)),
            false => Err(format!(
                "this has not the machine's type `{ty}`, with any variants in their order"
            )),
        }
    }

    fn place(&self, prefix: &str, id: VariableId) -> Result<Place, Failure> {
        let name = format!("{prefix}{}", self.machine.variables[id].name);
        let found = self.find(&name).map(Place::Variable);
        found.ok_or_else(|| {
            mismatch(format!(
                "the machine needs `{name}`, which the interface lacks"
            ))
        })
    }

    /// The variable that holds an event, and its code.
    pub fn code(&self, event: VariableId) -> Result<(usize, i128), Failure> {
        let name = &self.machine.variables[event].name;
        let mut all = self.policy.variables.iter().enumerate();
        let found =
            all.find_map(|(at, it)| Some((at, it.events.iter().find(|it| it.0 == *name)?.1)));
        found.ok_or_else(|| mismatch(format!("the interface has no code for the event `{name}`")))
    }

    fn input(&self, id: VariableId) -> Result<Place, Failure> {
        let variable = &self.machine.variables[id];
        Ok(match (variable.role, variable.event) {
            (Role::Input, None) => self.code(id).map(|(at, code)| Place::Event(at, code))?,
            (_, event) => match (self.place("", id)?, event) {
                (Place::Variable(at), Some(event)) => {
                    Place::Argument(at, self.code(event)?, variable.absent())
                }
                (place, _) => place,
            },
        })
    }
}

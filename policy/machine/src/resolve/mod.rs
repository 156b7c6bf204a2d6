//! Resolves names, checks types, and orders the definitions.

mod declare;
mod define;
mod names;
mod order;
mod typing;

use orhalt_policy::Span;

use crate::expression::{Expression, Kind, Time};
use crate::finding::Finding;
use crate::model::{Claim, Machine, Role, VariableId};
use crate::syntax::{File, Item};
use crate::value::{Operator, Type};
pub(crate) use names::Names;
pub(crate) use typing::{Place, Typing};

pub(crate) type Resolved<T> = Result<T, Box<Finding>>;

/// Gives the faults of the first stage that has any, since later ones would follow from those.
pub fn resolve(file: &File) -> Result<Machine, Vec<Finding>> {
    let mut machine = declare::declare(file)?;
    let names = Names::of(&machine);
    let mut typing = Typing::new(&machine, &names);
    let mut faults = Vec::new();
    let (mut definitions, mut assumptions, mut assertions) = (Vec::new(), Vec::new(), Vec::new());
    for id in machine.ids() {
        match machine.variables[id].role.is_given() {
            true => assumptions.extend(range(&machine, id)),
            false => assertions.extend(range(&machine, id)),
        }
    }
    for (text, item) in &file.items {
        match item {
            Item::Variable(_, declaration, body) => {
                let id = machine
                    .find(&declaration.name.text)
                    .expect("it is declared");
                definitions.extend(define::definition(&mut typing, id, body, &mut faults));
            }
            Item::OneInput(span) => assumptions.push(one_input(&machine, *span)),
            Item::Assume(name, term) | Item::Assert(name, term) => {
                let claims = match item {
                    Item::Assume(..) => &mut assumptions,
                    _ => &mut assertions,
                };
                match typing.check(term, Type::Bool, Place::STEP) {
                    Ok(condition) => claims.push(Claim {
                        name: name.text.clone(),
                        span: name.span,
                        text: text.clone(),
                        condition,
                        is_range: false,
                    }),
                    Err(fault) => faults.push(*fault),
                }
            }
            Item::Enum(..) | Item::Constant(..) | Item::Event(..) => {}
        }
        if typing.is_spent() {
            break;
        }
    }
    if !faults.is_empty() {
        // The actions of an entry are read once for each way into it.
        let mut seen = std::collections::BTreeSet::new();
        faults.retain(|it| seen.insert(it.diagnostic.span));
        return Err(faults);
    }
    machine.definitions = order::order(&machine, definitions)?;
    (machine.assumptions, machine.assertions) = (assumptions, assertions);
    Ok(machine)
}

fn read(machine: &Machine, id: VariableId, time: Time, span: Span) -> Expression {
    Expression::new(Kind::Read(id, time), machine.variables[id].ty, span)
}

/// That a variable is in its declared range.
fn range(machine: &Machine, id: VariableId) -> Option<Claim> {
    let variable = &machine.variables[id];
    let (ty, span) = (variable.ty, variable.span);
    let ends = [
        (Operator::AtLeast, variable.range.0, ty.range().0),
        (Operator::AtMost, variable.range.1, ty.range().1),
    ];
    let ends = ends.into_iter().filter(|it| it.1 != it.2);
    let bounds = Vec::from_iter(ends.map(|(operator, end, _)| {
        let value = read(machine, id, Time::Now, span);
        Expression::binary(operator, value, Expression::constant(end, ty, span), span)
    }));
    (!bounds.is_empty()).then(|| Claim {
        name: variable.name.clone(),
        span,
        text: String::new(),
        condition: Expression::all(bounds, span),
        is_range: true,
    })
}

/// That a step has at most one input event or change of a monitored variable.
fn one_input(machine: &Machine, span: Span) -> Claim {
    fn sum(parts: &[Expression], span: Span) -> Expression {
        match parts {
            [] => Expression::constant(0, Type::U32, span),
            [only] => Expression::new(Kind::Cast(Box::new(only.clone())), Type::U32, span),
            _ => {
                let (left, right) = parts.split_at(parts.len() / 2);
                Expression::binary(Operator::Add, sum(left, span), sum(right, span), span)
            }
        }
    }
    let at = |id, time| read(machine, id, time, span);
    let monitored = (machine.ids()).filter(|it| machine.variables[*it].role == Role::Monitored);
    let changes = monitored.map(|id| {
        Expression::binary(
            Operator::Unequal,
            at(id, Time::Now),
            at(id, Time::Old),
            span,
        )
    });
    let inputs = Vec::from_iter(changes.chain(machine.input_events().map(|id| at(id, Time::Now))));
    let one = Expression::constant(1, Type::U32, span);
    Claim {
        name: "one input".to_owned(),
        span,
        text: "A step has at most one event, or change of a monitored variable.".to_owned(),
        condition: Expression::binary(Operator::AtMost, sum(&inputs, span), one, span),
        is_range: false,
    }
}

//! A first policy for a machine's certificate: an interface, and those of its claims that carry over.

use std::fmt::Write;

use heck::ToSnakeCase;

use crate::expression::{Expression, Kind, Time};
use crate::model::{Claim, Machine, Role, VariableId};
use crate::transition::{Node, Transition};
use crate::value::{Operator, Type};

/// Starts the name under which the state keeps a monitored variable for the next step.
pub const PREVIOUS: &str = "previous.";

/// The text of a `*.policy` file.
pub fn draft(machine: &Machine) -> String {
    let mut text = format!(
        "format 1;\n\ninterface {}_step;\n\n",
        machine.name.to_snake_case()
    );
    for it in &machine.enums {
        let variants = Vec::from_iter(it.variants.iter().map(|it| &*it.0));
        let _ = writeln!(text, "enum {} {{ {} }}", it.name, variants.join(", "));
    }
    let start = machine.start(|_| None);
    let defined = machine
        .ids()
        .filter(|it| !machine.variables[*it].role.is_given());
    let nodes = Transition::of(machine).nodes(defined.clone()).into_iter();
    let kept = nodes.filter_map(|(_, node, _)| match node {
        Node::Register(id) if machine.variables[id].role == Role::Monitored => Some((id, PREVIOUS)),
        _ => None,
    });
    let state = Vec::from_iter(defined.map(|id| (id, "")).chain(kept));
    text += &block(machine, "state", &state, &start, String::new());

    let events = machine.input_events().zip(1..);
    let events =
        Vec::from_iter(events.map(|(id, code)| format!("{} = {code}", machine.variables[id].name)));
    let given = machine.ids().filter(|id| {
        let variable = &machine.variables[*id];
        variable.role == Role::Monitored
            || (variable.role == Role::Input && variable.event.is_some())
    });
    let holder = if machine.find("event").is_some() {
        "step.event"
    } else {
        "event"
    };
    let event = match events.is_empty() {
        true => String::new(),
        false => format!("    {holder}: u32 at 0 {{ {} }}\n", events.join(", ")),
    };
    text += &block(
        machine,
        "inputs",
        &Vec::from_iter(given.map(|id| (id, ""))),
        &start,
        event,
    );

    text.push('\n');
    for claim in machine.assumptions.iter().filter(|it| !it.is_range) {
        let mut reads = claim.condition.reads().into_iter();
        let is_of_caller =
            reads.all(|(id, time)| time == Time::Old || machine.variables[id].role.is_given());
        text += &match is_of_caller {
            true => line(machine, claim, ["assume", "", ""]),
            false => left_out(claim, "an assumption reads the state only in `old`"),
        };
    }
    for claim in &machine.assertions {
        let always = if claim.is_about_steps() { "X G(" } else { "G(" };
        text += &line(machine, claim, ["require", always, ")"]);
    }
    text
}

/// `event` is the line of the event, which takes the first four bytes.
fn block(
    machine: &Machine,
    keyword: &str,
    variables: &[(VariableId, &str)],
    start: &[i128],
    event: String,
) -> String {
    let (mut end, mut lines) = (if event.is_empty() { 0_u32 } else { 4 }, event);
    for (id, prefix) in variables {
        let variable = &machine.variables[*id];
        let (bytes, (least, greatest)) = (variable.ty.bits().div_ceil(8), variable.range);
        let range = match keyword == "inputs" && variable.range != variable.ty.range() {
            true => format!(" in {least}..={greatest}"),
            false => String::new(),
        };
        let (name, ty, offset) = (
            &variable.name,
            machine.type_name(variable.ty),
            end.next_multiple_of(bytes),
        );
        let initial = match variable.ty {
            Type::Int { .. } => start[*id].to_string(),
            ty => machine.rust_value(ty, start[*id]),
        };
        let _ = writeln!(
            lines,
            "    {prefix}{name}: {ty}{range} at {offset} initially {initial};"
        );
        end = offset + bytes;
    }
    format!(
        "\n{keyword} {} bytes {{\n{lines}}}\n",
        end.max(1).next_multiple_of(8)
    )
}

fn line(machine: &Machine, claim: &Claim, [keyword, open, close]: [&str; 3]) -> String {
    let name = claim.name.replace(' ', "_");
    match machine.in_policy(&claim.condition, true) {
        Some(text) => format!("{keyword} {name}: {open}{text}{close};\n"),
        None => left_out(
            claim,
            "a policy's arithmetic has only `+`, `-` and `*`, which never wrap",
        ),
    }
}

fn left_out(claim: &Claim, why: &str) -> String {
    format!("// Not carried over, since {why}: {}\n", claim.title())
}

/// The least and the greatest value of an expression, before its last operation wraps.
fn bounds(machine: &Machine, expression: &Expression) -> (i128, i128) {
    let of = |at: usize| {
        let part = &expression.parts()[at];
        Some(bounds(machine, part))
            .filter(|it| fits(*it, part.ty))
            .unwrap_or(part.ty.range())
    };
    match expression.kind {
        Kind::Constant(value, _) => (value, value),
        Kind::Read(id, _) if machine.variables[id].role.is_given() => machine.variables[id].range,
        Kind::Cast(_) => of(0),
        Kind::Binary(operator @ (Operator::Add | Operator::Subtract | Operator::Multiply), _) => {
            let ((a, b), (c, d)) = (of(0), of(1));
            let corners = [(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| match operator {
                Operator::Add => x + y,
                Operator::Subtract => x - y,
                _ => x.saturating_mul(y),
            });
            let widen = |(least, greatest): (i128, i128), it| (least.min(it), greatest.max(it));
            corners.into_iter().fold((i128::MAX, i128::MIN), widen)
        }
        _ => expression.ty.range(),
    }
}

fn fits((least, greatest): (i128, i128), ty: Type) -> bool {
    ty.range().0 <= least && greatest <= ty.range().1
}

/// An operation on these operands as a policy writes it, if it cannot wrap.
pub(crate) fn arithmetic(
    machine: &Machine,
    expression: &Expression,
    parts: &[String],
) -> Option<String> {
    match expression.kind {
        _ if !fits(bounds(machine, expression), expression.ty) => None,
        Kind::Cast(ref from) if from.ty == Type::Bool => {
            Some(format!("if {} {{ 1 }} else {{ 0 }}", parts[0]))
        }
        Kind::Cast(ref from) if from.ty.is_int() => Some(parts.concat()),
        Kind::Binary(operator @ (Operator::Add | Operator::Subtract | Operator::Multiply), _) => {
            Some(parts.join(&format!(" {} ", operator.symbol())))
        }
        _ => None,
    }
}

//! Writes a machine's step as a Rust crate with the C interface of a policy.

use std::fmt::Write;

use orhalt_certificate::policy::{Block, Sort, Variable};
use orhalt_machine::Type;
use orhalt_machine::transition::{Node, Operator, Wire};
use rustc_hash::FxHashMap;

use crate::binding::{Binding, Place};

/// It has no branch and nothing that can panic, and reads all before it writes.
pub fn generate(binding: &Binding<'_>) -> String {
    let numbers = FxHashMap::from_iter(binding.nodes.iter().map(|it| it.0).zip(0..));
    let (name, variables) = (
        |wire: Wire| format!("v{}", numbers[&wire]),
        &binding.policy.variables,
    );
    let mut body = String::new();
    for &(wire, node, ty, place) in &binding.nodes {
        let value = match (node, place) {
            (_, Some(place)) => read(variables, place, ty),
            (Node::Constant(value), _) => literal(value, ty),
            (Node::Not(a), _) => format!("!{}", name(a)),
            (Node::Cast(a), _) => format!("{} as _", name(a)),
            (Node::Binary(operator, a, b), _) => binary(operator, &name(a), &name(b)),
            (Node::If(a, b, c), _) => {
                format!("if {} {{ {} }} else {{ {} }}", name(a), name(b), name(c))
            }
            (Node::Input(_) | Node::Register(_) | Node::Wraps(..), _) => {
                unreachable!("a leaf has a place, and no value depends on a warning")
            }
        };
        let _ = writeln!(body, "    let {}: {} = {value};", name(wire), type_name(ty));
    }
    for (at, wire) in &binding.results {
        let _ = writeln!(
            body,
            "    {}.write_unaligned({} as _);",
            address(&variables[*at]),
            name(*wire)
        );
    }
    let function = &binding.policy.function;
    format!(
        "#![no_std]
#![allow(warnings)]

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {{
    loop {{}}
}}

#[unsafe(export_name = {function:?})]
pub unsafe extern \"C\" fn step(state: *mut u8, inputs: *mut u8) {{
{body}}}
"
    )
}

fn type_name(ty: Type) -> String {
    match ty {
        Type::Bool => "bool".to_owned(),
        Type::Int { is_signed, bits } => format!("{}{bits}", if is_signed { 'i' } else { 'u' }),
        Type::Enum { .. } => "u8".to_owned(),
    }
}

fn literal(value: i128, ty: Type) -> String {
    match ty {
        Type::Bool => (value != 0).to_string(),
        _ => value.to_string(),
    }
}

fn address(variable: &Variable) -> String {
    let block = if variable.block == Block::State {
        "state"
    } else {
        "inputs"
    };
    let ty = if variable.sort == Sort::Number {
        &variable.ty
    } else {
        "u8"
    };
    format!("{block}.add({}).cast::<{ty}>()", variable.offset)
}

fn read(variables: &[Variable], place: Place, ty: Type) -> String {
    let raw = |at: usize| format!("{}.read_unaligned()", address(&variables[at]));
    let value = |at: usize| raw(at) + if ty == Type::Bool { " != 0" } else { "" };
    match place {
        Place::Variable(at) => value(at),
        Place::Event(at, code) => format!("{} == {code}", raw(at)),
        Place::Argument(at, (event, code), absent) => {
            format!(
                "if {} == {code} {{ {} }} else {{ {} }}",
                raw(event),
                value(at),
                literal(absent, ty)
            )
        }
    }
}

fn binary(operator: Operator, a: &str, b: &str) -> String {
    let method = match operator {
        Operator::Add => "wrapping_add",
        Operator::Subtract => "wrapping_sub",
        Operator::Multiply => "wrapping_mul",
        _ if Operator::FUNCTIONS.contains(&operator) => operator.symbol(),
        _ => return format!("{a} {} {b}", operator.symbol()),
    };
    format!("{a}.{method}({b})")
}

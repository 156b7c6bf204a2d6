//! Operations in linear integer arithmetic. Each takes and gives values in the range of its type.

use crate::circuit::{Circuit, Node, Wire};
use crate::value::{Operator, Type};

pub fn is_linear(circuit: &Circuit, wire: Wire) -> bool {
    match circuit.node(wire) {
        Node::Binary(Operator::And | Operator::Or | Operator::Xor, a, _) => {
            circuit.ty(a) == Type::Bool
        }
        Node::Binary(Operator::Multiply, a, b) | Node::Wraps(Operator::Multiply, a, b) => {
            circuit.value(a).or(circuit.value(b)).is_some()
        }
        _ => true,
    }
}

pub fn literal(value: i128) -> String {
    match value < 0 {
        true => format!("(- {})", -value),
        false => value.to_string(),
    }
}

pub fn is_in_range(value: &str, ty: Type) -> String {
    format!("(<= {} {value} {})", literal(ty.range().0), ty.range().1)
}

fn wrapped(value: &str, ty: Type) -> String {
    let (low, size) = (literal(ty.range().0), 1_i128 << ty.bits());
    format!("(+ (mod (- {value} {low}) {size}) {low})")
}

pub fn cast(value: &str, from: Type, to: Type) -> String {
    match from.range() {
        _ if from == Type::Bool => format!("(ite {value} 1 0)"),
        (low, high) if to.holds(low) && to.holds(high) => value.to_owned(),
        // Only the sign changes, and Z3 is far quicker without `mod`.
        _ if from.bits() <= to.bits() => {
            let size = 1_i128 << to.bits();
            let above = format!(
                "(ite (> {value} {}) (- {value} {size}) {value})",
                to.range().1
            );
            format!(
                "(ite (< {value} {}) (+ {value} {size}) {above})",
                literal(to.range().0)
            )
        }
        _ => wrapped(value, to),
    }
}

pub fn wraps(operator: Operator, ty: Type, a: &str, b: &str) -> String {
    format!(
        "(not {})",
        is_in_range(&format!("({} {a} {b})", operator.symbol()), ty)
    )
}

/// `constant` is the value of `b`, which a shift's always has.
pub fn binary(operator: Operator, ty: Type, a: &str, b: &str, constant: Option<i128>) -> String {
    let (low, high, size) = (literal(ty.range().0), ty.range().1, 1_i128 << ty.bits());
    let power = || 1_i128 << constant.expect("a distance is a constant");
    let outside = |sign: &str, below: &str, above: &str| {
        format!(
            "(let ((x ({sign} {a} {b}))) (ite (< x {low}) {below} (ite (> x {high}) {above} x)))"
        )
    };
    // SMT-LIB rounds down, and Rust towards zero.
    let truncated = |function: &str| match ty.is_signed() {
        true => format!("(ite (< {a} 0) (- ({function} (- {a}) {b})) ({function} {a} {b}))"),
        false => format!("({function} {a} {b})"),
    };
    match operator {
        Operator::Less => format!("(< {a} {b})"),
        Operator::Add | Operator::Subtract => outside(
            operator.symbol(),
            &format!("(+ x {size})"),
            &format!("(- x {size})"),
        ),
        Operator::SaturatingAdd => outside("+", &low, &high.to_string()),
        Operator::SaturatingSub => outside("-", &low, &high.to_string()),
        Operator::Multiply => wrapped(&format!("(* {a} {b})"), ty),
        Operator::Divide => truncated("div"),
        Operator::Remainder => truncated("mod"),
        Operator::ShiftLeft => wrapped(&format!("(* {a} {})", power()), ty),
        Operator::ShiftRight => format!("(div {a} {})", power()),
        Operator::Min => format!("(ite (< {a} {b}) {a} {b})"),
        Operator::Max => format!("(ite (< {a} {b}) {b} {a})"),
        _ => unreachable!("it is not linear, or is no operation of a circuit"),
    }
}

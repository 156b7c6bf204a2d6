//! Operations in the theory of bit vectors.

use crate::value::{Operator, Type};

pub fn literal(value: i128, ty: Type) -> String {
    format!("(_ bv{} {})", value & ((1 << ty.bits()) - 1), ty.bits())
}

/// A value of one type, with more or fewer bits.
pub fn resized(value: &str, ty: Type, bits: u32) -> String {
    match bits.checked_sub(ty.bits()) {
        _ if ty == Type::Bool => format!("(ite {value} (_ bv1 {bits}) (_ bv0 {bits}))"),
        Some(0) => value.to_owned(),
        Some(more) if ty.is_signed() => format!("((_ sign_extend {more}) {value})"),
        Some(more) => format!("((_ zero_extend {more}) {value})"),
        None => format!("((_ extract {} 0) {value})", bits - 1),
    }
}

pub fn wraps(operator: Operator, ty: Type, a: &str, b: &str) -> String {
    let bits = ty.bits()
        + if operator == Operator::Multiply {
            ty.bits()
        } else {
            1
        };
    let exact = binary(operator, ty, &resized(a, ty, bits), &resized(b, ty, bits));
    format!(
        "(distinct {exact} {})",
        resized(&binary(operator, ty, a, b), ty, bits)
    )
}

pub fn binary(operator: Operator, ty: Type, a: &str, b: &str) -> String {
    let by_sign = |signed, unsigned| if ty.is_signed() { signed } else { unsigned };
    let less = |a: &str, b: &str| format!("({} {a} {b})", by_sign("bvslt", "bvult"));
    let function = match operator {
        Operator::Less => return less(a, b),
        Operator::Equal
        | Operator::Unequal
        | Operator::AtMost
        | Operator::Greater
        | Operator::AtLeast => {
            unreachable!("a circuit has only `<`, and `==`, which needs no theory")
        }
        Operator::Add => "bvadd",
        Operator::Subtract => "bvsub",
        Operator::Multiply => "bvmul",
        Operator::Divide => by_sign("bvsdiv", "bvudiv"),
        Operator::Remainder => by_sign("bvsrem", "bvurem"),
        Operator::And => "bvand",
        Operator::Or => "bvor",
        Operator::Xor => "bvxor",
        Operator::ShiftLeft => "bvshl",
        Operator::ShiftRight => by_sign("bvashr", "bvlshr"),
        Operator::Min => return format!("(ite {} {a} {b})", less(a, b)),
        Operator::Max => return format!("(ite {} {b} {a})", less(a, b)),
        Operator::SaturatingAdd | Operator::SaturatingSub => {
            let (low, high) = (literal(ty.range().0, ty), literal(ty.range().1, ty));
            let (plain, [falls, rises]) = match operator {
                Operator::SaturatingAdd => (Operator::Add, [low, high]),
                _ => (Operator::Subtract, [high, low]),
            };
            let end = format!("(ite {} {falls} {rises})", less(b, &literal(0, ty)));
            return format!(
                "(ite {} {end} {})",
                wraps(plain, ty, a, b),
                binary(plain, ty, a, b)
            );
        }
    };
    format!("({function} {a} {b})")
}

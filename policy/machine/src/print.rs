//! Writes expressions, as a specification or as Rust.

use crate::expression::{Expression, Kind, Read, Time};
use crate::model::Machine;
use crate::value::{Operator, Type};

/// How loosely a piece of text binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Atom,
    Prefix,
    Arithmetic,
    Comparison,
    All,
    Any,
    Loosest,
}

struct Printer<'a> {
    machine: &'a Machine,
    is_rust: bool,
}

impl Machine {
    /// The expression as a specification writes it.
    pub(crate) fn text(&self, expression: &Expression) -> String {
        let (machine, is_rust) = (self, false);
        Printer { machine, is_rust }.print(expression, false).0
    }

    /// The expression as Rust that cannot panic, in which [`Machine::local`] names the variables.
    pub(crate) fn rust(&self, expression: &Expression) -> String {
        let (machine, is_rust) = (self, true);
        Printer { machine, is_rust }.print(expression, false).0
    }

    pub(crate) fn rust_value(&self, ty: Type, value: i128) -> String {
        match ty {
            Type::Enum { .. } => format!("{}::{}", self.type_name(ty), self.show(ty, value)),
            Type::Int { bits: 16.., .. } if value == ty.range().1 => {
                format!("{}::MAX", self.type_name(ty))
            }
            _ => self.show(ty, value),
        }
    }

    /// The name of a variable in generated Rust.
    pub(crate) fn local(&self, (variable, time): Read) -> String {
        let name = self.variables[variable].name.replace('.', "_");
        match time {
            Time::Old => format!("old_{name}"),
            Time::Now => name,
        }
    }
}

/// Whether rustc can tell the expression's type from its text alone.
fn is_anchored(expression: &Expression) -> bool {
    match &expression.kind {
        _ if !expression.ty.is_int() => true,
        Kind::Constant(_, name) => name.is_some(),
        Kind::Binary(_, parts) => is_anchored(&parts[0]),
        Kind::If(parts) => is_anchored(&parts[1]),
        _ => true,
    }
}

impl Printer<'_> {
    /// With `is_suffixed`, a number that gives the expression its type says which that is.
    fn print(&self, expression: &Expression, is_suffixed: bool) -> (String, Level) {
        let (machine, ty) = (self.machine, expression.ty);
        let joined = |parts: &[Expression], separator: &str, level: Level| match parts {
            [] => ((level == Level::All).to_string(), Level::Atom),
            [only] => self.print(only, false),
            _ => {
                let each = parts.iter().map(|it| self.within(it, level, false));
                (Vec::from_iter(each).join(separator), level)
            }
        };
        match &expression.kind {
            Kind::Constant(_, Some(at)) => (machine.constants[*at].name.clone(), Level::Atom),
            Kind::Constant(value, None) => {
                let text = match self.is_rust {
                    true if is_suffixed && ty.is_int() => {
                        format!("{value}_{}", machine.type_name(ty))
                    }
                    true => machine.rust_value(ty, *value),
                    false => machine.show(ty, *value),
                };
                (
                    text,
                    if *value < 0 {
                        Level::Prefix
                    } else {
                        Level::Atom
                    },
                )
            }
            Kind::Read(id, time) if self.is_rust => (machine.local((*id, *time)), Level::Atom),
            Kind::Read(id, time) => (machine.show_read((*id, *time)), Level::Atom),
            Kind::Not(inner) => {
                let inner = self.within(inner, Level::Prefix, false);
                (format!("!{inner}"), Level::Prefix)
            }
            Kind::All(parts) => joined(parts, " && ", Level::All),
            Kind::Any(parts) => joined(parts, " || ", Level::Any),
            Kind::Cast(inner) => {
                let inner = self.within(inner, Level::Prefix, true);
                // Before `<` it needs brackets, and it is clearer with them beside any operator.
                (
                    format!("{inner} as {}", machine.type_name(ty)),
                    Level::Loosest,
                )
            }
            Kind::If(parts) => {
                let condition = self.within(&parts[0], Level::Any, false);
                let [then, otherwise] = [1, 2].map(|at| self.print(&parts[at], is_suffixed).0);
                let rest = match parts[2].kind {
                    Kind::If(_) => otherwise,
                    _ => format!("{{ {otherwise} }}"),
                };
                (
                    format!("if {condition} {{ {then} }} else {rest}"),
                    Level::Loosest,
                )
            }
            Kind::Binary(operator, parts) => self.binary(*operator, parts),
        }
    }

    fn binary(&self, operator: Operator, [left, right]: &[Expression; 2]) -> (String, Level) {
        let name = match operator {
            Operator::Add if self.is_rust => Some("wrapping_add"),
            Operator::Subtract if self.is_rust => Some("wrapping_sub"),
            Operator::Multiply if self.is_rust => Some("wrapping_mul"),
            _ => Some(operator.symbol()).filter(|_| Operator::FUNCTIONS.contains(&operator)),
        };
        if let Some(name) = name {
            let right = self.print(right, false).0;
            let text = match self.is_rust {
                true => format!("{}.{name}({right})", self.within(left, Level::Atom, true)),
                false => format!("{name}({}, {right})", self.print(left, false).0),
            };
            return (text, Level::Atom);
        }
        let (level, operands) = match operator.is_comparison() {
            true => (Level::Comparison, Level::Arithmetic),
            false => (Level::Arithmetic, Level::Prefix),
        };
        let is_suffixed = !(operator.is_comparison() && is_anchored(right));
        let left = self.within(left, operands, is_suffixed);
        let right = self.within(right, operands, false);
        (format!("{left} {} {right}", operator.symbol()), level)
    }

    /// In brackets, if it binds more loosely than `most`.
    fn within(&self, expression: &Expression, most: Level, is_suffixed: bool) -> String {
        match self.print(expression, is_suffixed) {
            (text, level) if level > most => format!("({text})"),
            (text, _) => text,
        }
    }
}

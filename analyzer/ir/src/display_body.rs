//! Bodies as text, for those who work on the analysis. Every name is in full.

use std::fmt::{self, Display, Formatter};

use crate::display_type::list;
use crate::{
    BlockId, Body, Constant, Local, Mutability, Operand, Place, Projection, Rvalue, Statement,
    Terminator, Type,
};

impl Display for Local {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "_{}", self.0)
    }
}

impl Display for BlockId {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "block{}", self.0)
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.local.fmt(f)?;
        let sign = |from_end: &bool| if *from_end { "-" } else { "" };
        self.projections.iter().try_for_each(|step| match step {
            Projection::Deref => f.write_str(".*"),
            Projection::Field(position, _) => write!(f, ".{position}"),
            Projection::Variant(name) => write!(f, ".{name}"),
            Projection::Index(index) => write!(f, "[{index}]"),
            Projection::Element { offset, from_end } => write!(f, "[{}{offset}]", sign(from_end)),
            Projection::Subslice { from, to, from_end } => {
                write!(f, "[{from}..{}{to}]", sign(from_end))
            }
        })
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (constant, ty) = match self {
            Self::Copy(place) => return place.fmt(f),
            Self::Move(place) => return write!(f, "move {place}"),
            Self::Constant(constant, ty) => (constant, ty),
        };
        match (constant, ty) {
            (Constant::Scalar(bits), Type::Bool) => write!(f, "{}", *bits != 0),
            (Constant::Scalar(bits), Type::Int(int)) if int.signed => {
                write!(f, "{}_{int}", bits.cast_signed())
            }
            (Constant::Scalar(bits), _) => write!(f, "{bits}_{ty}"),
            (Constant::Bytes(bytes), _) => write!(f, "\"{}\"", bytes.escape_ascii()),
            (Constant::Unit, Type::Function(path)) => write!(f, "{path:#}"),
            (Constant::Unit, _) => write!(f, "{ty:#}"),
            (Constant::Named(path), _) => write!(f, "const {path:#}: {ty:#}"),
            (Constant::Static(name), _) => write!(f, "static {name:#}: {ty:#}"),
            (Constant::Parameter(parameter), _) => write!(f, "const {parameter:#}: {ty:#}"),
            (Constant::DebugAssertions, _) => f.write_str("debug_assertions"),
            (Constant::Unknown(what), _) => write!(f, "?({what}): {ty:#}"),
        }
    }
}

fn call(f: &mut Formatter<'_>, callee: &dyn Display, operands: &[Operand]) -> fmt::Result {
    write!(f, "{callee}(")?;
    list(f, operands)?;
    f.write_str(")")
}

impl Display for Rvalue {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Use(operand) => operand.fmt(f),
            Self::Repeat(operand) => write!(f, "[{operand}; _]"),
            Self::Borrow(Mutability::Shared, place) => write!(f, "&{place}"),
            Self::Borrow(Mutability::Mutable, place) => write!(f, "&mut {place}"),
            Self::Binary(operator, a, b) => write!(f, "{operator:?}({a}, {b})"),
            Self::Overflowing(operator, a, b) => write!(f, "overflowing {operator:?}({a}, {b})"),
            Self::Not(operand) => write!(f, "Not({operand})"),
            Self::Negate(operand) => write!(f, "Negate({operand})"),
            Self::Length(place) => write!(f, "length({place})"),
            Self::Discriminant(place) => write!(f, "discriminant({place})"),
            Self::Cast(kind, operand) => write!(f, "cast {kind:?}({operand})"),
            Self::Aggregate(parts) => call(f, &"build", parts),
            Self::Variant(name, fields) => call(f, &format_args!("build {name}"), fields),
        }
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Assign(place, value, _) => write!(f, "{place} = {value}"),
            Self::Dead(local) => write!(f, "dead {local}"),
        }
    }
}

impl Display for Terminator {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Goto(next) => write!(f, "goto {next}"),
            Self::Switch {
                on,
                cases,
                otherwise,
            } => {
                write!(f, "switch {on}: ")?;
                for (value, next) in cases {
                    write!(f, "{value} -> {next}, ")?;
                }
                write!(f, "else {otherwise}")
            }
            Self::Call {
                function,
                arguments,
                destination,
                next,
            } => {
                write!(f, "{destination} = ")?;
                call(f, function, arguments)?;
                match next {
                    Some(next) => write!(f, " -> {next}"),
                    None => f.write_str(" -> !"),
                }
            }
            Self::Assert {
                condition,
                expected,
                failure,
                next,
            } => {
                write!(
                    f,
                    "assert {condition} is {expected} or {failure:?} -> {next}"
                )
            }
            Self::Drop { place, next } => write!(f, "drop {place} -> {next}"),
            Self::Return => f.write_str("return"),
            Self::Unreachable => f.write_str("unreachable"),
        }
    }
}

impl Display for Body {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (number, local) in (0..).zip(&self.locals) {
            let role = match number {
                0 => "result",
                _ if number <= self.parameter_count => "parameter",
                _ => "let",
            };
            write!(f, "  {role} {}", Local(number))?;
            if let Some(name) = &local.name {
                write!(f, " {name}")?;
            }
            writeln!(f, ": {:#}", local.ty)?;
        }
        for (number, block) in (0..).zip(&self.blocks) {
            writeln!(f, "  {}:", BlockId(number))?;
            for statement in &block.statements {
                writeln!(f, "    {statement}")?;
            }
            let span = &block.span;
            writeln!(f, "    {} @{}:{}", block.terminator, span.line, span.column)?;
        }
        Ok(())
    }
}

//! Typed expressions and actions.

use std::collections::BTreeSet;

use orhalt_policy::Span;

use crate::model::VariableId;
use crate::value::{Operator, Type};

/// Which side of a step a variable is read on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Time {
    Old,
    Now,
}

/// A variable at a time.
pub type Read = (VariableId, Time);

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// With its position in `Machine::constants`, if it has a name.
    Constant(i128, Option<usize>),
    Read(VariableId, Time),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    /// To the expression's own type, as Rust's `as` does.
    Cast(Box<Expression>),
    If(Box<[Expression; 3]>),
}

/// What a rule does. To emit an output event is to assign it and its arguments.
#[derive(Clone, Debug)]
pub enum Action {
    Assign(VariableId, Expression),
    If(Expression, Vec<Action>, Vec<Action>),
}

impl Expression {
    pub fn new(kind: Kind, ty: Type, span: Span) -> Self {
        Self { kind, ty, span }
    }

    pub fn constant(value: i128, ty: Type, span: Span) -> Self {
        Self::new(Kind::Constant(value, None), ty, span)
    }

    pub fn binary(operator: Operator, left: Self, right: Self, span: Span) -> Self {
        let ty = match operator.is_comparison() {
            true => Type::Bool,
            false => left.ty,
        };
        Self::new(Kind::Binary(operator, Box::new([left, right])), ty, span)
    }

    pub fn all(parts: impl IntoIterator<Item = Self>, span: Span) -> Self {
        let flat = parts.into_iter().flat_map(|part| match part.kind {
            Kind::All(inner) => inner,
            _ => vec![part],
        });
        Self::new(Kind::All(flat.collect()), Type::Bool, span)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>, span: Span) -> Self {
        Self::new(Kind::Any(Vec::from_iter(parts)), Type::Bool, span)
    }

    #[must_use]
    pub fn negated(self) -> Self {
        let span = self.span;
        let kind = match self.kind {
            Kind::Not(inner) => inner.kind,
            Kind::Binary(operator, operands) if operator.is_comparison() => {
                Kind::Binary(operator.opposite().unwrap_or(operator), operands)
            }
            _ => Kind::Not(Box::new(self)),
        };
        Self::new(kind, Type::Bool, span)
    }

    /// The same of the state before the step.
    #[must_use]
    pub fn earlier(mut self) -> Self {
        self.visit_mut(&mut |part| {
            if let Kind::Read(_, time) = &mut part.kind {
                *time = Time::Old;
            }
        });
        self
    }

    pub fn as_constant(&self) -> Option<i128> {
        match self.kind {
            Kind::Constant(value, _) => Some(value),
            _ => None,
        }
    }

    pub fn parts(&self) -> &[Self] {
        match &self.kind {
            Kind::Constant(..) | Kind::Read(..) => &[],
            Kind::Not(inner) | Kind::Cast(inner) => std::slice::from_ref(inner),
            Kind::All(parts) | Kind::Any(parts) => parts,
            Kind::Binary(_, parts) => &parts[..],
            Kind::If(parts) => &parts[..],
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Self] {
        match &mut self.kind {
            Kind::Constant(..) | Kind::Read(..) => &mut [],
            Kind::Not(inner) | Kind::Cast(inner) => std::slice::from_mut(inner),
            Kind::All(parts) | Kind::Any(parts) => parts,
            Kind::Binary(_, parts) => &mut parts[..],
            Kind::If(parts) => &mut parts[..],
        }
    }

    /// Visits the expression, and then its parts.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        self.parts().iter().for_each(|it| it.visit(visitor));
    }

    fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Self)) {
        visitor(self);
        (self.parts_mut().iter_mut()).for_each(|it| it.visit_mut(visitor));
    }

    pub fn reads(&self) -> BTreeSet<Read> {
        let mut reads = BTreeSet::new();
        self.visit(&mut |part| {
            if let Kind::Read(variable, time) = part.kind {
                reads.insert((variable, time));
            }
        });
        reads
    }
}

impl Action {
    /// The actions, and all that are inside them.
    pub fn flatten(actions: &[Self]) -> Vec<&Self> {
        let mut all = Vec::new();
        for action in actions {
            all.push(action);
            if let Self::If(_, then, otherwise) = action {
                all.extend(
                    [then, otherwise]
                        .into_iter()
                        .flat_map(|it| Self::flatten(it)),
                );
            }
        }
        all
    }

    /// Its value or its condition.
    pub fn expression(&self) -> &Expression {
        match self {
            Self::Assign(_, expression) | Self::If(expression, ..) => expression,
        }
    }
}

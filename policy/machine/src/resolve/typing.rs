//! Gives terms their types. A number or a variant takes its type from what is beside it.

use orhalt_policy::{Diagnostic, Span};

use super::Resolved;
use super::names::{Meaning, Names, unknown};
use crate::expression::{Expression, Kind, Time};
use crate::finding::Finding;
use crate::model::{Machine, VariableId};
use crate::syntax::{Form, Name, Term};
use crate::value::{Operator, Type};

/// Of all expressions together, once `@T`, `in`, `|` and `enter` are written out.
const MOST_PARTS: usize = 100_000;

/// What an expression may read where it stands.
#[derive(Clone, Copy)]
pub struct Place {
    /// What a bare name means.
    time: Time,
    has_events: bool,
    /// Why something is refused here.
    limit: &'static str,
}

impl Place {
    /// Both states of a step, and its events.
    pub const STEP: Self = Self::new(Time::Now, true, "");
    pub const GUARD: Self = Self::new(Time::Old, true, "a guard reads the old state already");
    pub const TABLE: Self = Self::new(Time::Now, false, "a condition table reads one state");
    pub const ENTRY: Self = Self::new(Time::Now, false, "`enter` reads the new state alone");
    pub const DIFFERENCE: Self = Self::new(Time::Now, true, "a difference reads the new state");
    const OLD: Self = Self::new(Time::Old, false, "`old` and `@` apply to one state");
    const NEW: Self = Self::new(Time::Now, false, Self::OLD.limit);

    const fn new(time: Time, has_events: bool, limit: &'static str) -> Self {
        Self {
            time,
            has_events,
            limit,
        }
    }
}

pub struct Typing<'a> {
    pub machine: &'a Machine,
    pub names: &'a Names,
    parts: usize,
}

pub fn type_error(span: Span, message: impl Into<String>, help: &str) -> Box<Finding> {
    let mut error = Diagnostic::new(span, message);
    error.help = (!help.is_empty()).then(|| help.to_owned());
    Box::new(Finding::error("type-error", error))
}

impl<'a> Typing<'a> {
    pub fn new(machine: &'a Machine, names: &'a Names) -> Self {
        Self {
            machine,
            names,
            parts: 0,
        }
    }

    /// Whether the machine has proved too large.
    pub fn is_spent(&self) -> bool {
        self.parts > MOST_PARTS
    }

    pub fn check(&mut self, term: &Term, ty: Type, place: Place) -> Resolved<Expression> {
        let expression = self.infer(term, Some(ty), place)?;
        if expression.ty == ty {
            return Ok(expression);
        }
        let [expected, found] = [ty, expression.ty].map(|it| self.machine.type_name(it));
        let help = match ty.is_int() && expression.ty.is_int() {
            true => format!("convert it with `as {expected}`"),
            false => String::new(),
        };
        let message = format!("expected `{expected}`, found `{found}`");
        Err(type_error(term.span, message, &help))
    }

    pub fn constant(&mut self, term: &Term, ty: Type) -> Resolved<i128> {
        fold(&self.check(term, ty, Place::STEP)?)
    }

    pub fn variable(&self, name: &Name) -> Resolved<VariableId> {
        match self.names.values.get(&name.text) {
            Some(Meaning::Variable(id)) => Ok(*id),
            _ => {
                let known = self.machine.variables.iter().map(|it| &it.name);
                Err(unknown("variable", name, known, "declare it"))
            }
        }
    }

    pub fn variant(&self, name: &Name, ty: Type) -> Resolved<i128> {
        let Type::Enum { id, .. } = ty else {
            let message = format!("`{}` has no variants", self.machine.type_name(ty));
            return Err(type_error(
                name.span,
                message,
                "an integer has `MIN` and `MAX`",
            ));
        };
        let enumeration = &self.machine.enums[id];
        let known = enumeration.variants.iter().map(|it| &it.0);
        let value = (0..).zip(known.clone()).find(|it| *it.1 == name.text);
        let advice = format!("add it to `enum {}`", enumeration.name);
        (value.map(|it| it.0)).ok_or_else(|| unknown("variant", name, known, &advice))
    }

    /// Whether the term's type depends on where it stands.
    fn is_flexible(&self, term: &Term) -> bool {
        match &term.form {
            Form::Number(_) => true,
            Form::Name(name) => self.names.variants.contains_key(&name.text),
            Form::Minus(inner) | Form::Old(inner) => self.is_flexible(inner),
            Form::Binary(operator, parts) if !operator.is_comparison() => {
                parts.iter().all(|it| self.is_flexible(it))
            }
            Form::If(parts) => parts[1..].iter().all(|it| self.is_flexible(it)),
            _ => false,
        }
    }

    /// Two terms of one type.
    fn pair(
        &mut self,
        [left, right]: [&Term; 2],
        hint: Option<Type>,
        place: Place,
    ) -> Resolved<[Expression; 2]> {
        if self.is_flexible(left) && !self.is_flexible(right) {
            let right = self.infer(right, hint, place)?;
            return Ok([self.check(left, right.ty, place)?, right]);
        }
        let left = self.infer(left, hint, place)?;
        let right = self.check(right, left.ty, place)?;
        Ok([left, right])
    }

    fn conditions(&mut self, terms: &[Term], place: Place) -> Resolved<Vec<Expression>> {
        (terms.iter().map(|it| self.check(it, Type::Bool, place))).collect()
    }

    fn infer(&mut self, term: &Term, hint: Option<Type>, place: Place) -> Resolved<Expression> {
        let span = term.span;
        self.parts += 1;
        if self.is_spent() {
            let message = format!("the machine's expressions have more than {MOST_PARTS} parts");
            let error = Diagnostic::new(self.machine.span, message).help("split the machine");
            return Err(Box::new(Finding::error("too-large", error)));
        }
        Ok(match &term.form {
            Form::Number(value) => {
                let ty = hint.filter(|it| it.is_int()).unwrap_or(Type::I64);
                if !ty.holds(*value) {
                    let message = format!("{value} is no `{}`", self.machine.type_name(ty));
                    return Err(type_error(span, message, ""));
                }
                Expression::constant(*value, ty, span)
            }
            Form::Name(name) => self.name(name, hint, place)?,
            Form::Qualified(ty, name) => {
                let ty = self.names.ty(ty)?;
                let value = match name.text.as_str() {
                    "MIN" if ty.is_int() => ty.range().0,
                    "MAX" if ty.is_int() => ty.range().1,
                    _ => self.variant(name, ty)?,
                };
                Expression::constant(value, ty, span)
            }
            Form::Not(inner) => Expression {
                span,
                ..self.check(inner, Type::Bool, place)?.negated()
            },
            Form::Minus(inner) => {
                let inner = self.infer(inner, hint, place)?;
                if !inner.ty.is_signed() {
                    return Err(type_error(span, "only a signed integer has a negative", ""));
                }
                let zero = Expression::constant(0, inner.ty, span);
                Expression::binary(Operator::Subtract, zero, inner, span)
            }
            Form::All(parts) => Expression::all(self.conditions(parts, place)?, span),
            Form::Any(parts) => Expression::any(self.conditions(parts, place)?, span),
            Form::Implies(parts) => {
                let premise = self.check(&parts[0], Type::Bool, place)?.negated();
                Expression::any([premise, self.check(&parts[1], Type::Bool, place)?], span)
            }
            Form::Binary(operator, parts) => self.binary(*operator, parts, hint, place, span)?,
            Form::Among(subject, values) => {
                let each = values.iter().map(|value| {
                    let [left, right] = self.pair([subject, value], None, place)?;
                    Ok(Expression::binary(Operator::Equal, left, right, value.span))
                });
                Expression::any(each.collect::<Resolved<Vec<_>>>()?, span)
            }
            Form::Cast(inner, ty) => {
                let (inner, ty) = (self.infer(inner, None, place)?, self.names.ty(ty)?);
                if !ty.is_int() || matches!(inner.ty, Type::Enum { .. }) {
                    let message = "`as` makes an integer of an integer or a `bool`";
                    return Err(type_error(span, message, ""));
                }
                Expression::new(Kind::Cast(Box::new(inner)), ty, span)
            }
            Form::If(parts) => {
                let condition = self.check(&parts[0], Type::Bool, place)?;
                let [then, otherwise] = self.pair([&parts[1], &parts[2]], hint, place)?;
                let ty = then.ty;
                Expression::new(Kind::If(Box::new([condition, then, otherwise])), ty, span)
            }
            Form::Old(_) | Form::Becomes(..) | Form::Changes(_) if !place.limit.is_empty() => {
                let message = "this is about two states, which cannot be here";
                return Err(type_error(span, message, place.limit));
            }
            Form::Old(inner) => self.infer(inner, hint, Place::OLD)?,
            Form::Becomes(value, inner) => {
                let old = self.check(inner, Type::Bool, Place::OLD)?;
                let new = self.check(inner, Type::Bool, Place::NEW)?;
                match value {
                    true => Expression::all([old.negated(), new], span),
                    false => Expression::all([old, new.negated()], span),
                }
            }
            Form::Changes(inner) => {
                let old = self.infer(inner, None, Place::OLD)?;
                let new = self.infer(inner, None, Place::NEW)?;
                Expression::binary(Operator::Unequal, new, old, span)
            }
        })
    }

    fn name(&self, name: &Name, hint: Option<Type>, place: Place) -> Resolved<Expression> {
        let (text, span) = (name.text.as_str(), name.span);
        let (kind, ty) = match (self.names.values.get(text), self.names.variants.get(text)) {
            (Some(Meaning::Constant(at)), _) => {
                let constant = &self.machine.constants[*at];
                (Kind::Constant(constant.value, Some(*at)), constant.ty)
            }
            (Some(Meaning::Variable(id)), _) => {
                let variable = &self.machine.variables[*id];
                let time = match variable.role.is_event() {
                    true if place.has_events => Time::Now,
                    true => {
                        let message = format!("`{text}` belongs to a step, which cannot be here");
                        return Err(type_error(span, message, place.limit));
                    }
                    false => place.time,
                };
                (Kind::Read(*id, time), variable.ty)
            }
            (None, Some(meanings)) => {
                let hinted = meanings.iter().find(|it| Some(it.0) == hint);
                let Some((ty, value)) = hinted.or(meanings.first().filter(|_| meanings.len() == 1))
                else {
                    let help = format!("write `{}::{text}`", self.machine.type_name(meanings[0].0));
                    return Err(type_error(
                        span,
                        format!("several enums have `{text}`"),
                        &help,
                    ));
                };
                (Kind::Constant(*value, None), *ty)
            }
            _ if matches!(text, "true" | "false") => {
                (Kind::Constant((text == "true").into(), None), Type::Bool)
            }
            _ => {
                let suffix = format!(".{text}");
                let mut variables = self.machine.variables.iter().map(|it| &it.name);
                let advice = match variables.find(|it| it.ends_with(&suffix)) {
                    Some(argument) => format!("write `{argument}`"),
                    None if self.machine.variables.is_empty() => {
                        "only a constant can be here, and in a `const` only an earlier one".into()
                    }
                    None => "declare it".to_owned(),
                };
                let known = self.names.values.keys().chain(self.names.variants.keys());
                return Err(unknown("name", name, known, &advice));
            }
        };
        Ok(Expression::new(kind, ty, span))
    }

    fn binary(
        &mut self,
        operator: Operator,
        [left, right]: &[Term; 2],
        hint: Option<Type>,
        place: Place,
        span: Span,
    ) -> Resolved<Expression> {
        let hint = hint.filter(|_| !operator.is_comparison());
        let [left, right] = self.pair([left, right], hint, place)?;
        let (ty, symbol) = (left.ty, operator.symbol());
        if !ty.is_int() && !matches!(operator, Operator::Equal | Operator::Unequal) {
            let message = format!(
                "`{symbol}` takes integers, not `{}`",
                self.machine.type_name(ty)
            );
            let help = if ty == Type::Bool {
                "use `&&`, `||` or `!=`"
            } else {
                ""
            };
            return Err(type_error(span, message, help));
        }
        let allowed = match operator {
            Operator::Divide | Operator::Remainder => 1..=ty.range().1,
            Operator::ShiftLeft | Operator::ShiftRight => 0..=i128::from(ty.bits()) - 1,
            _ => return Ok(Expression::binary(operator, left, right, span)),
        };
        let Some(value) = fold(&right).ok().filter(|it| allowed.contains(it)) else {
            let (low, high) = allowed.into_inner();
            let message = format!("`{symbol}` needs a constant from {low} to {high} on its right");
            return Err(type_error(right.span, message, "then it cannot fail"));
        };
        let right = match right.kind {
            Kind::Constant(..) => right,
            _ => Expression::constant(value, ty, right.span),
        };
        Ok(Expression::binary(operator, left, right, span))
    }
}

/// The value of a constant expression, which must not wrap.
fn fold(expression: &Expression) -> Resolved<i128> {
    let parts = expression.parts();
    let values = parts.iter().map(fold).collect::<Resolved<Vec<_>>>()?;
    Ok(match expression.kind {
        Kind::Constant(value, _) => value,
        Kind::Read(..) => return Err(type_error(expression.span, "expected a constant", "")),
        Kind::Not(_) => 1 - values[0],
        Kind::All(_) => (!values.contains(&0)).into(),
        Kind::Any(_) => values.contains(&1).into(),
        Kind::Cast(_) => expression.ty.wrap(values[0]),
        Kind::If(_) => values[if values[0] == 1 { 1 } else { 2 }],
        Kind::Binary(operator, _) if operator.wraps(parts[0].ty, values[0], values[1]) => {
            return Err(type_error(expression.span, "this constant overflows", ""));
        }
        Kind::Binary(operator, _) => operator.apply(parts[0].ty, values[0], values[1]),
    })
}

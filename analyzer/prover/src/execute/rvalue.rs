//! Computes the right-hand sides of assignments.

use orhalt_ir::{BinaryOperator, Cast, Operand, Place, Rvalue, Type};

use super::frame::Frame;
use super::{Flow, Machine};
use crate::memory::{Fault, Kind, Path, Pointer, State, Value, float};
use crate::term::{BitOperator, Interval, Term};

/// An array of copies is a list up to this length.
const LONGEST_LIST: usize = 1024;

impl<'p> Machine<'_, 'p> {
    pub(super) fn rvalue(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        rvalue: &Rvalue,
        destination: &Place,
    ) -> Flow<Value> {
        let ty = |this: &Self| this.place_type(frame, destination);
        Ok(match rvalue {
            Rvalue::Use(operand) => self.operand(frame, state, operand)?,
            Rvalue::Repeat(operand) => {
                let element = self.operand(frame, state, operand)?;
                self.repeat(state, element, &ty(self))?
            }
            Rvalue::Borrow(mutability, place) => self.borrow(frame, state, *mutability, place)?,
            Rvalue::Binary(operator, a, b) => {
                match (
                    self.operand(frame, state, a)?,
                    self.operand(frame, state, b)?,
                ) {
                    (Value::Scalar(a, Kind::Float(width)), Value::Scalar(b, _)) => {
                        match float::compare(*operator, a, b, width) {
                            Some(truth) => Value::bool(truth),
                            None => self.guess(state, &ty(self), "arithmetic on floats"),
                        }
                    }
                    (Value::Scalar(a, kind), Value::Scalar(b, _)) => {
                        binary(&state.path, *operator, a, b, kind)
                    }
                    _ => self.guess(state, &ty(self), "an operation on pointers"),
                }
            }
            Rvalue::Overflowing(operator, a, b) => {
                match (
                    self.operand(frame, state, a)?,
                    self.operand(frame, state, b)?,
                ) {
                    (Value::Scalar(a, kind), Value::Scalar(b, _)) => {
                        self.overflowing(&state.path, exact(*operator, a, b)?, kind)
                    }
                    _ => Value::Unknown,
                }
            }
            Rvalue::Not(operand) => match self.operand(frame, state, operand)? {
                Value::Scalar(term, Kind::Bool) => Value::bool(!term),
                Value::Scalar(term, kind) => {
                    let interval = kind.interval();
                    Value::Scalar(Term::int(interval.low + interval.high) - term, kind)
                }
                _ => Value::Unknown,
            },
            Rvalue::Negate(operand) => match self.operand(frame, state, operand)? {
                Value::Scalar(term, kind @ Kind::Float(width)) => {
                    Value::Scalar(float::negate(term, width), kind)
                }
                Value::Scalar(term, kind) => {
                    Value::Scalar(state.path.wrap(-term, &kind.interval()), kind)
                }
                _ => Value::Unknown,
            },
            Rvalue::Length(place) => match self.read(frame, state, place)? {
                Value::Unknown => Value::Unknown,
                sequence => self.usize(state.path.resolve(sequence.length()?)),
            },
            Rvalue::Discriminant(place) => {
                let value = self.read(frame, state, place)?;
                let number = self.discriminant(&value, &self.place_type(frame, place));
                match number.zip(self.kind(&ty(self))) {
                    Some((number, kind)) => Value::Scalar(number, kind),
                    None => Value::Unknown,
                }
            }
            Rvalue::Cast(cast, operand) => {
                let value = self.operand(frame, state, operand)?;
                self.cast(state, *cast, value, &ty(self))?
            }
            Rvalue::Aggregate(operands) => {
                let ty = ty(self);
                if matches!(ty, Type::Closure(..)) {
                    let captures = operands.iter().map(|it| self.operand_type(frame, it));
                    self.typing.note_captures(ty.clone(), captures.collect());
                }
                let values = self.operands(frame, state, operands)?;
                self.aggregate(state, &ty, None, values)?
            }
            Rvalue::Variant(name, operands) => {
                let values = self.operands(frame, state, operands)?;
                self.aggregate(state, &ty(self), Some(name), values)?
            }
        })
    }

    fn operands(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        operands: &[Operand],
    ) -> Flow<Vec<Value>> {
        operands
            .iter()
            .map(|it| self.operand(frame, state, it))
            .collect()
    }

    fn overflowing(&self, path: &Path, exact: Term, kind: Kind) -> Value {
        let interval = kind.interval();
        let fits = interval.contains(exact);
        let fits = path.decide(fits).map_or(fits, Term::bool);
        // The assertion that follows decides this choice, and leaves the plain sum.
        let value = match self.overflow_panics() || fits == Term::TRUE {
            true => fits.choose(exact, exact.wrapped(&interval)),
            false => exact.wrapped(&interval),
        };
        Value::Fields([Value::Scalar(value, kind), Value::bool(!fits)].into())
    }

    fn repeat(&mut self, state: &mut State, element: Value, ty: &Type) -> Flow<Value> {
        let element = self.without_pointers(state, element)?;
        let Type::Array(element_type, length) = ty else {
            return Ok(Value::Unknown);
        };
        let (Some(length), most) = (self.const_argument(length), self.most(element_type)) else {
            return Ok(Value::Unknown);
        };
        Ok(match length.as_usize().filter(|it| *it <= LONGEST_LIST) {
            Some(length) => Value::List(vec![element; length].into(), most),
            None => Value::tabulate(length, most, |_| Ok(element))?,
        })
    }

    /// A tuple, array, struct, closure or variant, from its parts.
    pub(super) fn aggregate(
        &mut self,
        state: &mut State,
        ty: &Type,
        variant: Option<&str>,
        values: Vec<Value>,
    ) -> Flow<Value> {
        let adt = self.typing.adt(ty);
        let position = adt.and_then(|adt| {
            let mut variants = adt.variants.iter();
            variants.position(|it| {
                (!adt.is_enum || Some(&*it.name) == variant) && it.fields.len() == values.len()
            })
        });
        Ok(match (ty, adt.zip(position)) {
            (Type::Array(element, _), _) => {
                let values = values
                    .into_iter()
                    .map(|it| self.without_pointers(state, it));
                Value::List(values.collect::<Flow<_>>()?, self.most(element))
            }
            (_, Some((adt, at))) if adt.is_enum => {
                let mut variants = vec![Value::Absent; adt.variants.len()];
                variants[at] = Value::Fields(values.into());
                Value::Enum(Term::int(at), variants.into())
            }
            (Type::Tuple(_) | Type::Closure(..), _) | (_, Some(_)) => Value::Fields(values.into()),
            _ if values.is_empty() && adt.is_none() && self.typing.fields(ty, 0).is_some() => {
                Value::unit()
            }
            _ => {
                self.without_pointers(state, Value::Fields(values.into()))?;
                Value::Unknown
            }
        })
    }

    fn cast(&mut self, state: &mut State, cast: Cast, value: Value, ty: &Type) -> Flow<Value> {
        let is_slice = matches!(ty.pointee(), Some(Type::Slice(_)));
        Ok(match (cast, value, self.kind(ty)) {
            (Cast::Numeric, Value::Scalar(term, from), Some(to))
                if !matches!(from, Kind::Float(_))
                    && !matches!(to, Kind::Bool | Kind::Float(_)) =>
            {
                match to.interval().includes(&from.interval()) {
                    true => Value::Scalar(term.number(), to),
                    false => Value::Scalar(state.path.wrap(term, &to.interval()), to),
                }
            }
            (Cast::Numeric, ..) => self.guess(state, ty, "a conversion of a float"),
            (Cast::Unsize, value, _) if is_slice => retype(value, ty),
            (_, value, _) => {
                self.without_pointers(state, value)?;
                Value::Unknown
            }
        })
    }
}

/// The same value, as one of another type that has the same form.
pub(super) fn retype(value: Value, ty: &Type) -> Value {
    match (value, ty.pointee()) {
        (Value::Pointer(pointer), Some(target)) => {
            let ty = target.clone();
            Value::Pointer(
                Pointer {
                    ty,
                    ..(*pointer).clone()
                }
                .into(),
            )
        }
        (value, _) => value,
    }
}

fn exact(operator: BinaryOperator, a: Term, b: Term) -> Result<Term, Fault> {
    match operator {
        BinaryOperator::Add => Ok(a + b),
        BinaryOperator::Subtract => Ok(a - b),
        BinaryOperator::Multiply => Ok(a * b),
        _ => Err(Fault::Beyond("an unexpected operator")),
    }
}

/// Rust's `/` and `%` on numbers.
pub(super) fn divide(path: &Path, a: Term, b: Term) -> (Term, Term) {
    let is_natural = |term: Term| path.decide(Term::int(0).at_most(term)) == Some(true);
    match is_natural(a) && is_natural(b) {
        true => (a.quotient(b), a.modulo(b)),
        false => (a.truncated_quotient(b), a.truncated_remainder(b)),
    }
}

fn binary(path: &Path, operator: BinaryOperator, a: Term, b: Term, kind: Kind) -> Value {
    let interval = kind.interval();
    let wrap = |term: Term| path.wrap(term, &interval);
    let division = || match kind {
        Kind::Machine { signed: false, .. } => (a.quotient(b), a.modulo(b)),
        _ => divide(path, a, b),
    };
    let count = || {
        let last = (&interval.high - &interval.low).bits() - 1;
        path.wrap(b, &Interval::new(0, last)).least(Term::int(last))
    };
    let term = match operator {
        BinaryOperator::Add => wrap(a + b),
        BinaryOperator::Subtract => wrap(a - b),
        BinaryOperator::Multiply => wrap(a * b),
        BinaryOperator::Divide => division().0,
        BinaryOperator::Remainder => division().1,
        BinaryOperator::And => a.bitwise(BitOperator::And, b),
        BinaryOperator::Or => a.bitwise(BitOperator::Or, b),
        BinaryOperator::Xor => a.bitwise(BitOperator::Xor, b),
        BinaryOperator::ShiftLeft => wrap(a.shifted_left(count())),
        BinaryOperator::ShiftRight => a.shifted_right(count()),
        BinaryOperator::Equal => a.equals(b),
        BinaryOperator::NotEqual => !a.equals(b),
        BinaryOperator::Less => a.number().less(b.number()),
        BinaryOperator::LessOrEqual => a.number().at_most(b.number()),
        BinaryOperator::Greater => b.number().less(a.number()),
        BinaryOperator::GreaterOrEqual => b.number().at_most(a.number()),
    };
    Value::Scalar(term, if term.is_bool() { Kind::Bool } else { kind })
}

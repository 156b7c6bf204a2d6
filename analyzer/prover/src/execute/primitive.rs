//! The primitives that the models of std are written over. The models' `model.rs` describes each.

use orhalt_ir::{Mutability, Type};

use super::builtin::text;
use super::call::Site;
use super::place::Located;
use super::rvalue::{divide, retype};
use super::{Flow, Machine};
use crate::memory::{Kind, State, Step, Value};
use crate::term::{BitOperator, Term};

fn wide(term: Term) -> Value {
    Value::Scalar(term, Kind::Wide)
}

impl<'p> Machine<'_, 'p> {
    pub(super) fn primitive(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        name: &str,
        arguments: &[Type],
        values: &[Value],
    ) -> Flow<Value> {
        let pure = match (values, arguments.first()) {
            ([], Some(ty)) => self.type_fact(name, ty),
            ([Value::Scalar(a, Kind::Wide), Value::Scalar(b, Kind::Wide)], _) => {
                arithmetic(state, name, *a, *b)
            }
            _ => None,
        };
        if let Some(value) = pure {
            return Ok(value);
        }
        let output = &site.output;
        let kind = || self.kind(output).ok_or_else(|| self.unmodelled());
        let unit = |()| Value::unit();
        Ok(match (name, values) {
            ("wide", [value]) => wide(value.term()?.number()),
            ("exact", [number]) => match (number.term()?, kind()?) {
                (number, Kind::Bool) => Value::bool(!number.equals(Term::int(0))),
                (number, kind) => Value::Scalar(number, kind),
            },
            ("wrap", [number]) if kind()? != Kind::Bool => Value::Scalar(
                state.path.wrap(number.term()?, &kind()?.interval()),
                kind()?,
            ),
            ("big_endian", []) => Value::bool(Term::bool(self.typing.index.target.big_endian)),
            ("panic", [cause]) => self.fail(state, "panic", &text(cause).unwrap_or_default())?,
            ("overflow_if", [condition]) => self.overflow_if(state, condition.term()?).map(unit)?,
            ("assume", [condition]) => state.path.assume(condition.term()?).map(unit)?,
            // Where elements cannot be counted, nothing is said.
            ("assume_permuted", [old, new]) => match self.permutation(state, site, old, new) {
                Ok(holds) => state.path.assume(holds.term()?).map(unit)?,
                Err(_) => Value::unit(),
            },
            ("arbitrary", []) => self.guess(state, output, "the exact result of a call of std"),
            ("reinterpret", [value]) => retype(value.clone(), output),
            ("forget", [_]) => Value::unit(),
            ("boxed", [value]) => Value::Boxed(value.clone().into()),
            ("unbox", [value]) => value.part(Step::Unbox)?,
            ("tabulate", [length, item]) => self.tabulate(state, site, length.term()?, item)?,
            ("total", [length, term]) => wide(self.total(state, site, length.term()?, term)?),
            (_, [reference, rest @ ..]) => {
                self.through_reference(state, site, name, reference, rest)?
            }
            _ => return Err(self.unmodelled()),
        })
    }

    fn type_fact(&mut self, name: &str, ty: &Type) -> Option<Value> {
        let interval = self.kind(ty).map(Kind::interval);
        let truth = |value| Some(Value::bool(Term::bool(value)));
        match name {
            "minimum" => Some(wide(Term::int(interval?.low))),
            "maximum" => Some(wide(Term::int(interval?.high))),
            "bits" => {
                let bits = interval.map(|it| (it.high - it.low).bits())?;
                Some(Value::Scalar(
                    Term::int(bits),
                    Kind::Machine {
                        signed: false,
                        bits: 32,
                    },
                ))
            }
            "size_at_least" => Some(wide(Term::int(self.typing.size(ty).0))),
            "size_at_most" => Some(wide(Term::int(self.typing.size(ty).1))),
            "is_scalar" => truth(matches!(ty, Type::Int(_) | Type::Bool | Type::Char)),
            "is_data" => truth(!self.has_drop(ty) && !self.typing.may_borrow(ty)),
            "is_hashed_key" => truth(self.typing.is_key(ty, "std::hash::Hash")),
            "is_ordered_key" => truth(self.typing.is_key(ty, "std::cmp::Ord")),
            "is_inert" => truth(!self.has_drop(ty)),
            "is_stateless" => truth(self.typing.is_stateless(ty)),
            _ => None,
        }
    }

    /// The primitives whose first argument is a reference.
    fn through_reference(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        name: &str,
        reference: &Value,
        rest: &[Value],
    ) -> Flow<Value> {
        let target = Located::behind(reference)?;
        let step = match (name.trim_end_matches("_mut"), rest) {
            ("read", []) => return Ok(target.read(state)?),
            ("write", [value]) => {
                return self
                    .write(state, &target, value.clone())
                    .map(|()| Value::unit());
            }
            ("write_all", [items]) => {
                let length = target.read(state)?.length()?;
                let items = match items {
                    Value::List(..) if items.length()? == length => items.clone(),
                    _ => Value::tabulate(length, items.most(), |at| items.element(at))?,
                };
                return self.write(state, &target, items).map(|()| Value::unit());
            }
            ("length", []) => {
                return Ok(self.usize(state.path.resolve(target.read(state)?.length()?)));
            }
            ("discriminant", []) => {
                let ty = site.inputs[0].pointee().ok_or_else(|| self.unmodelled())?;
                let number = self.discriminant(&target.read(state)?, ty);
                return number.map(wide).ok_or_else(|| self.unmodelled());
            }
            ("in_box", []) => Step::Unbox,
            ("element", [index]) => Step::Index(index.term()?),
            ("part", [start, length]) => Step::Slice {
                start: start.term()?,
                length: length.term()?,
            },
            _ => return Err(self.unmodelled()),
        };
        let part = target.part(step)?;
        Ok(match &site.output {
            Type::Reference(Mutability::Mutable, ty) => part.borrow_mutably((**ty).clone())?,
            _ => part.borrow(state)?,
        })
    }
}

fn arithmetic(state: &State, name: &str, a: Term, b: Term) -> Option<Value> {
    let term = match name {
        "add" => a + b,
        "subtract" => a - b,
        "multiply" => a * b,
        "divide" => divide(&state.path, a, b).0,
        "remainder" => divide(&state.path, a, b).1,
        "and" => a.bitwise(BitOperator::And, b),
        "or" => a.bitwise(BitOperator::Or, b),
        "xor" => a.bitwise(BitOperator::Xor, b),
        "shift_left" => a.shifted_left(b),
        "shift_right" => a.shifted_right(b),
        "less" => a.less(b),
        "at_most" => a.at_most(b),
        "equal" => a.equals(b),
        _ => return None,
    };
    Some(if term.is_bool() {
        Value::bool(term)
    } else {
        wide(term)
    })
}

//! Arbitrary values, and what happens to values that go out of sight.

use std::rc::Rc;

use orhalt_ir::{Mutability, Type};

use super::{Cause, Flow, Guess, Machine};
use crate::memory::{Kind, Pointer, State, Value};
use crate::term::{Symbol, Term};

/// How many scalars one arbitrary value may have. The rest of it is unknown.
const MOST_SCALARS: usize = 2000;
const DEEPEST: usize = 12;

/// Where in an arbitrary value a part is being made.
#[derive(Default)]
struct Position {
    /// The index in each sequence around it.
    indices: Vec<Term>,
    /// The structs and enums around it.
    around: Vec<Type>,
    scalars: usize,
    /// The longest sequence that is wanted.
    longest: Option<u64>,
}

impl Machine<'_, '_> {
    /// Any value of the type. If `longest` is given, only one with sequences of that length at most.
    pub(super) fn fresh(&mut self, state: &mut State, ty: &Type, longest: Option<u64>) -> Value {
        let mut position = Position {
            longest,
            ..Position::default()
        };
        self.fresh_at(state, ty, &mut position)
    }

    /// Any value of the type, as an unknown function of these terms.
    pub(super) fn fresh_function(&mut self, state: &mut State, ty: &Type, of: Vec<Term>) -> Value {
        let mut position = Position {
            indices: of,
            ..Position::default()
        };
        self.fresh_at(state, ty, &mut position)
    }

    fn fresh_at(&mut self, state: &mut State, ty: &Type, position: &mut Position) -> Value {
        let repeats = position.around.iter().filter(|it| *it == ty).count();
        if position.scalars > MOST_SCALARS || position.around.len() > DEEPEST || repeats > 1 {
            return Value::Unknown;
        }
        if let Some(kind) = self.kind(ty) {
            return Value::Scalar(position.scalar(kind), kind);
        }
        if let Some(element) = self.typing.element(ty) {
            let most = self.most(&element);
            let given = match ty {
                Type::Array(_, length) => self.const_argument(length),
                _ => None,
            };
            let longest = position.longest.map_or(most, |longest| longest.min(most));
            let length = given.unwrap_or_else(|| position.scalar(Kind::UpTo(longest)));
            let sequence = Value::tabulate(length, most, |index| {
                position.indices.push(index);
                let element = self.fresh_at(state, &element, position);
                position.indices.pop();
                Ok(element)
            });
            return match sequence {
                Ok(Value::Sequence(it)) if it.element == Value::Absent && given.is_none() => {
                    Value::List(Rc::new([]), most)
                }
                other => other.unwrap_or(Value::Unknown),
            };
        }
        match (ty, ty.pointee()) {
            (Type::Never, _) => Value::Absent,
            (Type::Adt(name, _), _) if name.as_str() == "std::convert::Infallible" => Value::Absent,
            (Type::Function(_), _) => Value::unit(),
            (Type::RawPointer(..), _) => Value::Unknown,
            (Type::Reference(Mutability::Mutable, _), _) if !position.indices.is_empty() => {
                Value::Unknown
            }
            (_, Some(target)) => match (ty, self.fresh_at(state, target, position)) {
                (_, Value::Absent) => Value::Absent,
                (Type::Reference(Mutability::Mutable, _), value) => {
                    Value::Pointer(Pointer::to(self.allocate(state, value), target.clone()).into())
                }
                (Type::Reference(..), value) => value.shared(),
                (_, value) => Value::Boxed(value.into()),
            },
            _ => {
                position.around.push(ty.clone());
                let value = self.fresh_aggregate(state, ty, position);
                position.around.pop();
                value
            }
        }
    }

    fn fresh_aggregate(&mut self, state: &mut State, ty: &Type, position: &mut Position) -> Value {
        let adt = self.typing.adt(ty).filter(|adt| adt.is_enum);
        let count = adt.map_or(1, |adt| adt.variants.len());
        let variants = (0..count).map(|variant| {
            let Some(types) = self.typing.fields(ty, variant) else {
                return Value::Unknown;
            };
            let fields = types.iter().map(|ty| self.fresh_at(state, ty, position));
            let fields: Rc<[Value]> = fields.collect();
            match fields.contains(&Value::Absent) {
                true => Value::Absent,
                false => Value::Fields(fields),
            }
        });
        let variants: Rc<[Value]> = variants.collect();
        match adt {
            _ if variants.iter().all(|it| *it == Value::Absent) => Value::Absent,
            Some(_) => Value::Enum(position.scalar(Kind::UpTo(count as u64 - 1)), variants),
            None => variants[0].clone(),
        }
    }

    /// Any value of the type, in the place of one that is not known. `what` is a noun phrase.
    pub(super) fn guess(&mut self, state: &mut State, ty: &Type, what: &str) -> Value {
        let first = Symbol::mark();
        let value = self.fresh(state, ty, None);
        if first != Symbol::mark() {
            self.blame(
                first,
                self.cause("unknown-value", format!("nothing is known of {what} here")),
            );
        }
        value
    }

    /// Notes why the symbols from `first` on were made.
    pub(super) fn blame(&mut self, first: Symbol, cause: Rc<Cause>) {
        let end = Symbol::mark();
        self.trace.guesses.push(Guess { first, end, cause });
    }

    /// Gives an arbitrary value to all that can be written through this value.
    ///
    /// Once is enough: whoever has the borrow may write later, but until it ends nothing else can
    /// read the target.
    pub(super) fn escape(&mut self, state: &mut State, value: &Value) -> Flow<()> {
        for pointer in value.pointers() {
            // What is left of a value that was moved may still hold a pointer that has ended.
            if !(pointer.targets.iter()).any(|target| state.cells.contains_key(&target.cell)) {
                continue;
            }
            let old = state.read(&pointer)?;
            self.escape(state, &old)?;
            let mut new = self.fresh(state, &pointer.ty, None);
            if let (Type::Slice(_) | Type::Str | Type::Array(..), Ok(length)) =
                (&pointer.ty, old.length())
            {
                new = Value::tabulate(length, new.most(), |at| new.element(at))?;
            }
            if !state.keeps_pointers(&pointer) {
                new = blank_pointers(&new);
            }
            state.write(&pointer, &new)?;
        }
        Ok(())
    }

    /// The value in a form that a sequence can hold.
    pub(super) fn without_pointers(&mut self, state: &mut State, value: Value) -> Flow<Value> {
        if value.pointers().is_empty() {
            return Ok(value);
        }
        let first = Symbol::mark();
        self.escape(state, &value)?;
        self.blame(
            first,
            self.cause("unknown-value", "a mutable borrow goes out of sight here"),
        );
        Ok(blank_pointers(&value))
    }
}

fn blank_pointers(value: &Value) -> Value {
    match value {
        Value::Pointer(_) => Value::Unknown,
        _ => (value.map_children::<()>(&mut |it| Ok(blank_pointers(it)))).unwrap_or(Value::Unknown),
    }
}

impl Position {
    fn scalar(&mut self, kind: Kind) -> Term {
        self.scalars += 1;
        kind.symbol().apply(self.indices.clone())
    }
}

//! Reads, writes and borrows places.

use orhalt_ir::{Mutability, Operand, Place, Projection, Type};

use super::frame::Frame;
use super::{Flow, INFEASIBLE, Machine};
use crate::memory::{Fault, Pointer, State, Step, Value};
use crate::term::Term;

/// What a place refers to.
pub(super) enum Located {
    Memory(Pointer),
    /// What lies behind a shared reference, or behind an unknown one.
    Frozen(Value),
}

impl Located {
    pub fn read(&self, state: &State) -> Result<Value, Fault> {
        match self {
            Self::Memory(pointer) => state.read(pointer),
            Self::Frozen(value) => Ok(value.clone()),
        }
    }

    /// What a reference points to.
    pub fn behind(reference: &Value) -> Result<Self, Fault> {
        match reference.held().1 {
            Value::Pointer(pointer) => Ok(Self::Memory((**pointer).clone())),
            Value::Shared(target) => Ok(Self::Frozen((**target).clone())),
            Value::Unknown => Ok(Self::Frozen(Value::Unknown)),
            other => Err(other.fault()),
        }
    }

    pub fn part(self, step: Step) -> Result<Self, Fault> {
        match self {
            Self::Memory(mut pointer) => {
                pointer.push(step);
                Ok(Self::Memory(pointer))
            }
            Self::Frozen(value) => value.part(step).map(Self::Frozen),
        }
    }

    pub fn borrow(self, state: &State) -> Result<Value, Fault> {
        match self.read(state)? {
            Value::Absent => Err(Fault::Infeasible),
            value => Ok(value.shared()),
        }
    }

    /// A mutable reference to this place, which has the type.
    pub fn borrow_mutably(self, ty: Type) -> Result<Value, Fault> {
        match self {
            Self::Memory(pointer) => Ok(Value::Pointer(Pointer { ty, ..pointer }.into())),
            Self::Frozen(Value::Unknown) => Ok(Value::Unknown),
            Self::Frozen(other) => Err(other.fault()),
        }
    }
}

impl<'p> Machine<'_, 'p> {
    pub(super) fn place_type(&self, frame: &Frame<'p>, place: &Place) -> Type {
        self.type_after(frame, place, place.projections.len())
    }

    /// The type of the place after this many of its projections.
    fn type_after(&self, frame: &Frame<'p>, place: &Place, count: usize) -> Type {
        let Some(last) = count.checked_sub(1) else {
            return frame.instance.locals[place.local.0 as usize].0.clone();
        };
        let outer = || self.type_after(frame, place, last);
        let ty = match &place.projections[last] {
            Projection::Field(_, ty) => {
                Some(self.typing.instantiate(ty, &frame.instance.arguments))
            }
            Projection::Deref => outer().pointee().cloned(),
            Projection::Variant(_) => Some(outer()),
            Projection::Index(_) | Projection::Element { .. } => self.typing.element(&outer()),
            Projection::Subslice { .. } => {
                (self.typing.element(&outer())).map(|element| Type::Slice(element.into()))
            }
        };
        ty.unwrap_or_else(|| Type::Unknown("_".into()))
    }

    pub(super) fn operand_type(&self, frame: &Frame<'p>, operand: &Operand) -> Type {
        match operand {
            Operand::Copy(place) | Operand::Move(place) => self.place_type(frame, place),
            Operand::Constant(_, ty) => self.typing.instantiate(ty, &frame.instance.arguments),
        }
    }

    pub(super) fn locate(
        &mut self,
        frame: &Frame<'p>,
        state: &State,
        place: &Place,
    ) -> Flow<Located> {
        let mut located = Located::Memory(Pointer::to(frame.cell(place.local), Type::Never));
        for (count, projection) in place.projections.iter().enumerate() {
            let length = || match located.read(state)? {
                Value::Unknown => Ok(Term::int(0)),
                value => value.length(),
            };
            let step = match *projection {
                Projection::Deref => match located.read(state)?.held().1 {
                    Value::Boxed(_) => Step::Unbox,
                    reference => {
                        located = Located::behind(reference)?;
                        continue;
                    }
                },
                Projection::Field(at, _) => {
                    // A constant pattern reads the private fields of std, which a model need not share.
                    let is_foreign =
                        || self.typing.is_opaque(&self.type_after(frame, place, count));
                    if !frame.instance.item.is_model() && is_foreign() {
                        return Err(Fault::Beyond("a match on a constant of a type of std").into());
                    }
                    Step::Field(at as usize)
                }
                Projection::Variant(ref name) => {
                    let adt = self.typing.adt(&self.type_after(frame, place, count));
                    match adt.and_then(|adt| adt.variants.iter().position(|it| it.name == *name)) {
                        Some(at) => Step::Variant(at),
                        None if located.read(state)? == Value::Unknown => continue,
                        None => return Err(Fault::Beyond("a match on an unknown type").into()),
                    }
                }
                Projection::Index(local) => {
                    let index = state.cells.get(&frame.cell(local));
                    Step::Index(state.path.resolve(index.unwrap_or(&Value::Moved).term()?))
                }
                Projection::Element { offset, from_end } => match from_end {
                    true => Step::Index(length()? - Term::int(offset)),
                    false => Step::Index(Term::int(offset)),
                },
                Projection::Subslice { from, to, from_end } => {
                    let (start, to) = (Term::int(from), Term::int(to));
                    let length = if from_end { length()? - to } else { to } - start;
                    Step::Slice { start, length }
                }
            };
            located = located.part(step)?;
        }
        Ok(located)
    }

    /// The value in a place, which is only unknown if nothing is known of its type.
    pub(super) fn read(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        place: &Place,
    ) -> Flow<Value> {
        let value = match &place.projections[..] {
            [] => (state.cells.get(&frame.cell(place.local)).cloned()).unwrap_or(Value::Moved),
            _ => self.locate(frame, state, place)?.read(state)?,
        };
        Ok(match value {
            Value::Scalar(term, kind) => Value::Scalar(state.path.resolve(term), kind),
            Value::Unknown => self.guess(state, &self.place_type(frame, place), "a value"),
            Value::Maybe(_, inner) => (*inner).clone(),
            Value::Absent => return Err(INFEASIBLE),
            Value::Moved if self.place_type(frame, place) == Type::UNIT => Value::unit(),
            Value::Moved => return Err(Fault::Beyond("a read of a place without a value").into()),
            _ => value,
        })
    }

    pub(super) fn operand(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        operand: &Operand,
    ) -> Flow<Value> {
        let value = match operand {
            Operand::Copy(place) => self.read(frame, state, place)?,
            Operand::Move(place) => {
                let value = self.read(frame, state, place)?;
                self.vacate(frame, state, place)?;
                value
            }
            Operand::Constant(constant, _) => {
                let ty = self.operand_type(frame, operand);
                self.constant(frame, state, constant, &ty)?
            }
        };
        self.note_operand(&value);
        Ok(value)
    }

    /// Marks a place as moved out of, where a later drop could tell.
    pub(super) fn vacate(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        place: &Place,
    ) -> Flow<()> {
        if place.projections.is_empty() {
            state.cells.remove(&frame.cell(place.local));
        } else if self.has_drop(&self.place_type(frame, place))
            && let Located::Memory(pointer) = self.locate(frame, state, place)?
        {
            state.write(&pointer, &Value::Moved)?;
        }
        Ok(())
    }

    pub(super) fn borrow(
        &mut self,
        frame: &Frame<'p>,
        state: &State,
        mutability: Mutability,
        place: &Place,
    ) -> Flow<Value> {
        let located = self.locate(frame, state, place)?;
        Ok(match mutability {
            Mutability::Shared => located.borrow(state)?,
            Mutability::Mutable => located.borrow_mutably(self.place_type(frame, place))?,
        })
    }

    pub(super) fn assign(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        place: &Place,
        value: Value,
    ) -> Flow<()> {
        // Two reads of the place must agree, so an unknown value is guessed now.
        let value = match value {
            Value::Unknown => self.guess(state, &self.place_type(frame, place), "a value"),
            _ => value,
        };
        if place.projections.is_empty() {
            state.cells.insert(frame.cell(place.local), value);
            self.watch_assignment(frame, state, place);
            return Ok(());
        }
        let located = self.locate(frame, state, place)?;
        self.write(state, &located, value)
    }

    pub(super) fn write(&mut self, state: &mut State, located: &Located, value: Value) -> Flow<()> {
        match located {
            Located::Memory(pointer)
                if value.pointers().is_empty() || state.keeps_pointers(pointer) =>
            {
                Ok(state.write(pointer, &value)?)
            }
            Located::Memory(pointer) => {
                let value = self.without_pointers(state, value)?;
                Ok(state.write(pointer, &value)?)
            }
            Located::Frozen(Value::Unknown) => self.escape(state, &value),
            Located::Frozen(other) => Err(other.fault().into()),
        }
    }
}

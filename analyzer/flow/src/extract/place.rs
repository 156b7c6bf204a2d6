//! Finds, reads and writes places, and gives a symbol its parts when they are asked for.

use std::fmt::Display;
use std::rc::Rc;
use std::sync::Arc;

use orhalt_ir::{Mutability, Place, Projection, Type};

use super::body::Frame;
use super::machine::{Machine, Outcome};
use super::state::State;
use super::value::{Origin, Pointer, Value};

/// The most elements that are known one by one.
pub const LONGEST_LIST: usize = 16;

/// The most elements of plain data that an unknown index takes a path for.
const MOST_CHOICES: usize = 8;

/// Whether an unknown index into this list takes a path for each element.
pub fn is_worth_splitting(items: &[Value]) -> bool {
    items.len() <= MOST_CHOICES || !items.iter().all(Value::is_data)
}

#[derive(Clone)]
pub enum Location {
    Memory(Pointer),
    /// Behind a shared reference.
    Copy(Value),
    /// Behind an unknown `&mut`. All that this may point to was forgotten when it was made, and is
    /// not looked at while it lives.
    Unknown,
}

/// A location, with the true type of the `dyn` value there.
pub struct Found {
    pub location: Location,
    pub origin: Option<Rc<Origin>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Move,
    Write,
}

impl Location {
    pub fn get<'s>(&'s self, state: &'s State) -> Option<&'s Value> {
        match self {
            Self::Memory(pointer) => state.get(pointer),
            Self::Copy(value) => Some(value),
            Self::Unknown => None,
        }
    }

    pub fn part(self, position: usize) -> Self {
        match self {
            Self::Memory(pointer) => Self::Memory(pointer.part(position)),
            Self::Copy(value) => value
                .parts()
                .get(position)
                .cloned()
                .map_or(Self::Unknown, Self::Copy),
            Self::Unknown => self,
        }
    }

    /// Some part of what is here. A write to it forgets the nearest whole that is known.
    fn somewhere_in(self, state: &State) -> Self {
        match self {
            Self::Memory(pointer) => Self::Memory(state.nearest(pointer).part(usize::MAX)),
            _ => Self::Unknown,
        }
    }

    /// Learns the form of the symbol that is here.
    fn expand(&mut self, state: &mut State, value: Value) {
        if let Some(&Value::Symbol(symbol)) = self.get(state) {
            state.learn(symbol, &value);
        }
        if let Self::Copy(old) = self {
            *old = value;
        }
    }
}

impl<'p> Machine<'p> {
    pub fn place_type(&self, frame: &Frame<'p>, place: &Place) -> Type {
        let instance = &frame.instance;
        let mut ty = instance.locals[place.local.0 as usize].clone();
        for projection in &place.projections {
            let inner = match projection {
                Projection::Field(_, ty) => Some(self.typing.instantiate(ty, &instance.arguments)),
                Projection::Deref => ty.pointee().cloned(),
                Projection::Variant(_) | Projection::Subslice { .. } => continue,
                Projection::Index(_) | Projection::Element { .. } => self.typing.element(&ty),
            };
            ty = inner.unwrap_or_else(|| Type::Unknown("_".into()));
        }
        ty
    }

    /// The name and the fields of each variant, or of a struct, tuple or closure.
    pub fn variants(&self, ty: &Type) -> Option<Vec<(Arc<str>, Vec<Type>)>> {
        if let Some([guard]) = ty.arguments_of("std::sync::TryLockError") {
            let error = Type::Adt(
                orhalt_ir::Name::new("std::sync::PoisonError"),
                vec![guard.clone()],
            );
            return Some(vec![
                ("Poisoned".into(), vec![error]),
                ("WouldBlock".into(), vec![]),
            ]);
        }
        let fields = match ty {
            Type::Closure(..) => self.reach.captures(ty)?,
            Type::Tuple(fields) => fields.clone(),
            Type::Adt(name, fields) if name.as_str() == "std::sync::PoisonError" => fields.clone(),
            _ => {
                let variants = self.typing.adt(ty)?.variants.iter().enumerate();
                let fields = |at| self.typing.fields(ty, at);
                return variants
                    .map(|(at, it)| Some((it.name.clone(), fields(at)?)))
                    .collect();
            }
        };
        Some(vec![("".into(), fields)])
    }

    /// Each form that an unknown value of the type can have.
    pub fn forms(&mut self, ty: &Type) -> Option<Vec<Value>> {
        let is_enum = self.typing.adt(ty).is_some_and(|it| it.is_enum)
            || ty.arguments_of("std::sync::TryLockError").is_some();
        let forms = self.variants(ty)?.into_iter().map(|(name, fields)| {
            let fields = self.all_fresh(fields.len()).into();
            match is_enum {
                true => Value::Variant(name, fields),
                false => Value::Fields(fields),
            }
        });
        Some(forms.collect())
    }

    /// What the reference or `Box` at this location points to.
    pub fn follow(
        &mut self,
        state: &mut State,
        mut at: Location,
        ty: &dyn Fn(&Self) -> Type,
    ) -> Found {
        let mut origin = None;
        if let Some(Value::Erased(known, _)) = at.get(state) {
            origin = Some(known.clone());
            at = at.part(0);
        }
        if let Some(Value::Symbol(_)) = at.get(state) {
            match ty(self) {
                Type::Reference(Mutability::Shared, _) => at.expand(state, self.fresh().shared()),
                Type::Adt(..) => at.expand(state, Value::Boxed(self.fresh().into())),
                _ => {}
            }
        }
        let location = match at.get(state) {
            Some(Value::Shared(target)) => Location::Copy((**target).clone()),
            Some(Value::Pointer(pointer)) => Location::Memory(pointer.clone()),
            Some(Value::Boxed(_)) => at.part(0),
            None => at.somewhere_in(state),
            Some(_) => Location::Unknown,
        };
        Found { location, origin }
    }

    /// What a reference of this type points to.
    pub fn target(&mut self, state: &mut State, reference: &Value, ty: &Type) -> Found {
        self.follow(state, Location::Copy(reference.clone()), &|_| ty.clone())
    }

    pub fn locate(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        place: &Place,
        access: Access,
    ) -> Outcome<Found> {
        let mut found = Found {
            location: Location::Memory(Pointer::to(frame.position, place.local.0 as usize)),
            origin: None,
        };
        for (count, projection) in place.projections.iter().enumerate() {
            let ty = |this: &Self| this.place_type(frame, &place.prefix(count));
            let mut at = found.location;
            if *projection == Projection::Deref {
                found = self.follow(state, at, &ty);
                continue;
            }
            if let Some(Value::Symbol(_)) = at.get(state)
                && let Some(form) = self.form_for(&ty(self), projection)
            {
                at.expand(state, form);
            }
            let location = self.project(frame, state, at, projection, access)?;
            found = Found {
                location,
                origin: None,
            };
        }
        Ok(found)
    }

    /// The form that a value must have for this to be one of its parts.
    fn form_for(&mut self, ty: &Type, projection: &Projection) -> Option<Value> {
        if let Type::Array(_, length) = ty {
            let length = self.length(length).filter(|it| *it <= LONGEST_LIST)?;
            return Some(Value::List(self.all_fresh(length).into()));
        }
        let mut forms = self.forms(ty)?.into_iter();
        forms.find(|form| match (form, projection) {
            (Value::Variant(name, _), Projection::Variant(wanted)) => name == wanted,
            (form, _) => matches!(form, Value::Fields(_)),
        })
    }

    fn project(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        at: Location,
        projection: &Projection,
        access: Access,
    ) -> Outcome<Location> {
        let Some(value) = at.get(state).cloned() else {
            return Ok(at.somewhere_in(state));
        };
        let count = value.parts().len();
        let position = match (projection, &value) {
            (Projection::Variant(wanted), Value::Variant(name, _)) => {
                // Only a path that no run takes asks for another variant.
                return Ok(if wanted == name {
                    at
                } else {
                    Location::Unknown
                });
            }
            (Projection::Field(field, _), Value::Fields(_) | Value::Variant(..)) => {
                Some(*field as usize)
            }
            (Projection::Index(index), Value::List(_)) => {
                state.frames[frame.position][index.0 as usize].index()
            }
            (Projection::Element { offset, from_end }, Value::List(_)) => match from_end {
                true => count.checked_sub(*offset as usize),
                false => Some(*offset as usize),
            },
            (Projection::Subslice { .. }, _) if access == Access::Move => {
                return self.stuck("a move out of part of an array");
            }
            (_, Value::Moved) => return self.stuck("a part of a value that is not there"),
            _ => None,
        };
        if let Some(position) = position.filter(|it| *it < count) {
            return Ok(at.part(position));
        }
        let lost = match &at {
            Location::Memory(pointer) if access != Access::Read => Value::Pointer(pointer.clone()),
            _ => value.shared(),
        };
        self.escape(state, &[lost], &"a part that is not known")?;
        // In `all[at].change(all[0])`, the whole is read again before the part is written.
        Ok(at.somewhere_in(state))
    }

    pub fn read(&mut self, state: &State, location: &Location) -> Outcome<Value> {
        match location.get(state) {
            Some(Value::Moved) => self.stuck("a value that is not there"),
            Some(value) => Ok(value.clone()),
            None => Ok(self.fresh()),
        }
    }

    pub fn write(&mut self, state: &mut State, location: Location, value: Value) -> Outcome<()> {
        match location {
            Location::Memory(pointer) => match state.get_mut(&pointer) {
                Some(old) => {
                    *old = value;
                    Ok(())
                }
                None => self.escape(
                    state,
                    &[Value::Pointer(pointer), value],
                    &"an unknown place",
                ),
            },
            Location::Copy(_) => self.stuck("a write through a shared reference"),
            Location::Unknown => self.escape(state, &[value], &"an unknown place"),
        }
    }

    pub fn store(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        place: &Place,
        value: Value,
    ) -> Outcome<()> {
        if place.projections.is_empty() {
            state.set(frame.position, place.local.0 as usize, value);
            return Ok(());
        }
        let found = self.locate(frame, state, place, Access::Write)?;
        self.write(state, found.location, value)
    }

    pub fn borrow(&mut self, state: &State, found: Found, kind: Mutability) -> Outcome<Value> {
        let reference = match (kind, found.location) {
            (Mutability::Shared, location) => self.read(state, &location)?.shared(),
            (_, Location::Memory(pointer)) => Value::Pointer(pointer),
            (_, Location::Unknown) => self.fresh(),
            (_, Location::Copy(_)) => return self.stuck("a write through a shared reference"),
        };
        Ok(match found.origin {
            Some(origin) => Value::Erased(origin, reference.into()),
            None => reference,
        })
    }

    /// Gives values to code that is not followed, and forgets all that it could change.
    pub fn escape(&mut self, state: &mut State, values: &[Value], to: &dyn Display) -> Outcome<()> {
        let mut waiting = Vec::from_iter(values.iter().map(|it| (it.clone(), true)));
        while let Some((value, is_owned)) = waiting.pop() {
            self.spend(usize::from(matches!(value, Value::Pointer(_))))?;
            let what = match &value {
                Value::Mutex(_) => "a watched mutex",
                Value::Guard(_) if is_owned => "the guard of a watched mutex",
                Value::Erased(origin, _) if origin.matters => {
                    "a `dyn` value or function pointer that may fire an event"
                }
                Value::Pointer(pointer) => {
                    let pointer = state.nearest(pointer.clone());
                    let old = state.get(&pointer).filter(|it| **it != Value::Moved);
                    let Some(old) = old.cloned() else { continue };
                    if is_owned && let Some(target) = state.get_mut(&pointer) {
                        *target = self.fresh();
                    }
                    waiting.push((old, is_owned));
                    continue;
                }
                _ => {
                    let is_owned = is_owned && !matches!(value, Value::Shared(_));
                    waiting.extend(value.parts().iter().map(|it| (it.clone(), is_owned)));
                    continue;
                }
            };
            return self.stuck(format!("{what}, which goes to {to}"));
        }
        Ok(())
    }
}

//! Runs destructors.

use orhalt_ir::{Path, Place, Type};

use super::call::Site;
use super::frame::Frame;
use super::{EventKind, Flow, Machine};
use crate::memory::{Pointer, State, Value};
use crate::term::Term;
use crate::typing::Callee;

impl<'p> Machine<'_, 'p> {
    pub(super) fn has_drop(&mut self, ty: &Type) -> bool {
        if let Some(known) = self.drops.get(ty) {
            return *known;
        }
        let has_drop = self.typing.has_drop(ty);
        // A closure counts as having one only until its captures are known.
        if !has_drop || !ty.contains(&|part| matches!(part, Type::Closure(..))) {
            self.drops.insert(ty.clone(), has_drop);
        }
        has_drop
    }

    pub(super) fn drop_place(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        place: &Place,
    ) -> Flow<()> {
        let ty = self.place_type(frame, place);
        if !state.cells.contains_key(&frame.cell(place.local)) {
            return Ok(());
        }
        if self.has_drop(&ty) {
            let located = self.locate(frame, state, place)?;
            let (value, outer) = (located.read(state)?, self.overwritten.len());
            if self.watch.is_some() && !place.projections.is_empty() {
                self.overwritten.push(located.borrow_mutably(ty.clone())?);
            }
            let dropped = self.drop_value(state, &value, &ty);
            self.overwritten.truncate(outer);
            dropped?;
        }
        self.vacate(frame, state, place)
    }

    pub(super) fn drop_value(&mut self, state: &mut State, value: &Value, ty: &Type) -> Flow<()> {
        match value {
            Value::Moved | Value::Absent => return Ok(()),
            _ if !self.has_drop(ty) => return Ok(()),
            Value::Maybe(held, inner) => {
                return self.when(state, *held, |this, state| {
                    this.drop_value(state, inner, ty)
                });
            }
            Value::Unknown => return self.drop_unknown(state, value, ty),
            _ => {}
        }
        match self.typing.destructor(ty) {
            Ok(None) => self.drop_parts(state, value, ty),
            Ok(Some((item, arguments))) => {
                let cell = self.allocate(state, value.clone());
                let path = Path::Item(item.function.name.clone(), arguments.clone());
                let site = Site {
                    callee: Callee::Item(item, arguments),
                    function: Type::Function(path.into()),
                    inputs: vec![ty.clone().mutable()],
                    output: Type::UNIT,
                };
                self.call(
                    state,
                    &site,
                    vec![Value::Pointer(Pointer::to(cell, ty.clone()).into())],
                )?;
                let rest = state.cells.remove(&cell).unwrap_or(Value::Moved);
                self.drop_parts(state, &rest, ty)
            }
            Err(()) => self.drop_unknown(state, value, ty),
        }
    }

    fn drop_parts(&mut self, state: &mut State, value: &Value, ty: &Type) -> Flow<()> {
        // The private fields of a model are not those of std, which may drop other things.
        let is_real = !self.typing.is_opaque(ty);
        // A model with a `Drop` of its own has done all that std's does, if its fields have none.
        let fields = self.typing.fields(ty, 0).filter(|_| !is_real);
        if fields.is_some_and(|it| !it.iter().any(|ty| self.has_drop(ty))) {
            return Ok(());
        }
        match (value, self.typing.element(ty), ty.pointee()) {
            (Value::Boxed(inner), _, Some(target)) => self.drop_value(state, inner, target),
            (Value::List(items, _), Some(element), _) => items
                .iter()
                .try_for_each(|item| self.drop_value(state, item, &element)),
            (Value::Sequence(sequence), ..) => {
                let is_filled = Term::int(0).less(sequence.length);
                self.when(state, is_filled, |this, state| {
                    this.drop_unknown(state, value, ty)
                })
            }
            (Value::Fields(_), ..) if is_real => self.drop_fields(state, value, ty, 0),
            (Value::Enum(tag, variants), ..) => {
                for (at, condition) in Value::variants(*tag, variants) {
                    self.when(state, condition, |this, state| {
                        this.drop_fields(state, &variants[at], ty, at)
                    })?;
                }
                Ok(())
            }
            _ => self.drop_unknown(state, value, ty),
        }
    }

    fn drop_fields(
        &mut self,
        state: &mut State,
        value: &Value,
        ty: &Type,
        variant: usize,
    ) -> Flow<()> {
        match (value, self.typing.fields(ty, variant)) {
            (Value::Fields(fields), Some(types)) if fields.len() == types.len() => {
                let mut fields = fields.iter().zip(&types);
                fields.try_for_each(|(field, ty)| self.drop_value(state, field, ty))
            }
            _ => self.drop_unknown(state, value, ty),
        }
    }

    fn drop_unknown(&mut self, state: &mut State, value: &Value, ty: &Type) -> Flow<()> {
        let cause = self.cause(
            "unknown-drop",
            format!("dropping a `{ty}` may run any code"),
        );
        self.report(state, EventKind::Unknown, Term::TRUE, cause.clone());
        self.stand_in(state, std::slice::from_ref(value), &Type::UNIT, cause)?;
        Ok(())
    }
}

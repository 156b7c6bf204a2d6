//! Runs destructors, at the end of a scope and while a panic unwinds.

use orhalt_ir::{Place, Rvalue, Statement, Type};

use super::body::Frame;
use super::machine::{Machine, Outcome, Run};
use super::place::{Access, Location};
use super::reach::{Use, is_runtime};
use super::state::State;
use super::value::{Pointer, Value};

/// The types of std that drop their fields, and do no more.
const TRANSPARENT: [&str; 5] = [
    "std::ops::ControlFlow",
    "std::option::Option",
    "std::result::Result",
    "std::sync::PoisonError",
    "std::sync::TryLockError",
];

type Runs = Outcome<Vec<Run>>;

impl<'p> Machine<'p> {
    pub fn has_drop(&mut self, ty: &Type) -> bool {
        if let Some(known) = self.drops.get(ty) {
            return *known;
        }
        // A closure counts as having one until its captures are known.
        ty.contains(&|it| {
            self.reach.captures(it);
            false
        });
        let has_drop = self.typing.has_drop(ty);
        self.drops.insert(ty.clone(), has_drop);
        has_drop
    }

    pub fn drop_place(
        &mut self,
        frame: &Frame<'p>,
        mut run: Run,
        place: &Place,
        next: usize,
    ) -> Runs {
        let local = place.local.0 as usize;
        if run.state.frames[frame.position][local] == Value::Moved {
            return Ok(vec![run]);
        }
        let ty = self.place_type(frame, place);
        if !self.has_drop(&ty) {
            return Ok(vec![run]);
        }
        let location = self
            .locate(frame, &mut run.state, place, Access::Write)?
            .location;
        let old = match location {
            Location::Memory(pointer) => run.state.get_mut(&pointer),
            _ => None,
        };
        let value = old.map(|it| std::mem::replace(it, Value::Moved));
        let value = value.unwrap_or_else(|| self.fresh());
        match frame.instance.body.blocks[next].statements.first() {
            // The new value takes the old one's place even if that one's destructor panics.
            Some(Statement::Assign(target, rvalue @ Rvalue::Use(_), _)) if target == place => {
                let drop = |this: &mut Self| this.drop_value(run, &value, &ty);
                let (runs, unwound) = self.catch(frame.position + 1, drop)?;
                for mut run in unwound {
                    self.assign(frame, &mut run, place, rvalue)?;
                    self.panic(&run);
                }
                Ok(runs)
            }
            _ => self.drop_value(run, &value, &ty),
        }
    }

    /// Gives each path from `first` on, on which this block's drop has panicked, its leaking twins.
    pub fn leak(&mut self, frame: &Frame<'p>, block: usize, first: usize) {
        let leaks = &frame.instance.shape.leaks[block];
        for at in first..self.unwinding.len() {
            for &(local, _) in (frame.instance.owners.iter()).filter(|it| leaks.contains(&it.0)) {
                if self.unwinding[at].state.frames[frame.position][local] != Value::Moved {
                    let mut run = self.unwinding[at].clone();
                    run.state.set(frame.position, local, Value::Moved);
                    self.unwinding.push(run);
                }
            }
        }
    }

    pub fn drop_value(&mut self, mut run: Run, value: &Value, ty: &Type) -> Runs {
        self.spend(1)?;
        self.admit_drop(value, ty)?;
        match value {
            Value::Guard(mutex) => return self.unlock(run, *mutex),
            Value::Moved | Value::Shared(_) | Value::Pointer(_) => return Ok(vec![run]),
            _ if !self.has_drop(ty) => return Ok(vec![run]),
            _ => {}
        }
        let effects = self.reach.effects(Use::Drop(ty.clone()));
        if !effects.matters && value.is_data() {
            if effects != Default::default() {
                self.panic(&run);
                self.maybe_exit(&run, effects)?;
            }
            return Ok(vec![run]);
        }
        let is_open = match ty {
            Type::Adt(name, _) if name.is_std() => TRANSPARENT.contains(&name.as_str()),
            Type::Adt(name, _) => !is_runtime(name) && self.typing.adt(ty).is_some(),
            _ => matches!(ty, Type::Tuple(_) | Type::Closure(..)),
        };
        match (value, ty.pointee(), self.typing.element(ty)) {
            (Value::Erased(origin, inner), ..) if matches!(**inner, Value::Boxed(_)) => {
                self.drop_value(run, &inner.parts()[0], &origin.ty)
            }
            (Value::Erased(origin, inner), Some(_), _) => self.drop_value(run, inner, &origin.ty),
            (Value::Boxed(inner), Some(target), _) => self.drop_value(run, inner, target),
            (Value::Symbol(_), Some(target), _) => {
                let inner = self.fresh();
                self.drop_value(run, &inner, target)
            }
            (Value::List(items), _, Some(element)) => {
                let parts = items.iter().map(|it| (it.clone(), element.clone()));
                self.drop_all(run, &Vec::from_iter(parts))
            }
            _ if !is_open || (matches!(value, Value::Symbol(_)) && self.dropping.contains(ty)) => {
                self.drop_unknown(run, value, ty)
            }
            _ => match self.typing.destructor(ty) {
                Err(()) => self.stuck(format!(
                    "the drop of a `{ty}`, whose destructor is not known"
                )),
                Ok(None) => self.drop_fields(run, value, ty),
                Ok(Some((item, arguments))) => {
                    let frame = run.state.push(vec![value.clone()]);
                    let receiver = vec![Value::Pointer(Pointer::to(frame, 0))];
                    let enter = |this: &mut Self| this.enter(run, item, &arguments, receiver);
                    let (returns, unwound) = self.catch(frame + 1, enter)?;
                    let mut rest = |this: &mut Self, mut run: Run| {
                        let value = run.state.pop().remove(0);
                        this.drop_fields(run, &value, ty)
                    };
                    self.clean_up(|this| this.each(unwound, &mut rest))?;
                    self.each(returns.into_iter().map(|it| it.0), rest)
                }
            },
        }
    }

    fn drop_unknown(&mut self, run: Run, value: &Value, ty: &Type) -> Runs {
        let (values, name) = (std::slice::from_ref(value), format!("the drop of a `{ty}`"));
        self.call_back(run, Use::Drop(ty.clone()), values, &name)
    }

    fn drop_fields(&mut self, run: Run, value: &Value, ty: &Type) -> Runs {
        let forms = match value {
            Value::Symbol(_) => self.forms(ty),
            _ => Some(vec![value.clone()]),
        };
        let (Some(forms), Some(variants)) = (forms, self.variants(ty)) else {
            return self.drop_unknown(run, value, ty);
        };
        self.dropping.push(ty.clone());
        let runs = self.each(forms, |this, form| {
            let variant = variants.iter().find(|(own, _)| match &form {
                Value::Variant(name, _) => name == own,
                _ => matches!(form, Value::Fields(_)),
            });
            match variant.filter(|it| it.1.len() == form.parts().len()) {
                Some((_, types)) => {
                    let parts = form.parts().iter().cloned().zip(types.iter().cloned());
                    this.drop_all(run.clone(), &Vec::from_iter(parts))
                }
                None => this.stuck(format!("the drop of a `{ty}`, whose fields are not known")),
            }
        });
        self.dropping.pop();
        runs
    }

    /// Drops values in order. If one panics, the rest are still dropped.
    fn drop_all(&mut self, run: Run, parts: &[(Value, Type)]) -> Runs {
        let frames = run.state.frames.len();
        let mut runs = vec![run];
        for (at, (value, ty)) in parts.iter().enumerate() {
            let unwound;
            (runs, unwound) = self.catch(frames, |this| {
                this.each(runs, |this, run| this.drop_value(run, value, ty))
            })?;
            for run in unwound {
                self.abandon(run, &parts[at + 1..])?;
            }
        }
        Ok(runs)
    }

    /// Does some of the unwinding of a panic, which then goes on.
    fn clean_up(&mut self, work: impl FnOnce(&mut Self) -> Runs) -> Outcome<()> {
        for run in self.within(|it| it.is_unwinding = true, work)? {
            self.panic(&run);
        }
        Ok(())
    }

    /// Panics while holding these values.
    pub fn abandon(&mut self, run: Run, held: &[(Value, Type)]) -> Outcome<()> {
        if self.unwinds && !self.context.is_unwinding {
            return self.clean_up(|this| this.drop_all(run, held));
        }
        self.panic(&run);
        Ok(())
    }

    /// Whether it may matter what a panic drops.
    pub fn must_unwind(&self, state: &State) -> bool {
        self.context.catches
            || self.stack.iter().any(|(instance, frame)| {
                instance.owners.iter().any(|(local, matters)| {
                    let value = &state.frames[*frame][*local];
                    *value != Value::Moved
                        && (*matters || self.leads_to_tracked(state, std::slice::from_ref(value)))
                })
            })
    }

    /// Drops the locals of a call that has panicked, in each order that they may have.
    pub fn unwind(&mut self, mut run: Run, frame: &Frame<'p>) -> Runs {
        run.state.frames.truncate(frame.position + 1);
        let (instance, cells) = (&frame.instance, &run.state.frames[frame.position]);
        let owners = instance.owners.iter().filter(|(local, matters)| {
            cells[*local] != Value::Moved && (*matters || !cells[*local].is_data())
        });
        let left = Vec::from_iter(owners.map(|it| it.0));
        if left.is_empty() {
            run.state.frames.pop();
            return Ok(vec![run]);
        }
        let is_next = |local: &&usize| {
            (left.iter()).all(|other| !instance.shape.is_dropped_before(*other, **local))
        };
        let mut next = Vec::from_iter(left.iter().filter(is_next));
        if next.is_empty() {
            next.extend(&left);
        }
        self.each(next, |this, &local| {
            let (mut run, ty) = (run.clone(), &instance.locals[local]);
            let value = run.state.frames[frame.position][local].clone();
            run.state.set(frame.position, local, Value::Moved);
            // A result that is on its way out may be leaked.
            let mut runs = Vec::from_iter((local == 0).then(|| run.clone()));
            let drop = |this: &mut Self| this.drop_value(run, &value, ty);
            let unwinding = |it: &mut super::machine::Context<'p>| {
                (it.is_unwinding, it.catches) = (true, true);
            };
            runs.extend(this.within(unwinding, drop)?);
            this.each(runs, |this, run| this.unwind(run, frame))
        })
    }
}

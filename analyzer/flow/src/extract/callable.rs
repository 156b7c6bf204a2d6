//! Calls of closures, function pointers and references to them.

use orhalt_ir::{Mutability, Type};

use super::call::Site;
use super::machine::{Machine, Outcome, Returns, Run};
use super::place::{Found, Location};
use super::reach::Effects;
use super::state::State;
use super::value::{Pointer, Value};

impl<'p> Machine<'p> {
    /// Calls a closure, function pointer or reference to one, and gives it up.
    pub fn call_value(
        &mut self,
        mut run: Run,
        callable: Value,
        site: &Site<'p>,
        values: Vec<Value>,
    ) -> Returns {
        let (ty, frame) = (&site.function, run.state.push(vec![callable]));
        let at = Location::Memory(Pointer::to(frame, 0));
        let invoke = |this: &mut Self| this.invoke(run, at, ty, site, values);
        let (returns, unwound) = match self.has_drop(ty) {
            true => self.catch(frame + 1, invoke)?,
            false => (invoke(self)?, Vec::new()),
        };
        for mut run in unwound {
            let left = run.state.pop().remove(0);
            self.abandon(run, &[(left, ty.clone())])?;
        }
        self.each(returns, |this, (mut run, result)| {
            let left = run.state.pop().remove(0);
            if left == Value::Moved || !this.has_drop(ty) {
                return Ok(vec![(run, result)]);
            }
            let frames = run.state.frames.len();
            let (runs, unwound) = this.catch(frames, |this| this.drop_value(run, &left, ty))?;
            for run in unwound {
                // The compiler may or may not drop a result that is on its way out.
                this.panic(&run);
                this.abandon(run, &[(result.clone(), site.output.clone())])?;
            }
            Ok(runs.into_iter().map(|run| (run, result.clone())).collect())
        })
    }

    /// Calls the callable of this type where it lies.
    pub fn invoke(
        &mut self,
        mut run: Run,
        at: Location,
        ty: &Type,
        site: &Site<'p>,
        mut values: Vec<Value>,
    ) -> Returns {
        let indirect = Effects {
            is_indirect: true,
            ..Effects::default()
        };
        match (ty, at.get(&run.state).cloned()) {
            (Type::Function(_), _) => {
                let site = self.site(ty.clone(), site.inputs.clone(), site.output.clone());
                self.call(run, &site, values)
            }
            (Type::FunctionPointer(_), Some(Value::Erased(origin, _))) => {
                let inner = self.site(origin.ty.clone(), site.inputs.clone(), site.output.clone());
                self.call_value(run, Value::unit(), &inner, values)
            }
            // One that may fire an event is never lost sight of.
            (Type::FunctionPointer(_) | Type::Dyn(_), _) => {
                values.push(self.borrow_any(&run.state, at)?);
                self.skip(run, indirect, &values, &"a function that is not known")
            }
            (Type::Closure(name, arguments), _) => {
                let Some(item) = self.typing.index.function(name) else {
                    return self.stuck("a closure that could not be read");
                };
                let found = Found {
                    location: at.clone(),
                    origin: None,
                };
                let captures = match self.body_of(item)?.parameters().first().map(|it| &it.ty) {
                    Some(Type::Reference(kind, _)) => self.borrow(&run.state, found, *kind)?,
                    _ => {
                        let captures = self.read(&run.state, &at)?;
                        self.write(&mut run.state, at, Value::Moved)?;
                        captures
                    }
                };
                values.insert(0, captures);
                self.enter(run, item, arguments, values)
            }
            _ => {
                let Some(target) = ty.pointee() else {
                    return self.stuck(format!("a call of a `{ty}`"));
                };
                let found = self.follow(&mut run.state, at, &|_| ty.clone());
                let target = found.origin.as_ref().map_or(target, |it| &it.ty);
                self.invoke(run, found.location, target, site, values)
            }
        }
    }

    /// The strongest reference to a location that there can be.
    fn borrow_any(&mut self, state: &State, location: Location) -> Outcome<Value> {
        let kind = match location {
            Location::Copy(_) => Mutability::Shared,
            _ => Mutability::Mutable,
        };
        let origin = None;
        self.borrow(state, Found { location, origin }, kind)
    }
}

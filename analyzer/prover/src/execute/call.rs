//! Follows calls, or stands in for those that cannot be followed.

use std::rc::Rc;

use orhalt_ir::{BlockId, FunctionKind, Mutability, Name, Operand, Path, Place, TraitRef, Type};

use super::frame::Frame;
use super::loops::is_halved;
use super::place::Located;
use super::{Cause, EventKind, Flow, INFEASIBLE, Machine, Noting, Purpose, Stop};
use crate::index::Item;
use crate::memory::{Fault, Pointer, State, Value};
use crate::term::{Symbol, Term};
use crate::typing::{Callee, Signature};

/// The deepest that calls are followed in a proof, and in a search.
const DEEPEST_PROOF: usize = 80;
const DEEPEST_SEARCH: usize = 600;

/// A call, with its types.
pub(super) struct Site<'p> {
    pub callee: Callee<'p>,
    /// The type of what is called, for messages.
    pub function: Type,
    pub inputs: Vec<Type>,
    pub output: Type,
}

impl<'p> Machine<'_, 'p> {
    pub(super) fn site(
        &self,
        frame: &Frame<'p>,
        block: BlockId,
        function: &Operand,
        arguments: &[Operand],
        destination: &Place,
    ) -> Rc<Site<'p>> {
        let mut sites = frame.instance.sites.borrow_mut();
        let site = sites.entry(block).or_insert_with(|| {
            let inputs = arguments.iter().map(|it| self.operand_type(frame, it));
            let (function, output) = (
                self.operand_type(frame, function),
                self.place_type(frame, destination),
            );
            Rc::new(self.site_of(function, inputs.collect(), output))
        });
        site.clone()
    }

    pub(super) fn site_of(&self, function: Type, inputs: Vec<Type>, output: Type) -> Site<'p> {
        let signature = Signature {
            inputs: &inputs,
            output: Some(&output),
        };
        let callee = match &function {
            Type::Function(path) => self.typing.callee(path, signature),
            _ => Callee::Unknown,
        };
        Site {
            callee,
            function,
            inputs,
            output,
        }
    }

    pub(super) fn call(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        values: Vec<Value>,
    ) -> Flow<Value> {
        if let Some(result) = self.call_derived(site, &values) {
            return Ok(result);
        }
        self.test_duty(state, site, &values)?;
        let (before, checkpoint) = (state.clone(), self.trace.checkpoint());
        let first = Symbol::mark();
        let result = match &site.callee {
            Callee::Item(item, _) if item.function.kind == FunctionKind::Async => {
                Err(self.unmodelled())
            }
            Callee::Item(item, arguments) if item.is_annotated() => {
                self.call_annotated(state, site, *item, arguments, values.clone())
            }
            Callee::Item(item, arguments) => self.follow(state, *item, arguments, values.clone()),
            Callee::Named(name, arguments) => self.builtin(state, site, name, arguments, &values),
            Callee::Callable(ty, by_value) => {
                self.call_through_trait(state, site, ty, *by_value, &values)
            }
            Callee::Constructor(ty, variant) => {
                self.aggregate(state, ty, Some(variant), values.clone())
            }
            Callee::Copy => Located::behind(&values[0])
                .and_then(|it| it.read(state))
                .map_err(Stop::from),
            Callee::CloneCaptures(types) => self.clone_captures(state, types, &values[0]),
            Callee::Unknown => self.call_any_impl(state, site, &values),
        };
        if let Callee::Item(item, _) = &site.callee
            && self.noting != Noting::Nothing
            && item.is_model()
            && !self.is_in_model()
        {
            self.note_unwrapping(&before, (site, *item), &values, checkpoint.events)?;
            if let (Ok(result), true) = (&result, self.trace.is_vaguer_than(checkpoint)) {
                self.note_computation([&before, state], (site, *item), (&values, result), first)?;
            }
        }
        let result = match result {
            Ok(_) | Err(Stop::Fault(Fault::Infeasible)) => result,
            // A model stands or falls as a whole, so that the user hears of the function they called.
            Err(_) if self.is_in_model() && !self.calls_user(site) => result,
            Err(stop) => {
                *state = before;
                self.trace.roll_back(checkpoint);
                let cause = self.why_unknown(site, stop);
                self.neglect_duty(state, site, &cause);
                self.report(state, EventKind::Unknown, Term::TRUE, cause.clone());
                self.stand_in(state, &values, &site.output, cause)
            }
        }?;
        if self.typing.index.has_invariants && !self.is_in_model() {
            // What a model returns may come out of a sequence, of whose elements nothing is assumed.
            let is_model = matches!(site.callee, Callee::Item(item, _) if item.is_model());
            let is_vague = self.trace.is_vaguer_than(checkpoint);
            if is_model || is_vague {
                self.assume_invariants(state, &result, &site.output)?;
            }
            let passed = values.iter().zip(&site.inputs);
            for (value, ty) in passed.filter(|it| is_vague && !it.0.pointers().is_empty()) {
                self.assume_invariants(state, value, ty)?;
            }
        }
        Ok(result)
    }

    fn clone_captures(
        &mut self,
        state: &mut State,
        types: &[Type],
        closure: &Value,
    ) -> Flow<Value> {
        let closure = Located::behind(closure)?.read(state)?;
        if types.iter().all(|ty| self.typing.clones_exactly(ty)) {
            return Ok(closure);
        }
        let captures = match &closure {
            Value::Fields(captures) if captures.len() == types.len() => captures,
            _ => return Err(self.unmodelled()),
        };
        let clones = captures.iter().zip(types).map(|(capture, ty)| {
            let owner = TraitRef {
                name: Name::new("std::clone::Clone"),
                arguments: vec![ty.clone()],
            };
            let function = Type::Function(Path::Trait(owner, "clone".into(), Vec::new()).into());
            let site = self.site_of(function, vec![ty.clone().shared()], ty.clone());
            self.call(state, &site, vec![capture.clone().shared()])
        });
        Ok(Value::Fields(clones.collect::<Flow<_>>()?))
    }

    fn is_in_model(&self) -> bool {
        self.stack.last().is_some_and(|top| top.item.is_model())
    }

    fn calls_user(&self, site: &Site<'p>) -> bool {
        match &site.callee {
            Callee::Item(item, _) => !item.is_model(),
            Callee::Callable(..) | Callee::Unknown => true,
            _ => false,
        }
    }

    /// The stop for a call that has no meaning here. The call itself supplies the message.
    pub(super) fn unmodelled(&self) -> Stop {
        Stop::Stuck(self.cause("unknown-call", ""))
    }

    /// Changes all that a call could, and gives any result.
    pub(super) fn stand_in(
        &mut self,
        state: &mut State,
        values: &[Value],
        output: &Type,
        cause: Rc<Cause>,
    ) -> Flow<Value> {
        let is_raw = |ty: &Type| {
            matches!(ty, Type::RawPointer(..)) || ty.arguments_of("std::ptr::NonNull").is_some()
        };
        if output.contains(&is_raw) {
            // Writes through it would not end with any borrow.
            return Err(Stop::Stuck(
                self.cause("unsupported", "cannot analyse a raw pointer"),
            ));
        }
        if self.stops_at_unknown {
            return Err(INFEASIBLE);
        }
        let first = Symbol::mark();
        for value in values {
            self.escape(state, value)?;
        }
        let result = self.fresh(state, output, None);
        self.blame(first, cause);
        self.watch_panic(state, Term::TRUE, true);
        if result == Value::Absent {
            Err(INFEASIBLE)
        } else {
            Ok(result)
        }
    }

    /// Runs the callee's body.
    pub(super) fn follow(
        &mut self,
        state: &mut State,
        item: Item<'p>,
        arguments: &[Type],
        values: Vec<Value>,
    ) -> Flow<Value> {
        let is_same = |name: &Name| *name == item.function.name;
        let active = self
            .stack
            .iter()
            .filter(|it| is_same(&it.item.function.name));
        let mut active = active.filter(|it| it.arguments == arguments);
        let is_too_deep = match self.mode.purpose {
            // A model is entered again when a closure that it calls uses it too.
            Purpose::Survey | Purpose::Proof { .. } => {
                let outer = active.next_back().filter(|_| !item.is_model());
                // A recursion on known numbers, or on ever narrower ones, may end soon enough.
                let is_known = !values.is_empty()
                    && values
                        .iter()
                        .all(|it| it.term().is_ok_and(Term::is_constant));
                let may_end = outer.is_some_and(|outer| {
                    !item.is_annotated()
                        && (is_known
                            || outer
                                .values
                                .iter()
                                .zip(&values)
                                .any(|(old, new)| is_halved(old, new)))
                });
                let is_followed = may_end && self.mode.purpose == Purpose::Proof { modular: false };
                self.was_modular |= may_end;
                self.stack.len() > DEEPEST_PROOF || (outer.is_some() && !is_followed)
            }
            Purpose::Search { turns } => {
                let is_open = !state.path.conditions.is_empty() && !item.is_model();
                if is_open && active.count() > turns {
                    self.was_cut = true;
                    return Err(INFEASIBLE);
                }
                self.stack.len() > DEEPEST_SEARCH
            }
        };
        if is_too_deep {
            self.was_recursive = true;
            let message = format!(
                "the recursion through `{}` is not followed",
                item.function.path
            );
            return Err(Stop::Stuck(self.cause("recursion", message)));
        }
        let instance = self.instance(item, arguments)?;
        self.run(state, instance, values)
    }

    /// A method of an `Fn` trait.
    fn call_through_trait(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        ty: &Type,
        by_value: bool,
        values: &[Value],
    ) -> Flow<Value> {
        let ([receiver, Value::Fields(values)], [_, Type::Tuple(inputs)]) =
            (values, &site.inputs[..])
        else {
            return Err(self.unmodelled());
        };
        let call = Invocation {
            inputs,
            values: values.to_vec(),
            output: &site.output,
        };
        match by_value {
            true => self.invoke_once(state, ty, receiver.clone(), call),
            false => self.invoke(state, ty, Located::behind(receiver)?, call),
        }
    }

    /// Calls a callable and gives it up.
    pub(super) fn invoke_once(
        &mut self,
        state: &mut State,
        ty: &Type,
        callable: Value,
        call: Invocation<'_>,
    ) -> Flow<Value> {
        if let Type::Closure(..) = ty
            && let (item, arguments, Type::Closure(..)) = self.closure(ty)?
        {
            return self.follow(
                state,
                item,
                &arguments,
                [vec![callable], call.values].concat(),
            );
        }
        let cell = self.allocate(state, callable);
        let located = Located::Memory(Pointer::to(cell, ty.clone()));
        let has_drop = usize::from(self.has_drop(ty));
        self.callables += has_drop;
        let result = self.invoke(state, ty, located, call);
        self.callables -= has_drop;
        let result = result?;
        let callable = state.cells.remove(&cell).unwrap_or(Value::Moved);
        self.drop_value(state, &callable, ty)?;
        Ok(result)
    }

    /// Calls a callable where it lies.
    pub(super) fn invoke(
        &mut self,
        state: &mut State,
        ty: &Type,
        callable: Located,
        call: Invocation<'_>,
    ) -> Flow<Value> {
        match ty {
            Type::Reference(_, target) => {
                let callable = Located::behind(&callable.read(state)?)?;
                self.invoke(state, target, callable, call)
            }
            Type::Function(_) => {
                let site = self.site_of(ty.clone(), call.inputs.to_vec(), call.output.clone());
                self.call(state, &site, call.values)
            }
            _ => {
                let (item, arguments, receiver) = self.closure(ty)?;
                let captures = match receiver {
                    Type::Reference(Mutability::Mutable, _) => {
                        callable.borrow_mutably(ty.clone())?
                    }
                    Type::Reference(..) => callable.borrow(state)?,
                    _ => return Err(self.unmodelled()),
                };
                self.follow(
                    state,
                    item,
                    &arguments,
                    [vec![captures], call.values].concat(),
                )
            }
        }
    }

    /// A closure's body and arguments, and the type by which it takes its captures.
    fn closure(&mut self, ty: &Type) -> Flow<(Item<'p>, Vec<Type>, Type)> {
        let Type::Closure(name, arguments) = ty else {
            return Err(self.unmodelled());
        };
        let item = self.typing.index.function(name);
        let item = item.filter(|it| it.function.kind == FunctionKind::Closure);
        let item = item.ok_or_else(|| self.unmodelled())?;
        let receiver = self.instance(item, arguments)?.locals.get(1).cloned();
        Ok((
            item,
            arguments.clone(),
            receiver.ok_or_else(|| self.unmodelled())?.0,
        ))
    }
}

/// The arguments of a call of a closure or function value.
pub(super) struct Invocation<'a> {
    pub inputs: &'a [Type],
    pub values: Vec<Value>,
    pub output: &'a Type,
}

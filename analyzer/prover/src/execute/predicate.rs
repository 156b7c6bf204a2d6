//! Evaluates checkers and definitions.

use orhalt_ir::{Mutability, Name, Path, Predicate, TraitRef, Type};

use super::call::Invocation;
use super::place::Located;
use super::pure::UNSIGNED;
use super::variables::{Typed, Variables};
use super::{Event, EventKind, Flow, Machine, Stop};
use crate::index::Item;
use crate::memory::{Fault, State, Step, Value};
use crate::term::Term;
use crate::typing::{Bindings, Callee, Signature};

/// What comes of evaluating a predicate in some state.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// It returns and says yes, as a condition on top of that state's path.
    pub holds: Term,
    /// It returns and says no.
    pub fails: Term,
    /// All else that it may do. These conditions include the path.
    pub events: Vec<Event>,
    /// The switches of the sign-offs that make its calls pure.
    pure: Term,
}

/// In which capacity a predicate is evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Capacity {
    /// As what an obligation means: on the variables themselves, and failing on overflow.
    Meaning,
    /// As the runtime runs it: on what it kept, with the profile's arithmetic.
    Check,
}

impl Judgement {
    /// What may be assumed once the check has passed: nothing, if it can pass with an effect.
    pub fn lemma(&self) -> Term {
        match self.effect() {
            Some(_) => Term::TRUE,
            None => self.pure.implies(self.holds),
        }
    }

    /// Unknown code that it may run, and still say yes.
    pub fn effect(&self) -> Option<&Event> {
        let is_unknown = |it: &&Event| it.kind == EventKind::Unknown && it.cause.code != UNSIGNED;
        let mut unknown = self.events.iter().filter(is_unknown);
        unknown.find(|it| it.condition & self.holds != Term::FALSE)
    }
}

impl<'p> Machine<'_, 'p> {
    pub(super) fn judge(
        &mut self,
        state: &State,
        variables: &Variables<'p>,
        predicate: &'p Predicate,
        capacity: Capacity,
    ) -> Judgement {
        let (first_event, mode, mut inside) = (self.trace.events.len(), self.mode, state.clone());
        self.mode.overflow_panics |= capacity == Capacity::Meaning;
        let was_guarding = self.is_guarding;
        self.is_guarding |= variables.item.is_writer() || variables.is_of_struct;
        let first_call = self.functions.signoffs.len();
        self.predicates += 1;
        let truth = self.truth(&mut inside, variables, predicate, capacity);
        self.predicates -= 1;
        (self.mode, self.is_guarding) = (mode, was_guarding);
        let (holds, fails) = match truth {
            Ok(truth) => {
                let returns = inside.path.since(state.path.conditions.len());
                (returns & truth, returns & !truth)
            }
            Err(Stop::Fault(Fault::Infeasible)) => (Term::FALSE, Term::FALSE),
            Err(stop) => {
                let mut cause = (*self.cause_of(stop.clone())).clone();
                if cause.message.is_empty() || matches!(stop, Stop::Fault(_)) {
                    cause.message =
                        "cannot analyse how this predicate gets its variables".to_owned();
                    cause.span = predicate.span.clone();
                }
                self.report(state, EventKind::Unknown, Term::TRUE, cause.into());
                (Term::TRUE, Term::FALSE)
            }
        };
        Judgement {
            holds,
            fails,
            events: self.trace.events.split_off(first_event),
            pure: Term::all(
                self.functions.signoffs[first_call..]
                    .iter()
                    .map(|it| it.term()),
            ),
        }
    }

    fn truth(
        &mut self,
        state: &mut State,
        variables: &Variables<'p>,
        predicate: &'p Predicate,
        capacity: Capacity,
    ) -> Flow<Term> {
        let scope = variables.scope_of(predicate);
        let (mut inputs, mut taken) = (Vec::new(), Vec::new());
        for input in &predicate.inputs {
            let kept = variables
                .kept(input)
                .filter(|_| capacity == Capacity::Check);
            inputs.push(match (kept, &input.snapshot) {
                (Some(kept), _) => kept.clone(),
                (None, Some(snapshot)) => {
                    let value =
                        self.snapshot(state, snapshot, scope, variables.value(input, state)?)?;
                    taken.extend((capacity == Capacity::Check).then(|| value.clone()));
                    value
                }
                (None, None) => variables.value(input, state)?,
            });
        }
        let answer = self.apply(state, &predicate.callable, scope, &inputs, true)?;
        for (value, ty) in &taken {
            self.drop_value(state, value, ty)?;
        }
        match answer {
            (Value::Enum(tag, variants), _) => {
                Ok(Value::plain_tag(tag, &variants).equals(Term::int(0)))
            }
            (value, _) => Ok(value.term()?),
        }
    }

    /// A path in a declaration gets its variable at run time, where no `Borrow` impl is known.
    pub(super) fn snapshot(
        &mut self,
        state: &mut State,
        function: &Type,
        scope: Option<&[Type]>,
        input: Typed,
    ) -> Flow<Typed> {
        let may_borrow = scope.is_some() || matches!(function, Type::Closure(..));
        self.apply(state, function, scope, &[input], may_borrow)
    }

    /// Calls a function, or a closure that captures nothing, with each input in the form that it
    /// asks for. Without a scope, its type parameters are inferred.
    fn apply(
        &mut self,
        state: &mut State,
        callable: &Type,
        scope: Option<&[Type]>,
        inputs: &[Typed],
        may_borrow: bool,
    ) -> Flow<Typed> {
        let callable = scope.map_or(callable.clone(), |it| self.typing.instantiate(callable, it));
        let (item, given) = self
            .item_of(&callable, inputs)
            .ok_or_else(|| self.unmodelled())?;
        let mut bindings = Bindings::trusting(item.function.generics.parameters.len());
        for (slot, ty) in bindings.found.iter_mut().zip(given) {
            let is_open = scope.is_none() && ty.contains(&|it| matches!(it, Type::Parameter(..)));
            *slot = (!is_open).then_some(ty);
        }
        let body = match &item.function.body {
            Ok(body) => body,
            Err(_) => {
                return Err(self
                    .instance(item, &[])
                    .err()
                    .unwrap_or_else(|| self.unmodelled()));
            }
        };
        let is_closure = matches!(callable, Type::Closure(..));
        let parameters = &body.parameters()[usize::from(is_closure)..];
        if parameters.len() != inputs.len() {
            return Err(self.unmodelled());
        }
        let mut values = Vec::new();
        for (parameter, input) in parameters.iter().zip(inputs) {
            values.push(self.adapt(state, input, &parameter.ty, &mut bindings, may_borrow)?);
        }
        let arguments = bindings.arguments();
        let instantiate = |ty: &Type| self.typing.instantiate(ty, &arguments);
        let types: Vec<Type> = parameters.iter().map(|it| instantiate(&it.ty)).collect();
        let output = instantiate(body.result_type());
        let name = item.function.name.clone();
        let value = if is_closure {
            let closure = Type::Closure(name, arguments);
            self.typing.note_captures(closure.clone(), Vec::new());
            let call = Invocation {
                inputs: &types,
                values,
                output: &output,
            };
            self.invoke_once(state, &closure, Value::unit(), call)?
        } else {
            let function = Type::Function(Path::Item(name, arguments.clone()).into());
            let mut site = self.site_of(function, types, output.clone());
            site.callee = Callee::Item(item, arguments);
            self.call(state, &site, values)?
        };
        Ok((state.freeze(&value)?, output))
    }

    fn item_of(&self, callable: &Type, inputs: &[Typed]) -> Option<(Item<'p>, Vec<Type>)> {
        let path = match callable {
            Type::Closure(name, arguments) => {
                return Some((self.typing.index.function(name)?, arguments.clone()));
            }
            Type::Function(path) => path,
            _ => return None,
        };
        let by_reference = inputs.iter().map(|(_, ty)| ty.clone().shared()).collect();
        let by_value = inputs.iter().map(|(_, ty)| ty.clone()).collect();
        let slice = |ty: &Type| Type::Slice(self.typing.element(ty).unwrap_or(Type::Never).into());
        let as_slices = inputs.iter().map(|(_, ty)| slice(ty).shared()).collect();
        [by_reference, by_value, as_slices]
            .into_iter()
            .find_map(|inputs: Vec<Type>| {
                let signature = Signature {
                    inputs: &inputs,
                    output: None,
                };
                match self.typing.callee(path, signature) {
                    Callee::Item(item, arguments) => Some((item, arguments)),
                    _ => None,
                }
            })
    }

    /// The value for a parameter: a reference to the variable, a copy of it, or what it borrows as.
    fn adapt(
        &mut self,
        state: &mut State,
        input: &Typed,
        wanted: &Type,
        bindings: &mut Bindings,
        may_borrow: bool,
    ) -> Flow<Value> {
        let (value, ty) = input;
        let mut forms = vec![(value.clone().shared(), ty.clone().shared()), input.clone()];
        if let Some(element) = self.typing.element(ty).filter(|_| *ty != Type::Str) {
            forms.push((value.clone().shared(), Type::Slice(element.into()).shared()));
        }
        if ty.arguments_of("std::string::String").is_some() {
            forms.push((value.part(Step::Field(0))?.shared(), Type::Str.shared()));
        }
        match (ty, ty.pointee()) {
            (Type::Reference(Mutability::Mutable, _), Some(target)) => {
                forms.push((
                    Located::behind(value)?.borrow(state)?,
                    target.clone().shared(),
                ));
            }
            (Type::Adt(..), Some(target)) => {
                forms.push((value.part(Step::Unbox)?.shared(), target.clone().shared()))
            }
            _ => {}
        }
        // A bare type parameter is the variable's own type.
        let skipped = usize::from(matches!(wanted, Type::Parameter(..)));
        for (value, ty) in forms.into_iter().skip(skipped) {
            let mut attempt = bindings.clone();
            if attempt.matches(wanted, &ty) {
                *bindings = attempt;
                return Ok(value);
            }
        }
        let wanted = self.typing.instantiate(wanted, &bindings.arguments());
        let (Type::Reference(Mutability::Shared, target), true) = (&wanted, may_borrow) else {
            return Err(self.unmodelled());
        };
        let owner = TraitRef {
            name: Name::new("std::borrow::Borrow"),
            arguments: vec![ty.clone(), (**target).clone()],
        };
        let function = Type::Function(Path::Trait(owner, "borrow".into(), Vec::new()).into());
        let site = self.site_of(function, vec![ty.clone().shared()], wanted.clone());
        self.call(state, &site, vec![value.clone().shared()])
    }
}

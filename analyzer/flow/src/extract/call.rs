//! Decides how each call is run: by its body, by a model, or as code that is not known.

use std::rc::Rc;

use orhalt_ir::{Operand, Path, Place, Type};
use orhalt_prover::index::Item;
use orhalt_prover::typing::{Bindings, Callee, Signature};

use super::body::Frame;
use super::machine::{Machine, Outcome, Returns, Run, Stop};

use super::reach::{Use, is_runtime};
use super::state::State;
use super::value::Value;

/// The most work for a call that could be skipped instead.
const MOST_WORK_ASIDE: usize = 20_000;

/// The modules of the models that are always followed.
const SMALL_MODELS: [&str; 13] = [
    "bool",
    "borrow",
    "boxed",
    "convert",
    "default",
    "hint",
    "intrinsics",
    "marker",
    "mem",
    "model",
    "ops",
    "option",
    "result",
];

/// Those that are followed when something is known of the arguments.
const LARGE_MODELS: [&str; 8] = [
    "array", "clone", "cmp", "integer", "iter", "slice", "support", "vec",
];

/// A call, with its types.
pub struct Site<'p> {
    pub function: Type,
    /// The path of the function, or of the trait and then the method.
    pub name: String,
    pub inputs: Vec<Type>,
    pub output: Type,
    callee: Callee<'p>,
}

fn module<'p>(model: Item<'p>) -> &'p str {
    let name = model.function.name.as_str();
    name.split("::").nth(1).unwrap_or_default()
}

/// The type without its texts for messages, which differ between mentions of it.
fn unlabelled(ty: &Type) -> Type {
    match ty {
        Type::Dyn(_) => Type::Dyn("dyn _".into()),
        Type::FunctionPointer(_) => Type::FunctionPointer("fn(..)".into()),
        _ => ty.map(&mut unlabelled),
    }
}

fn is_unknown(state: &State, value: &Value) -> bool {
    match value {
        Value::Shared(target) => is_unknown(state, target),
        Value::Pointer(pointer) => state.get(pointer).is_none_or(|it| is_unknown(state, it)),
        _ => matches!(value, Value::Symbol(_)),
    }
}

impl<'p> Machine<'p> {
    pub fn site(&self, function: Type, inputs: Vec<Type>, output: Type) -> Site<'p> {
        let (function, output) = (unlabelled(&function), unlabelled(&output));
        let inputs = Vec::from_iter(inputs.iter().map(unlabelled));
        let signature = Signature {
            inputs: &inputs,
            output: Some(&output),
        };
        let (name, callee) = match &function {
            Type::Function(path) => (
                match &**path {
                    Path::Item(name, _) => name.to_string(),
                    Path::Trait(owner, method, _) => format!("{}::{method}", owner.name),
                    _ => String::new(),
                },
                self.typing.callee(path, signature),
            ),
            _ => (String::new(), Callee::Unknown),
        };
        let callee = match callee {
            Callee::Named(..) => self.combinator(&name, signature).unwrap_or(callee),
            _ => callee,
        };
        Site {
            function,
            name,
            inputs,
            output,
            callee,
        }
    }

    /// The model of a method of `Option` or `Result` that is given a function of std. The prover
    /// cannot check its bounds then, but the compiler has.
    fn combinator(&self, name: &str, signature: Signature<'_>) -> Option<Callee<'p>> {
        let [model] = self.typing.index.models(name) else {
            return None;
        };
        let body = model.function.body.as_ref().ok()?;
        let inputs = Vec::from_iter(body.parameters().iter().map(|it| it.ty.clone()));
        let mut bindings = Bindings::trusting(model.function.generics.parameters.len());
        let fits = ["option", "result"].contains(&module(*model))
            && (signature.inputs.iter()).any(|it| matches!(it, Type::Function(_)))
            && bindings.match_all(&inputs, signature.inputs)
            && bindings.matches(body.result_type(), signature.output?)
            && !bindings.found.contains(&None);
        fits.then(|| Callee::Item(*model, bindings.arguments()))
    }

    pub fn site_at(
        &self,
        frame: &Frame<'p>,
        block: usize,
        function: &Operand,
        arguments: &[Operand],
        destination: &Place,
    ) -> Rc<Site<'p>> {
        let site = frame.instance.sites[block].get_or_init(|| {
            let inputs = arguments.iter().map(|it| self.operand_type(frame, it));
            let output = self.place_type(frame, destination);
            Rc::new(self.site(self.operand_type(frame, function), inputs.collect(), output))
        });
        site.clone()
    }

    pub fn may_follow(&self, item: Item<'p>) -> bool {
        match item.is_model() {
            true => SMALL_MODELS
                .iter()
                .chain(&LARGE_MODELS)
                .any(|it| *it == module(item)),
            false => !is_runtime(&item.function.name),
        }
    }

    fn is_in_model(&self) -> bool {
        self.stack.last().is_some_and(|it| it.0.item.is_model())
    }

    pub fn call(&mut self, mut run: Run, site: &Site<'p>, mut values: Vec<Value>) -> Returns {
        if site.name.starts_with("std::model::") {
            return self.primitive(run, site, &values);
        }
        if let Some(returns) = self.builtin(&mut run, site, &values)? {
            return Ok(returns);
        }
        match &site.callee {
            Callee::Item(item, arguments) if self.may_follow(*item) => match item.is_model() {
                true => self.call_model(run, site, *item, arguments, values),
                false => self.enter(run, *item, arguments, values),
            },
            Callee::Constructor(ty, variant) => {
                let value = match self.typing.adt(ty).map(|it| it.is_enum) {
                    Some(true) => Value::Variant(variant.clone(), values.into()),
                    Some(false) => Value::Fields(values.into()),
                    None => {
                        self.escape(&mut run.state, &values, &format!("a `{ty}`"))?;
                        self.fresh()
                    }
                };
                Ok(vec![(run, value)])
            }
            Callee::Callable(..) => {
                let (Some(tuple), [receiver, Type::Tuple(inputs)]) =
                    (values.pop(), &site.inputs[..])
                else {
                    return self.stuck("a call whose arguments could not be read");
                };
                let arguments = match tuple {
                    Value::Fields(arguments) => arguments.to_vec(),
                    _ => self.all_fresh(inputs.len()),
                };
                let inner = self.site(receiver.clone(), inputs.clone(), site.output.clone());
                self.call_value(run, values.remove(0), &inner, arguments)
            }
            _ => match self.dispatch(site, &mut values) {
                Some(known) => self.call(run, &known, values),
                // The models' iterators ask each other things that std's cannot answer.
                None if self.is_in_model() && site.name.starts_with("std::iter::") => {
                    self.stuck("an iterator without a model")
                }
                None => self.call_unknown(run, site, &values),
            },
        }
    }

    /// The method of the true type, if the receiver is a `dyn` value that is known.
    fn dispatch(&self, site: &Site<'p>, values: &mut [Value]) -> Option<Site<'p>> {
        let (Type::Function(path), Value::Erased(origin, receiver)) =
            (&site.function, values.first()?)
        else {
            return None;
        };
        let Path::Trait(owner, method, own) = &**path else {
            return None;
        };
        let is_virtual = matches!(owner.arguments.first()?, Type::Dyn(_))
            && matches!(site.inputs.first()?.pointee()?, Type::Dyn(_))
            && self.reach.is_own_trait(&owner.name)
            && self.reach.candidates(owner, method, own).is_empty();
        is_virtual.then_some(())?;
        let (mut owner, mut inputs) = (owner.clone(), site.inputs.clone());
        owner.arguments[0] = origin.ty.clone();
        inputs[0] = inputs[0].map(&mut |_| origin.ty.clone());
        values[0] = (**receiver).clone();
        let function = Type::Function(Path::Trait(owner, method.clone(), own.clone()).into());
        Some(self.site(function, inputs, site.output.clone()))
    }

    /// Tries to follow a call. If that fails, nothing of the attempt is left.
    fn attempt(
        &mut self,
        is_optional: bool,
        work: impl FnOnce(&mut Self) -> Returns,
    ) -> Outcome<Returns> {
        let (checkpoint, limit) = (self.checkpoint(), self.work + MOST_WORK_ASIDE);
        let deadline = self.context.deadline.or(is_optional.then_some(limit));
        match self.within(|it| it.deadline = deadline, work) {
            Err(Stop::Exhausted) => Err(Stop::Exhausted),
            Err(stuck) => {
                self.roll_back(checkpoint);
                self.spend(0).map(|()| Err(stuck))
            }
            returns => Ok(returns),
        }
    }

    fn call_model(
        &mut self,
        run: Run,
        site: &Site<'p>,
        item: Item<'p>,
        arguments: &[Type],
        values: Vec<Value>,
    ) -> Returns {
        // A model stands or falls as a whole.
        if self.is_in_model() {
            return self.run_model(run, site, item, arguments, values);
        }
        let matters = self.reach.matters(Use::Call(site.function.clone()));
        let is_small = SMALL_MODELS.contains(&module(item));
        let is_blind = !values.is_empty() && values.iter().all(|it| is_unknown(&run.state, it));
        if matters || is_small || !is_blind {
            let is_optional = !matters && values.iter().all(|it| !it.is_tracked());
            let followed = self.attempt(is_optional, |this| {
                this.run_model(run.clone(), site, item, arguments, values.clone())
            })?;
            if followed.is_ok() {
                return followed;
            }
        }
        self.call_unknown(run, site, &values)
    }

    /// Calls a function of the workspace.
    pub fn enter(
        &mut self,
        run: Run,
        item: Item<'p>,
        arguments: &[Type],
        values: Vec<Value>,
    ) -> Returns {
        if item.is_model() {
            let instance = self.instance(item, arguments)?;
            return self.run(run, &instance, values);
        }
        match item.is_annotated() {
            true => self.call_annotated(run, item, arguments, values),
            false => self.call_body(run, item, arguments, values),
        }
    }

    pub fn call_body(
        &mut self,
        run: Run,
        item: Item<'p>,
        arguments: &[Type],
        values: Vec<Value>,
    ) -> Returns {
        let instance = self.instance(item, arguments)?;
        let effects =
            (self.reach).effects(Use::Body(item.function.name.clone(), arguments.to_vec()));
        let is_active = self.stack.iter().any(|it| Rc::ptr_eq(&it.0, &instance));
        match (effects.matters, is_active) {
            (true, true) => return self.recur(run, &instance, &values),
            (true, false) => return self.run(run, &instance, values),
            (false, _) => {}
        }
        let is_data = values.iter().all(Value::is_data);
        let is_idle = is_data && instance.locals[0] == Type::UNIT && !self.must_unwind(&run.state);
        let is_tracked = !is_data && self.leads_to_tracked(&run.state, &values);
        let is_known = |it: &Value| !it.any(&mut |it| matches!(it, Value::Symbol(_)));
        let is_apart = !self.may_exit(effects) && self.context.probed.is_none();
        if is_active || is_idle || (instance.is_hopeless.get() && !is_tracked) {
            // It is skipped.
        } else if is_data && values.iter().all(is_known) && is_apart {
            if let Some(pure) = self
                .pure(item, arguments, &values)?
                .filter(|it| !it.has_events)
            {
                return Ok(self.replay(&run, &pure));
            }
        } else {
            let follow = |this: &mut Self| this.run(run.clone(), &instance, values.clone());
            match self.attempt(!is_tracked, follow)? {
                Err(_) if !is_tracked => instance.is_hopeless.set(true),
                followed => return followed,
            }
        }
        self.skip(run, effects, &values, &format!("`{}`", item.function.path))
    }

    /// Like [`Self::attempt`], for a call that is remembered.
    pub fn attempt_alone(&mut self, work: impl FnOnce(&mut Self) -> Returns) -> Outcome<Returns> {
        self.within(
            |it| *it = Default::default(),
            |this| this.attempt(true, work),
        )
    }

    pub fn leads_to_tracked(&self, state: &State, values: &[Value]) -> bool {
        values.iter().any(|value| {
            value.is_tracked()
                || value.any(&mut |it| match it {
                    Value::Pointer(pointer) => (state.get(pointer))
                        .is_some_and(|it| self.leads_to_tracked(state, std::slice::from_ref(it))),
                    _ => false,
                })
        })
    }
}

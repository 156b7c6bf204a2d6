//! Finds the function that a call runs, and the model that stands for a function of std.

use std::sync::Arc;

use orhalt_ir::{IntType, Name, Path, TraitRef, Type};

use super::traits::is_call_trait;
use super::{Bindings, Typing};
use crate::index::Item;

/// What a call runs.
#[derive(Clone)]
pub enum Callee<'p> {
    Item(Item<'p>, Vec<Type>),
    /// A function whose meaning the prover has built in, if it has any.
    Named(Name, Vec<Type>),
    /// A method of an `Fn` trait, and whether it takes the callable by value.
    Callable(Type, bool),
    Constructor(Type, Arc<str>),
    /// `clone` on a function.
    Copy,
    /// `clone` on a closure with captures of these types. It clones each, even if all are `Copy`.
    CloneCaptures(Vec<Type>),
    Unknown,
}

/// The types at a call.
#[derive(Clone, Copy)]
pub struct Signature<'a> {
    pub inputs: &'a [Type],
    pub output: Option<&'a Type>,
}

impl<'p> Typing<'p> {
    /// What a path whose types are instantiated refers to.
    pub fn callee(&self, path: &Path, signature: Signature<'_>) -> Callee<'p> {
        match path {
            Path::Item(name, arguments) => self.item(name, arguments, signature),
            Path::Trait(owner, item, own) => self.method(owner, item, own, signature),
            Path::Constructor(ty, variant) => {
                Some(Callee::Constructor(ty.clone(), variant.clone()))
            }
            Path::Unknown(_) => None,
        }
        .unwrap_or(Callee::Unknown)
    }

    fn item(&self, name: &Name, given: &[Type], signature: Signature<'_>) -> Option<Callee<'p>> {
        let named = || Some(Callee::Named(name.clone(), given.to_vec()));
        let text = name.as_str();
        if text.starts_with("std::model::") {
            return named();
        }
        let Some(path) = text.strip_prefix("std::") else {
            let Some(item) = self.index.function(name) else {
                return named();
            };
            return Some(Callee::Item(item, given.to_vec()));
        };
        let find = |path: &str, given: &[Type]| {
            let mut models = self.index.models(path).iter();
            models.find_map(|model| self.infer(*model, &[], given, signature))
        };
        let for_any_width = || {
            let (owner, item) = path.split_once("::")?;
            let (module, ty) = match owner {
                "f32" => ("float", Type::Float(32)),
                "f64" => ("float", Type::Float(64)),
                _ => ("integer", Type::Int(IntType::from_name(owner)?)),
            };
            find(&format!("std::{module}::{item}"), &[&[ty], given].concat())
        };
        find(text, given).or_else(for_any_width).or_else(named)
    }

    fn method(
        &self,
        owner: &TraitRef,
        method: &str,
        own: &[Type],
        signature: Signature<'_>,
    ) -> Option<Callee<'p>> {
        let receiver = owner.arguments.first()?;
        if is_call_trait(owner.name.as_str()) {
            return Some(Callee::Callable(receiver.clone(), method == "call_once"));
        }
        let is_clone = owner.name.as_str() == "std::clone::Clone" && method == "clone";
        match receiver {
            Type::Function(_) | Type::FunctionPointer(_) if is_clone => return Some(Callee::Copy),
            Type::Closure(..) if is_clone => {
                return self.fields(receiver, 0).map(Callee::CloneCaptures);
            }
            _ => {}
        }
        let (found, arguments) = self.select(owner, 0)?;
        let (name, outer) = match found.functions.get(method) {
            Some(name) => (name, &arguments),
            None => {
                let defaults = &self.index.trait_named(&owner.name)?.defaults;
                (defaults.get(method)?, &owner.arguments)
            }
        };
        let item = self.index.function(name)?;
        if item.is_model() {
            return self.infer(item, outer, own, signature);
        }
        Some(Callee::Item(item, [outer, own].concat()))
    }

    /// The model with its arguments, if it fits. A model's parameters need not be those of std, so
    /// the types of the call count before the arguments that the call gives.
    fn infer(
        &self,
        model: Item<'p>,
        outer: &[Type],
        given: &[Type],
        signature: Signature<'_>,
    ) -> Option<Callee<'p>> {
        let (generics, body) = (&model.function.generics, model.function.body.as_ref().ok()?);
        let mut bindings = Bindings::trusting(generics.parameters.len());
        for (slot, known) in bindings.found.iter_mut().zip(outer) {
            *slot = Some(known.clone());
        }
        let inputs: Vec<Type> = body.parameters().iter().map(|it| it.ty.clone()).collect();
        let fits = bindings.match_all(&inputs, signature.inputs)
            && signature.output.is_none_or(|output| {
                *body.result_type() == Type::Never || bindings.matches(body.result_type(), output)
            });
        if !fits {
            return None;
        }
        let bounds = &generics.bounds;
        if bindings.found.contains(&None) {
            self.satisfy(bounds, &mut bindings, false, 0);
            for (slot, known) in bindings.found.iter_mut().skip(outer.len()).zip(given) {
                slot.get_or_insert_with(|| known.clone());
            }
        }
        let holds = self.satisfy(bounds, &mut bindings, false, 0);
        holds.then(|| Callee::Item(model, bindings.arguments()))
    }
}

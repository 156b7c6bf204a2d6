//! Chooses impls. Coherence allows one impl for given types, so one whose bounds hold is the one.

use orhalt_ir::{Bound, Impl, Mutability, Name, Path, TraitRef, Type};

use super::{Bindings, Callee, DEEPEST, Signature, Typing, is_definite};

pub(super) fn is_call_trait(name: &str) -> bool {
    matches!(
        name,
        "std::ops::Fn" | "std::ops::FnMut" | "std::ops::FnOnce"
    )
}

impl<'p> Typing<'p> {
    /// The impl of a trait that the type is known to have, with its arguments.
    pub(super) fn select(&self, goal: &TraitRef, depth: usize) -> Option<(&'p Impl, Vec<Type>)> {
        self.search(goal, depth, true)
    }

    /// Unless an impl `must_exist`, only one whose bounds are known to hold.
    fn search(
        &self,
        goal: &TraitRef,
        depth: usize,
        must_exist: bool,
    ) -> Option<(&'p Impl, Vec<Type>)> {
        if depth > DEEPEST {
            return None;
        }
        let candidates = self.index.impls(goal.name.as_str());
        let mut near = Vec::new();
        for &candidate in candidates {
            let mut bindings = Bindings::strict(candidate.generics.parameters.len());
            if !bindings.match_all(&candidate.implements.arguments, &goal.arguments) {
                continue;
            }
            let is_blanket = is_blanket(&candidate.implements.arguments);
            let holds = self.satisfy(&candidate.generics.bounds, &mut bindings, is_blanket, depth);
            if holds || (must_exist && candidate.derived && !has_rival(candidate, candidates)) {
                return Some((candidate, bindings.arguments()));
            }
            near.push((candidate, bindings.arguments()));
        }
        // The compiler found an impl. If every impl is in sight and only one fits, it is that one.
        let is_plain = |ty: &Type| is_definite(ty) && !ty.contains(&is_projection);
        let is_closed = !goal.name.is_std()
            && self.index.trait_named(&goal.name).is_some()
            && (goal.arguments.iter())
                .all(|ty| is_plain(ty) && !ty.contains(&|it| matches!(it, Type::Parameter(..))))
            && (candidates.iter()).all(|it| it.implements.arguments.iter().all(is_plain));
        let only = near.pop().filter(|_| near.is_empty());
        only.filter(|(found, _)| {
            is_closed && depth == 0 && !is_blanket(&found.implements.arguments)
        })
    }

    /// Whether the bounds are known to hold. Binds the parameters that only they determine.
    pub(super) fn satisfy(
        &self,
        bounds: &[Bound],
        bindings: &mut Bindings,
        needs_size: bool,
        depth: usize,
    ) -> bool {
        let mut waiting: Vec<&Bound> = bounds.iter().collect();
        let mut all_hold = true;
        while let Some(at) = (waiting.iter())
            .position(|bound| bound.required.arguments.iter().all(|ty| bindings.cover(ty)))
        {
            let bound = waiting.remove(at);
            let arguments = bindings.arguments();
            let instantiate = |ty: &Type| self.normalise(&ty.substitute(&arguments), depth + 1);
            let required = bound.required.map(&mut |ty| instantiate(ty));
            // Only a blanket impl can be told from another by whether a type has a size.
            let is_moot = !needs_size && required.name.as_str() == "std::marker::Sized";
            all_hold &= is_moot || self.holds(&required, depth + 1);
            for (item, pattern) in &bound.fixed {
                all_hold &= match self.associated(&required, item, depth + 1) {
                    Some(actual) if bindings.cover(pattern) => instantiate(pattern) == actual,
                    Some(actual) => bindings.matches(pattern, &actual),
                    None => false,
                };
            }
        }
        let is_size = |bound: &&Bound| bound.required.name.as_str() == "std::marker::Sized";
        all_hold && waiting.iter().all(is_size)
    }

    /// Whether the type is known to have the trait of this name, which has no parameters.
    pub fn implements(&self, ty: &Type, name: &str) -> bool {
        let goal = TraitRef {
            name: Name::new(name),
            arguments: vec![ty.clone()],
        };
        self.holds(&goal, 1)
    }

    /// Whether a compiler's `derive` wrote the impl of this trait.
    pub fn derives(&self, name: &str, arguments: &[Type]) -> bool {
        let goal = TraitRef {
            name: Name::new(name),
            arguments: arguments.to_vec(),
        };
        self.select(&goal, 1)
            .is_some_and(|(found, _)| found.derived)
    }

    fn holds(&self, goal: &TraitRef, depth: usize) -> bool {
        if let Some(known) = self.holding.borrow().get(goal) {
            return *known;
        }
        // A goal that needs itself does not hold.
        self.holding.borrow_mut().insert(goal.clone(), false);
        let holds = self.assumed.iter().any(|bound| bound.required == *goal)
            || self.is_built_in(goal, depth)
            || self.search(goal, depth, false).is_some();
        self.holding.borrow_mut().insert(goal.clone(), holds);
        holds
    }

    fn is_built_in(&self, goal: &TraitRef, depth: usize) -> bool {
        let Some(ty) = goal.arguments.first() else {
            return false;
        };
        let also = |ty: &Type| {
            let mut inner = goal.clone();
            inner.arguments[0] = ty.clone();
            self.holds(&inner, depth + 1)
        };
        match (goal.name.as_str(), ty) {
            ("std::marker::Sized", _) => self.has_size(ty),
            ("std::marker::Copy", Type::Tuple(items)) => items.iter().all(also),
            ("std::marker::Copy", Type::Array(item, _)) => also(item),
            ("std::marker::Copy", Type::Bool | Type::Char | Type::Int(_) | Type::Float(_)) => true,
            ("std::marker::Copy", Type::Reference(Mutability::Shared, _) | Type::Never) => true,
            ("std::marker::Copy" | "std::clone::Clone", _) => match ty {
                Type::Closure(..) => self.fields(ty, 0).is_some_and(|it| it.iter().all(also)),
                _ => matches!(ty, Type::Function(_) | Type::FunctionPointer(_)),
            },
            (name, Type::Reference(_, target)) if is_call_trait(name) => {
                also(target) || matches!(**target, Type::Parameter(..) | Type::Dyn(_))
            }
            (name, Type::Closure(..) | Type::Function(_) | Type::FunctionPointer(_)) => {
                is_call_trait(name)
            }
            (name, Type::Parameter(..)) if is_call_trait(name) => self.call_bound(goal).is_some(),
            _ => false,
        }
    }

    fn call_bound(&self, goal: &TraitRef) -> Option<&'p Bound> {
        self.assumed.iter().find(|bound| {
            is_call_trait(bound.required.name.as_str())
                && bound.required.arguments == goal.arguments
        })
    }

    /// The value of an associated type.
    pub(super) fn associated(&self, owner: &TraitRef, item: &str, depth: usize) -> Option<Type> {
        let assumed = match is_call_trait(owner.name.as_str()) {
            true => self.call_bound(owner),
            false => self.assumed.iter().find(|bound| bound.required == *owner),
        };
        if let Some(bound) = assumed {
            let fixed = bound.fixed.iter().find(|(name, _)| **name == *item);
            let path = || Path::Trait(owner.clone(), item.into(), Vec::new());
            return Some(fixed.map_or_else(|| Type::Associated(path().into()), |it| it.1.clone()));
        }
        if is_call_trait(owner.name.as_str()) {
            return self.call_result(owner.arguments.first()?, owner.arguments.get(1)?, depth);
        }
        let (found, arguments) = self.select(owner, depth)?;
        let ty = found.types.get(item)?.substitute(&arguments);
        Some(self.normalise(&ty, depth))
    }

    fn call_result(&self, callable: &Type, inputs: &Type, depth: usize) -> Option<Type> {
        let (item, arguments) = match (callable, inputs) {
            (Type::Reference(_, target), _) => return self.call_result(target, inputs, depth),
            (Type::Closure(name, arguments), _) => (self.index.function(name)?, arguments.clone()),
            (Type::Function(path), Type::Tuple(inputs)) => {
                let signature = Signature {
                    inputs,
                    output: None,
                };
                match self.callee(path, signature) {
                    Callee::Item(item, arguments) => (item, arguments),
                    Callee::Constructor(ty, _) => return Some(ty),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let result = item.function.body.as_ref().ok()?.result_type();
        Some(self.normalise(&result.substitute(&arguments), depth))
    }
}

fn is_projection(ty: &Type) -> bool {
    matches!(ty, Type::Associated(_) | Type::Computed(_))
}

/// Whether another impl may serve the type of a derive, for arguments that miss the derive's bounds.
fn has_rival(derived: &Impl, all: &[&Impl]) -> bool {
    let may_meet = |(own, other): (&Type, &Type)| match (own, other) {
        (Type::Adt(own, _), Type::Adt(other, _)) => own == other,
        _ => matches!(other, Type::Parameter(..) | Type::Unknown(_)) || is_projection(other),
    };
    all.iter()
        .filter(|it| !std::ptr::eq(**it, derived))
        .any(|other| {
            let own = derived.implements.arguments.iter();
            own.zip(&other.implements.arguments).all(may_meet)
        })
}

/// Whether an impl is for any type at all, or for any reference.
fn is_blanket(arguments: &[Type]) -> bool {
    arguments.first().is_none_or(|own| {
        let own = own.pointee().unwrap_or(own);
        matches!(own, Type::Parameter(..))
    })
}

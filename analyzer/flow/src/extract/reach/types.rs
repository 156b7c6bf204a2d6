//! What can be done with a type by code that does not know it.

use orhalt_ir::{Impl, Name, Path, TraitRef, Type};

use super::code::padded;
use super::{Reach, Step, Use, any_type, inside, is_runtime};

/// The beginnings of the types of std whose drop only drops values of their arguments.
const OWNERS: [&str; 29] = [
    "std::array::",
    "std::boxed::",
    "std::cell::",
    "std::collections::BTreeMap",
    "std::collections::BTreeSet",
    "std::collections::HashMap",
    "std::collections::HashSet",
    "std::collections::VecDeque",
    "std::iter::Chain",
    "std::iter::Cloned",
    "std::iter::Copied",
    "std::iter::Enumerate",
    "std::iter::Filter",
    "std::iter::Map",
    "std::iter::Rev",
    "std::iter::Skip",
    "std::iter::Take",
    "std::iter::Zip",
    "std::ops::",
    "std::option::",
    "std::rc::",
    "std::result::",
    "std::sync::Arc",
    "std::sync::Mutex",
    "std::sync::PoisonError",
    "std::sync::RwLock",
    "std::thread::JoinHandle",
    "std::vec::IntoIter",
    "std::vec::Vec",
];

/// Types of std that only borrow values of their arguments.
const BORROWERS: [&str; 5] = [
    "std::cell::Ref",
    "std::cell::RefMut",
    "std::sync::MutexGuard",
    "std::sync::RwLockReadGuard",
    "std::sync::RwLockWriteGuard",
];

/// Whether some arguments may make the pattern the target. Those that it finds go into `found`.
pub(super) fn may_match(pattern: &Type, target: &Type, found: &mut [Type]) -> bool {
    let is_vague = |ty: &Type| {
        matches!(
            ty,
            Type::Unknown(_) | Type::Associated(_) | Type::Computed(_) | Type::Parameter(..)
        )
    };
    match (pattern, target) {
        (Type::Parameter(at, _), _) => {
            if let Some(slot) = found.get_mut(*at as usize) {
                *slot = target.clone();
            }
            true
        }
        (_, Type::Unknown(_)) => {
            found.fill(target.clone());
            true
        }
        _ if is_vague(pattern) || is_vague(target) => true,
        (Type::Dyn(_), Type::Dyn(_)) | (Type::FunctionPointer(_), Type::FunctionPointer(_)) => true,
        (Type::Adt(one, _), Type::Adt(other, _)) if one != other => false,
        (Type::Adt(..), Type::Adt(..)) => may_match_all(&inside(pattern), &inside(target), found),
        _ => {
            let hollow = |ty: &Type| ty.map(&mut |_| Type::Never);
            hollow(pattern) == hollow(target)
                && may_match_all(&inside(pattern), &inside(target), found)
        }
    }
}

fn may_match_all(patterns: &[Type], targets: &[Type], found: &mut [Type]) -> bool {
    (patterns.iter().zip(targets)).all(|(pattern, target)| may_match(pattern, target, found))
}

/// Whether the type of the user's is somewhere in the pattern.
fn is_within(pattern: &Type, ty: &Type, found: &mut [Type]) -> bool {
    match pattern {
        Type::Unknown(_) | Type::Associated(_) => true,
        Type::Adt(..) | Type::Dyn(_) if may_match(pattern, ty, found) => true,
        _ => inside(pattern).iter().any(|it| is_within(it, ty, found)),
    }
}

/// Whether printing this type of std may do more than print values of its arguments. An iterator
/// over two sets is printed by running it, and the others hold values of associated types.
fn prints_more(name: &str) -> bool {
    name.contains("_set::") || name.starts_with("std::iter::") || name == "std::borrow::Cow"
}

fn open_arguments(found: &Impl) -> Vec<Type> {
    vec![any_type(); found.generics.parameters.len()]
}

/// Whether an impl's `Self` is a parameter that cannot be `dyn`.
fn is_for_sized(found: &Impl) -> bool {
    let own = &found.implements.arguments[..1];
    let mut bounds = found.generics.bounds.iter().map(|it| &it.required);
    bounds.any(|it| it.name.as_str() == "std::marker::Sized" && it.arguments == own)
}

impl Reach<'_> {
    pub fn is_own_trait(&self, name: &Name) -> bool {
        !name.is_std() && !is_runtime(name) && self.typing.index.trait_named(name).is_some()
    }

    /// The functions of the workspace that a trait's method may be, short of what a `dyn` hides.
    pub fn candidates(&self, goal: &TraitRef, method: &str, own: &[Type]) -> Vec<Use> {
        let is_dyn = matches!(goal.arguments.first(), Some(Type::Dyn(_)));
        let defaults = self.typing.index.trait_named(&goal.name);
        let default = defaults.and_then(|it| it.defaults.get(method));
        let impls = self.impls.iter();
        let impls = impls.filter(|it| it.implements.name == goal.name);
        let found = impls.filter_map(|found| {
            let mut arguments = open_arguments(found);
            let fits = may_match_all(&found.implements.arguments, &goal.arguments, &mut arguments);
            (fits && !(is_dyn && is_for_sized(found))).then_some(())?;
            let (name, outer) = match found.functions.get(method) {
                Some(name) => (name, &arguments),
                None => (default?, &goal.arguments),
            };
            Some(padded(self.own(name)?, [outer, own].concat()))
        });
        found.collect()
    }

    /// A function that outside code may call, and whose result it then has.
    pub(super) fn callback(&self, step: &mut Step, function: Use) {
        if let Use::Body(name, arguments) = &function
            && let Some(Ok(body)) = self.own(name).map(|it| &it.function.body)
        {
            let result = self.typing.instantiate(body.result_type(), arguments);
            step.next.push(Use::Hand(result));
        }
        step.next.push(function);
    }

    /// The orphan rule puts a type of the user's into the header of each impl of another's trait.
    fn impls_for(&self, step: &mut Step, ty: &Type, is_wanted: impl Fn(&Name) -> bool) {
        for found in self
            .impls
            .iter()
            .filter(|it| is_wanted(&it.implements.name))
        {
            let mut arguments = open_arguments(found);
            let mut header = found.implements.arguments.iter();
            if header.any(|it| is_within(it, ty, &mut arguments)) {
                self.members(step, found, &arguments);
            }
        }
    }

    fn members(&self, step: &mut Step, found: &Impl, arguments: &[Type]) {
        for item in found.functions.values().filter_map(|it| self.own(it)) {
            self.callback(step, padded(item, arguments.to_vec()));
        }
        let types = found.types.values();
        (step.next).extend(types.map(|it| Use::Hand(self.typing.instantiate(it, arguments))));
    }

    fn is_foreign(&self, name: &Name) -> bool {
        !name.is_std() && !is_runtime(name) && self.typing.index.adt(name).is_none()
    }

    pub(super) fn hand(&self, step: &mut Step, ty: &Type) {
        let is_outside = |name: &Name| !self.is_own_trait(name);
        match ty {
            Type::Unknown(_) => step.own.matters = true,
            Type::Computed(_) => {}
            Type::FunctionPointer(_) => step.own.is_indirect = true,
            Type::Dyn(_) => {
                step.own.is_indirect = true;
                self.impls_for(step, ty, is_outside);
            }
            Type::Closure(name, arguments) => {
                step.next.push(Use::Drop(ty.clone()));
                // To clone a closure clones what it owns.
                let captures = self.captures(ty).into_iter().flatten();
                let owned = captures.filter(|it| !matches!(it, Type::Reference(..)));
                step.next.extend(owned.map(Use::Hand));
                self.callback(step, Use::Body(name.clone(), arguments.clone()));
            }
            Type::Function(path) => match self.resolve(path) {
                Some((item, arguments)) => self.callback(step, padded(item, arguments)),
                None => step.next.push(Use::Call(ty.clone())),
            },
            Type::Associated(path) => {
                step.next.extend(inside(ty).into_iter().map(Use::Hand));
                if let Path::Trait(owner, ..) = &**path {
                    step.own.matters = self.is_own_trait(&owner.name) && !super::is_open(ty);
                }
            }
            Type::Adt(name, _) if !name.is_std() => {
                step.next.push(Use::Drop(ty.clone()));
                self.impls_for(step, ty, is_outside);
                if self.typing.index.adt(name).is_none() || is_runtime(name) {
                    step.own.runs_dependency = self.is_foreign(name);
                    step.next.extend(inside(ty).into_iter().map(Use::Hand));
                }
            }
            _ => step.next.extend(inside(ty).into_iter().map(Use::Hand)),
        }
    }

    pub(super) fn format(&self, step: &mut Step, ty: &Type) {
        match ty {
            Type::Adt(name, _) if self.is_foreign(name) => step.next.push(Use::Hand(ty.clone())),
            Type::Adt(name, _) if name.is_std() && prints_more(name.as_str()) => {
                step.next.push(Use::Hand(ty.clone()))
            }
            Type::Adt(name, _) if !name.is_std() => {
                self.impls_for(step, ty, |it| it.as_str().starts_with("std::fmt::"));
            }
            Type::Adt(..)
            | Type::Tuple(_)
            | Type::Array(..)
            | Type::Slice(_)
            | Type::Reference(..) => step.next.extend(inside(ty).into_iter().map(Use::Format)),
            _ => step.next.push(Use::Hand(ty.clone())),
        }
    }

    pub(super) fn erase(&self, step: &mut Step, ty: &Type) {
        step.next.push(Use::Hand(ty.clone()));
        if !matches!(ty, Type::Closure(..) | Type::Function(_)) {
            step.next.extend(inside(ty).into_iter().map(Use::Erase));
        }
        let impls = self.impls.iter();
        for found in impls.filter(|it| self.is_own_trait(&it.implements.name)) {
            let mut arguments = open_arguments(found);
            if !may_match(&found.implements.arguments[0], ty, &mut arguments) {
                continue;
            }
            self.members(step, found, &arguments);
            let mut real = |it: &Type| self.typing.instantiate(it, &arguments);
            let outer = found.implements.map(&mut real).arguments;
            let owner = self.typing.index.trait_named(&found.implements.name);
            let defaults = owner.iter().flat_map(|it| it.defaults.values());
            for item in defaults.filter_map(|it| self.own(it)) {
                self.callback(step, padded(item, outer.clone()));
            }
        }
    }

    pub(super) fn drop(&self, step: &mut Step, ty: &Type) {
        let captures = self.captures(ty);
        let parts = match ty {
            Type::Parameter(..) => return,
            _ if !self.typing.has_drop(ty) => return,
            Type::Dyn(_) => return step.own.is_indirect = true,
            Type::Closure(..) => captures,
            Type::Adt(name, _) if name.is_std() => {
                let name = name.as_str();
                step.own.is_indirect = name == "std::io::Error";
                if BORROWERS.contains(&name) {
                    return;
                }
                if !OWNERS.iter().any(|it| name.starts_with(it)) {
                    return step.next.push(Use::Hand(ty.clone()));
                }
                Some(inside(ty))
            }
            Type::Adt(name, _) => match self.typing.adt(ty).filter(|_| !is_runtime(name)) {
                Some(adt) => {
                    match self.typing.destructor(ty) {
                        Ok(found) => step.next.extend(found.map(|it| padded(it.0, it.1))),
                        Err(()) => step.own.matters = true,
                    }
                    let variants = 0..adt.variants.len();
                    let fields = variants.map(|at| self.typing.fields(ty, at));
                    fields.collect::<Option<Vec<_>>>().map(|it| it.concat())
                }
                None => return step.next.push(Use::Hand(ty.clone())),
            },
            Type::Associated(_) => return step.next.push(Use::Hand(ty.clone())),
            Type::Unknown(_) => None,
            _ => Some(inside(ty)),
        };
        match parts {
            Some(parts) => step.next.extend(parts.into_iter().map(Use::Drop)),
            None => step.own.matters = true,
        }
    }
}

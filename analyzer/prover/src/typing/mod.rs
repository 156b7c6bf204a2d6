//! Answers questions about types: which function a call runs, what a value is made of, and what
//! dropping it does. Whatever is not certain is unknown.

mod callee;
mod closure;
mod layout;
mod pattern;
mod traits;

use std::cell::RefCell;

use orhalt_ir::{Bound, Path, TraitRef, Type};
use rustc_hash::FxHashMap;

pub use callee::{Callee, Signature};
pub use pattern::Bindings;

use crate::index::Index;

/// The deepest that one question about traits may lead to others.
const DEEPEST: usize = 32;

/// The types of a program, as seen from one function. Its type parameters stay as they are.
pub struct Typing<'p> {
    pub index: &'p Index<'p>,
    /// What that function may assume of its type parameters.
    assumed: &'p [Bound],
    normal: RefCell<FxHashMap<Type, Type>>,
    holding: RefCell<FxHashMap<TraitRef, bool>>,
    plain: RefCell<FxHashMap<(Type, &'static str), bool>>,
    captures: RefCell<FxHashMap<Type, Vec<Type>>>,
}

impl<'p> Typing<'p> {
    pub fn new(index: &'p Index<'p>, assumed: &'p [Bound]) -> Self {
        Self {
            index,
            assumed,
            normal: RefCell::default(),
            holding: RefCell::default(),
            plain: RefCell::default(),
            captures: RefCell::default(),
        }
    }

    /// The type under the arguments, with associated types resolved where that is possible.
    pub fn instantiate(&self, ty: &Type, arguments: &[Type]) -> Type {
        match ty {
            Type::Bool | Type::Char | Type::Int(_) => ty.clone(),
            _ => self.normalise(&ty.substitute(arguments), 0),
        }
    }

    fn normalise(&self, ty: &Type, depth: usize) -> Type {
        if let Some(known) = self.normal.borrow().get(ty) {
            return known.clone();
        }
        let inside = ty.map(&mut |inner| self.normalise(inner, depth));
        let normal = match &inside {
            Type::Adt(name, arguments) if pattern::carrier(name).is_some() => {
                arguments.first().cloned()
            }
            Type::Associated(path) if depth < DEEPEST => match &**path {
                Path::Trait(owner, item, own) if own.is_empty() => {
                    self.associated(owner, item, depth + 1)
                }
                _ => None,
            },
            _ => None,
        };
        let normal = normal.unwrap_or(inside);
        self.normal.borrow_mut().insert(ty.clone(), normal.clone());
        normal
    }

    /// Notes the types of what a closure captures, which its own type does not tell.
    pub fn note_captures(&self, closure: Type, captures: Vec<Type>) {
        self.captures.borrow_mut().insert(closure, captures);
    }
}

/// Whether the type is known well enough to equal another that is written alike.
pub fn is_definite(ty: &Type) -> bool {
    !ty.contains(&|part| match part {
        Type::Function(path) | Type::Computed(path) | Type::Associated(path) => {
            matches!(**path, Path::Unknown(_))
        }
        _ => matches!(
            part,
            Type::Unknown(_) | Type::Dyn(_) | Type::FunctionPointer(_)
        ),
    })
}

//! What one must know of an item to read a use of it, in its own crate or in another.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use orhalt_ir::{Name, Path, TraitRef, Type};
use serde::{Deserialize, Serialize};

/// The shapes of items, by name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub shapes: BTreeMap<Name, Shape>,
    /// The last segment of the struct or enum that each impl is for, by the impl's definition.
    pub impl_types: BTreeMap<String, String>,
    /// The type behind each `impl Trait` result, by that one's definition.
    pub hidden: BTreeMap<String, Type>,
}

/// A type, alias or trait, in terms of its own parameters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shape {
    /// The default of each parameter.
    pub defaults: Vec<Option<Type>>,
    /// What an alias stands for.
    pub expansion: Option<Type>,
    /// A trait's own associated types.
    pub associated: Vec<Arc<str>>,
    pub supertraits: Vec<TraitRef>,
    pub is_union: bool,
}

const OPERATORS: [&str; 10] = [
    "Add", "Sub", "Mul", "Div", "Rem", "BitAnd", "BitOr", "BitXor", "Shl", "Shr",
];

/// Traits of std whose one parameter defaults to `Self`, beside the operators.
const DEFAULT_TO_SELF: &[&str] = &[
    "cmp::PartialEq",
    "cmp::PartialOrd",
    "iter::Product",
    "iter::Sum",
];

const ASSOCIATED: &[(&str, &str)] = &[
    ("borrow::ToOwned", "Owned"),
    ("convert::TryFrom", "Error"),
    ("convert::TryInto", "Error"),
    ("future::Future", "Output"),
    ("hash::BuildHasher", "Hasher"),
    ("iter::IntoIterator", "IntoIter"),
    ("iter::IntoIterator", "Item"),
    ("iter::Iterator", "Item"),
    ("ops::Deref", "Target"),
    ("ops::FnOnce", "Output"),
    ("ops::Index", "Output"),
    ("ops::Neg", "Output"),
    ("ops::Not", "Output"),
    ("ops::Try", "Output"),
    ("ops::Try", "Residual"),
    ("slice::SliceIndex", "Output"),
    ("str::FromStr", "Err"),
];

/// A trait, a supertrait that takes the same arguments, and how many those are.
const SUPERTRAITS: &[(&str, &str, u32)] = &[
    ("iter::DoubleEndedIterator", "iter::Iterator", 1),
    ("iter::ExactSizeIterator", "iter::Iterator", 1),
    ("iter::FusedIterator", "iter::Iterator", 1),
    ("ops::DerefMut", "ops::Deref", 1),
    ("ops::Fn", "ops::FnOnce", 2),
    ("ops::FnMut", "ops::FnOnce", 2),
    ("ops::IndexMut", "ops::Index", 2),
];

fn std_name(path: &str) -> Name {
    Name::new(format!("std::{path}"))
}

fn parameter(position: u32) -> Type {
    Type::Parameter(position, "_".into())
}

impl Outline {
    fn std_shape(&mut self, path: &str) -> &mut Shape {
        self.shapes.entry(std_name(path)).or_default()
    }

    /// The items of std whose uses can leave something out.
    pub fn of_std() -> Self {
        let mut outline = Self::default();
        let to_self = || vec![None, Some(parameter(0))];
        for operator in OPERATORS {
            outline
                .std_shape(&format!("ops::{operator}Assign"))
                .defaults = to_self();
            let shape = outline.std_shape(&format!("ops::{operator}"));
            shape.defaults = to_self();
            shape.associated.push("Output".into());
        }
        for path in DEFAULT_TO_SELF {
            outline.std_shape(path).defaults = to_self();
        }
        for (path, name) in ASSOCIATED {
            outline.std_shape(path).associated.push((*name).into());
        }
        for (path, parent, count) in SUPERTRAITS {
            outline.std_shape(path).supertraits.push(TraitRef {
                name: std_name(parent),
                arguments: (0..*count).map(parameter).collect(),
            });
        }
        let tried = TraitRef {
            name: std_name("ops::Try"),
            arguments: vec![parameter(0)],
        };
        let residual = Type::Associated(Path::Trait(tried, "Residual".into(), Vec::new()).into());
        outline.std_shape("ops::FromResidual").defaults = vec![None, Some(residual)];
        outline.std_shape("ops::ControlFlow").defaults = vec![None, Some(Type::UNIT)];
        for path in ["cell::LazyCell", "sync::LazyLock"] {
            let maker = Type::FunctionPointer("fn() -> _".into());
            outline.std_shape(path).defaults = vec![None, Some(maker)];
        }
        outline.std_shape("mem::MaybeUninit").is_union = true;
        outline.add_std_aliases();
        outline
    }

    fn add_std_aliases(&mut self) {
        let adt = |path: &str, arguments| Type::Adt(std_name(path), arguments);
        for (module, value) in [("fmt", Type::UNIT), ("io", parameter(0))] {
            let error = adt(&format!("{module}::Error"), Vec::new());
            self.std_shape(&format!("{module}::Result")).expansion =
                Some(adt("result::Result", vec![value, error]));
        }
        for width in ["8", "16", "32", "64", "128", "size"] {
            for sign in ["I", "U"] {
                let int = orhalt_ir::IntType::from_name(&format!("{}{width}", sign.to_lowercase()));
                self.std_shape(&format!("num::NonZero{sign}{width}"))
                    .expansion = int.map(|int| adt("num::NonZero", vec![Type::Int(int)]));
            }
        }
    }

    /// Adds what another crate defines.
    pub fn extend(&mut self, other: Self) {
        self.shapes.extend(other.shapes);
        self.impl_types.extend(other.impl_types);
        self.hidden.extend(other.hidden);
    }

    /// The arguments, followed by the defaults of those that were left out.
    pub fn complete(&self, name: &Name, mut arguments: Vec<Type>) -> Vec<Type> {
        let defaults = self.shapes.get(name).map_or(&[][..], |it| &it.defaults);
        for default in defaults.iter().skip(arguments.len()) {
            let default = default.as_ref().map(|it| it.substitute(&arguments));
            arguments.push(default.unwrap_or_else(|| Type::Unknown("_".into())));
        }
        arguments
    }

    /// The struct, enum or union with these arguments, in the form that the IR asks for.
    pub fn adt(&self, name: Name, mut arguments: Vec<Type>) -> Type {
        drop_std_defaults(&name, &mut arguments);
        let arguments = self.complete(&name, arguments);
        Type::Adt(name, arguments)
    }

    /// The trait with these arguments, `Self` first.
    pub fn trait_ref(&self, name: Name, arguments: Vec<Type>) -> TraitRef {
        let arguments = self.complete(&name, arguments);
        TraitRef { name, arguments }
    }

    /// The trait that declares this associated type: the given one, or one of its supertraits.
    pub fn declarer(&self, start: &TraitRef, associated: &str) -> Option<TraitRef> {
        let mut seen = BTreeSet::new();
        let mut pending = vec![start.clone()];
        while let Some(next) = pending.pop() {
            let shape = self.shapes.get(&next.name);
            let Some(shape) = shape.filter(|_| seen.insert(next.name.clone())) else {
                continue;
            };
            if shape.associated.iter().any(|own| **own == *associated) {
                return Some(next);
            }
            let parents = shape.supertraits.iter().rev();
            pending.extend(parents.map(|it| it.map(&mut |ty| ty.substitute(&next.arguments))));
        }
        None
    }
}

/// Removes the default allocator and hasher from the arguments of a type or method of std.
pub(crate) fn drop_std_defaults(name: &Name, arguments: &mut Vec<Type>) {
    if !name.is_std() {
        return;
    }
    arguments.retain(|it| it.arguments_of("std::alloc::Global").is_none());
    let hasher = match name.as_str().split("::").nth(2) {
        Some("HashMap") => 2,
        Some("HashSet") => 1,
        Some("hash_set") if HASHED_SET_ITERATORS.contains(&name.last()) => 1,
        _ => return,
    };
    let argument = arguments.get(hasher);
    if argument.is_some_and(|it| it.arguments_of("std::hash::RandomState").is_some()) {
        arguments.remove(hasher);
    }
}

const HASHED_SET_ITERATORS: &[&str] =
    &["Difference", "Intersection", "SymmetricDifference", "Union"];

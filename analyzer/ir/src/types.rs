//! Types. Lifetimes are left out everywhere, and aliases are expanded.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Name;

/// Type and const arguments, in the order of [`Generics::parameters`](crate::Generics::parameters).
pub type Arguments = Vec<Type>;

/// A type, or a const argument.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    Bool,
    Char,
    Int(IntType),
    /// A float of this many bits.
    Float(u16),
    Str,
    Never,
    Tuple(Vec<Type>),
    /// The element, and the length as a const argument.
    Array(Arc<Type>, Arc<Type>),
    Slice(Arc<Type>),
    Reference(Mutability, Arc<Type>),
    RawPointer(Mutability, Arc<Type>),
    /// A struct, enum or union. Defaulted arguments are filled in, save that std's default
    /// allocator and hasher are dropped: `Vec<T>` and `Box<T>` have one argument.
    Adt(Name, Arguments),
    /// The closure with this body, under the arguments of the function around it.
    Closure(Name, Arguments),
    /// The type of one function or constructor.
    Function(Arc<Path>),
    /// A type or const parameter, by its position in the enclosing item's parameters.
    Parameter(u32, Arc<str>),
    /// An associated type: always a [`Path::Trait`].
    Associated(Arc<Path>),
    /// A const argument of an integer, `bool` or `char` type, as its bits.
    Value(u128),
    /// A const argument that this constant computes, as in `[u8; 2 * SLOTS]`.
    Computed(Arc<Path>),
    /// `dyn Trait`, with text for messages only.
    Dyn(Arc<str>),
    /// A function pointer, with text for messages only.
    FunctionPointer(Arc<str>),
    /// Any type at all, with text for messages only: an `impl Trait` result, an ambiguous name,
    /// unread syntax. Two of these with the same text need not be the same type.
    Unknown(Arc<str>),
}

/// Whether a reference or pointer allows writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mutability {
    Shared,
    Mutable,
}

/// A primitive integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct IntType {
    pub signed: bool,
    /// `None` for `usize` and `isize`, which have the target's width.
    pub bits: Option<u16>,
}

impl IntType {
    pub const USIZE: Self = Self {
        signed: false,
        bits: None,
    };
    pub const U8: Self = Self {
        signed: false,
        bits: Some(8),
    };

    /// The type that Rust calls `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        let (sign, width) = name.split_at_checked(1)?;
        let signed = match sign {
            "i" => true,
            "u" => false,
            _ => return None,
        };
        let bits = match width {
            "size" => None,
            "8" | "16" | "32" | "64" | "128" => width.parse().ok(),
            _ => return None,
        };
        Some(Self { signed, bits })
    }
}

/// A use of a function, constant or associated type.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Path {
    /// A free or inherent item, or an item of a known impl.
    Item(Name, Arguments),
    /// An item of a trait, with the arguments of the item itself. The prover chooses the impl.
    Trait(TraitRef, Arc<str>, Arguments),
    /// A tuple struct or tuple variant used as a function: the type and the variant's name.
    Constructor(Type, Arc<str>),
    /// The front end could not tell what is meant. The text is for messages only.
    Unknown(Arc<str>),
}

/// A trait with its arguments, `Self` first and defaults filled in. The argument of an `Fn` trait
/// is the tuple of its inputs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TraitRef {
    pub name: Name,
    pub arguments: Arguments,
}

impl Type {
    pub const UNIT: Self = Self::Tuple(Vec::new());
    pub const USIZE: Self = Self::Int(IntType::USIZE);

    /// `&self`.
    pub fn shared(self) -> Self {
        Self::Reference(Mutability::Shared, Arc::new(self))
    }

    /// `&mut self`.
    pub fn mutable(self) -> Self {
        Self::Reference(Mutability::Mutable, Arc::new(self))
    }

    /// The arguments of this type, if it is the struct or enum `name`.
    pub fn arguments_of(&self, name: &str) -> Option<&[Type]> {
        match self {
            Self::Adt(own, arguments) if own.as_str() == name => Some(arguments),
            _ => None,
        }
    }

    /// What the built-in `*` gives: the target of a reference, raw pointer or `Box`.
    pub fn pointee(&self) -> Option<&Type> {
        match self {
            Self::Reference(_, target) | Self::RawPointer(_, target) => Some(target),
            _ => self.arguments_of("std::boxed::Box")?.first(),
        }
    }

    /// This type with `change` applied to each type directly inside it.
    pub fn map(&self, change: &mut dyn FnMut(&Type) -> Type) -> Type {
        match self {
            Self::Tuple(items) => Self::Tuple(items.iter().map(change).collect()),
            Self::Array(item, length) => Self::Array(change(item).into(), change(length).into()),
            Self::Slice(item) => Self::Slice(change(item).into()),
            Self::Reference(kind, target) => Self::Reference(*kind, change(target).into()),
            Self::RawPointer(kind, target) => Self::RawPointer(*kind, change(target).into()),
            Self::Adt(name, items) => Self::Adt(name.clone(), items.iter().map(change).collect()),
            Self::Closure(name, items) => {
                Self::Closure(name.clone(), items.iter().map(change).collect())
            }
            Self::Function(path) => Self::Function(path.map(change).into()),
            Self::Associated(path) => Self::Associated(path.map(change).into()),
            Self::Computed(path) => Self::Computed(path.map(change).into()),
            _ => self.clone(),
        }
    }

    /// Whether `test` holds of this type or of one inside it.
    pub fn contains(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        let mut found = test(self);
        if !found {
            self.map(&mut |inner| {
                found = found || inner.contains(test);
                Type::Never
            });
        }
        found
    }

    /// This type with its parameters replaced. One without an argument becomes unknown.
    pub fn substitute(&self, arguments: &[Type]) -> Type {
        match self {
            Self::Parameter(position, name) => arguments
                .get(*position as usize)
                .cloned()
                .unwrap_or_else(|| Self::Unknown(name.clone())),
            _ => self.map(&mut |inner| inner.substitute(arguments)),
        }
    }
}

impl Path {
    /// This path with `change` applied to each of its arguments.
    pub fn map(&self, change: &mut dyn FnMut(&Type) -> Type) -> Path {
        match self {
            Self::Item(name, items) => Self::Item(name.clone(), items.iter().map(change).collect()),
            Self::Trait(owner, item, own) => Self::Trait(
                owner.map(change),
                item.clone(),
                own.iter().map(change).collect(),
            ),
            Self::Constructor(ty, variant) => Self::Constructor(change(ty), variant.clone()),
            Self::Unknown(_) => self.clone(),
        }
    }
}

impl TraitRef {
    /// This reference with `change` applied to each of its arguments.
    pub fn map(&self, change: &mut dyn FnMut(&Type) -> Type) -> TraitRef {
        Self {
            name: self.name.clone(),
            arguments: self.arguments.iter().map(change).collect(),
        }
    }
}

//! Crates and the items that they define.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Access, Body, Contract, Declaration, Guard, Name, Span, TraitRef, Type, Unsupported};

/// Everything that one run analyses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub target: Target,
    /// The workspace's crates that were built for the target, and the models of std.
    pub crates: Vec<Crate>,
}

/// The machine that the program is built for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Target {
    pub pointer_bits: u16,
    pub big_endian: bool,
}

/// One compiled library or binary.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crate {
    /// Unique in the program; the first segment of its items' names.
    pub id: Name,
    /// The name that Rust paths use.
    pub name: String,
    pub package: String,
    pub role: Role,
    /// Whether arithmetic overflow panics in the analysed profile.
    pub overflow_checks: bool,
    /// False when a violation panics instead of halting, so that checks are no lemmas.
    pub fail_stop: bool,
    /// False when a panic aborts the process.
    pub unwinds: bool,
    pub functions: Vec<Function>,
    pub adts: Vec<Adt>,
    pub traits: Vec<Trait>,
    pub impls: Vec<Impl>,
    pub declarations: Vec<Declaration>,
}

/// Why a crate is in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The user asked for its rows.
    Selected,
    /// A selected crate depends on it.
    Dependency,
    /// The models of std.
    Models,
}

/// A function, method or closure; or the value of a constant or static, as a function without
/// parameters.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: Name,
    /// For users, and not unique: `demo::Stock::reserve`, `demo::<Fixed as Pool>::workers`.
    pub path: String,
    pub kind: FunctionKind,
    /// The signature.
    pub span: Span,
    pub generics: Generics,
    /// Without the code that the macros add to describe annotations.
    pub body: Result<Body, Unsupported>,
    /// Present whenever the function is annotated, whether or not its body could be read.
    pub contract: Option<Contract>,
    /// What it does to structs in code that was not read, or under a name that is ambiguous.
    pub unread_accesses: Vec<Access>,
    /// Whether it has another ABI than Rust's, so that foreign code or an interrupt may call it.
    #[serde(default)]
    pub is_extern: bool,
}

/// How a function is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FunctionKind {
    Function,
    /// Takes its captures first, by value or by reference, then each argument on its own.
    Closure,
    Constant,
    /// A call only makes the future; the body and its checks run later.
    Async,
}

/// The type and const parameters of an item.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Generics {
    /// Those of the enclosing impl or trait (`Self` first) come before the item's own, among which
    /// each `impl Trait` parameter counts. A closure has exactly those of its function.
    pub parameters: Vec<Arc<str>>,
    /// Every bound, the implied `std::marker::Sized` ones included.
    pub bounds: Vec<Bound>,
}

/// `T: Trait<A, Item = B>`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bound {
    pub required: TraitRef,
    /// The associated types that it fixes, such as the `Output` of `F: Fn(A) -> B`.
    pub fixed: Vec<(Arc<str>, Type)>,
}

/// A struct or an enum. A union has no entry, like the types of crates that were not read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Adt {
    pub name: Name,
    pub is_enum: bool,
    /// A struct has one, named like the struct.
    pub variants: Vec<Variant>,
    /// The obligations of a struct.
    pub guards: Vec<Guard>,
}

/// One form of a struct or enum.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variant {
    pub name: Arc<str>,
    /// The constant after its `=`. Without one it counts on from the variant before, or from zero.
    pub discriminant: Option<Name>,
    pub fields: Vec<Field>,
}

/// A field, in the order of declaration.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    /// Digits in a tuple struct or tuple variant.
    pub name: Arc<str>,
    pub ty: Type,
    pub public: bool,
    /// Whether it has no `pub` of any kind.
    #[serde(default)]
    pub private: bool,
}

/// A trait.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trait {
    pub name: Name,
    /// The methods and constants that have a default, each with its [`Function::name`].
    pub defaults: BTreeMap<Arc<str>, Name>,
    /// The annotated methods, each with the function that has its contract.
    pub contracts: BTreeMap<Arc<str>, Name>,
    /// Whether it is `pub`, so that a crate outside the program may implement it.
    pub public: bool,
    /// Whether it has `inherit`.
    pub shares_checks: bool,
}

/// An impl of a trait. Every one in the crate is listed, with unknown types where it is unread.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Impl {
    pub generics: Generics,
    pub implements: TraitRef,
    /// Its methods and constants, each with its [`Function::name`].
    pub functions: BTreeMap<Arc<str>, Name>,
    pub types: BTreeMap<Arc<str>, Type>,
    /// Whether one of the compiler's own `derive` macros wrote it.
    pub derived: bool,
}

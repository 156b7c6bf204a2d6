//! The variables of an annotated function, as a list whose type says all about them.

use core::borrow::Borrow;
use core::convert::Infallible;
use core::marker::PhantomData;
use core::ops::Deref;

use crate::erased::{Erased, Value};

/// A list's first item, and the rest.
#[derive(Clone, Copy)]
pub struct Cons<Head, Tail>(pub Head, pub Tail);

/// The empty list.
#[derive(Clone, Copy)]
pub struct End;

/// How a function holds a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Owned,
    Shared,
    /// A shared reference with interior mutability.
    Output,
    Mutable,
    /// A `&mut` that the result may still borrow.
    Lent,
    Returned,
}

/// Each `Kind` as a type.
pub mod kind {
    pub trait KindType {
        const KIND: super::Kind;
    }

    macro_rules! kinds {
        ($($name:ident),*) => {$(
            pub enum $name {}

            impl KindType for $name {
                const KIND: super::Kind = super::Kind::$name;
            }
        )*};
    }

    kinds!(Owned, Shared, Output, Mutable, Lent, Returned);
}

/// A variable now. `KEY` is the hash of its name.
pub struct Variable<'a, const KEY: u128, Kind, T: ?Sized, Keeper, View> {
    pub(crate) value: &'a T,
    facts: PhantomData<(Kind, Keeper, View)>,
}

impl<'a, const KEY: u128, Kind, T: ?Sized, K, V> Variable<'a, KEY, Kind, T, K, V> {
    #[inline(always)]
    pub fn new(value: &'a T, _keeper: K, _view: V) -> Self {
        let facts = PhantomData;
        Self { value, facts }
    }
}

impl<'a, const KEY: u128, T: ?Sized> Variable<'a, KEY, kind::Returned, T, NotClone, NoView> {
    /// The result before there is one, for its name and kind alone.
    #[inline(always)]
    pub fn returned(value: &'a T) -> Self {
        Self::new(value, NotClone, NoView)
    }
}

impl<const KEY: u128, Kind, T: ?Sized, K, V> Clone for Variable<'_, KEY, Kind, T, K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<const KEY: u128, Kind, T: ?Sized, K, V> Copy for Variable<'_, KEY, Kind, T, K, V> {}

/// Finds a variable by its key. `Index` is left to inference; `Parameter` is for the message.
#[diagnostic::on_unimplemented(
    message = "this function has no variable for the predicate's parameter `{Parameter}`",
    label = "its checker or definition asks for a variable that is not here",
    note = "a parameter `x`, `old_x` or `new_x` means the variable `x`, and `requires` has no \
            `result`",
    note = "rename the parameter, or give both sides one name with `#[req_var(\"name\")]`"
)]
pub trait Has<Parameter, const KEY: u128, Index> {
    type Kind;
    type Value: ?Sized;
    type Keeper;
    type View;

    fn value(&self) -> &Self::Value;
}

pub enum Here {}
pub struct After<Index>(PhantomData<Index>);

impl<P, const KEY: u128, Kind, T: ?Sized, K, V, Tail> Has<P, KEY, Here>
    for Cons<Variable<'_, KEY, Kind, T, K, V>, Tail>
{
    type Kind = Kind;
    type Value = T;
    type Keeper = K;
    type View = V;

    #[inline(always)]
    fn value(&self) -> &T {
        self.0.value
    }
}

impl<P, const KEY: u128, Index, Head, Tail: Has<P, KEY, Index>> Has<P, KEY, After<Index>>
    for Cons<Head, Tail>
{
    type Kind = Tail::Kind;
    type Value = Tail::Value;
    type Keeper = Tail::Keeper;
    type View = Tail::View;

    #[inline(always)]
    fn value(&self) -> &Tail::Value {
        self.1.value()
    }
}

/// A way to keep an entry value.
pub trait Keeper<T: ?Sized> {
    type Kept;

    /// `None` only for [`NotClone`].
    fn keep(value: &T) -> Option<Self::Kept>;
    fn restore(kept: &Self::Kept) -> &T;
}

pub struct Copied;
pub struct Cloned;
pub struct ToVec;
pub struct ToString;
pub struct NotClone;

macro_rules! keeper {
    ($keeper:ident, [$($generics:tt)*], $value:ty => $kept:ty, $keep:expr) => {
        impl<$($generics)*> Keeper<$value> for $keeper {
            type Kept = $kept;

            #[inline(always)]
            fn keep(value: &$value) -> Option<$kept> {
                Some($keep(value))
            }

            #[inline(always)]
            fn restore(kept: &$kept) -> &$value {
                kept
            }
        }
    };
}

keeper!(Copied, [T: Copy], T => T, |value: &T| *value);
keeper!(Cloned, [T: Clone], T => T, T::clone);
keeper!(ToVec, [T: Clone], [T] => Vec<T>, <[T]>::to_vec);
keeper!(ToString, [], str => String, str::to_owned);

impl<T: ?Sized> Keeper<T> for NotClone {
    type Kept = Infallible;

    fn keep(_: &T) -> Option<Infallible> {
        None
    }

    fn restore(kept: &Infallible) -> &T {
        match *kept {}
    }
}

/// What else a `T` is offered as where types are compared at run time, such as `[u8]` for
/// `Vec<u8>`.
pub trait View<T: ?Sized> {
    fn borrowed(value: &T) -> Option<Erased<'_>>;

    fn erase(value: &T) -> Value<'_> {
        Value::new(value, Self::borrowed(value))
    }
}

pub struct AsTarget;
pub struct AsSlice;
pub struct NoView;

impl<T: ?Sized + Deref + Borrow<T::Target>> View<T> for AsTarget {
    fn borrowed(value: &T) -> Option<Erased<'_>> {
        Some(Erased::new::<T::Target>(value.borrow()))
    }
}

impl<T, const N: usize> View<[T; N]> for AsSlice {
    fn borrowed(value: &[T; N]) -> Option<Erased<'_>> {
        Some(Erased::new(value.as_slice()))
    }
}

impl<T: ?Sized> View<T> for NoView {
    fn borrowed(_: &T) -> Option<Erased<'_>> {
        None
    }
}

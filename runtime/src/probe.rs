//! Picks the best way to keep and to view a variable, where its type is written.
//!
//! Method lookup tries [`Probe`], then each type that it dereferences to, and takes the first
//! whose bounds hold. So a variable needs `Clone` only if a checker then asks for a clone.

use core::borrow::Borrow;
use core::marker::PhantomData;
use core::ops::Deref;

use crate::variable::{AsSlice, AsTarget, Cloned, Copied, NoView, NotClone, ToString, ToVec};

pub struct Probe<T: ?Sized>(Second<T>);
pub struct Second<T: ?Sized>(Last<T>);
pub struct Last<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Probe<T> {
    #[inline(always)]
    pub fn of(_: &T) -> Self {
        Self(Second(Last(PhantomData)))
    }
}

impl<T: ?Sized> Deref for Probe<T> {
    type Target = Second<T>;

    #[inline(always)]
    fn deref(&self) -> &Second<T> {
        &self.0
    }
}

impl<T: ?Sized> Deref for Second<T> {
    type Target = Last<T>;

    #[inline(always)]
    fn deref(&self) -> &Last<T> {
        &self.0
    }
}

macro_rules! choices {
    ($([$($generics:tt)*] $level:ty: $method:ident => $choice:ident;)*) => {$(
        impl<$($generics)*> $level {
            #[inline(always)]
            pub fn $method(&self) -> $choice {
                $choice
            }
        }
    )*};
}

// A copy comes before a clone, because a hand-written `Clone` may return anything.
choices! {
    [T: Copy] Probe<T>: keeper => Copied;
    [T: Clone] Second<T>: keeper => Cloned;
    [T: Clone] Second<[T]>: keeper => ToVec;
    [] Second<str>: keeper => ToString;
    [T: ?Sized] Last<T>: keeper => NotClone;

    [T: ?Sized + Deref + Borrow<T::Target>] Probe<T>: view => AsTarget;
    [T, const N: usize] Second<[T; N]>: view => AsSlice;
    [T: ?Sized] Last<T>: view => NoView;
}

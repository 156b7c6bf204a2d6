//! Picks the ways to read and to keep a value of a parameter's type, where that type is written.
//!
//! Method lookup tries [`Probe`], then each type that it dereferences to, and takes the first
//! whose bounds hold. So a type needs `Clone` only if an entry value of it is then kept.

#[cfg(feature = "alloc")]
use alloc::{borrow::Cow, borrow::ToOwned, boxed::Box, rc::Rc, vec::Vec};
use core::marker::PhantomData;
use core::ops::Deref;

use super::erased::Erased;
use super::store::{Full, Store, Tag};
use crate::keep::Keep;

type Keeper<R> = fn(&R, &mut Store<'_>, Tag) -> Result<(), Full>;

/// How to get an `R`.
pub struct Reader<R: ?Sized> {
    /// From a variable that owns one, such as a `String` for a `str`.
    pub(super) owned: for<'a> fn(&Erased<'a>) -> Option<&'a R>,
    pub(super) keep: Option<Keeper<R>>,
}

pub struct Probe<R: ?Sized>(Second<R>);
pub struct Second<R: ?Sized>(Last<R>);
pub struct Last<R: ?Sized>(PhantomData<R>);

impl<R: ?Sized> Probe<R> {
    pub const TYPE: Self = Self(Second(Last(PhantomData)));

    /// For the parameter of a snapshot function.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of<S>(_: fn(&R) -> S) -> Self {
        Self::TYPE
    }
}

impl<R: ?Sized> Deref for Probe<R> {
    type Target = Second<R>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &Second<R> {
        &self.0
    }
}

impl<R: ?Sized> Deref for Second<R> {
    type Target = Last<R>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &Last<R> {
        &self.0
    }
}

#[cfg(feature = "alloc")]
impl<R: 'static + ?Sized + ToOwned> Probe<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reader(&self) -> Reader<R> {
        Reader {
            owned: |value| {
                let owned = value.get::<R::Owned>().map(core::borrow::Borrow::borrow);
                let owned = owned.or_else(|| Some(&**value.get::<Cow<'static, R>>()?));
                owned.or_else(|| pointed_to(value))
            },
            keep: Some(keep::<R>),
        }
    }
}

#[cfg(not(feature = "alloc"))]
impl<R: 'static + Clone> Probe<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reader(&self) -> Reader<R> {
        Reader {
            owned: pointed_to,
            keep: Some(keep::<R>),
        }
    }
}

#[cfg(feature = "alloc")]
impl<T: 'static> Second<[T]> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reader(&self) -> Reader<[T]> {
        Reader {
            owned: |value| (value.get::<Vec<T>>().map(Vec::as_slice)).or_else(|| pointed_to(value)),
            keep: None,
        }
    }
}

impl<R: 'static + ?Sized> Last<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reader(&self) -> Reader<R> {
        Reader {
            owned: pointed_to,
            keep: None,
        }
    }
}

#[inline]
fn keep<R>(value: &R, store: &mut Store<'_>, tag: Tag) -> Result<(), Full>
where
    R: 'static + ?Sized + Keep<(), Kept: 'static>,
{
    store.push::<R, _>(tag, value.keep())
}

/// The target of one of the standard pointers.
fn pointed_to<'a, R: 'static + ?Sized>(value: &Erased<'a>) -> Option<&'a R> {
    let target = value.get::<&R>().copied();
    #[cfg(feature = "alloc")]
    let target = target
        .or_else(|| Some(&**value.get::<Box<R>>()?))
        .or_else(|| Some(&**value.get::<Rc<R>>()?));
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
    let target = target.or_else(|| Some(&**value.get::<alloc::sync::Arc<R>>()?));
    target
}

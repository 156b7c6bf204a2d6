//! References whose type is compared at run time. This is the crate's only unsafe code.
//!
//! `core::any::Any` does not serve: variables may be unsized, and need not be `'static`.

use core::any::{TypeId, type_name};
use core::borrow::Borrow;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use crate::variable::View;

type AnyPointer = MaybeUninit<[*const (); 2]>;

/// A `&'a T` for some `T`.
#[derive(Clone, Copy)]
pub struct Erased<'a> {
    pointer: AnyPointer,
    /// Of `T` with its lifetimes ignored.
    type_id: TypeId,
    lifetime: PhantomData<&'a ()>,
}

impl<'a> Erased<'a> {
    #[inline]
    pub(crate) fn new<T: ?Sized>(value: &'a T) -> Self {
        const {
            assert!(size_of::<&T>() <= size_of::<AnyPointer>());
            assert!(align_of::<&T>() <= align_of::<AnyPointer>());
        }
        let mut pointer = AnyPointer::uninit();
        // SAFETY: `pointer` is large enough and aligned for a `&T`, as just asserted.
        unsafe { pointer.as_mut_ptr().cast::<&T>().write(value) };
        Self {
            pointer,
            type_id: typeid::of::<T>(),
            lifetime: PhantomData,
        }
    }

    /// See [`Value::get`] for what the caller owes.
    #[inline]
    fn get<T: ?Sized>(self) -> Option<&'a T> {
        // SAFETY: `new` wrote a reference that lives for `'a`, to a type that differs from `T` at
        // most in its lifetimes, on which the caller does not rely.
        (self.type_id == typeid::of::<T>())
            .then(|| unsafe { self.pointer.as_ptr().cast::<&T>().read() })
    }
}

/// A variable, as its own type and as what it borrows as.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    own: Erased<'a>,
    borrowed: Option<Erased<'a>>,
    type_name: &'static str,
}

impl<'a> Value<'a> {
    #[inline]
    pub(crate) fn new<T: ?Sized>(value: &'a T, borrowed: Option<Erased<'a>>) -> Self {
        Self {
            own: Erased::new(value),
            borrowed,
            type_name: type_name::<T>(),
        }
    }

    /// The value as a `T`, or the end of a sentence that says why not.
    ///
    /// Lifetimes inside `T` are not compared. So either both types must be `'static`, or the
    /// reference must go only to a function that accepts any lifetimes there. The macro ensures
    /// the latter by refusing an `extra` checker that names one. It cannot see a `'static` in a
    /// type alias or in a snapshot function's signature, so the manual asks that of the user.
    #[inline]
    pub(crate) fn get<T: ?Sized>(self) -> Result<&'a T, String> {
        let found = self.own.get().or_else(|| self.borrowed?.get());
        found.ok_or_else(|| {
            let (wanted, actual) = (type_name::<T>(), self.type_name);
            format!("takes a `{wanted}`, but the variable is a `{actual}`")
        })
    }

    /// Takes the snapshot of an `extra` checker, whose parameter reads it as an `R`.
    pub fn snapshot<R, U, S>(self, function: fn(&U) -> S) -> Result<Box<dyn Stored>, String>
    where
        R: 'static + ?Sized,
        U: ?Sized,
        S: 'static + Borrow<R>,
    {
        let snapshot = function(self.get()?);
        Ok(Box::new(ReadAs::<S, R>(snapshot, PhantomData)))
    }
}

/// The snapshot of an `extra` checker.
pub trait Stored {
    fn value(&self) -> Value<'_>;
}

struct ReadAs<S, R: ?Sized>(S, PhantomData<R>);

impl<S: Borrow<R>, R: ?Sized> Stored for ReadAs<S, R> {
    fn value(&self) -> Value<'_> {
        Value::new::<R>(self.0.borrow(), None)
    }
}

/// A [`Value`] of a `'static` type.
pub struct StaticValue<'a>(Value<'a>);

impl<'a> StaticValue<'a> {
    #[inline]
    pub(crate) fn new<T: 'static + ?Sized, V: View<T>>(value: &'a T) -> Self {
        Self(V::erase(value))
    }

    #[inline]
    pub fn apply_static<U: 'static + ?Sized, S>(self, function: fn(&U) -> S) -> Result<S, String> {
        self.0.get().map(function)
    }
}

//! References whose type is compared at run time.
//!
//! `core::any::Any` does not serve: variables may be unsized, and need not be `'static`.

use core::any::{TypeId, type_name};
use core::marker::PhantomData;
use core::mem::MaybeUninit;

type AnyPointer = MaybeUninit<[*const (); 2]>;

/// A `&'a T` for some `T`.
#[derive(Clone, Copy)]
pub struct Erased<'a> {
    pointer: AnyPointer,
    /// Of `T` with its lifetimes ignored.
    type_id: TypeId,
    pub(super) type_name: fn() -> &'static str,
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
            type_name: type_name::<T>,
            lifetime: PhantomData,
        }
    }

    /// The value, if it is a `T`.
    ///
    /// Lifetimes inside the types are not compared. So either the value's type must be `'static`,
    /// or the reference must go only to a function that accepts any lifetimes there. The macro
    /// ensures the latter by refusing an `extra` checker that names one. It cannot see a `'static`
    /// in a type alias or in a snapshot function's signature, so the manual asks that of the user.
    #[inline]
    pub(super) fn get<T: 'static + ?Sized>(&self) -> Option<&'a T> {
        // SAFETY: `new` wrote a reference that lives for `'a`, to a type that differs from `T` at
        // most in its lifetimes, on which the caller does not rely.
        (self.type_id == TypeId::of::<T>())
            .then(|| unsafe { self.pointer.as_ptr().cast::<&T>().read() })
    }
}

//! References whose type is compared at run time.
//!
//! `core::any::Any` does not serve: variables may be unsized, and need not be `'static`.

use core::any::{TypeId, type_name};
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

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

/// Stands for a variable's name and its type together, so that one comparison checks both. The
/// optimiser makes it a constant.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn token<T: ?Sized>(key: u64) -> u64 {
    struct Bits(u64);

    impl Hasher for Bits {
        #[inline(always)]
        fn write(&mut self, bytes: &[u8]) {
            for byte in bytes {
                self.0 = self.0.rotate_left(8) ^ u64::from(*byte);
            }
        }

        #[inline(always)]
        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut bits = Bits(key);
    typeid::of::<T>().hash(&mut bits);
    bits.finish()
}

/// A reference in one word: itself if it is thin, or else its own address.
#[derive(Clone, Copy)]
pub struct Thin<'a>(NonNull<()>, PhantomData<&'a ()>);

impl<'a> Thin<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn sized<T>(value: &'a T) -> Self {
        Self(NonNull::from(value).cast(), PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new<T: ?Sized>(value: &'a &T) -> Self {
        match is_thin::<T>() {
            true => Self(NonNull::from(*value).cast(), PhantomData),
            false => Self::sized(value),
        }
    }
}

const fn is_thin<T: ?Sized>() -> bool {
    size_of::<&T>() == size_of::<NonNull<()>>()
}

/// The variable `key`, if its type is `T`. `find` is a method of `Lookup`. The caller owes what it
/// does for [`Erased::get`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn exactly<'a, T: 'static + ?Sized>(
    key: u64,
    find: impl FnOnce(u64) -> Option<Thin<'a>>,
) -> Option<&'a T> {
    let Thin(pointer, _) = find(token::<T>(key))?;
    let reference = match is_thin::<T>() {
        true => NonNull::from(&pointer).cast::<&T>(),
        false => pointer.cast(),
    };
    // SAFETY: the token matched, so `Thin` was made from a `T`, and in the same way.
    Some(unsafe { reference.read() })
}

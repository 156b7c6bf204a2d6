//! Keeps an entry value that the body could change or consume.

#[cfg(feature = "alloc")]
use alloc::borrow::ToOwned;
use core::borrow::Borrow;
use core::marker::PhantomData;

/// A type whose value can be cloned: into a `Vec` for a slice, and a `String` for a `str`.
pub trait Keep {
    type Kept: Borrow<Self>;

    fn keep(&self) -> Self::Kept;
}

#[cfg(feature = "alloc")]
impl<T: ?Sized + ToOwned> Keep for T {
    type Kept = T::Owned;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn keep(&self) -> T::Owned {
        self.to_owned()
    }
}

#[cfg(not(feature = "alloc"))]
impl<T: Clone> Keep for T {
    type Kept = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn keep(&self) -> T {
        self.clone()
    }
}

/// The entry value of a `T`.
pub struct Held<T: ?Sized, Kept>(Kept, PhantomData<fn(&T)>);

impl<T: ?Sized, Kept: Borrow<T>> Held<T, Kept> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(kept: Kept) -> Self {
        Self(kept, PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(&self) -> &T {
        self.0.borrow()
    }
}

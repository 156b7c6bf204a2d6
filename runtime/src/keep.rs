//! Keeps an entry value that the body could change or consume.

#[cfg(feature = "alloc")]
use alloc::borrow::ToOwned;
use core::borrow::Borrow;
use core::marker::PhantomData;

/// `P` is a type named after the parameter, for the message.
#[diagnostic::on_unimplemented(
    message = "`{P}` needs the entry value of a `{Self}`, which is not `Clone`",
    label = "the body could change or consume it",
    note = "implement `Clone`, or keep only what the checker needs with \
            `#[req_var(\"name\", snapshot = function)]`"
)]
pub trait Keep<P> {
    type Kept: Borrow<Self>;

    fn keep(&self) -> Self::Kept;
}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<P, T: ?Sized + ToOwned> Keep<P> for T {
    type Kept = T::Owned;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn keep(&self) -> T::Owned {
        self.to_owned()
    }
}

#[cfg(not(feature = "alloc"))]
#[diagnostic::do_not_recommend]
impl<P, T: Clone> Keep<P> for T {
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

//! Integers that are never zero or that wrap, and the errors of conversions.

mod wrapping;

use crate::model::{Int, Wide, arbitrary, assume, wide};
use crate::support::number::is_zero;
use crate::support::ordered_by_rank;

/// Errors whose contents are unknown.
macro_rules! opaque_errors {
    ($($name:ident)*) => {$(
        #[derive(Clone)]
        pub struct $name(u128);

        impl PartialEq for $name {
            fn eq(&self, _other: &Self) -> bool {
                arbitrary()
            }
        }
    )*};
}

opaque_errors!(ParseIntError ParseFloatError);

#[derive(Clone, Copy)]
pub struct TryFromIntError(pub(crate) ());

impl PartialEq for TryFromIntError {
    fn eq(&self, _other: &Self) -> bool {
        // std does not promise that all of these are equal.
        arbitrary()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wrapping<T>(pub T);

#[derive(Clone, Copy)]
pub struct NonZero<T>(T);

impl<T> NonZero<Int<T>> {
    pub fn new(value: Int<T>) -> Option<Self> {
        if is_zero(wide(value)) {
            None
        } else {
            Some(Self(value))
        }
    }

    pub fn get(self) -> Int<T> {
        assume(!is_zero(wide(self.0)));
        self.0
    }

    pub fn leading_zeros(self) -> u32 {
        crate::integer::leading_zeros(self.get())
    }

    pub fn trailing_zeros(self) -> u32 {
        crate::integer::trailing_zeros(self.get())
    }

    fn rank(&self) -> Wide {
        wide(self.get())
    }
}

ordered_by_rank!([T] NonZero<Int<T>>);

impl<T> crate::convert::From<NonZero<Int<T>>> for Int<T> {
    fn from(value: NonZero<Int<T>>) -> Self {
        value.get()
    }
}

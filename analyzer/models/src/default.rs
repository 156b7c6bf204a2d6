//! `Default`.

use crate::model::{Float, Scalar, arbitrary, exact, wide};

pub trait Default: Sized {
    fn default() -> Self;
}

impl<T> Default for Scalar<T> {
    fn default() -> Self {
        exact(wide(0))
    }
}

impl<T> Default for Float<T> {
    fn default() -> Self {
        arbitrary()
    }
}

impl Default for () {
    fn default() {}
}

impl Default for &str {
    fn default() -> Self {
        ""
    }
}

macro_rules! tuples {
    ($(($($name:ident)*))*) => {$(
        impl<$($name: Default),*> Default for ($($name,)*) {
            fn default() -> Self {
                ($(<$name as Default>::default(),)*)
            }
        }
    )*};
}

tuples!((A) (A B) (A B C) (A B C D));

//! Comparison of slices, arrays and vectors.

use crate::cmp::{Eq, Ord, Ordering, PartialEq, PartialOrd};
use crate::model::{element, length, reinterpret, wide};
use crate::support::number::compare;
use crate::vec::Vec;

impl<T: PartialEq<U>, U> PartialEq<[U]> for [T] {
    fn eq(&self, other: &[U]) -> bool {
        if length(self) != length(other) {
            return false;
        }
        let mut index = 0;
        while index < length(self) {
            if T::ne(element(self, index), element(other, index)) {
                return false;
            }
            index += 1;
        }
        true
    }
}

impl<T: Eq> Eq for [T] {}

impl<T: PartialOrd> PartialOrd for [T] {
    fn partial_cmp(&self, other: &[T]) -> Option<Ordering> {
        let mut index = 0;
        while (index < length(self)) & (index < length(other)) {
            match T::partial_cmp(element(self, index), element(other, index)) {
                Some(Ordering::Equal) => index += 1,
                order => return order,
            }
        }
        Some(compare(wide(length(self)), wide(length(other))))
    }
}

impl<T: Ord> Ord for [T] {
    fn cmp(&self, other: &[T]) -> Ordering {
        let mut index = 0;
        while (index < length(self)) & (index < length(other)) {
            match T::cmp(element(self, index), element(other, index)) {
                Ordering::Equal => index += 1,
                order => return order,
            }
        }
        compare(wide(length(self)), wide(length(other)))
    }
}

/// Equality of two sequences. The stars lead from a reference to each side to the sequence itself.
macro_rules! equalities {
    ($([$($generics:tt)*] $left:ty [$($to_left:tt)*], $right:ty [$($to_right:tt)*];)*) => {$(
        impl<T: PartialEq<U>, U, $($generics)*> PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool {
                let left: &[T] = reinterpret(&$($to_left)* self);
                let right: &[U] = reinterpret(&$($to_right)* other);
                PartialEq::eq(left, right)
            }
        }
    )*};
}

equalities! {
    [const N: usize] [T; N] [*], [U; N] [*];
    [const N: usize] [T; N] [*], [U] [*];
    [const N: usize] [T; N] [*], &[U] [* *];
    [const N: usize] [T] [*], [U; N] [*];
    [const N: usize] &[T] [* *], [U; N] [*];
    [const N: usize] &mut [T] [* *], [U; N] [*];
    [const N: usize] Vec<T> [*], [U; N] [*];
    [const N: usize] Vec<T> [*], &[U; N] [* *];
    [] Vec<T> [*], Vec<U> [*];
    [] Vec<T> [*], [U] [*];
    [] Vec<T> [*], &[U] [* *];
    [] [T] [*], Vec<U> [*];
    [] &[T] [* *], Vec<U> [*];
}

macro_rules! orders {
    ($([$($generics:tt)*] $ty:ty;)*) => {$(
        impl<T: Eq, $($generics)*> Eq for $ty {}

        impl<T: PartialOrd, $($generics)*> PartialOrd for $ty {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                <[T] as PartialOrd>::partial_cmp(reinterpret(self), reinterpret(other))
            }
        }

        impl<T: Ord, $($generics)*> Ord for $ty {
            fn cmp(&self, other: &Self) -> Ordering {
                <[T] as Ord>::cmp(reinterpret(self), reinterpret(other))
            }
        }
    )*};
}

orders! {
    [const N: usize] [T; N];
    [] Vec<T>;
}

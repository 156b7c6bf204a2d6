//! Helpers that models share. Nothing here stands for an item of std.

pub mod bits;
pub mod capacity;
pub mod number;
pub mod table;
pub mod text;

use crate::model::{arbitrary, element, is_scalar, length, read, tabulate, unmodelled};
use crate::vec::Vec;

/// Gives up unless the condition, which must depend on types alone, holds.
pub fn require(condition: bool) {
    if !condition {
        unmodelled()
    }
}

/// The first index below `count` that passes the test.
pub fn first_index<F: FnMut(usize) -> bool>(count: usize, mut test: F) -> Option<usize> {
    let mut index = 0;
    while index < count {
        if test(index) {
            return Some(index);
        }
        index += 1;
    }
    None
}

/// Whether every index below `count` passes the test.
pub fn every_index<F: FnMut(usize) -> bool>(count: usize, mut test: F) -> bool {
    let mut index = 0;
    while index < count {
        if !test(index) {
            return false;
        }
        index += 1;
    }
    true
}

/// A bitwise copy of each element. The caller must forget the originals.
pub fn moved<T>(items: &[T]) -> Vec<T> {
    tabulate(length(items), |index| read(element(items, index)))
}

/// A clone, where std copies instead for some types. Which ones depends on its version, so both
/// are allowed for.
pub fn duplicate<T: Clone>(value: &T) -> T {
    if is_scalar::<T>() || arbitrary() {
        read(value)
    } else {
        value.clone()
    }
}

/// Like [`duplicate`], for each element.
pub fn cloned<T: Clone>(items: &[T]) -> Vec<T> {
    if is_scalar::<T>() || arbitrary() {
        moved(items)
    } else {
        tabulate(length(items), |index| element(items, index).clone())
    }
}

/// Implements the comparisons of a type whose values are ordered as their `rank` methods say.
macro_rules! ordered_by_rank {
    ([$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> $crate::cmp::PartialEq for $ty {
            fn eq(&self, other: &Self) -> bool {
                $crate::model::equal(self.rank(), other.rank())
            }
        }

        impl<$($generics)*> $crate::cmp::Eq for $ty {}

        impl<$($generics)*> $crate::cmp::PartialOrd for $ty {
            fn partial_cmp(&self, other: &Self) -> Option<$crate::cmp::Ordering> {
                Some($crate::support::number::compare(self.rank(), other.rank()))
            }
        }

        impl<$($generics)*> $crate::cmp::Ord for $ty {
            fn cmp(&self, other: &Self) -> $crate::cmp::Ordering {
                $crate::support::number::compare(self.rank(), other.rank())
            }

            fn is_lawful() -> bool {
                true
            }
        }
    };
}

pub(crate) use ordered_by_rank;

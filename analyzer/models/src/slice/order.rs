//! Sorting and searching, by an order that is known to be lawful.

use super::change::rearrange;
use super::is_empty;
use crate::cmp::{Ord, PartialOrd};
use crate::model::{arbitrary, assume, assume_permuted, element, is_data, length};
use crate::support::{every_index, moved, require};
use crate::vec::Vec;

pub fn is_sorted<T: Ord>(items: &[T]) -> bool {
    require(T::is_lawful());
    is_empty(items)
        || every_index(length(items) - 1, |index| {
            PartialOrd::le(element(items, index), element(items, index + 1))
        })
}

/// Says that the result is in order, and a permutation.
pub fn sort<T: Ord>(items: &mut [T]) {
    require(T::is_lawful() && is_data::<T>());
    let count = length(items);
    let sources: Vec<usize> = arbitrary();
    let sources = sources.as_slice();
    assume(length(sources) == count);
    assume(every_index(count, |index| *element(sources, index) < count));
    let old = moved(items);
    rearrange(items, |index| *element(sources, index));
    assume_permuted(old.as_slice(), items);
    assume(is_sorted(items));
}

pub fn sort_unstable<T: Ord>(items: &mut [T]) {
    sort(items)
}

pub fn binary_search<T: Ord>(items: &[T], wanted: &T) -> Result<usize, usize> {
    require(T::is_lawful());
    let index: usize = arbitrary();
    if arbitrary() {
        assume(index < length(items) && T::cmp(element(items, index), wanted).is_eq());
        return Ok(index);
    }
    assume(index <= length(items));
    if is_sorted(items) {
        assume(every_index(length(items), |other| {
            let order = T::cmp(element(items, other), wanted);
            if other < index {
                order.is_lt()
            } else {
                order.is_gt()
            }
        }));
    }
    Err(index)
}

//! Sorting and searching, by an order that is known to be lawful.

use super::change::rearrange;
use super::is_empty;
use crate::cmp::{Ord, PartialOrd};
use crate::model::{
    arbitrary, assume, assume_permuted, element, is_data, is_stateless, length, read, tabulate,
};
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
    require(T::is_lawful());
    permute(items);
    assume(is_sorted(items));
}

/// Puts the elements in any order, and gives the index that each came from.
fn permute<T>(items: &mut [T]) -> Vec<usize> {
    require(is_data::<T>());
    let count = length(items);
    let chosen: Vec<usize> = arbitrary();
    let sources = chosen.as_slice();
    assume(length(sources) == count);
    assume(every_index(count, |index| *element(sources, index) < count));
    let old = moved(items);
    rearrange(items, |index| *element(sources, index));
    assume_permuted(old.as_slice(), items);
    chosen
}

/// Like [`sort`]. It does not say that elements with equal keys keep their order.
pub fn sort_by_key<T, K: Ord, F: FnMut(&T) -> K>(items: &mut [T], key: F) {
    require(K::is_lawful() && is_stateless::<F>());
    let old: &[T] = items;
    // Among two or more, each element is compared at least once.
    if length(old) < 2 {
        return;
    }
    let keys = tabulate(length(old), |index| read(&key)(element(old, index)));
    let sources = permute(items);
    let key_at = |index| element(keys.as_slice(), *element(sources.as_slice(), index));
    assume(every_index(length(items) - 1, |index| {
        PartialOrd::le(key_at(index), key_at(index + 1))
    }));
}

pub fn sort_unstable_by_key<T, K: Ord, F: FnMut(&T) -> K>(items: &mut [T], key: F) {
    sort_by_key(items, key)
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

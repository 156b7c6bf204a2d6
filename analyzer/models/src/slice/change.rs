//! The methods that overwrite or reorder a slice's elements.

use super::Span;
use crate::model::{element, is_scalar, length, panic, read, tabulate, write, write_all};
use crate::support::{moved, require};

pub fn swap<T>(items: &mut [T], a: usize, b: usize) {
    if a >= length(items) || b >= length(items) {
        panic("`swap` with an index out of bounds")
    }
    let (at_a, at_b) = (read(element(items, a)), read(element(items, b)));
    write(&mut items[a], at_b);
    write(&mut items[b], at_a);
}

/// Moves to each index the element at the index that `source` gives for it.
pub(super) fn rearrange<T, F: Fn(usize) -> usize>(items: &mut [T], source: F) {
    let old: &[T] = items;
    let new = tabulate(length(old), |index| read(element(old, source(index))));
    write_all(items, new);
}

pub fn reverse<T>(items: &mut [T]) {
    let count = length(items);
    rearrange(items, |index| count - 1 - index);
}

pub fn rotate_left<T>(items: &mut [T], middle: usize) {
    if middle > length(items) {
        panic("a rotation by more than the length")
    }
    let rest = length(items) - middle;
    rearrange(items, |index| {
        if index < rest {
            index + middle
        } else {
            index - rest
        }
    });
}

pub fn rotate_right<T>(items: &mut [T], count: usize) {
    if count > length(items) {
        panic("a rotation by more than the length")
    }
    rotate_left(items, length(items) - count);
}

pub fn fill<T>(items: &mut [T], value: T) {
    // Other types get `clone_from` or a copy, as std chooses.
    require(is_scalar::<T>());
    write_all(items, tabulate(length(items), |_| read(&value)));
}

pub fn copy_from_slice<T>(items: &mut [T], source: &[T]) {
    if length(items) != length(source) {
        panic("a copy between slices of different lengths")
    }
    write_all(items, moved(source));
}

pub fn clone_from_slice<T>(items: &mut [T], source: &[T]) {
    require(is_scalar::<T>());
    copy_from_slice(items, source);
}

pub fn copy_within<T, R: Span>(items: &mut [T], source: R, target: usize) {
    let Some((start, count)) = source.within(length(items)) else {
        panic("a range out of bounds")
    };
    if target > length(items) - count {
        panic("`copy_within` to a place beyond the end")
    }
    rearrange(items, |index| {
        if target <= index && index - target < count {
            start + (index - target)
        } else {
            index
        }
    });
}

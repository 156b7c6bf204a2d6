//! The methods of slices, and the types of their iterators.

mod compare;
mod index;
mod iterators;

use crate::cmp::{Ord, PartialEq, PartialOrd};
use crate::model::{
    arbitrary, assume, element, element_mut, forget, is_data, is_scalar, length, panic, part,
    part_mut, read, reinterpret, tabulate, write, write_all,
};
use crate::support::{cloned, every_index, moved, require};
use crate::vec::Vec;

pub(crate) use self::index::Span;
pub(crate) use self::iterators::counted;

/// An index or range. std's methods of this trait are unstable, so these are the models' own.
pub trait SliceIndex<T: ?Sized> {
    type Output: ?Sized;

    /// The start and length of what it selects, if that exists.
    #[doc(hidden)]
    fn locate(self, whole: &T) -> Option<(usize, usize)>;

    #[doc(hidden)]
    fn select(whole: &T, start: usize, count: usize) -> &Self::Output;

    #[doc(hidden)]
    fn select_mut(whole: &mut T, start: usize, count: usize) -> &mut Self::Output;
}

// Each iterator yields its items number `front` up to `back`.

pub struct Iter<'a, T> {
    items: &'a [T],
    front: usize,
    back: usize,
}

pub struct IterMut<'a, T> {
    items: &'a mut [T],
    front: usize,
    back: usize,
}

pub struct Windows<'a, T> {
    items: &'a [T],
    size: usize,
    front: usize,
    back: usize,
}

pub struct Chunks<'a, T> {
    items: &'a [T],
    size: usize,
    front: usize,
    back: usize,
}

pub struct ChunksMut<'a, T> {
    items: &'a mut [T],
    size: usize,
    front: usize,
    back: usize,
}

pub struct ChunksExact<'a, T> {
    items: &'a [T],
    size: usize,
    front: usize,
    back: usize,
}

pub struct ChunksExactMut<'a, T> {
    items: &'a mut [T],
    size: usize,
    front: usize,
    back: usize,
}

impl<'a, T> Iter<'a, T> {
    pub fn as_slice(&self) -> &'a [T] {
        assume((self.front <= self.back) & (self.back <= length(self.items)));
        part(self.items, self.front, self.back - self.front)
    }
}

impl<'a, T> ChunksExact<'a, T> {
    pub fn remainder(&self) -> &'a [T] {
        assume(self.size > 0);
        let count = length(self.items) % self.size;
        part(self.items, length(self.items) - count, count)
    }
}

pub fn len<T>(items: &[T]) -> usize {
    length(items)
}

pub fn is_empty<T>(items: &[T]) -> bool {
    length(items) == 0
}

pub fn get<T, I: SliceIndex<[T]>>(items: &[T], index: I) -> Option<&I::Output> {
    match index.locate(items) {
        Some((start, count)) => Some(I::select(items, start, count)),
        None => None,
    }
}

pub fn get_mut<T, I: SliceIndex<[T]>>(items: &mut [T], index: I) -> Option<&mut I::Output> {
    match index.locate(items) {
        Some((start, count)) => Some(I::select_mut(items, start, count)),
        None => None,
    }
}

pub fn first<T>(items: &[T]) -> Option<&T> {
    if is_empty(items) {
        None
    } else {
        Some(element(items, 0))
    }
}

pub fn first_mut<T>(items: &mut [T]) -> Option<&mut T> {
    if is_empty(items) {
        None
    } else {
        Some(element_mut(items, 0))
    }
}

pub fn last<T>(items: &[T]) -> Option<&T> {
    if is_empty(items) {
        None
    } else {
        Some(element(items, length(items) - 1))
    }
}

pub fn last_mut<T>(items: &mut [T]) -> Option<&mut T> {
    let count = length(items);
    if count == 0 {
        None
    } else {
        Some(element_mut(items, count - 1))
    }
}

pub fn split_first<T>(items: &[T]) -> Option<(&T, &[T])> {
    if is_empty(items) {
        None
    } else {
        Some((element(items, 0), part(items, 1, length(items) - 1)))
    }
}

pub fn split_first_mut<T>(items: &mut [T]) -> Option<(&mut T, &mut [T])> {
    let count = length(items);
    if count == 0 {
        None
    } else {
        Some((element_mut(items, 0), part_mut(items, 1, count - 1)))
    }
}

pub fn split_last<T>(items: &[T]) -> Option<(&T, &[T])> {
    let count = length(items);
    if count == 0 {
        None
    } else {
        Some((element(items, count - 1), part(items, 0, count - 1)))
    }
}

pub fn split_last_mut<T>(items: &mut [T]) -> Option<(&mut T, &mut [T])> {
    let count = length(items);
    if count == 0 {
        None
    } else {
        Some((element_mut(items, count - 1), part_mut(items, 0, count - 1)))
    }
}

pub fn split_at_checked<T>(items: &[T], middle: usize) -> Option<(&[T], &[T])> {
    let count = length(items);
    if middle <= count {
        Some((part(items, 0, middle), part(items, middle, count - middle)))
    } else {
        None
    }
}

pub fn split_at_mut_checked<T>(items: &mut [T], middle: usize) -> Option<(&mut [T], &mut [T])> {
    if middle <= length(items) {
        Some(split_at_mut(items, middle))
    } else {
        None
    }
}

pub fn split_at<T>(items: &[T], middle: usize) -> (&[T], &[T]) {
    let count = length(items);
    if middle > count {
        panic("`split_at` beyond the end")
    }
    (part(items, 0, middle), part(items, middle, count - middle))
}

pub fn split_at_mut<T>(items: &mut [T], middle: usize) -> (&mut [T], &mut [T]) {
    let count = length(items);
    if middle > count {
        panic("`split_at_mut` beyond the end")
    }
    (
        part_mut(items, 0, middle),
        part_mut(items, middle, count - middle),
    )
}

pub fn first_chunk<T, const N: usize>(items: &[T]) -> Option<&[T; N]> {
    if N <= length(items) {
        Some(reinterpret(part(items, 0, N)))
    } else {
        None
    }
}

pub fn last_chunk<T, const N: usize>(items: &[T]) -> Option<&[T; N]> {
    if N <= length(items) {
        Some(reinterpret(part(items, length(items) - N, N)))
    } else {
        None
    }
}

pub fn split_first_chunk<T, const N: usize>(items: &[T]) -> Option<(&[T; N], &[T])> {
    let (chunk, rest) = split_at_checked(items, N)?;
    Some((reinterpret(chunk), rest))
}

pub fn iter<T>(items: &[T]) -> Iter<'_, T> {
    Iter {
        items,
        front: 0,
        back: length(items),
    }
}

pub fn iter_mut<T>(items: &mut [T]) -> IterMut<'_, T> {
    IterMut {
        front: 0,
        back: length(items),
        items,
    }
}

pub fn windows<T>(items: &[T], size: usize) -> Windows<'_, T> {
    if size == 0 {
        panic("`windows` of size zero")
    }
    let back = if size <= length(items) {
        length(items) - size + 1
    } else {
        0
    };
    Windows {
        items,
        size,
        front: 0,
        back,
    }
}

fn chunk_size(size: usize) -> usize {
    if size == 0 {
        panic("chunks of size zero")
    }
    size
}

pub fn chunks<T>(items: &[T], size: usize) -> Chunks<'_, T> {
    Chunks {
        front: 0,
        back: length(items).div_ceil(chunk_size(size)),
        size,
        items,
    }
}

pub fn chunks_mut<T>(items: &mut [T], size: usize) -> ChunksMut<'_, T> {
    ChunksMut {
        front: 0,
        back: length(items).div_ceil(chunk_size(size)),
        size,
        items,
    }
}

pub fn chunks_exact<T>(items: &[T], size: usize) -> ChunksExact<'_, T> {
    ChunksExact {
        front: 0,
        back: length(items) / chunk_size(size),
        size,
        items,
    }
}

pub fn chunks_exact_mut<T>(items: &mut [T], size: usize) -> ChunksExactMut<'_, T> {
    ChunksExactMut {
        front: 0,
        back: length(items) / chunk_size(size),
        size,
        items,
    }
}

pub fn swap<T>(items: &mut [T], a: usize, b: usize) {
    if a >= length(items) || b >= length(items) {
        panic("`swap` with an index out of bounds")
    }
    let (at_a, at_b) = (read(element(items, a)), read(element(items, b)));
    write(&mut items[a], at_b);
    write(&mut items[b], at_a);
}

/// Moves to each index the element at the index that `source` gives for it.
fn rearrange<T, F: Fn(usize) -> usize>(items: &mut [T], source: F) {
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

pub fn to_vec<T: Clone>(items: &[T]) -> Vec<T> {
    cloned(items)
}

pub fn into_vec<T>(items: crate::boxed::Box<[T]>) -> Vec<T> {
    let all = moved(crate::model::in_box(&items));
    forget(items);
    all
}

pub fn contains<T: PartialEq>(items: &[T], wanted: &T) -> bool {
    !every_index(length(items), |index| !T::eq(element(items, index), wanted))
}

pub fn starts_with<T: PartialEq>(items: &[T], prefix: &[T]) -> bool {
    length(prefix) <= length(items) && PartialEq::eq(prefix, part(items, 0, length(prefix)))
}

pub fn ends_with<T: PartialEq>(items: &[T], suffix: &[T]) -> bool {
    let (all, count) = (length(items), length(suffix));
    count <= all && PartialEq::eq(suffix, part(items, all - count, count))
}

pub fn is_ascii(bytes: &[u8]) -> bool {
    every_index(length(bytes), |index| *element(bytes, index) < 128)
}

pub fn is_sorted<T: Ord>(items: &[T]) -> bool {
    require(T::is_lawful());
    is_empty(items)
        || every_index(length(items) - 1, |index| {
            PartialOrd::le(element(items, index), element(items, index + 1))
        })
}

/// Says that the result is in order and has only the old elements, but not how often each.
pub fn sort<T: Ord>(items: &mut [T]) {
    require(T::is_lawful() && is_data::<T>());
    let count = length(items);
    let sources: Vec<usize> = arbitrary();
    let sources = sources.as_slice();
    assume(length(sources) == count);
    assume(every_index(count, |index| *element(sources, index) < count));
    rearrange(items, |index| *element(sources, index));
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

//! The methods of slices, and the types of their iterators.

pub mod change;
mod compare;
mod index;
mod iterators;
pub mod order;

use crate::boxed::Box;
use crate::cmp::PartialEq;
use crate::model::{
    assume, element, element_mut, forget, in_box, length, panic, part, part_mut, reinterpret,
};
use crate::support::{cloned, every_index, moved};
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

pub fn to_vec<T: Clone>(items: &[T]) -> Vec<T> {
    cloned(items)
}

pub fn into_vec<T>(items: Box<[T]>) -> Vec<T> {
    let all = moved(in_box(&items));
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

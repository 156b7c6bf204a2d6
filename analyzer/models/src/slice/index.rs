//! Indexing of slices, arrays and vectors.

use super::SliceIndex;
use crate::model::{arbitrary, element, element_mut, length, panic, part, part_mut};
use crate::ops::{
    Index, IndexMut, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive,
};
use crate::vec::Vec;

/// A range of indices.
pub trait Span {
    /// Its start and length, if it lies within `count` elements.
    fn within(self, count: usize) -> Option<(usize, usize)>;
}

fn between(start: usize, end: usize, count: usize) -> Option<(usize, usize)> {
    if (start <= end) & (end <= count) {
        Some((start, end - start))
    } else {
        None
    }
}

fn through(start: usize, last: usize, count: usize) -> Option<(usize, usize)> {
    if last < count {
        between(start, last + 1, count)
    } else {
        None
    }
}

impl Span for Range<usize> {
    fn within(self, count: usize) -> Option<(usize, usize)> {
        between(self.start, self.end, count)
    }
}

impl Span for RangeFrom<usize> {
    fn within(self, count: usize) -> Option<(usize, usize)> {
        between(self.start, count, count)
    }
}

impl Span for RangeTo<usize> {
    fn within(self, count: usize) -> Option<(usize, usize)> {
        between(0, self.end, count)
    }
}

impl Span for RangeFull {
    fn within(self, count: usize) -> Option<(usize, usize)> {
        Some((0, count))
    }
}

impl Span for RangeToInclusive<usize> {
    fn within(self, count: usize) -> Option<(usize, usize)> {
        through(0, self.end, count)
    }
}

impl Span for RangeInclusive<usize> {
    fn within(self, count: usize) -> Option<(usize, usize)> {
        if self.is_spent() {
            through(arbitrary(), arbitrary(), count)
        } else {
            through(*self.start(), *self.end(), count)
        }
    }
}

impl<T> SliceIndex<[T]> for usize {
    type Output = T;

    fn locate(self, whole: &[T]) -> Option<(usize, usize)> {
        if self < length(whole) {
            Some((self, 1))
        } else {
            None
        }
    }

    fn select(whole: &[T], start: usize, _count: usize) -> &T {
        element(whole, start)
    }

    fn select_mut(whole: &mut [T], start: usize, _count: usize) -> &mut T {
        element_mut(whole, start)
    }
}

impl<T, R: Span> SliceIndex<[T]> for R {
    type Output = [T];

    fn locate(self, whole: &[T]) -> Option<(usize, usize)> {
        self.within(length(whole))
    }

    fn select(whole: &[T], start: usize, count: usize) -> &[T] {
        part(whole, start, count)
    }

    fn select_mut(whole: &mut [T], start: usize, count: usize) -> &mut [T] {
        part_mut(whole, start, count)
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for [T] {
    type Output = I::Output;

    fn index(&self, index: I) -> &I::Output {
        match index.locate(self) {
            Some((start, count)) => I::select(self, start, count),
            None => panic("an index out of bounds"),
        }
    }
}

impl<T, I: SliceIndex<[T]>> IndexMut<I> for [T] {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        match index.locate(self) {
            Some((start, count)) => I::select_mut(self, start, count),
            None => panic("an index out of bounds"),
        }
    }
}

impl<T, I: SliceIndex<[T]>, const N: usize> Index<I> for [T; N] {
    type Output = I::Output;

    fn index(&self, index: I) -> &I::Output {
        <[T] as Index<I>>::index(self, index)
    }
}

impl<T, I: SliceIndex<[T]>, const N: usize> IndexMut<I> for [T; N] {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        <[T] as IndexMut<I>>::index_mut(self, index)
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for Vec<T> {
    type Output = I::Output;

    fn index(&self, index: I) -> &I::Output {
        Index::index(self.as_slice(), index)
    }
}

impl<T, I: SliceIndex<[T]>> IndexMut<I> for Vec<T> {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        IndexMut::index_mut(self.as_mut_slice(), index)
    }
}

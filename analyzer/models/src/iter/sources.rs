//! `&mut I` and `once`.

use super::{DoubleEndedIterator, ExactSizeIterator, Iterator, Once};
use crate::model::{Wide, is_data, read, wide};
use crate::support::number::is_zero;

// Not plain: its owner can see how far an adaptor has read, which std does not specify.
impl<I: Iterator + ?Sized> Iterator for &mut I {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        I::next(self)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        I::size_hint(self)
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        I::nth(self, n)
    }
}

impl<I: DoubleEndedIterator + ?Sized> DoubleEndedIterator for &mut I {
    fn next_back(&mut self) -> Option<I::Item> {
        I::next_back(self)
    }

    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        I::nth_back(self, n)
    }
}

impl<I: ExactSizeIterator + ?Sized> ExactSizeIterator for &mut I {
    fn len(&self) -> usize {
        I::len(self)
    }
}

impl<T> Iterator for Once<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.item.take()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.item.is_some() as usize;
        (count, Some(count))
    }

    fn is_counted() -> bool {
        is_data::<T>()
    }

    fn is_tabulated() -> bool {
        is_data::<T>()
    }

    fn remaining(&self) -> Wide {
        wide(self.item.is_some())
    }

    fn discard(&mut self, count: Wide) {
        if !is_zero(count) {
            self.item = None;
        }
    }

    fn discard_back(&mut self, count: Wide) {
        self.discard(count)
    }

    fn item_at(&self, _index: Wide) -> T {
        match &self.item {
            Some(item) => read(item),
            None => crate::intrinsics::unreachable(),
        }
    }
}

impl<T> DoubleEndedIterator for Once<T> {
    fn next_back(&mut self) -> Option<T> {
        self.next()
    }
}

impl<T> ExactSizeIterator for Once<T> {}

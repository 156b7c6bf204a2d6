//! The adaptors that take a closure.

use super::adaptors::inherit;
use super::{
    DoubleEndedIterator, ExactSizeIterator, Filter, FilterMap, Iterator, Map, SkipWhile, TakeWhile,
};
use crate::model::{Wide, add, is_stateless, read, wide};
use crate::support::number::operated;
use crate::support::require;

impl<B, I: Iterator, F: FnMut(I::Item) -> B> Iterator for Map<I, F> {
    type Item = B;

    fn next(&mut self) -> Option<B> {
        require(I::is_plain());
        let item = self.inner.next()?;
        Some((self.change)(item))
    }

    inherit!(size_hint is_plain is_reversible remaining);

    fn is_tabulated() -> bool {
        I::is_tabulated() && is_stateless::<F>()
    }

    fn item_at(&self, index: Wide) -> B {
        read(&self.change)(self.inner.item_at(index))
    }
}

impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> B> DoubleEndedIterator for Map<I, F> {
    fn next_back(&mut self) -> Option<B> {
        require(I::is_plain());
        let item = self.inner.next_back()?;
        Some((self.change)(item))
    }
}

impl<B, I: Iterator, F: FnMut(I::Item) -> B> ExactSizeIterator for Map<I, F> {}

/// The size of an adaptor that may leave out any item.
fn at_most_all<I: Iterator>(inner: &I) -> (usize, Option<usize>) {
    require(I::is_plain());
    (0, inner.size_hint().1)
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for Filter<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        require(I::is_plain());
        self.inner.find(&mut self.test)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        at_most_all(&self.inner)
    }

    fn count(self) -> usize {
        require(I::is_plain());
        let Self { inner, mut test } = self;
        if I::is_tabulated() && is_stateless::<P>() {
            return super::consumers::unsigned_sum(inner.remaining(), |index| {
                wide(read(&test)(&inner.item_at(index)))
            });
        }
        inner.fold(0, |count: usize, item| {
            operated(add(wide(count), wide(test(&item))))
        })
    }

    inherit!(is_plain);
}

impl<I: DoubleEndedIterator, P: FnMut(&I::Item) -> bool> DoubleEndedIterator for Filter<I, P> {
    fn next_back(&mut self) -> Option<I::Item> {
        require(I::is_plain());
        self.inner.rfind(&mut self.test)
    }
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for FilterMap<I, F> {
    type Item = B;

    fn next(&mut self) -> Option<B> {
        require(I::is_plain());
        self.inner.find_map(&mut self.change)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        at_most_all(&self.inner)
    }

    inherit!(is_plain);
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for TakeWhile<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        require(I::is_plain());
        if self.is_done {
            return None;
        }
        let item = self.inner.next()?;
        if (self.test)(&item) {
            Some(item)
        } else {
            self.is_done = true;
            None
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.is_done {
            (0, Some(0))
        } else {
            at_most_all(&self.inner)
        }
    }

    inherit!(is_plain);
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for SkipWhile<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        require(I::is_plain());
        if self.is_done {
            return self.inner.next();
        }
        let test = &mut self.test;
        let item = self.inner.find(|item| !test(item))?;
        self.is_done = true;
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        at_most_all(&self.inner)
    }

    fn count(mut self) -> usize {
        if self.next().is_none() {
            return 0;
        }
        operated(add(wide(self.inner.count()), wide(1)))
    }

    fn fold<B, F: FnMut(B, I::Item) -> B>(mut self, initial: B, mut step: F) -> B {
        let Some(first) = self.next() else {
            return initial;
        };
        self.inner.fold(step(initial, first), step)
    }

    inherit!(is_plain);
}

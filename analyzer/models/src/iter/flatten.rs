//! `flatten`, over items whose own iterators run no code of a user's.

use super::consumers::unsigned_sum;
use super::{Flatten, IntoIterator, Iterator};
use crate::model::{add, arbitrary, is_inert, wide};
use crate::support::number::operated;
use crate::support::require;

impl<I: Iterator<Item = P>, P: IntoIterator<IntoIter = U>, U: Iterator> Iterator for Flatten<I> {
    type Item = U::Item;

    fn next(&mut self) -> Option<U::Item> {
        require(Self::is_plain());
        if U::is_single() {
            return self.inner.find_map(|part| P::into_iter(part).next());
        }
        loop {
            if let Some(current) = &mut self.current
                && let Some(item) = current.next()
            {
                return Some(item);
            }
            match self.inner.next() {
                Some(part) => self.current = Some(P::into_iter(part)),
                None => return self.last.as_mut()?.next(),
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        require(Self::is_plain());
        if U::is_single() {
            (0, self.inner.size_hint().1)
        } else {
            arbitrary()
        }
    }

    fn count(self) -> usize {
        require(Self::is_plain());
        if U::is_single() && I::is_tabulated() {
            let inner = &self.inner;
            return unsigned_sum(inner.remaining(), |index| {
                P::into_iter(inner.item_at(index)).remaining()
            });
        }
        self.fold(0, |count: usize, _| operated(add(wide(count), wide(1))))
    }

    fn is_plain() -> bool {
        I::is_plain() && U::is_counted() && is_inert::<U>()
    }
}

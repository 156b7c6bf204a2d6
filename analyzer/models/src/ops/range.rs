//! Iteration over ranges of integers.

use super::{Range, RangeFrom, RangeInclusive};
use crate::iter::{DoubleEndedIterator, ExactSizeIterator, Iterator};
use crate::model::{Int, Wide, add, at_most, exact, less, subtract, wide};
use crate::support::number::{greater, operated};

impl<T> Iterator for Range<Int<T>> {
    type Item = Int<T>;

    fn next(&mut self) -> Option<Int<T>> {
        let item = self.start;
        if less(wide(item), wide(self.end)) {
            self.start = exact(add(wide(item), wide(1)));
            Some(item)
        } else {
            None
        }
    }

    fn nth(&mut self, n: usize) -> Option<Int<T>> {
        if less(wide(n), Self::remaining(self)) {
            self.discard(wide(n));
        } else {
            self.start = self.end;
        }
        self.next()
    }

    fn is_counted() -> bool {
        true
    }

    fn is_tabulated() -> bool {
        true
    }

    fn remaining(&self) -> Wide {
        greater(subtract(wide(self.end), wide(self.start)), wide(0))
    }

    fn discard(&mut self, count: Wide) {
        self.start = exact(add(wide(self.start), count));
    }

    fn discard_back(&mut self, count: Wide) {
        self.end = exact(subtract(wide(self.end), count));
    }

    fn item_at(&self, index: Wide) -> Int<T> {
        exact(add(wide(self.start), index))
    }
}

impl<T> DoubleEndedIterator for Range<Int<T>> {
    fn next_back(&mut self) -> Option<Int<T>> {
        if less(wide(self.start), wide(self.end)) {
            self.end = exact(subtract(wide(self.end), wide(1)));
            Some(self.end)
        } else {
            None
        }
    }

    fn nth_back(&mut self, n: usize) -> Option<Int<T>> {
        if less(wide(n), Self::remaining(self)) {
            self.discard_back(wide(n));
        } else {
            self.end = self.start;
        }
        self.next_back()
    }
}

impl<T> ExactSizeIterator for Range<Int<T>> {}

impl<T> Iterator for RangeInclusive<Int<T>> {
    type Item = Int<T>;

    fn next(&mut self) -> Option<Int<T>> {
        let item = self.first_number();
        if at_most(item, self.last_number()) {
            self.front = add(self.front, wide(1));
            Some(exact(item))
        } else {
            None
        }
    }

    fn is_counted() -> bool {
        true
    }

    fn is_tabulated() -> bool {
        true
    }

    fn remaining(&self) -> Wide {
        greater(
            add(subtract(self.last_number(), self.first_number()), wide(1)),
            wide(0),
        )
    }

    fn discard(&mut self, count: Wide) {
        self.front = add(self.front, count);
    }

    fn discard_back(&mut self, count: Wide) {
        self.back = add(self.back, count);
    }

    fn item_at(&self, index: Wide) -> Int<T> {
        exact(add(self.first_number(), index))
    }
}

impl<T> DoubleEndedIterator for RangeInclusive<Int<T>> {
    fn next_back(&mut self) -> Option<Int<T>> {
        let item = self.last_number();
        if at_most(self.first_number(), item) {
            self.back = add(self.back, wide(1));
            Some(exact(item))
        } else {
            None
        }
    }
}

impl<T> ExactSizeIterator for RangeInclusive<Int<T>> {}

impl<T> Iterator for RangeFrom<Int<T>> {
    type Item = Int<T>;

    fn next(&mut self) -> Option<Int<T>> {
        let item = self.start;
        self.start = operated(add(wide(item), wide(1)));
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }

    fn is_plain() -> bool {
        true
    }
}

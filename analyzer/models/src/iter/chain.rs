//! `chain`.

use super::{Chain, DoubleEndedIterator, Iterator};
use crate::model::{Wide, add, is_inert, less, subtract};
use crate::support::number::lesser;
use crate::support::require;

/// One half of a chain. std drops it when it is seen to have ended, and asks it nothing more.
#[derive(Clone)]
pub(super) struct Half<I> {
    items: I,
    /// Of no use for a counted iterator, which stays ended and then has no size.
    has_ended: bool,
}

impl<I: Iterator> Half<I> {
    pub(super) fn of(items: I) -> Self {
        Self {
            items,
            has_ended: false,
        }
    }

    fn is_plain() -> bool {
        I::is_plain() && is_inert::<I>()
    }

    fn is_gone(&self) -> bool {
        !I::is_counted() && self.has_ended
    }

    /// Notes whether a read has found the end.
    fn note(&mut self, item: Option<I::Item>) -> Option<I::Item> {
        if !I::is_counted() {
            self.has_ended = item.is_none();
        }
        item
    }

    fn size(&self) -> (usize, Option<usize>) {
        if self.is_gone() {
            (0, Some(0))
        } else {
            self.items.size_hint()
        }
    }
}

impl<A: Iterator, B: Iterator<Item = A::Item>> Iterator for Chain<A, B> {
    type Item = A::Item;

    fn next(&mut self) -> Option<A::Item> {
        require(Self::is_plain());
        if !self.first.is_gone() {
            let item = self.first.items.next();
            if let Some(item) = self.first.note(item) {
                return Some(item);
            }
        }
        if self.second.is_gone() {
            None
        } else {
            self.second.items.next()
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        require(Self::is_plain());
        let (first, second) = (self.first.size(), self.second.size());
        let most = match (first.1, second.1) {
            (Some(a), Some(b)) => a.checked_add(b),
            _ => None,
        };
        (first.0.saturating_add(second.0), most)
    }

    fn is_plain() -> bool {
        Half::<A>::is_plain() && Half::<B>::is_plain()
    }

    fn is_counted() -> bool {
        A::is_counted() && B::is_counted()
    }

    fn is_tabulated() -> bool {
        A::is_tabulated() && B::is_tabulated()
    }

    fn is_reversible() -> bool {
        A::is_reversible() && B::is_reversible()
    }

    fn remaining(&self) -> Wide {
        add(self.first.items.remaining(), self.second.items.remaining())
    }

    fn discard(&mut self, count: Wide) {
        let early = lesser(count, self.first.items.remaining());
        self.first.items.discard(early);
        self.second.items.discard(subtract(count, early));
    }

    fn discard_back(&mut self, count: Wide) {
        let late = lesser(count, self.second.items.remaining());
        self.second.items.discard_back(late);
        self.first.items.discard_back(subtract(count, late));
    }

    fn item_at(&self, index: Wide) -> A::Item {
        if less(index, self.first.items.remaining()) {
            self.first.items.item_at(index)
        } else {
            self.second
                .items
                .item_at(subtract(index, self.first.items.remaining()))
        }
    }
}

impl<A: DoubleEndedIterator, B: DoubleEndedIterator + Iterator<Item = A::Item>> DoubleEndedIterator
    for Chain<A, B>
{
    fn next_back(&mut self) -> Option<A::Item> {
        require(Self::is_plain());
        if !self.second.is_gone() {
            let item = self.second.items.next_back();
            if let Some(item) = self.second.note(item) {
                return Some(item);
            }
        }
        if self.first.is_gone() {
            None
        } else {
            self.first.items.next_back()
        }
    }
}

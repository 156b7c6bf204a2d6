//! `&mut I` and `once`.

use super::{DoubleEndedIterator, ExactSizeIterator, Iterator, Once};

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

/// Implements the iterator traits for a struct that yields what its field `item` holds.
macro_rules! single {
    ([$($generics:tt)*] $ty:ty => $item:ty) => {
        impl<$($generics)*> $crate::iter::Iterator for $ty {
            type Item = $item;

            fn next(&mut self) -> Option<$item> {
                self.item.take()
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                let count = self.item.is_some() as usize;
                (count, Some(count))
            }

            fn is_counted() -> bool {
                $crate::model::is_data::<$item>()
            }

            fn is_tabulated() -> bool {
                $crate::model::is_data::<$item>()
            }

            fn is_single() -> bool {
                true
            }

            fn remaining(&self) -> $crate::model::Wide {
                $crate::model::wide(self.item.is_some())
            }

            fn discard(&mut self, count: $crate::model::Wide) {
                if !$crate::support::number::is_zero(count) {
                    self.item = None;
                }
            }

            fn discard_back(&mut self, count: $crate::model::Wide) {
                self.discard(count)
            }

            fn item_at(&self, _index: $crate::model::Wide) -> $item {
                match &self.item {
                    Some(item) => $crate::model::read(item),
                    None => $crate::intrinsics::unreachable(),
                }
            }
        }

        impl<$($generics)*> $crate::iter::DoubleEndedIterator for $ty {
            fn next_back(&mut self) -> Option<$item> {
                $crate::iter::Iterator::next(self)
            }
        }

        impl<$($generics)*> $crate::iter::ExactSizeIterator for $ty {}
    };
}

pub(crate) use single;

single!([T] Once<T> => T);

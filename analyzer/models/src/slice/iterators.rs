//! Iteration over slices.

use super::{
    Chunks, ChunksExact, ChunksExactMut, ChunksMut, Iter, IterMut, Windows, iter, iter_mut,
};
use crate::convert::{AsMut, AsRef};
use crate::iter::IntoIterator;
use crate::model::{
    add, assume, at_most, element, element_mut, exact, length, less, multiply, part, part_mut, wide,
};

/// Implements the iterator traits for a struct that yields its items number `front` up to `back`.
/// The item's expression may assume that its index is one of those. `shared` says that it needs
/// only `&self`, and `when` what must hold of the types.
macro_rules! counted {
    (
        $access:ident [$($generics:tt)*] $ty:ty => $item:ty, when $holds:expr,
        |$this:ident, $index:ident| $get:expr
    ) => {
        impl<$($generics)*> $crate::iter::Iterator for $ty {
            type Item = $item;

            fn next(&mut self) -> Option<$item> {
                $crate::support::require($holds);
                if self.front < self.back {
                    let $index = self.front;
                    self.front += 1;
                    let $this = self;
                    Some($get)
                } else {
                    None
                }
            }

            fn is_counted() -> bool {
                $crate::support::require($holds);
                true
            }

            fn remaining(&self) -> $crate::model::Wide {
                $crate::model::assume(self.front <= self.back);
                $crate::model::wide(self.back - self.front)
            }

            fn discard(&mut self, count: $crate::model::Wide) {
                self.front += $crate::model::exact::<usize>(count);
            }

            fn discard_back(&mut self, count: $crate::model::Wide) {
                self.back -= $crate::model::exact::<usize>(count);
            }

            $crate::slice::counted!($access $item, |$this, $index| $get);
        }

        impl<$($generics)*> $crate::iter::DoubleEndedIterator for $ty {
            fn next_back(&mut self) -> Option<$item> {
                $crate::support::require($holds);
                if self.front < self.back {
                    self.back -= 1;
                    let $index = self.back;
                    let $this = self;
                    Some($get)
                } else {
                    None
                }
            }
        }

        impl<$($generics)*> $crate::iter::ExactSizeIterator for $ty {}
    };
    (exclusive $item:ty, |$this:ident, $index:ident| $get:expr) => {};
    (shared $item:ty, |$this:ident, $index:ident| $get:expr) => {
        fn is_tabulated() -> bool {
            <Self as $crate::iter::Iterator>::is_counted()
        }

        fn item_at(&self, index: $crate::model::Wide) -> $item {
            let $index = self.front + $crate::model::exact::<usize>(index);
            let $this = self;
            $get
        }
    };
}

pub(crate) use counted;

counted!(shared ['a, T] Iter<'a, T> => &'a T, when true, |this, index| {
    assume(index < length(this.items));
    element(this.items, index)
});

counted!(exclusive ['a, T] IterMut<'a, T> => &'a mut T, when true, |this, index| {
    assume(index < length(this.items));
    element_mut(this.items, index)
});

counted!(shared ['a, T] Windows<'a, T> => &'a [T], when true, |this, index| {
    assume(at_most(add(wide(index), wide(this.size)), wide(length(this.items))));
    part(this.items, index, this.size)
});

/// The start and length of a chunk that exists, among `count` elements.
fn chunk(index: usize, size: usize, count: usize) -> (usize, usize) {
    let start = multiply(wide(index), wide(size));
    assume(less(start, wide(count)));
    let start: usize = exact(start);
    (
        start,
        if count - start < size {
            count - start
        } else {
            size
        },
    )
}

/// The start of a chunk that is known to be whole.
fn whole_chunk(index: usize, size: usize, count: usize) -> usize {
    let start = multiply(wide(index), wide(size));
    assume(at_most(add(start, wide(size)), wide(count)));
    exact(start)
}

counted!(shared ['a, T] Chunks<'a, T> => &'a [T], when true, |this, index| {
    let (start, count) = chunk(index, this.size, length(this.items));
    part(this.items, start, count)
});

counted!(exclusive ['a, T] ChunksMut<'a, T> => &'a mut [T], when true, |this, index| {
    let (start, count) = chunk(index, this.size, length(this.items));
    part_mut(this.items, start, count)
});

counted!(shared ['a, T] ChunksExact<'a, T> => &'a [T], when true, |this, index| {
    part(this.items, whole_chunk(index, this.size, length(this.items)), this.size)
});

counted!(exclusive ['a, T] ChunksExactMut<'a, T> => &'a mut [T], when true, |this, index| {
    let start = whole_chunk(index, this.size, length(this.items));
    part_mut(this.items, start, this.size)
});

impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<'a, T> IntoIterator for &'a [T] {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        iter(self)
    }
}

impl<'a, T> IntoIterator for &'a mut [T] {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T>;

    fn into_iter(self) -> IterMut<'a, T> {
        iter_mut(self)
    }
}

impl<T> AsRef<[T]> for [T] {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for [T] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

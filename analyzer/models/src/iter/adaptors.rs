//! The adaptors that take no closure, save `chain` and `flatten`.

use super::{
    Cloned, Copied, DoubleEndedIterator, Enumerate, ExactSizeIterator, Iterator, Rev, Skip, StepBy,
    Take, Zip,
};
use crate::model::{
    Wide, add, arbitrary, assume, exact, is_scalar, less, multiply, overflow_if, subtract, wide,
    wrap,
};
use crate::support::number::{
    ceiling_quotient, checked, fits, greater, is_negative, lesser, operated, saturated,
};
use crate::support::require;

/// Methods that an adaptor passes on to `inner` unchanged.
macro_rules! inherit {
    ($($method:ident)*) => { $(inherit!(@$method);)* };
    (@size_hint) => {
        fn size_hint(&self) -> (usize, Option<usize>) {
            require(I::is_plain());
            self.inner.size_hint()
        }
    };
    (@remaining) => {
        fn remaining(&self) -> Wide {
            self.inner.remaining()
        }
    };
    (@discard) => {
        fn discard(&mut self, count: Wide) {
            self.inner.discard(count)
        }
    };
    (@discard_back) => {
        fn discard_back(&mut self, count: Wide) {
            self.inner.discard_back(count)
        }
    };
    (@$property:ident) => {
        fn $property() -> bool {
            I::$property()
        }
    };
}

pub(super) use inherit;

impl<I: Iterator> Iterator for Enumerate<I> {
    type Item = (usize, I::Item);

    fn next(&mut self) -> Option<Self::Item> {
        require(I::is_plain());
        let item = self.inner.next()?;
        let index = self.count;
        self.count = operated(add(wide(index), wide(1)));
        Some((index, item))
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        require(I::is_plain());
        let item = self.inner.nth(n)?;
        let index = operated(add(wide(self.count), wide(n)));
        self.count = operated(add(wide::<usize>(index), wide(1)));
        Some((index, item))
    }

    inherit!(size_hint is_plain is_counted is_tabulated is_reversible remaining discard_back);

    fn discard(&mut self, count: Wide) {
        self.inner.discard(count);
        let count = add(wide(self.count), count);
        // std may never count these: `skip` is lazy, and an `nth` past the end counts nothing.
        if !fits::<usize>(count) {
            overflow_if(arbitrary());
        }
        self.count = wrap(count);
    }

    fn item_at(&self, index: Wide) -> Self::Item {
        let count = add(wide(self.count), index);
        overflow_if(!fits::<usize>(add(count, wide(1))));
        (wrap(count), self.inner.item_at(index))
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Enumerate<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        require(I::is_counted());
        let item = self.inner.next_back()?;
        Some((
            operated(add(wide(self.count), self.inner.remaining())),
            item,
        ))
    }
}

impl<I: DoubleEndedIterator> Iterator for Rev<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        require(I::is_plain());
        self.inner.next_back()
    }

    inherit!(size_hint is_plain is_counted is_reversible remaining);

    fn is_tabulated() -> bool {
        I::is_tabulated() && I::is_reversible()
    }

    fn discard(&mut self, count: Wide) {
        self.inner.discard_back(count)
    }

    fn discard_back(&mut self, count: Wide) {
        self.inner.discard(count)
    }

    fn item_at(&self, index: Wide) -> I::Item {
        self.inner
            .item_at(subtract(subtract(self.remaining(), wide(1)), index))
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Rev<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        require(I::is_plain());
        self.inner.next()
    }
}

macro_rules! copying {
    ($name:ident, $bound:ident, |$item:ident| $copy:expr, $is_copy:expr) => {
        impl<'a, I: Iterator<Item = &'a T>, T: 'a + $bound> Iterator for $name<I> {
            type Item = T;

            fn next(&mut self) -> Option<T> {
                require(I::is_plain());
                let $item = self.inner.next()?;
                Some($copy)
            }

            inherit!(size_hint is_plain is_tabulated is_reversible remaining discard discard_back);

            fn is_counted() -> bool {
                I::is_counted() && $is_copy
            }

            fn item_at(&self, index: Wide) -> T {
                let $item = self.inner.item_at(index);
                $copy
            }
        }

        impl<'a, I: DoubleEndedIterator + Iterator<Item = &'a T>, T: 'a + $bound> DoubleEndedIterator for $name<I> {
            fn next_back(&mut self) -> Option<T> {
                require(I::is_plain());
                let $item = self.inner.next_back()?;
                Some($copy)
            }
        }

        impl<'a, I: Iterator<Item = &'a T>, T: 'a + $bound> ExactSizeIterator for $name<I> {}
    };
}

copying!(Copied, Copy, |item| *item, true);
copying!(Cloned, Clone, |item| T::clone(item), is_scalar::<T>());

impl<I: Iterator> Iterator for Take<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        require(I::is_plain());
        if self.left == 0 {
            return None;
        }
        self.left -= 1;
        self.inner.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        require(I::is_plain());
        let (least, most) = self.inner.size_hint();
        (
            least.min(self.left),
            Some(most.unwrap_or(self.left).min(self.left)),
        )
    }

    inherit!(is_plain is_counted is_tabulated);

    fn remaining(&self) -> Wide {
        lesser(self.inner.remaining(), wide(self.left))
    }

    fn discard(&mut self, count: Wide) {
        self.left = exact(subtract(wide(self.left), count));
        self.inner.discard(count);
    }

    fn discard_back(&mut self, count: Wide) {
        self.left = exact(subtract(Self::remaining(self), count));
    }

    fn item_at(&self, index: Wide) -> I::Item {
        self.inner.item_at(index)
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Take<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        require(I::is_counted());
        self.inner
            .discard_back(subtract(self.inner.remaining(), Self::remaining(self)));
        self.inner.next_back()
    }
}

impl<I: Iterator> Iterator for Skip<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        require(I::is_counted());
        self.inner.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        require(I::is_counted());
        if self.was_long {
            arbitrary()
        } else {
            self.inner.size_hint()
        }
    }

    inherit!(is_counted remaining discard discard_back);

    fn is_tabulated() -> bool {
        I::is_counted() && I::is_tabulated()
    }

    fn item_at(&self, index: Wide) -> I::Item {
        self.inner.item_at(index)
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Skip<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        require(I::is_counted());
        self.inner.next_back()
    }
}

impl<I: Iterator> Iterator for StepBy<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        require(Self::is_counted());
        assume((self.step > 0) & !is_negative(self.front) & !is_negative(self.back));
        let passed = multiply(add(self.front, self.back), wide(self.step));
        if !less(passed, self.inner.remaining()) {
            return None;
        }
        let item = Self::item_at(self, wide(0));
        self.front = add(self.front, wide(1));
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        require(Self::is_counted());
        if self.inner.size_hint().1.is_some() {
            (saturated(self.remaining()), checked(self.remaining()))
        } else {
            arbitrary()
        }
    }

    fn is_counted() -> bool {
        I::is_counted() && I::is_tabulated()
    }

    fn is_tabulated() -> bool {
        Self::is_counted()
    }

    fn remaining(&self) -> Wide {
        assume((self.step > 0) & !is_negative(self.front) & !is_negative(self.back));
        let steps = ceiling_quotient(self.inner.remaining(), wide(self.step));
        greater(subtract(steps, add(self.front, self.back)), wide(0))
    }

    fn discard(&mut self, count: Wide) {
        self.front = add(self.front, count);
    }

    fn discard_back(&mut self, count: Wide) {
        self.back = add(self.back, count);
    }

    fn item_at(&self, index: Wide) -> I::Item {
        self.inner
            .item_at(multiply(add(self.front, index), wide(self.step)))
    }
}

impl<I: Iterator> DoubleEndedIterator for StepBy<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        require(Self::is_counted());
        let last = subtract(Self::remaining(self), wide(1));
        if is_negative(last) {
            return None;
        }
        self.back = add(self.back, wide(1));
        Some(Self::item_at(self, last))
    }
}

impl<A: Iterator, B: Iterator> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);

    fn next(&mut self) -> Option<Self::Item> {
        require(Self::is_plain());
        Some((self.first.next()?, self.second.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        require(Self::is_plain());
        let (first, second) = (self.first.size_hint(), self.second.size_hint());
        let most = match (first.1, second.1) {
            (Some(a), Some(b)) => Some(a.min(b)),
            (a, b) => a.or(b),
        };
        (first.0.min(second.0), most)
    }

    fn is_plain() -> bool {
        // Whether `first` is read once more when `second` has ended depends on the types.
        A::is_counted() && B::is_plain()
    }

    fn is_counted() -> bool {
        A::is_counted() && B::is_counted()
    }

    fn is_tabulated() -> bool {
        A::is_counted() && A::is_tabulated() && B::is_tabulated()
    }

    fn remaining(&self) -> Wide {
        lesser(self.first.remaining(), self.second.remaining())
    }

    fn discard(&mut self, count: Wide) {
        self.first.discard(count);
        self.second.discard(count);
    }

    fn discard_back(&mut self, count: Wide) {
        let kept = subtract(Self::remaining(self), count);
        self.first
            .discard_back(subtract(self.first.remaining(), kept));
        self.second
            .discard_back(subtract(self.second.remaining(), kept));
    }

    fn item_at(&self, index: Wide) -> Self::Item {
        (self.first.item_at(index), self.second.item_at(index))
    }
}

impl<A: DoubleEndedIterator, B: DoubleEndedIterator> DoubleEndedIterator for Zip<A, B> {
    fn next_back(&mut self) -> Option<Self::Item> {
        require(Self::is_counted());
        self.discard_back(wide(0));
        Some((self.first.next_back()?, self.second.next_back()?))
    }
}

impl<I: Iterator> ExactSizeIterator for Enumerate<I> {}
impl<I: DoubleEndedIterator> ExactSizeIterator for Rev<I> {}
impl<I: Iterator> ExactSizeIterator for Take<I> {}
impl<I: Iterator> ExactSizeIterator for Skip<I> {}
impl<I: Iterator> ExactSizeIterator for StepBy<I> {}
impl<A: Iterator, B: Iterator> ExactSizeIterator for Zip<A, B> {}

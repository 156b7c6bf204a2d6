//! `Iterator`.
//!
//! A default method serves users' impls, where it must do what std's does, and the models, where
//! std often overrides it. The hidden methods say when an override cannot be told from the default,
//! and give the closed forms that spare the prover a loop.

use super::chain::Half;
use super::{
    Chain, Cloned, Copied, DoubleEndedIterator, Enumerate, Filter, FilterMap, Flatten,
    FromIterator, IntoIterator, Map, Product, Rev, Skip, SkipWhile, StepBy, Sum, Take, TakeWhile,
    Zip, consumers,
};
use crate::cmp::{Ord, Ordering, PartialEq, max_by, min_by};
use crate::model::{Wide, add, arbitrary, exact, overflow_if, panic, subtract, unmodelled, wide};
use crate::ops::{ControlFlow, Try};
use crate::support::number::{checked, fits, is_zero, lesser, operated, saturated};
use crate::support::require;

pub trait Iterator {
    type Item;

    fn next(&mut self) -> Option<Self::Item>;

    /// Whether every method of std's iterator has the results and effects that its default would.
    /// That is unknown of a user's iterator, so an adaptor over one gives up.
    #[doc(hidden)]
    fn is_plain() -> bool {
        Self::is_counted()
    }

    /// Whether it runs no code of a user's, and has `remaining`, `discard` and `discard_back`.
    #[doc(hidden)]
    fn is_counted() -> bool {
        false
    }

    /// Whether it has `remaining` and `item_at`. Unless it is counted too, `item_at` runs a user's
    /// closure, and so must be called for every item.
    #[doc(hidden)]
    fn is_tabulated() -> bool {
        false
    }

    /// Whether, if it is tabulated, reading it from the back runs a user's code for its own items
    /// only. `take` and `zip` first trim their sources, which runs it for the items cut off too.
    #[doc(hidden)]
    fn is_reversible() -> bool {
        Self::is_counted()
    }

    /// Whether it is one of those of which std knows that they have at most one item.
    #[doc(hidden)]
    fn is_single() -> bool {
        false
    }

    /// The number of items left.
    #[doc(hidden)]
    fn remaining(&self) -> Wide {
        unmodelled()
    }

    /// Passes over the next `count` items, which are known to exist.
    #[doc(hidden)]
    fn discard(&mut self, _count: Wide) {
        unmodelled()
    }

    /// Passes over the last `count` items, which are known to exist.
    #[doc(hidden)]
    fn discard_back(&mut self, _count: Wide) {
        unmodelled()
    }

    /// The item that `index` others come before, which is known to exist.
    #[doc(hidden)]
    fn item_at(&self, _index: Wide) -> Self::Item {
        unmodelled()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if Self::is_counted() {
            (saturated(self.remaining()), checked(self.remaining()))
        } else {
            (0, None)
        }
    }

    fn count(self) -> usize
    where
        Self: Sized,
    {
        if !Self::is_counted() {
            return self.fold(0, |count: usize, _| operated(add(wide(count), wide(1))));
        }
        if fits::<usize>(self.remaining()) {
            return exact(self.remaining());
        }
        // Ranges panic here in every profile, and the adaptors overflow.
        if arbitrary() {
            panic("more items than `usize` can count")
        }
        overflow_if(true);
        arbitrary()
    }

    fn last(mut self) -> Option<Self::Item>
    where
        Self: Sized,
    {
        if !Self::is_counted() {
            return self.fold(None, |_, item| Some(item));
        }
        if is_zero(self.remaining()) {
            return None;
        }
        self.discard(subtract(self.remaining(), wide(1)));
        self.next()
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        if Self::is_counted() {
            self.discard(lesser(wide(n), Self::remaining(self)));
        } else {
            let mut passed = 0;
            while passed < n {
                self.next()?;
                passed += 1;
            }
        }
        self.next()
    }

    fn by_ref(&mut self) -> &mut Self
    where
        Self: Sized,
    {
        self
    }

    fn enumerate(self) -> Enumerate<Self>
    where
        Self: Sized,
    {
        Enumerate {
            inner: self,
            count: 0,
        }
    }

    fn rev(self) -> Rev<Self>
    where
        Self: Sized,
    {
        Rev { inner: self }
    }

    fn copied<'a, T: 'a>(self) -> Copied<Self>
    where
        Self: Sized + Iterator<Item = &'a T>,
    {
        Copied { inner: self }
    }

    fn cloned<'a, T: 'a>(self) -> Cloned<Self>
    where
        Self: Sized + Iterator<Item = &'a T>,
    {
        Cloned { inner: self }
    }

    fn take(self, n: usize) -> Take<Self>
    where
        Self: Sized,
    {
        Take {
            inner: self,
            left: n,
        }
    }

    fn skip(mut self, n: usize) -> Skip<Self>
    where
        Self: Sized,
    {
        // std skips at the first `next`, which nothing can observe of a counted iterator.
        require(Self::is_counted());
        let was_long = !fits::<usize>(self.remaining());
        self.discard(lesser(wide(n), self.remaining()));
        Skip {
            inner: self,
            was_long,
        }
    }

    fn step_by(self, step: usize) -> StepBy<Self>
    where
        Self: Sized,
    {
        require(Self::is_plain());
        if step == 0 {
            panic("`step_by` with a step of zero")
        }
        StepBy {
            inner: self,
            step,
            front: wide(0),
            back: wide(0),
        }
    }

    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter>
    where
        Self: Sized,
    {
        Zip {
            first: self,
            second: U::into_iter(other),
        }
    }

    fn chain<U: IntoIterator>(self, other: U) -> Chain<Self, U::IntoIter>
    where
        Self: Sized,
    {
        Chain {
            first: Half::of(self),
            second: Half::of(U::into_iter(other)),
        }
    }

    fn map<B, F: FnMut(Self::Item) -> B>(self, change: F) -> Map<Self, F>
    where
        Self: Sized,
    {
        Map {
            inner: self,
            change,
        }
    }

    fn filter<P>(self, test: P) -> Filter<Self, P>
    where
        Self: Sized,
    {
        Filter { inner: self, test }
    }

    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, change: F) -> FilterMap<Self, F>
    where
        Self: Sized,
    {
        FilterMap {
            inner: self,
            change,
        }
    }

    fn take_while<P>(self, test: P) -> TakeWhile<Self, P>
    where
        Self: Sized,
    {
        TakeWhile {
            inner: self,
            test,
            is_done: false,
        }
    }

    fn skip_while<P>(self, test: P) -> SkipWhile<Self, P>
    where
        Self: Sized,
    {
        SkipWhile {
            inner: self,
            test,
            is_done: false,
        }
    }

    fn flatten(self) -> Flatten<Self>
    where
        Self: Sized,
        Self::Item: IntoIterator,
    {
        Flatten {
            inner: self,
            current: None,
            last: None,
        }
    }

    fn collect<B: FromIterator<Self::Item>>(self) -> B
    where
        Self: Sized,
    {
        B::from_iter(self)
    }

    fn sum<S: Sum<Self::Item>>(self) -> S
    where
        Self: Sized,
    {
        S::sum(self)
    }

    fn product<P: Product<Self::Item>>(self) -> P
    where
        Self: Sized,
    {
        P::product(self)
    }

    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, initial: B, mut step: F) -> B
    where
        Self: Sized,
    {
        let mut state = initial;
        while let Some(item) = self.next() {
            state = step(state, item);
        }
        state
    }

    fn try_fold<B, F: FnMut(B, Self::Item) -> R, R: Try<Output = B>>(
        &mut self,
        initial: B,
        mut step: F,
    ) -> R
    where
        Self: Sized,
    {
        let mut state = initial;
        while let Some(item) = self.next() {
            match step(state, item).branch() {
                ControlFlow::Continue(next) => state = next,
                ControlFlow::Break(residual) => return R::from_residual(residual),
            }
        }
        R::from_output(state)
    }

    fn for_each<F: FnMut(Self::Item)>(self, mut visit: F)
    where
        Self: Sized,
    {
        self.fold((), move |(), item| visit(item));
    }

    fn try_for_each<F: FnMut(Self::Item) -> R, R: Try<Output = ()>>(&mut self, mut visit: F) -> R
    where
        Self: Sized,
    {
        self.try_fold((), move |(), item| visit(item))
    }

    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(
        mut self,
        step: F,
    ) -> Option<Self::Item>
    where
        Self: Sized,
    {
        let first = self.next()?;
        Some(self.fold(first, step))
    }

    fn all<F: FnMut(Self::Item) -> bool>(&mut self, mut test: F) -> bool
    where
        Self: Sized,
    {
        while let Some(item) = self.next() {
            if !test(item) {
                return false;
            }
        }
        true
    }

    fn any<F: FnMut(Self::Item) -> bool>(&mut self, mut test: F) -> bool
    where
        Self: Sized,
    {
        while let Some(item) = self.next() {
            if test(item) {
                return true;
            }
        }
        false
    }

    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, mut test: P) -> Option<Self::Item>
    where
        Self: Sized,
    {
        loop {
            let item = self.next()?;
            if test(&item) {
                return Some(item);
            }
        }
    }

    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, mut change: F) -> Option<B>
    where
        Self: Sized,
    {
        loop {
            if let Some(found) = change(self.next()?) {
                return Some(found);
            }
        }
    }

    fn position<P: FnMut(Self::Item) -> bool>(&mut self, mut test: P) -> Option<usize>
    where
        Self: Sized,
    {
        let mut index = wide(0);
        while let Some(item) = self.next() {
            if test(item) {
                return Some(operated(index));
            }
            index = add(index, wide(1));
        }
        overflow_if(!fits::<usize>(index));
        None
    }

    fn rposition<P: FnMut(Self::Item) -> bool>(&mut self, mut test: P) -> Option<usize>
    where
        Self: Sized + DoubleEndedIterator,
    {
        require(Self::is_counted());
        loop {
            if test(self.next_back()?) {
                return Some(exact(Self::remaining(self)));
            }
        }
    }

    fn max(self) -> Option<Self::Item>
    where
        Self: Sized,
        Self::Item: Ord,
    {
        if Self::is_tabulated() && <Self::Item>::is_lawful() {
            return consumers::extreme(self, Ordering::is_le);
        }
        self.max_by(<Self::Item as Ord>::cmp)
    }

    fn min(self) -> Option<Self::Item>
    where
        Self: Sized,
        Self::Item: Ord,
    {
        if Self::is_tabulated() && <Self::Item>::is_lawful() {
            return consumers::extreme(self, Ordering::is_ge);
        }
        self.min_by(<Self::Item as Ord>::cmp)
    }

    fn max_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(
        self,
        mut compare: F,
    ) -> Option<Self::Item>
    where
        Self: Sized,
    {
        self.reduce(move |a, b| max_by(a, b, &mut compare))
    }

    fn min_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(
        self,
        mut compare: F,
    ) -> Option<Self::Item>
    where
        Self: Sized,
    {
        self.reduce(move |a, b| min_by(a, b, &mut compare))
    }

    fn max_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut key: F) -> Option<Self::Item>
    where
        Self: Sized,
    {
        let keyed = self.map(move |item| (key(&item), item));
        Some(keyed.max_by(|a, b| B::cmp(&a.0, &b.0))?.1)
    }

    fn min_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut key: F) -> Option<Self::Item>
    where
        Self: Sized,
    {
        let keyed = self.map(move |item| (key(&item), item));
        Some(keyed.min_by(|a, b| B::cmp(&a.0, &b.0))?.1)
    }

    fn eq<I: IntoIterator>(self, other: I) -> bool
    where
        Self: Sized,
        Self::Item: PartialEq<I::Item>,
    {
        consumers::have_equal_items(self, I::into_iter(other))
    }
}

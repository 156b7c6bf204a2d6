//! The iterator traits, and the types of the adaptors.

mod adaptors;
mod chain;
mod closures;
mod consumers;
mod flatten;
mod iterator;
mod sources;

pub use self::iterator::Iterator;
pub(crate) use self::sources::single;
use crate::model::{Wide, panic, wide};
use crate::support::number::lesser;

pub trait DoubleEndedIterator: Iterator {
    fn next_back(&mut self) -> Option<Self::Item>;

    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        if Self::is_counted() {
            self.discard_back(lesser(wide(n), Self::remaining(self)));
        } else {
            let mut passed = 0;
            while passed < n {
                self.next_back()?;
                passed += 1;
            }
        }
        self.next_back()
    }

    fn rfind<P: FnMut(&Self::Item) -> bool>(&mut self, mut test: P) -> Option<Self::Item>
    where
        Self: Sized,
    {
        loop {
            let item = self.next_back()?;
            if test(&item) {
                return Some(item);
            }
        }
    }
}

pub trait ExactSizeIterator: Iterator {
    fn len(&self) -> usize {
        match self.size_hint() {
            (least, Some(most)) if least == most => least,
            _ => panic("`len` of an iterator whose size is not exact"),
        }
    }
}

pub trait IntoIterator {
    type Item;
    type IntoIter: Iterator<Item = Self::Item>;

    fn into_iter(self) -> Self::IntoIter;
}

impl<I: Iterator> IntoIterator for I {
    type Item = I::Item;
    type IntoIter = I;

    fn into_iter(self) -> I {
        self
    }
}

pub trait FromIterator<A>: Sized {
    fn from_iter<T: IntoIterator<Item = A>>(items: T) -> Self;
}

pub trait Extend<A> {
    fn extend<T: IntoIterator<Item = A>>(&mut self, items: T);
}

pub trait Sum<A = Self>: Sized {
    fn sum<I: Iterator<Item = A>>(items: I) -> Self;
}

pub trait Product<A = Self>: Sized {
    fn product<I: Iterator<Item = A>>(items: I) -> Self;
}

pub fn zip<A: IntoIterator, B: IntoIterator>(first: A, second: B) -> Zip<A::IntoIter, B::IntoIter> {
    Zip {
        first: A::into_iter(first),
        second: B::into_iter(second),
    }
}

pub fn once<T>(item: T) -> Once<T> {
    Once { item: Some(item) }
}

#[derive(Clone)]
pub struct Once<T> {
    item: Option<T>,
}

#[derive(Clone)]
pub struct Enumerate<I> {
    inner: I,
    count: usize,
}

#[derive(Clone)]
pub struct Rev<I> {
    inner: I,
}

#[derive(Clone)]
pub struct Copied<I> {
    inner: I,
}

#[derive(Clone)]
pub struct Cloned<I> {
    inner: I,
}

#[derive(Clone)]
pub struct Take<I> {
    inner: I,
    left: usize,
}

#[derive(Clone)]
pub struct Skip<I> {
    inner: I,
    /// Whether `inner` had more items than its `size_hint` could count.
    was_long: bool,
}

/// Leaves `inner` alone, and counts the steps taken from each end.
#[derive(Clone)]
pub struct StepBy<I> {
    inner: I,
    step: usize,
    front: Wide,
    back: Wide,
}

#[derive(Clone)]
pub struct Zip<A, B> {
    first: A,
    second: B,
}

#[derive(Clone)]
pub struct Chain<A, B> {
    first: chain::Half<A>,
    second: chain::Half<B>,
}

#[derive(Clone)]
pub struct Map<I, F> {
    inner: I,
    change: F,
}

#[derive(Clone)]
pub struct Filter<I, P> {
    inner: I,
    test: P,
}

#[derive(Clone)]
pub struct FilterMap<I, F> {
    inner: I,
    change: F,
}

#[derive(Clone)]
pub struct TakeWhile<I, P> {
    inner: I,
    test: P,
    is_done: bool,
}

#[derive(Clone)]
pub struct SkipWhile<I, P> {
    inner: I,
    test: P,
    is_done: bool,
}

pub struct Flatten<I: Iterator<Item: IntoIterator>> {
    inner: I,
    current: Option<<I::Item as IntoIterator>::IntoIter>,
    /// What `next_back`, which has no model, may have left of a part.
    last: Option<<I::Item as IntoIterator>::IntoIter>,
}

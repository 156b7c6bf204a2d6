//! Comparison. A default method calls just the method that std's calls, because a user's impl
//! need not keep them consistent.

mod primitives;

use crate::model::{Wide, arbitrary, discriminant, panic};
use crate::support::ordered_by_rank;

#[derive(Clone, Copy)]
#[repr(i8)]
pub enum Ordering {
    Less = -1,
    Equal = 0,
    Greater = 1,
}

impl Ordering {
    pub fn is_eq(self) -> bool {
        matches!(self, Self::Equal)
    }

    pub fn is_ne(self) -> bool {
        !self.is_eq()
    }

    pub fn is_lt(self) -> bool {
        matches!(self, Self::Less)
    }

    pub fn is_gt(self) -> bool {
        matches!(self, Self::Greater)
    }

    pub fn is_le(self) -> bool {
        !self.is_gt()
    }

    pub fn is_ge(self) -> bool {
        !self.is_lt()
    }

    pub fn reverse(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::Equal => Self::Equal,
            Self::Greater => Self::Less,
        }
    }

    pub fn then(self, other: Self) -> Self {
        if self.is_eq() { other } else { self }
    }

    pub fn then_with<F: FnOnce() -> Self>(self, other: F) -> Self {
        if self.is_eq() { other() } else { self }
    }

    fn rank(&self) -> Wide {
        discriminant(self)
    }
}

ordered_by_rank!([] Ordering);

pub trait PartialEq<Rhs: ?Sized = Self> {
    fn eq(&self, other: &Rhs) -> bool;

    fn ne(&self, other: &Rhs) -> bool {
        !Self::eq(self, other)
    }
}

pub trait Eq {}

pub trait PartialOrd<Rhs: ?Sized = Self> {
    fn partial_cmp(&self, other: &Rhs) -> Option<Ordering>;

    fn lt(&self, other: &Rhs) -> bool {
        matches!(Self::partial_cmp(self, other), Some(Ordering::Less))
    }

    fn le(&self, other: &Rhs) -> bool {
        matches!(
            Self::partial_cmp(self, other),
            Some(Ordering::Less | Ordering::Equal)
        )
    }

    fn gt(&self, other: &Rhs) -> bool {
        matches!(Self::partial_cmp(self, other), Some(Ordering::Greater))
    }

    fn ge(&self, other: &Rhs) -> bool {
        matches!(
            Self::partial_cmp(self, other),
            Some(Ordering::Greater | Ordering::Equal)
        )
    }
}

pub trait Ord: PartialOrd {
    fn cmp(&self, other: &Self) -> Ordering;

    fn max(self, other: Self) -> Self
    where
        Self: Sized,
    {
        if Self::lt(&other, &self) { self } else { other }
    }

    fn min(self, other: Self) -> Self
    where
        Self: Sized,
    {
        if Self::lt(&other, &self) { other } else { self }
    }

    fn clamp(self, min: Self, max: Self) -> Self
    where
        Self: Sized,
    {
        if !Self::le(&min, &max) {
            panic("`clamp` with `min` above `max`")
        }
        if Self::lt(&self, &min) {
            min
        } else if Self::gt(&self, &max) {
            max
        } else {
            self
        }
    }

    /// Whether this is known to be a total order that runs no code of a user's, and under which
    /// equal values are the same value.
    #[doc(hidden)]
    fn is_lawful() -> bool {
        false
    }
}

pub fn max<T: Ord>(a: T, b: T) -> T {
    T::max(a, b)
}

pub fn min<T: Ord>(a: T, b: T) -> T {
    T::min(a, b)
}

/// Whether `a` comes after `b`. Versions of std pass the two in either order.
pub(crate) fn comes_after<T, F: FnOnce(&T, &T) -> Ordering>(a: &T, b: &T, compare: F) -> bool {
    if arbitrary() {
        compare(a, b).is_gt()
    } else {
        compare(b, a).is_lt()
    }
}

pub fn max_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if comes_after(&a, &b, compare) { a } else { b }
}

pub fn min_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if comes_after(&a, &b, compare) { b } else { a }
}

#[derive(Copy, PartialEq)]
pub struct Reverse<T>(pub T);

impl<T: Clone> Clone for Reverse<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0)
    }
}

impl<T: Eq> Eq for Reverse<T> {}

impl<T: PartialOrd> PartialOrd for Reverse<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        T::partial_cmp(&other.0, &self.0)
    }

    fn lt(&self, other: &Self) -> bool {
        T::lt(&other.0, &self.0)
    }

    fn le(&self, other: &Self) -> bool {
        T::le(&other.0, &self.0)
    }

    fn gt(&self, other: &Self) -> bool {
        T::gt(&other.0, &self.0)
    }

    fn ge(&self, other: &Self) -> bool {
        T::ge(&other.0, &self.0)
    }
}

impl<T: Ord> Ord for Reverse<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        T::cmp(&other.0, &self.0)
    }
}

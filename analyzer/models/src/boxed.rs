//! `Box`, which is opaque: the primitives reach into it.

use core::marker::PhantomData;

use crate::cmp::{Eq, Ord, Ordering, PartialEq, PartialOrd};
use crate::convert::{AsMut, AsRef};
use crate::model::{boxed, in_box, in_box_mut};
use crate::ops::{Deref, DerefMut};

pub struct Box<T: ?Sized>(PhantomData<T>);

impl<T> Box<T> {
    pub fn new(value: T) -> Self {
        boxed(value)
    }
}

impl<T: ?Sized> Deref for Box<T> {
    type Target = T;

    fn deref(&self) -> &T {
        in_box(self)
    }
}

impl<T: ?Sized> DerefMut for Box<T> {
    fn deref_mut(&mut self) -> &mut T {
        in_box_mut(self)
    }
}

impl<T: ?Sized> AsRef<T> for Box<T> {
    fn as_ref(&self) -> &T {
        in_box(self)
    }
}

impl<T: ?Sized> AsMut<T> for Box<T> {
    fn as_mut(&mut self) -> &mut T {
        in_box_mut(self)
    }
}

impl<T> From<T> for Box<T> {
    fn from(value: T) -> Self {
        boxed(value)
    }
}

impl<T: Default> Default for Box<T> {
    fn default() -> Self {
        boxed(T::default())
    }
}

impl<T: Clone> Clone for Box<T> {
    fn clone(&self) -> Self {
        boxed(crate::support::duplicate(in_box(self)))
    }

    fn clone_from(&mut self, source: &Self) {
        in_box_mut(self).clone_from(in_box(source))
    }
}

impl<T: ?Sized + PartialEq> PartialEq for Box<T> {
    fn eq(&self, other: &Self) -> bool {
        T::eq(in_box(self), in_box(other))
    }

    fn ne(&self, other: &Self) -> bool {
        T::ne(in_box(self), in_box(other))
    }
}

impl<T: ?Sized + Eq> Eq for Box<T> {}

impl<T: ?Sized + PartialOrd> PartialOrd for Box<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        T::partial_cmp(in_box(self), in_box(other))
    }

    fn lt(&self, other: &Self) -> bool {
        T::lt(in_box(self), in_box(other))
    }

    fn le(&self, other: &Self) -> bool {
        T::le(in_box(self), in_box(other))
    }

    fn gt(&self, other: &Self) -> bool {
        T::gt(in_box(self), in_box(other))
    }

    fn ge(&self, other: &Self) -> bool {
        T::ge(in_box(self), in_box(other))
    }
}

impl<T: ?Sized + Ord> Ord for Box<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        T::cmp(in_box(self), in_box(other))
    }
}

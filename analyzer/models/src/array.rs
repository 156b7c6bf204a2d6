//! Arrays.

use crate::clone::Clone;
use crate::convert::{AsMut, AsRef, TryFrom};
use crate::default::Default;
use crate::iter::IntoIterator;
use crate::model::{
    assume, element, forget, is_data, is_scalar, is_stateless, length, read, reinterpret, tabulate,
};
use crate::slice::{self, Iter, IterMut, counted};
use crate::support::{cloned, moved, require};

#[derive(Clone, Copy)]
pub struct TryFromSliceError(());

pub struct IntoIter<T, const N: usize> {
    items: [T; N],
    front: usize,
    back: usize,
}

pub fn as_slice<T, const N: usize>(items: &[T; N]) -> &[T] {
    items
}

pub fn as_mut_slice<T, const N: usize>(items: &mut [T; N]) -> &mut [T] {
    items
}

pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(item: F) -> [T; N] {
    require(is_stateless::<F>());
    reinterpret(tabulate(N, |index| read(&item)(index)))
}

pub fn map<T, const N: usize, F: FnMut(T) -> U, U>(items: [T; N], change: F) -> [U; N] {
    require(is_stateless::<F>() && is_data::<T>());
    let old: &[T] = &items;
    let new = tabulate(N, |index| read(&change)(read(element(old, index))));
    forget(items);
    reinterpret(new)
}

impl<T: core::clone::Clone, const N: usize> Clone for [T; N] {
    fn clone(&self) -> Self {
        reinterpret(cloned(self))
    }

    fn clone_from(&mut self, source: &Self) {
        require(is_scalar::<T>());
        *self = read(source);
    }
}

impl<T: Default, const N: usize> Default for [T; N] {
    fn default() -> Self {
        reinterpret(tabulate(N, |_| <T as Default>::default()))
    }
}

impl<T, const N: usize> AsRef<[T]> for [T; N] {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T, const N: usize> AsMut<[T]> for [T; N] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T, const N: usize> TryFrom<&[T]> for [T; N] {
    type Error = TryFromSliceError;

    fn try_from(items: &[T]) -> Result<Self, TryFromSliceError> {
        if length(items) == N {
            Ok(reinterpret(moved(items)))
        } else {
            Err(TryFromSliceError(()))
        }
    }
}

impl<'a, T, const N: usize> TryFrom<&'a [T]> for &'a [T; N] {
    type Error = TryFromSliceError;

    fn try_from(items: &'a [T]) -> Result<Self, TryFromSliceError> {
        if length(items) == N {
            Ok(reinterpret(items))
        } else {
            Err(TryFromSliceError(()))
        }
    }
}

impl<T, const N: usize> IntoIterator for [T; N] {
    type Item = T;
    type IntoIter = IntoIter<T, N>;

    fn into_iter(self) -> IntoIter<T, N> {
        IntoIter {
            items: self,
            front: 0,
            back: N,
        }
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a [T; N] {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        slice::iter(self)
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut [T; N] {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T>;

    fn into_iter(self) -> IterMut<'a, T> {
        slice::iter_mut(self)
    }
}

// The items that it has yielded stay in `items` and are dropped again.
counted!(shared [T, const N: usize] IntoIter<T, N> => T, when is_data::<T>(), |this, index| {
    assume(index < N);
    read(element(&this.items, index))
});

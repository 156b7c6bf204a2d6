//! Conversions of vectors, and iteration over them.

use super::{IntoIter, Vec, from_array};
use crate::convert::{AsMut, AsRef};
use crate::iter::{Extend, FromIterator, IntoIterator, Iterator};
use crate::model::{
    assume, element, exact, is_data, is_scalar, less, read, size_at_least, tabulate, wide,
};
use crate::ops::{Deref, DerefMut};
use crate::slice::{self, Iter, IterMut, counted};
use crate::support::capacity::reserve;
use crate::support::{cloned, require};

impl<T> Deref for Vec<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T> DerefMut for Vec<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

impl<T> AsRef<[T]> for Vec<T> {
    fn as_ref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T> AsMut<[T]> for Vec<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

impl<T> Default for Vec<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone> Clone for Vec<T> {
    fn clone(&self) -> Self {
        cloned(self.as_slice())
    }

    fn clone_from(&mut self, source: &Self) {
        require(is_scalar::<T>());
        self.clear();
        self.extend_from_slice(source.as_slice());
    }
}

impl<T: Clone> From<&[T]> for Vec<T> {
    fn from(items: &[T]) -> Self {
        cloned(items)
    }
}

impl<T: Clone, const N: usize> From<&[T; N]> for Vec<T> {
    fn from(items: &[T; N]) -> Self {
        cloned(items)
    }
}

impl<T, const N: usize> From<[T; N]> for Vec<T> {
    fn from(items: [T; N]) -> Self {
        from_array(items)
    }
}

impl<T> IntoIterator for Vec<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(self) -> IntoIter<T> {
        IntoIter {
            front: 0,
            back: self.len(),
            items: self,
        }
    }
}

impl<'a, T> IntoIterator for &'a Vec<T> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        slice::iter(self.as_slice())
    }
}

impl<'a, T> IntoIterator for &'a mut Vec<T> {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T>;

    fn into_iter(self) -> IterMut<'a, T> {
        slice::iter_mut(self.as_mut_slice())
    }
}

// The items that it has yielded stay in `items` and are dropped again.
counted!(shared [T] IntoIter<T> => T, when is_data::<T>(), |this, index| {
    assume(index < this.items.len());
    read(element(this.items.as_slice(), index))
});

/// Moves every item to the end of the vector.
fn absorb<I: Iterator>(vector: &mut Vec<I::Item>, mut items: I) {
    // std reserves by `size_hint`, which a user's iterator may get wrong.
    require(I::is_plain() && less(wide(0), size_at_least::<I::Item>()));
    if I::is_tabulated() {
        let count = reserve::<I::Item>(vector.len(), items.remaining());
        let further = tabulate(exact(items.remaining()), |index| items.item_at(wide(index)));
        return vector.join(count, further);
    }
    reserve::<I::Item>(vector.len(), wide(items.size_hint().0));
    while let Some(item) = items.next() {
        vector.push(item);
    }
}

impl<T> FromIterator<T> for Vec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut vector = Self::new();
        absorb(&mut vector, I::into_iter(items));
        vector
    }
}

impl<T> Extend<T> for Vec<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        absorb(self, I::into_iter(items))
    }
}

impl<'a, T: Copy + 'a> Extend<&'a T> for Vec<T> {
    fn extend<I: IntoIterator<Item = &'a T>>(&mut self, items: I) {
        // std clones these, save from a slice.
        require(is_scalar::<T>());
        absorb(self, I::into_iter(items).copied())
    }
}

//! The traits of `VecDeque`, and its iterator.

use super::VecDeque;
use crate::cmp::PartialEq;
use crate::convert::From;
use crate::iter::IntoIterator;
use crate::model::{assume, element, length};
use crate::ops::{Index, IndexMut};
use crate::slice::counted;

use crate::vec::Vec;

pub struct Iter<'a, T> {
    items: &'a [T],
    front: usize,
    back: usize,
}

impl<'a, T> Iter<'a, T> {
    pub(super) fn over(items: &'a [T]) -> Self {
        Self {
            items,
            front: 0,
            back: length(items),
        }
    }
}

counted!(shared ['a, T] Iter<'a, T> => &'a T, when true, |this, index| {
    assume(index < length(this.items));
    element(this.items, index)
});

impl<'a, T> IntoIterator for &'a VecDeque<T> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<T> Index<usize> for VecDeque<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        Index::index(&self.items, index)
    }
}

impl<T> IndexMut<usize> for VecDeque<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        IndexMut::index_mut(&mut self.items, index)
    }
}

impl<T> From<Vec<T>> for VecDeque<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items }
    }
}

impl<T> Default for VecDeque<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone> Clone for VecDeque<T> {
    fn clone(&self) -> Self {
        Self {
            items: self.items.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.items.clone_from(&source.items)
    }
}

impl<T: PartialEq> PartialEq for VecDeque<T> {
    fn eq(&self, other: &Self) -> bool {
        PartialEq::eq(&self.items, &other.items)
    }
}

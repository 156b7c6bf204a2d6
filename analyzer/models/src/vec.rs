//! `Vec`, which is opaque: a sequence, whose capacity is unknown.

mod drain;
mod traits;

use crate::cmp::PartialEq;
use crate::mem::replace;
use crate::model::{
    Elements, Wide, arbitrary, assume, at_most, element, equal, forget, is_data, is_scalar, length,
    less, panic, part, read, reinterpret, tabulate, wide, write,
};
use crate::support::capacity::{allocate, grow, reserve};
use crate::support::{cloned, every_index, moved, require};

pub struct Vec<T>(Elements<T>);

pub struct IntoIter<T> {
    items: Vec<T>,
    front: usize,
    back: usize,
}

/// `vec![a, b]`.
pub fn from_array<T, const N: usize>(items: [T; N]) -> Vec<T> {
    reinterpret(items)
}

/// `vec![item; count]`.
pub fn from_elem<T: Clone>(item: T, count: usize) -> Vec<T> {
    allocate::<T>(wide(count));
    repeated(item, count)
}

/// Clones of the item, and then the item itself.
fn repeated<T: Clone>(item: T, count: usize) -> Vec<T> {
    require(is_data::<T>());
    // std skips the calls of `clone` for some types.
    if is_scalar::<T>() || arbitrary() {
        return tabulate(count, |_| read(&item));
    }
    tabulate(count, |index| {
        if index + 1 == count {
            read(&item)
        } else {
            item.clone()
        }
    })
}

impl<T> Vec<T> {
    pub fn new() -> Self {
        reinterpret::<[T; 0], _>([])
    }

    pub fn with_capacity(capacity: usize) -> Self {
        allocate::<T>(wide(capacity));
        Self::new()
    }

    pub fn as_slice(&self) -> &[T] {
        reinterpret(self)
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        reinterpret(self)
    }

    pub fn len(&self) -> usize {
        length(self.as_slice())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn capacity(&self) -> usize {
        let capacity = arbitrary();
        assume(capacity >= self.len());
        capacity
    }

    pub fn reserve(&mut self, further: usize) {
        reserve::<T>(self.len(), wide(further));
    }

    pub fn reserve_exact(&mut self, further: usize) {
        self.reserve(further)
    }

    pub fn shrink_to_fit(&mut self) {}

    pub fn push(&mut self, item: T) {
        let (old, end) = (self.as_slice(), self.len());
        let new = tabulate(grow::<T>(end, 1), |index| {
            if index < end {
                read(element(old, index))
            } else {
                read(&item)
            }
        });
        forget(item);
        write(self, new);
    }

    pub fn pop(&mut self) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let last = self.len() - 1;
        let item = read(element(self.as_slice(), last));
        self.forget_from(last);
        Some(item)
    }

    pub fn insert(&mut self, at: usize, item: T) {
        let old = self.as_slice();
        if at > length(old) {
            panic("`insert` beyond the end")
        }
        let new = tabulate(grow::<T>(length(old), 1), |index| {
            if index < at {
                read(element(old, index))
            } else if index == at {
                read(&item)
            } else {
                read(element(old, index - 1))
            }
        });
        forget(item);
        write(self, new);
    }

    pub fn remove(&mut self, at: usize) -> T {
        let old = self.as_slice();
        if at >= length(old) {
            panic("`remove` with an index out of bounds")
        }
        let item = read(element(old, at));
        let new = tabulate(length(old) - 1, |index| {
            read(element(old, if index < at { index } else { index + 1 }))
        });
        write(self, new);
        item
    }

    pub fn swap_remove(&mut self, at: usize) -> T {
        if at >= self.len() {
            panic("`swap_remove` with an index out of bounds")
        }
        let last = self.len() - 1;
        let moved_item = read(element(self.as_slice(), last));
        let item = replace(&mut self.as_mut_slice()[at], moved_item);
        self.forget_from(last);
        item
    }

    pub fn split_off(&mut self, at: usize) -> Self {
        if at > self.len() {
            panic("`split_off` beyond the end")
        }
        let tail = moved(part(self.as_slice(), at, self.len() - at));
        self.forget_from(at);
        tail
    }

    pub fn truncate(&mut self, count: usize) {
        if count < self.len() {
            self.split_off(count);
        }
    }

    pub fn clear(&mut self) {
        replace(self, Self::new());
    }

    pub fn append(&mut self, other: &mut Self) {
        let further = replace(other, Self::new());
        self.join(grow::<T>(self.len(), further.len()), further);
    }

    pub fn extend_from_slice(&mut self, further: &[T])
    where
        T: Clone,
    {
        self.join(grow::<T>(self.len(), length(further)), cloned(further));
    }

    pub fn resize(&mut self, count: usize, item: T)
    where
        T: Clone,
    {
        if count <= self.len() {
            return self.truncate(count);
        }
        let further = count - self.len();
        self.join(
            reserve::<T>(self.len(), wide(further)),
            repeated(item, further),
        );
    }

    pub fn retain<F: FnMut(&T) -> bool>(&mut self, mut keep: F) {
        require(is_data::<T>());
        let old = replace(self, Self::new());
        let mut index = 0;
        while index < old.len() {
            let item = element(old.as_slice(), index);
            if keep(item) {
                self.join(self.len() + 1, from_array([read(item)]));
            }
            index += 1;
        }
    }

    pub fn dedup(&mut self)
    where
        T: PartialEq,
    {
        require(is_data::<T>());
        let old = replace(self, Self::new());
        let mut index = 0;
        while index < old.len() {
            assume(self.len() <= index);
            let item = element(old.as_slice(), index);
            if self.is_empty() || !T::eq(item, element(self.as_slice(), self.len() - 1)) {
                self.join(self.len() + 1, from_array([read(item)]));
            }
            index += 1;
        }
        // What follows from the loop, but would need an invariant.
        assume((self.len() <= old.len()) & (self.is_empty() == old.is_empty()));
        if is_scalar::<T>() {
            assume(self.has_neighbours(|a, b| !equal(a, b)));
            if old.has_neighbours(at_most) {
                assume(self.has_neighbours(less));
            }
        }
    }

    /// Whether each scalar and the next pass the test.
    fn has_neighbours<F: Fn(Wide, Wide) -> bool>(&self, test: F) -> bool {
        let at = |index| wide(read(element(self.as_slice(), index)));
        self.is_empty() || every_index(self.len() - 1, |index| test(at(index), at(index + 1)))
    }

    /// Keeps the first `count` elements, and drops none.
    fn forget_from(&mut self, count: usize) {
        let kept = moved(part(self.as_slice(), 0, count));
        write(self, kept);
    }

    /// Moves the further elements to the end, which makes `count` in all.
    pub(crate) fn join(&mut self, count: usize, further: Self) {
        let (old, end, tail) = (self.as_slice(), self.len(), further.as_slice());
        let new = tabulate(count, |index| {
            read(if index < end {
                element(old, index)
            } else {
                element(tail, index - end)
            })
        });
        forget(further);
        write(self, new);
    }
}

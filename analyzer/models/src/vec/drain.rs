//! `Vec::drain`.

use super::Vec;
use crate::model::{add, assume, element, exact, is_data, panic, part, read, wide};
use crate::slice::{Span, counted};
use crate::support::number::fits;
use crate::support::{moved, require};

/// As in std, the vector lacks its tail until this is dropped, and for good if this is leaked.
pub struct Drain<'a, T> {
    target: &'a mut Vec<T>,
    /// All that the vector held.
    items: Vec<T>,
    front: usize,
    back: usize,
    tail: usize,
}

impl<T> Vec<T> {
    pub fn drain<R: Span>(&mut self, range: R) -> Drain<'_, T> {
        require(is_data::<T>());
        let Some((start, count)) = range.within(self.len()) else {
            panic("a range out of bounds")
        };
        let items = moved(self.as_slice());
        self.forget_from(start);
        Drain {
            target: self,
            items,
            front: start,
            back: start + count,
            tail: start + count,
        }
    }
}

impl<T> Drop for Drain<'_, T> {
    fn drop(&mut self) {
        require(is_data::<T>());
        assume(self.tail <= self.items.len());
        let tail = moved(part(
            self.items.as_slice(),
            self.tail,
            self.items.len() - self.tail,
        ));
        let count = add(wide(self.target.len()), wide(tail.len()));
        assume(fits::<usize>(count));
        self.target.join(exact(count), tail);
    }
}

counted!(shared ['a, T] Drain<'a, T> => T, when is_data::<T>(), |this, index| {
    assume(index < this.items.len());
    read(element(this.items.as_slice(), index))
});

//! The contents of a map or set: entries with distinct keys, in an order that nothing may show.

use crate::cmp::PartialEq;
use crate::mem::replace;
use crate::model::{
    add, arbitrary, assume, bits, element, element_mut, is_data, less, maximum, multiply, panic,
    size_at_most, wide,
};
use crate::string::String;
use crate::support::{every_index, first_index, require};
use crate::vec::{Vec, from_array};

/// A key that can be looked up by a `Q`. A user's impl of `Borrow` could be any code, and is not one.
pub trait Key<Q: ?Sized> {
    fn is(&self, wanted: &Q) -> bool;
}

impl<K: PartialEq> Key<K> for K {
    fn is(&self, wanted: &K) -> bool {
        K::eq(self, wanted)
    }
}

impl Key<str> for String {
    fn is(&self, wanted: &str) -> bool {
        PartialEq::eq(self.as_str(), wanted)
    }
}

impl Key<str> for &str {
    fn is(&self, wanted: &str) -> bool {
        PartialEq::eq(*self, wanted)
    }
}

#[derive(Clone)]
pub struct Table<K, V> {
    entries: Vec<(K, V)>,
}

impl<K, V> Table<K, V> {
    const CONSTRUCTOR: &str = "{0}";

    pub fn new() -> Self {
        Self {
            entries: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn clear(&mut self) {
        require(is_data::<(K, V)>());
        self.entries.clear();
    }

    pub fn value(&self, index: usize) -> &V {
        &element(self.entries.as_slice(), index).1
    }

    pub fn value_mut(&mut self, index: usize) -> &mut V {
        assume(index < self.len());
        &mut element_mut(self.entries.as_mut_slice(), index).1
    }

    /// Panics where a hash table might, in making room for another entry.
    pub fn check_room(&self) {
        // It asks for less than this: a tag for each slot, and spare slots.
        let slot = add(size_at_most::<(K, V)>(), wide(1));
        let request = multiply(add(multiply(wide(self.len()), wide(8)), wide(32)), slot);
        if bits::<usize>() < 64 && less(maximum::<isize>(), request) && arbitrary() {
            panic("capacity overflow")
        }
    }

    /// Adds an entry whose key is known to be new, and returns its value.
    pub fn add(&mut self, key: K, value: V) -> &mut V {
        let count = self.len();
        assume(less(wide(count), maximum::<isize>()));
        self.entries.join(count + 1, from_array([(key, value)]));
        self.value_mut(count)
    }
}

// The caller must know that its collection finds exactly the keys that are equal.
impl<K, V> Table<K, V> {
    pub fn position<Q: ?Sized>(&self, key: &Q) -> Option<usize>
    where
        K: Key<Q>,
    {
        first_index(self.len(), |index| self.has_key_at(index, key))
    }

    fn has_key_at<Q: ?Sized>(&self, index: usize, key: &Q) -> bool
    where
        K: Key<Q>,
    {
        K::is(&element(self.entries.as_slice(), index).0, key)
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V>
    where
        K: PartialEq,
    {
        self.check_room();
        match self.position(&key) {
            Some(index) => Some(replace(self.value_mut(index), value)),
            None => {
                self.add(key, value);
                None
            }
        }
    }

    pub fn remove<Q: ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Key<Q>,
    {
        let at = self.position(key)?;
        assume(every_index(self.len(), |index| {
            index == at || !self.has_key_at(index, key)
        }));
        Some(self.entries.swap_remove(at).1)
    }
}

//! The contents of a map or set: entries with distinct keys, in an order that nothing may show.

use crate::cmp::Ord;
use crate::mem::replace;
use crate::model::{
    add, arbitrary, assume, bits, element, element_mut, is_data, less, maximum, multiply, panic,
    size_at_most, wide,
};
use crate::support::{every_index, first_index, require};
use crate::vec::{Vec, from_array};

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

impl<K: Ord, V> Table<K, V> {
    pub fn position(&self, key: &K) -> Option<usize> {
        require(K::is_lawful());
        first_index(self.len(), |index| self.has_key_at(index, key))
    }

    fn has_key_at(&self, index: usize, key: &K) -> bool {
        K::cmp(&element(self.entries.as_slice(), index).0, key).is_eq()
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.check_room();
        match self.position(&key) {
            Some(index) => Some(replace(self.value_mut(index), value)),
            None => {
                self.add(key, value);
                None
            }
        }
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let at = self.position(key)?;
        assume(every_index(self.len(), |index| {
            index == at || !self.has_key_at(index, key)
        }));
        Some(self.entries.swap_remove(at).1)
    }
}

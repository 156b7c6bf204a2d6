//! The places of all the values of a key, in one machine.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use super::machine::{Machine, Place};

/// A map this small is kept, so a program with few live values does not allocate again and again.
const SMALL: usize = 64;

pub struct Slices<K> {
    /// Of every value that is not in `apart`, including those that no event has had yet.
    rest: Place,
    /// Only values whose state differs from that of the rest.
    apart: HashMap<K, Place>,
}

impl<K> Default for Slices<K> {
    fn default() -> Self {
        Self {
            rest: Place::default(),
            apart: HashMap::new(),
        }
    }
}

impl<K: Hash + Eq> Slices<K> {
    pub fn place(&self, key: Option<&K>) -> Place {
        match key {
            // The history of the rest lacks what this value did before it rejoined them.
            Some(key) => (self.apart.get(key).copied()).unwrap_or(self.rest.without_history()),
            None => self.rest,
        }
    }

    /// Each value that is apart, and last the rest.
    pub fn places(&self) -> impl Iterator<Item = (Option<&K>, Place)> {
        let apart = self.apart.iter().map(|(key, place)| (Some(key), *place));
        apart.chain([(None, self.rest)])
    }

    pub fn put(&mut self, key: K, place: Place) {
        match (self.apart.entry(key), place.state() == self.rest.state()) {
            (Entry::Occupied(entry), true) => {
                entry.remove();
                self.shrink();
            }
            (Entry::Vacant(_), true) => {}
            (entry, false) => _ = entry.insert_entry(place),
        }
    }

    /// Moves every value by a letter that all of them allow.
    pub fn advance(&mut self, machine: &Machine, letter: usize) {
        let after = |place| machine.after(place, letter).expect("it is allowed");
        self.rest = after(self.rest);
        if !self.apart.is_empty() {
            self.apart.retain(|_, place| {
                *place = after(*place);
                place.state() != self.rest.state()
            });
            self.shrink();
        }
    }

    fn shrink(&mut self) {
        if let Some(capacity) = smaller_capacity(self.apart.len(), self.apart.capacity()) {
            self.apart.shrink_to(capacity);
        }
    }
}

/// A table that is under a quarter full becomes half full, which is constant time for each removal.
pub fn smaller_capacity(length: usize, capacity: usize) -> Option<usize> {
    (capacity > SMALL && length < capacity / 4).then_some(2 * length)
}

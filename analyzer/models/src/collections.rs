//! `VecDeque`, and the maps and sets whose keys are known to compare by value.
//! Iteration over a map or set is unknown.

mod btree_map;
mod hash_map;
mod vec_deque;

use crate::cmp::PartialEq;
use crate::model::{is_hashed_key, is_ordered_key, is_scalar, panic, read};
use crate::ops::Index;
use crate::slice;
use crate::support::require;
use crate::support::table::{Key, Table};
use crate::vec::Vec;

pub struct VecDeque<T> {
    items: Vec<T>,
}

impl<T> VecDeque<T> {
    const CONSTRUCTOR: &str = "VecDeque::from({0})";

    pub fn new() -> Self {
        Self { items: Vec::new() }
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            items: Vec::with_capacity(capacity),
        }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        slice::get(self.items.as_slice(), index)
    }

    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        slice::get_mut(self.items.as_mut_slice(), index)
    }

    pub fn front(&self) -> Option<&T> {
        self.get(0)
    }

    pub fn front_mut(&mut self) -> Option<&mut T> {
        self.get_mut(0)
    }

    pub fn back(&self) -> Option<&T> {
        slice::last(self.items.as_slice())
    }

    pub fn back_mut(&mut self) -> Option<&mut T> {
        slice::last_mut(self.items.as_mut_slice())
    }

    pub fn push_back(&mut self, item: T) {
        self.items.push(item)
    }

    pub fn push_front(&mut self, item: T) {
        self.items.insert(0, item)
    }

    pub fn pop_back(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub fn pop_front(&mut self) -> Option<T> {
        self.remove(0)
    }

    pub fn remove(&mut self, index: usize) -> Option<T> {
        if index < self.len() {
            Some(self.items.remove(index))
        } else {
            None
        }
    }

    pub fn truncate(&mut self, count: usize) {
        self.items.truncate(count)
    }

    pub fn clear(&mut self) {
        self.items.clear()
    }

    pub fn contains(&self, item: &T) -> bool
    where
        T: PartialEq,
    {
        slice::contains(self.items.as_slice(), item)
    }

    pub fn iter(&self) -> vec_deque::Iter<'_, T> {
        vec_deque::Iter::over(self.items.as_slice())
    }
}

macro_rules! tables {
    ($($map:ident $set:ident $entries:ident $is_key:ident;)*) => {$(
        pub struct $map<K, V> {
            table: Table<K, V>,
        }

        impl<K, V> $map<K, V> {
            const CONSTRUCTOR: &str = concat!(stringify!($map), "::from({0})");

            pub fn new() -> Self {
                Self { table: Table::new() }
            }

            pub fn len(&self) -> usize {
                self.table.len()
            }

            pub fn is_empty(&self) -> bool {
                self.table.len() == 0
            }

            pub fn clear(&mut self) {
                self.table.clear()
            }
        }

        impl<K: PartialEq, V> $map<K, V> {
            pub fn contains_key<Q: ?Sized>(&self, key: &Q) -> bool
            where
                K: Key<Q>,
            {
                require($is_key::<K>());
                self.table.position(key).is_some()
            }

            pub fn get<Q: ?Sized>(&self, key: &Q) -> Option<&V>
            where
                K: Key<Q>,
            {
                require($is_key::<K>());
                Some(self.table.value(self.table.position(key)?))
            }

            pub fn get_mut<Q: ?Sized>(&mut self, key: &Q) -> Option<&mut V>
            where
                K: Key<Q>,
            {
                require($is_key::<K>());
                let index = self.table.position(key)?;
                Some(self.table.value_mut(index))
            }

            pub fn insert(&mut self, key: K, value: V) -> Option<V> {
                require($is_key::<K>());
                self.table.insert(key, value)
            }

            pub fn remove<Q: ?Sized>(&mut self, key: &Q) -> Option<V>
            where
                K: Key<Q>,
            {
                require($is_key::<K>());
                self.table.remove(key)
            }

            pub fn entry(&mut self, key: K) -> $entries::Entry<'_, K, V> {
                require($is_key::<K>());
                $entries::Entry::within(&mut self.table, key)
            }
        }

        impl<K: PartialEq + Key<Q>, Q: ?Sized, V> Index<&Q> for $map<K, V> {
            type Output = V;

            fn index(&self, key: &Q) -> &V {
                match self.get(key) {
                    Some(value) => value,
                    None => panic("a key that is not in the map"),
                }
            }
        }

        impl<K, V> Default for $map<K, V> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<K: Clone, V: Clone> Clone for $map<K, V> {
            fn clone(&self) -> Self {
                Self { table: self.table.clone() }
            }

            fn clone_from(&mut self, source: &Self) {
                require(is_scalar::<K>() && is_scalar::<V>());
                *self = read(source);
            }
        }

        pub struct $set<T> {
            table: Table<T, ()>,
        }

        impl<T> $set<T> {
            const CONSTRUCTOR: &str = concat!(stringify!($set), "::from({0})");

            pub fn new() -> Self {
                Self { table: Table::new() }
            }

            pub fn len(&self) -> usize {
                self.table.len()
            }

            pub fn is_empty(&self) -> bool {
                self.table.len() == 0
            }

            pub fn clear(&mut self) {
                self.table.clear()
            }
        }

        impl<T: PartialEq> $set<T> {
            pub fn contains<Q: ?Sized>(&self, item: &Q) -> bool
            where
                T: Key<Q>,
            {
                require($is_key::<T>());
                self.table.position(item).is_some()
            }

            pub fn insert(&mut self, item: T) -> bool {
                require($is_key::<T>());
                self.table.insert(item, ()).is_none()
            }

            pub fn remove<Q: ?Sized>(&mut self, item: &Q) -> bool
            where
                T: Key<Q>,
            {
                require($is_key::<T>());
                self.table.remove(item).is_some()
            }
        }

        impl<T> Default for $set<T> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<T> Clone for $set<T> {
            fn clone(&self) -> Self {
                require(is_scalar::<T>());
                read(self)
            }
        }
    )*};
}

tables! {
    HashMap HashSet hash_map is_hashed_key;
    BTreeMap BTreeSet btree_map is_ordered_key;
}

/// The methods of a module's `Entry`, whose variants std orders differently for each map.
macro_rules! entries {
    () => {
        pub struct OccupiedEntry<'a, K, V> {
            table: &'a mut $crate::support::table::Table<K, V>,
            index: usize,
        }

        pub struct VacantEntry<'a, K, V> {
            table: &'a mut $crate::support::table::Table<K, V>,
            key: K,
        }

        impl<'a, K, V> OccupiedEntry<'a, K, V> {
            pub fn get(&self) -> &V {
                $crate::model::assume(self.index < self.table.len());
                self.table.value(self.index)
            }

            pub fn get_mut(&mut self) -> &mut V {
                self.table.value_mut(self.index)
            }

            pub fn into_mut(self) -> &'a mut V {
                self.table.value_mut(self.index)
            }
        }

        impl<'a, K, V> VacantEntry<'a, K, V> {
            pub fn insert(self, value: V) -> &'a mut V {
                self.table.add(self.key, value)
            }
        }

        impl<'a, K: $crate::cmp::PartialEq, V> Entry<'a, K, V> {
            pub(super) fn within(
                table: &'a mut $crate::support::table::Table<K, V>,
                key: K,
            ) -> Self {
                match table.position(&key) {
                    Some(index) => Self::Occupied(OccupiedEntry { table, index }),
                    None => {
                        // A hash map makes room at this point.
                        table.check_room();
                        Self::Vacant(VacantEntry { table, key })
                    }
                }
            }

            pub fn or_insert_with<F: FnOnce() -> V>(self, make: F) -> &'a mut V {
                match self {
                    Self::Occupied(entry) => entry.into_mut(),
                    Self::Vacant(entry) => entry.insert(make()),
                }
            }

            pub fn or_insert(self, value: V) -> &'a mut V {
                self.or_insert_with(|| value)
            }

            pub fn or_default(self) -> &'a mut V
            where
                V: Default,
            {
                self.or_insert_with(V::default)
            }

            pub fn and_modify<F: FnOnce(&mut V)>(mut self, change: F) -> Self {
                if let Self::Occupied(entry) = &mut self {
                    change(entry.get_mut());
                }
                self
            }
        }
    };
}

use entries;

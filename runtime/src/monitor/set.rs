//! A binding's `set`.

use std::borrow::Borrow;
use std::collections::HashSet;
use std::hash::Hash;

use super::slices::smaller_capacity;

pub struct Set<T>(HashSet<T>);

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(HashSet::new())
    }
}

impl<T: Hash + Eq> Set<T> {
    pub fn contains<Q: ?Sized + Hash + Eq>(&self, element: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.0.contains(element)
    }

    pub fn insert<Q: ?Sized + ToOwned<Owned = T>>(&mut self, element: &Q) {
        self.0.insert(element.to_owned());
    }

    pub fn remove<Q: ?Sized + Hash + Eq>(&mut self, element: &Q)
    where
        T: Borrow<Q>,
    {
        self.0.remove(element);
        if let Some(capacity) = smaller_capacity(self.0.len(), self.0.capacity()) {
            self.0.shrink_to(capacity);
        }
    }
}

/// An argument as a key.
pub fn owned<Q: ?Sized + ToOwned>(argument: &Q) -> Q::Owned {
    argument.to_owned()
}

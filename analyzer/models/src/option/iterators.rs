//! Iteration over an `Option`.

use crate::iter::{IntoIterator, single};

pub struct IntoIter<T> {
    item: Option<T>,
}

pub struct Iter<'a, T> {
    item: Option<&'a T>,
}

single!([T] IntoIter<T> => T);
single!(['a, T] Iter<'a, T> => &'a T);

impl<T> IntoIterator for Option<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(self) -> IntoIter<T> {
        IntoIter { item: self }
    }
}

impl<'a, T> IntoIterator for &'a Option<T> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        Iter {
            item: self.as_ref(),
        }
    }
}

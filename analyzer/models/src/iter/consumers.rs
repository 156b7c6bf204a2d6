//! Sums, products, extremes and equality of the items, and collecting until a failure.

use super::{FromIterator, IntoIterator, Iterator, Product, Sum};
use crate::cmp::{Ord, Ordering, PartialEq};
use crate::model::{
    Float, Int, Wide, add, arbitrary, assume, at_most, equal, exact, less, multiply, overflow_if,
    panic, size_at_least, total, wide,
};
use crate::support::number::{fits, is_signed, is_zero, operated};
use crate::support::require;
use crate::vec::Vec;

/// The sum of terms that are not negative, which overflows on the way only if it does in the end.
pub(super) fn unsigned_sum<T, F: Fn(Wide) -> Wide>(count: Wide, term: F) -> T {
    if fits::<usize>(count) {
        return operated(total(exact(count), |index| term(wide(index))));
    }
    overflow_if(arbitrary());
    if arbitrary() {
        panic("more items than `usize` can count")
    }
    arbitrary()
}

macro_rules! folds {
    ($([$($lifetime:tt)*] $item:ty, $float:ty, |$name:ident| $value:expr;)*) => {$(
        impl<$($lifetime)* T> Sum<$item> for Int<T> {
            fn sum<I: Iterator<Item = $item>>(items: I) -> Self {
                if I::is_tabulated() && !is_signed::<T>() {
                    return unsigned_sum(items.remaining(), |index| {
                        let $name = items.item_at(index);
                        wide($value)
                    });
                }
                items.fold(exact(wide(0)), |sum, $name| operated(add(wide(sum), wide($value))))
            }
        }

        impl<$($lifetime)* T> Product<$item> for Int<T> {
            fn product<I: Iterator<Item = $item>>(items: I) -> Self {
                items.fold(exact(wide(1)), |product, $name| {
                    operated(multiply(wide(product), wide($value)))
                })
            }
        }

        impl<$($lifetime)* T> Sum<$float> for Float<T> {
            fn sum<I: Iterator<Item = $float>>(items: I) -> Self {
                items.fold(arbitrary(), |_, _| arbitrary())
            }
        }
    )*};
}

folds! {
    [] Int<T>, Float<T>, |item| item;
    ['a,] &'a Int<T>, &'a Float<T>, |item| *item;
}

/// An item against which every item's order passes `is_within`.
pub(super) fn extreme<I: Iterator<Item: Ord>, F: Fn(Ordering) -> bool>(
    items: I,
    is_within: F,
) -> Option<I::Item> {
    let count = items.remaining();
    if is_zero(count) {
        return None;
    }
    let chosen: Wide = arbitrary();
    assume(at_most(wide(0), chosen) & less(chosen, count));
    let best = items.item_at(chosen);
    assume(all_within(&items, |item| is_within(Ord::cmp(&item, &best))));
    Some(best)
}

fn all_within<I: Iterator, F: Fn(I::Item) -> bool>(items: &I, test: F) -> bool {
    let (mut index, count) = (wide(0), items.remaining());
    while less(index, count) {
        if !test(items.item_at(index)) {
            return false;
        }
        index = add(index, wide(1));
    }
    true
}

pub(super) fn have_equal_items<A: Iterator<Item: PartialEq<B::Item>>, B: Iterator>(
    mut a: A,
    mut b: B,
) -> bool {
    require(A::is_counted() && B::is_counted());
    let is_as_long = equal(a.remaining(), b.remaining());
    // Some versions of std compare the lengths first, and then no items.
    if !is_as_long && arbitrary() {
        return false;
    }
    while let Some(left) = a.next()
        && let Some(right) = b.next()
    {
        if !PartialEq::eq(&left, &right) {
            return false;
        }
    }
    is_as_long
}

impl<T, E> FromIterator<Result<T, E>> for Result<Vec<T>, E> {
    fn from_iter<I: IntoIterator<Item = Result<T, E>>>(items: I) -> Self {
        require(I::IntoIter::is_plain() && less(wide(0), size_at_least::<T>()));
        let (mut items, mut all) = (I::into_iter(items), Vec::new());
        while let Some(item) = items.next() {
            match item {
                Ok(value) => all.push(value),
                Err(error) => return Err(error),
            }
        }
        Ok(all)
    }
}

impl<T> FromIterator<Option<T>> for Option<Vec<T>> {
    fn from_iter<I: IntoIterator<Item = Option<T>>>(items: I) -> Self {
        let results = I::into_iter(items).map(|item| item.ok_or(()));
        results.collect::<Result<Vec<T>, ()>>().ok()
    }
}

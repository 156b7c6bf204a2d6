//! Iterators and their adaptors, driven from both ends.

use crate::iter::{DoubleEndedIterator as _, Iterator as _};
use crate::model::{Int, int};
use crate::ops::{Range, RangeInclusive};
use crate::outcome::{Stop, same, same_if_known, stop};
use crate::slice;

/// Makes each call in turn, and lists every result with the size that follows it.
macro_rules! trace {
    ($iterator:expr; $($method:ident($($argument:expr)?))*) => {{
        let mut iterator = $iterator;
        [$(format!("{:?}", (iterator.$method($($argument)?), iterator.size_hint()))),*]
    }};
}

macro_rules! forwards {
    ($model:expr, $real:expr, $inputs:expr) => {
        same!(trace!($model; size_hint() next() nth(1) next() nth(9) next()), trace!($real; size_hint() next() nth(1) next() nth(9) next()), $inputs);
        same!(($model.count(), $model.last()), ($real.count(), $real.last()), $inputs);
        same!(format!("{:?}", $model.collect::<crate::vec::Vec<_>>().as_slice()), format!("{:?}", $real.collect::<Vec<_>>()), $inputs);
    };
}

macro_rules! both_ways {
    ($model:expr, $real:expr, $inputs:expr) => {
        forwards!($model, $real, $inputs);
        same!(
            trace!($model; next_back() next() nth_back(1) next_back() next() next_back()),
            trace!($real; next_back() next() nth_back(1) next_back() next() next_back()),
            $inputs
        );
    };
}

/// Compares the sources, and each chain of adaptors over them.
macro_rules! adapted {
    ($check:ident $model:expr, $real:expr, $inputs:expr; $([$($chain:tt)*])*) => {$(
        $check!($model $($chain)*, $real $($chain)*, $inputs);
    )*};
}

const ITEMS: [u8; 9] = [3, 1, 4, 1, 5, 9, 2, 6, 200];

fn prefixes() -> impl Iterator<Item = &'static [u8]> {
    (0..=ITEMS.len()).map(|count| &ITEMS[..count])
}

#[test]
#[allow(unused_parens, clippy::all, reason = "the chains are what is tested")]
fn adaptors_agree() {
    for items in prefixes() {
        for n in [0, 1, 2, 3, 12] {
            adapted!(both_ways slice::iter(items), items.iter(), (items, n);
                [] [.rev()] [.copied()] [.cloned()] [.enumerate()] [.take(n)] [.skip(n)] [.step_by(n)]
                [.enumerate().skip(n).rev()] [.rev().take(n).enumerate()] [.skip(1).step_by(n).rev()]
                [.map(|item| item / 2).rev()] [.filter(|item: &&u8| **item > 2)]
            );
            adapted!(forwards slice::iter(items), items.iter(), (items, n);
                [.take_while(|item: &&u8| **item < 5)] [.skip_while(|item: &&u8| **item < 5)]
                [.map(|item| item.checked_sub(2)).flatten()]
                [.filter(|item: &&u8| **item > 2).chain(&ITEMS[..2])]
                [.filter_map(|item| item.checked_sub(2)).enumerate().take(n)]
            );
            let other = &ITEMS[n.min(9)..];
            both_ways!(
                slice::iter(items).zip(other),
                items.iter().zip(other),
                (items, n)
            );
            both_ways!(
                slice::iter(items).chain(other),
                items.iter().chain(other),
                (items, n)
            );
            both_ways!(slice::windows(items, n), items.windows(n), (items, n));
            both_ways!(slice::chunks(items, n), items.chunks(n), (items, n));
            both_ways!(
                slice::chunks_exact(items, n),
                items.chunks_exact(n),
                (items, n)
            );
            same!(
                slice::chunks_exact(items, n).remainder(),
                items.chunks_exact(n).remainder(),
                (items, n)
            );
        }
    }
}

#[test]
#[allow(unused_parens, clippy::all, reason = "the chains are what is tested")]
fn ranges_agree() {
    for (a, b) in [
        (0_u8, 0_u8),
        (5, 3),
        (0, 1),
        (2, 9),
        (250, 255),
        (255, 255),
        (0, 255),
    ] {
        adapted!(both_ways (Range { start: int(a), end: int(b) }), (a..b), (a, b); [] [.rev()] [.step_by(3)]);
        adapted!(both_ways RangeInclusive::new(int(a), int(b)), (a..=b), (a, b); [] [.rev()] [.step_by(3)]);
        same!(
            Range {
                start: int(a),
                end: int(b)
            }
            .sum::<Int<u8>>(),
            (a..b).sum::<u8>(),
            (a, b)
        );
        same!(
            Range {
                start: int(a),
                end: int(b)
            }
            .product::<Int<u8>>(),
            (a..b).product::<u8>(),
            (a, b)
        );
    }
}

#[test]
fn searches_agree() {
    for items in prefixes() {
        let (model, real) = (|| slice::iter(items), || items.iter());
        same!(
            model().position(|item| *item == 1),
            real().position(|item| *item == 1),
            items
        );
        same!(
            model().rposition(|item| *item == 1),
            real().rposition(|item| *item == 1),
            items
        );
        same!(
            model().find(|item| **item > 4),
            real().find(|item| **item > 4),
            items
        );
        same!(
            model().all(|item| *item < 9),
            real().all(|item| *item < 9),
            items
        );
        same!(
            model().any(|item| *item > 8),
            real().any(|item| *item > 8),
            items
        );
    }
}

#[test]
fn a_chain_forgets_a_half_that_has_ended() {
    for text in ["", "a,b", "a,b,c,d,e"] {
        forwards!(
            crate::str::split(text, ',').chain(crate::iter::once("x")),
            text.split(',').chain(std::iter::once("x")),
            text
        );
    }
}

#[test]
#[allow(clippy::all, reason = "the chains are what is tested")]
fn closures_run_on_the_items_that_are_cut_off() {
    for items in [[1_u8, 0], [0, 1], [1, 1]] {
        macro_rules! chains {
            ($([$($chain:tt)*])*) => {$(
                same_if_known!(
                    slice::iter(&items).map(|item| 100_u8.checked_div(*item).unwrap_or_else(|| stop(Stop::Panic)))$($chain)*.collect::<crate::vec::Vec<_>>().len(),
                    items.iter().map(|item| 100 / item)$($chain)*.collect::<Vec<_>>().len(),
                    items
                );
            )*};
        }
        chains!([.take(1)] [.rev().take(1)] [.take(1).rev()] [.take(1).enumerate().rev()]);
    }
}

#[test]
fn enumerate_counts_only_what_it_finds() {
    let range = |end: usize| Range {
        start: int(0_usize),
        end: int(end),
    };
    for extra in [0, 1, 9] {
        same!(
            trace!(range(usize::MAX).chain(range(extra)).enumerate(); nth(usize::MAX - 1) nth(5)),
            trace!((0..usize::MAX).chain(0..extra).enumerate(); nth(usize::MAX - 1) nth(5)),
            extra
        );
    }
}

#[test]
fn flattened_parts_agree() {
    let options = [None, Some(1_u8), None, None, Some(2), Some(3), None];
    let parts = [&ITEMS[..0], &ITEMS[..2], &[], &[], &ITEMS[2..5], &[]];
    for count in 0..=parts.len() {
        let (options, parts) = (&options[..count], &parts[..count]);
        forwards!(
            slice::iter(options).flatten(),
            options.iter().flatten(),
            count
        );
        let (model, real) = (
            || slice::iter(parts).copied().flatten(),
            || parts.iter().copied().flatten(),
        );
        same!(model().count(), real().count(), count);
        for n in 0..6 {
            same!(model().nth(n), real().nth(n), (count, n));
        }
    }
}

//! Slices, vectors and maps.

use std::collections::BTreeMap;

use crate::iter::{DoubleEndedIterator as _, Iterator as _};
use crate::model::scalar;
use crate::ops::{Range, RangeFrom, RangeInclusive, RangeToInclusive};
use crate::outcome::{Stop, same, same_if_known, stop};
use crate::slice;

const ITEMS: [u8; 5] = [3, 1, 4, 1, 5];
const INDICES: [usize; 7] = [0, 1, 2, 4, 5, 6, usize::MAX];

/// Compares a call's result, and the elements that it leaves.
macro_rules! changes {
    ($items:ident, $inputs:expr; $($name:ident($($argument:expr),*))*) => {$(
        same!(
            { let mut all = slice::to_vec($items); format!("{:?}", (all.$name($($argument),*), all.as_slice())) },
            { let mut all = $items.to_vec(); format!("{:?}", (all.$name($($argument),*), all)) },
            $inputs
        );
    )*};
}

macro_rules! rearranges {
    ($items:ident, $inputs:expr; $($name:ident($($argument:expr),*))*) => {$(
        same!(
            { let mut all = $items.to_vec(); slice::change::$name(&mut all, $($argument),*); all },
            { let mut all = $items.to_vec(); all.$name($($argument),*); all },
            $inputs
        );
    )*};
}

#[test]
fn slices_and_vectors_agree() {
    for items in [&ITEMS[..0], &ITEMS[..1], &ITEMS[..]] {
        changes!(items, items; pop() push(7) clear() extend_from_slice(&[8, 9]) retain(|item| *item > 1));
        rearranges!(items, items; reverse() fill(7) copy_from_slice(&ITEMS));
        same!(slice::split_first(items), items.split_first(), items);
        same!(slice::split_last(items), items.split_last(), items);
        same!(
            slice::last_chunk::<_, 2>(items),
            items.last_chunk::<2>(),
            items
        );
        for a in INDICES {
            changes!(items, (items, a); insert(a, 7) remove(a) swap_remove(a) truncate(a) resize(a, 7) reserve(a));
            rearranges!(items, (items, a); rotate_left(a) rotate_right(a));
            same!(slice::split_at(items, a), items.split_at(a), (items, a));
            same!(slice::get(items, a), items.get(a), (items, a));
            same!(
                slice::get(items, RangeFrom { start: a }),
                items.get(a..),
                (items, a)
            );
            same!(
                slice::get(items, RangeToInclusive { end: a }),
                items.get(..=a),
                (items, a)
            );
            for b in INDICES {
                rearranges!(items, (items, a, b); swap(a, b));
                same!(
                    slice::get(items, Range { start: a, end: b }),
                    items.get(a..b),
                    (items, a, b)
                );
                same!(
                    slice::get(items, RangeInclusive::new(a, b)),
                    items.get(a..=b),
                    (items, a, b)
                );
                same!(
                    {
                        let mut all = items.to_vec();
                        slice::change::copy_within(&mut all, Range { start: a, end: b }, 1);
                        all
                    },
                    {
                        let mut all = items.to_vec();
                        all.copy_within(a..b, 1);
                        all
                    },
                    (items, a, b)
                );
            }
        }
    }
}

#[test]
fn maps_agree() {
    macro_rules! history {
        ($map:expr, $key:expr) => {{
            let (mut map, mut seen) = ($map, Vec::new());
            for (step, key) in ITEMS.repeat(3).into_iter().map($key).enumerate() {
                let result = match step % 3 {
                    0 => map.insert(key, step),
                    1 => Some(
                        *map.entry(key)
                            .and_modify(|value| *value += 1)
                            .or_insert(step),
                    ),
                    _ => map.remove(&key),
                };
                seen.push((result, map.get(&key).copied(), map.len()));
            }
            seen
        }};
    }
    same!(
        history!(crate::collections::BTreeMap::new(), scalar),
        history!(BTreeMap::new(), |key| key),
        ITEMS
    );
}

#[test]
fn a_map_finds_a_string_by_its_text() {
    let (mut model, mut real) = (
        crate::collections::HashMap::new(),
        std::collections::HashMap::new(),
    );
    for (step, name) in ["a", "", "ab", "a"].into_iter().enumerate() {
        let key = crate::borrow::ToOwned::to_owned(name);
        assert_eq!(model.insert(key, step), real.insert(name.to_owned(), step));
        for name in ["", "a", "ab", "b"] {
            assert_eq!(model.get(name), real.get(name));
        }
    }
    assert_eq!(model.remove("ab"), real.remove("ab"));
    assert_eq!(model.len(), real.len());
}

#[test]
fn dedup_agrees() {
    for items in [&[][..], &[1_u8], &[1, 1, 2, 2, 2, 3], &[2, 2, 1, 2, 0, 0]] {
        same!(
            {
                let mut all =
                    slice::to_vec(&items.iter().map(|it| scalar(*it)).collect::<Vec<_>>());
                all.dedup();
                all.as_slice().to_vec()
            },
            {
                let mut all = items.to_vec();
                all.dedup();
                all
            },
            items
        );
    }
}

#[test]
fn drain_agrees_whether_it_is_dropped_or_leaked() {
    macro_rules! drained {
        ($all:expr, $range:expr, $end:path) => {{
            let mut all = $all;
            let mut drain = all.drain($range);
            let seen = (drain.next(), drain.next_back(), drain.size_hint());
            $end(drain);
            (seen, all.as_slice().to_vec())
        }};
    }
    for start in INDICES {
        for end in INDICES {
            let (model, range) = (|| slice::to_vec(&ITEMS), || Range { start, end });
            same!(
                drained!(model(), range(), drop),
                drained!(ITEMS.to_vec(), start..end, drop),
                (start, end)
            );
            same!(
                drained!(model(), range(), std::mem::forget),
                drained!(ITEMS.to_vec(), start..end, std::mem::forget),
                (start, end)
            );
        }
    }
}

#[test]
fn a_sort_computes_keys_unless_there_is_nothing_to_compare() {
    for items in [&[][..], &[0_u8], &[0, 1], &[3, 2, 0], &[2, 1]] {
        let key = |it: &u8| scalar(100_u8.checked_div(*it).unwrap_or_else(|| stop(Stop::Panic)));
        same_if_known!(
            slice::order::sort_by_key(&mut items.to_vec(), key),
            items.to_vec().sort_by_key(|it| 100 / it),
            items
        );
    }
}

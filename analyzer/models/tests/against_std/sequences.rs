//! Slices, vectors and maps.

use std::collections::BTreeMap;

use crate::model::scalar;
use crate::ops::{Range, RangeFrom, RangeInclusive, RangeToInclusive};
use crate::outcome::same;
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

//! Loops that write slices and vectors, each beside a twin that is false.

use orhalt::spec::permutation;
use orhalt::{requires, satisfies};

//= selection_sort ordered proved
//= selection_sort kept proved
#[satisfies("ordered" = |new_items| new_items.is_sorted(), "kept" = |old_items, new_items| permutation(old_items, new_items))]
pub fn selection_sort(items: &mut [i32]) {
    for i in 0..items.len() {
        let mut least = i;
        for j in i + 1..items.len() {
            if items[j] < items[least] {
                least = j;
            }
        }
        items.swap(i, least);
    }
}

//= selection_sort_hastily ordered checked
#[satisfies("ordered" = |new_items| new_items.is_sorted(), "kept" = |old_items, new_items| permutation(old_items, new_items))]
pub fn selection_sort_hastily(items: &mut [i32]) {
    for i in 0..items.len() {
        let mut least = i;
        for j in i + 2..items.len() {
            if items[j] < items[least] {
                least = j;
            }
        }
        items.swap(i, least);
    }
}

//= bubble_sort ordered proved
#[satisfies("ordered" = |new_items| new_items.windows(2).all(|w| w[0] <= w[1]))]
pub fn bubble_sort(items: &mut [i32]) {
    let length = items.len();
    for pass in 0..length {
        for j in 0..length - 1 - pass {
            if items[j] > items[j + 1] {
                items.swap(j, j + 1);
            }
        }
    }
}

//= bubble_once ordered checked
#[satisfies("ordered" = |new_items| new_items.is_sorted())]
pub fn bubble_once(items: &mut [i32]) {
    for j in 1..items.len() {
        if items[j - 1] > items[j] {
            items.swap(j - 1, j);
        }
    }
}

//= partition split proved
#[satisfies("split" = |new_items, pivot, result| {
    new_items[..*result].iter().all(|it| it < pivot) && new_items[*result..].iter().all(|it| it >= pivot)
})]
pub fn partition(items: &mut [i32], pivot: i32) -> usize {
    let mut boundary = 0;
    for i in 0..items.len() {
        if items[i] < pivot {
            items.swap(i, boundary);
            boundary += 1;
        }
    }
    boundary
}

//= partition_inclusive split checked
#[satisfies("split" = |new_items, pivot, result| new_items[..*result].iter().all(|it| it < pivot))]
pub fn partition_inclusive(items: &mut [i32], pivot: i32) -> usize {
    let mut boundary = 0;
    for i in 0..items.len() {
        if items[i] <= pivot {
            items.swap(i, boundary);
            boundary += 1;
        }
    }
    boundary
}

//= shift_in shifted proved
#[requires("filled" = |window| !window.is_empty())]
#[satisfies("shifted" = |old_window, new_window, sample| {
    new_window[0] == *sample && (1..old_window.len()).all(|i| new_window[i] == old_window[i - 1])
})]
pub fn shift_in(window: &mut [u16], sample: u16) {
    for i in (1..window.len()).rev() {
        window[i] = window[i - 1];
    }
    window[0] = sample;
}

//= shift_in_forwards shifted checked
#[satisfies("shifted" = |old_window, new_window| (1..old_window.len()).all(|i| new_window[i] == old_window[i - 1]))]
pub fn shift_in_forwards(window: &mut [u16]) {
    for i in 1..window.len() {
        window[i] = window[i - 1];
    }
}

//= running_peak rising proved
#[satisfies("rising" = |samples, result| {
    result.len() == samples.len() && result.is_sorted() && result.iter().zip(samples).all(|(peak, it)| peak >= it)
})]
pub fn running_peak(samples: &[u8]) -> Vec<u8> {
    let (mut peaks, mut peak) = (Vec::with_capacity(samples.len()), 0);
    for &sample in samples {
        peak = peak.max(sample);
        peaks.push(peak);
    }
    peaks
}

//= running_total rising checked
#[satisfies("rising" = |result| result.is_sorted())]
pub fn running_total(samples: &[u8]) -> Vec<u8> {
    let (mut totals, mut total) = (Vec::new(), 0u8);
    for &sample in samples {
        total = total.wrapping_add(sample);
        totals.push(total);
    }
    totals
}

//= without_repeats changes proved
#[satisfies("changes" = |result| result.windows(2).all(|w| w[0] != w[1]))]
pub fn without_repeats(levels: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    for level in levels {
        if kept.last() != Some(level) {
            kept.push(*level);
        }
    }
    kept
}

//= without_first_repeats changes checked
#[satisfies("changes" = |result| result.windows(2).all(|w| w[0] != w[1]))]
pub fn without_first_repeats(levels: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    for level in levels {
        if kept.first() != Some(level) {
            kept.push(*level);
        }
    }
    kept
}

//= allowed both_ways established
#[satisfies("both_ways" = |ids, limit, result| {
    result.iter().all(|id| id < limit && ids.contains(id)) && ids.iter().all(|id| id >= limit || result.contains(id))
})]
pub fn allowed(ids: &[u32], limit: u32) -> Vec<u32> {
    let mut kept = Vec::new();
    for &id in ids {
        if id < limit {
            kept.push(id);
        }
    }
    kept
}

//= allowed_prefix complete checked
#[satisfies("complete" = |ids, limit, result| ids.iter().all(|id| id >= limit || result.contains(id)))]
pub fn allowed_prefix(ids: &[u32], limit: u32) -> Vec<u32> {
    let mut kept = Vec::new();
    for &id in ids {
        if id >= limit {
            break;
        }
        kept.push(id);
    }
    kept
}

//= merge ordered proved
#[requires("sorted" = |a, b| a.is_sorted() && b.is_sorted())]
#[satisfies("ordered" = |a, b, result| result.is_sorted() && result.len() == a.len() + b.len())]
pub fn merge(a: &[u32], b: &[u32]) -> Vec<u32> {
    let (mut merged, mut i, mut j) = (Vec::new(), 0, 0);
    while i < a.len() || j < b.len() {
        if j == b.len() || (i < a.len() && a[i] <= b[j]) {
            merged.push(a[i]);
            i += 1;
        } else {
            merged.push(b[j]);
            j += 1;
        }
    }
    merged
}

//= join ordered checked
#[requires("sorted" = |a, b| a.is_sorted() && b.is_sorted())]
#[satisfies("ordered" = |result| result.is_sorted())]
pub fn join(a: &[u32], b: &[u32]) -> Vec<u32> {
    let mut joined = a.to_vec();
    joined.extend_from_slice(b);
    joined
}

//= insert_in_order ordered proved
#[requires("sorted" = |items| items.is_sorted())]
#[satisfies("ordered" = |new_items, item| new_items.is_sorted() && new_items.contains(item))]
pub fn insert_in_order(items: &mut Vec<u32>, item: u32) {
    let at = items
        .iter()
        .position(|it| *it > item)
        .unwrap_or(items.len());
    items.insert(at, item);
}

//= insert_at_front ordered checked
#[requires("sorted" = |items| items.is_sorted())]
#[satisfies("ordered" = |new_items| new_items.is_sorted())]
pub fn insert_at_front(items: &mut Vec<u32>, item: u32) {
    let at = items.iter().position(|it| *it > item).unwrap_or(0);
    items.insert(at, item);
}

//= revoke gone proved
#[satisfies("gone" = |new_badges, badge| !new_badges.contains(badge))]
pub fn revoke(badges: &mut Vec<u32>, badge: u32) {
    let mut i = 0;
    while i < badges.len() {
        if badges[i] == badge {
            badges.swap_remove(i);
        } else {
            i += 1;
        }
    }
}

//= revoke_hastily gone checked
#[satisfies("gone" = |new_badges, badge| !new_badges.contains(badge))]
pub fn revoke_hastily(badges: &mut Vec<u32>, badge: u32) {
    let mut i = 0;
    while i < badges.len() {
        if badges[i] == badge {
            badges.swap_remove(i);
        }
        i += 1;
    }
}

//= mask masked proved
#[satisfies("masked" = |old_data, new_data, key| old_data.iter().zip(new_data).all(|(old, new)| old ^ key == *new))]
pub fn mask(data: &mut [u8], key: u8) {
    for byte in data {
        *byte ^= key;
    }
}

//= set_bits masked checked
#[satisfies("masked" = |old_data, new_data, key| old_data.iter().zip(new_data).all(|(old, new)| old ^ key == *new))]
pub fn set_bits(data: &mut [u8], key: u8) {
    data.iter_mut().for_each(|byte| *byte |= key);
}

//= escape no_flag proved
#[satisfies("no_flag" = |payload, result| !result.contains(&0x7e) && result.len() >= payload.len())]
pub fn escape(payload: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    for &byte in payload {
        if byte == 0x7e || byte == 0x7d {
            out.push(0x7d);
            out.push(byte ^ 0x20);
        } else {
            out.push(byte);
        }
    }
    out
}

//= escape_and_repeat no_flag checked
#[satisfies("no_flag" = |result| !result.contains(&0x7e))]
pub fn escape_and_repeat(payload: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    for &byte in payload {
        if byte == 0x7e {
            out.push(0x7d);
        }
        out.push(byte);
    }
    out
}

//= reversed mirrored proved
#[satisfies("mirrored" = |stack, result| result.len() == stack.len() && result.iter().rev().zip(stack).all(|(a, b)| a == b))]
pub fn reversed(mut stack: Vec<u8>) -> Vec<u8> {
    let mut out = Vec::new();
    while let Some(top) = stack.pop() {
        out.push(top);
    }
    out
}

//= copied mirrored checked
#[satisfies("mirrored" = |stack, result| result.iter().rev().zip(stack).all(|(a, b)| a == b))]
pub fn copied(stack: Vec<u8>) -> Vec<u8> {
    stack.into_iter().collect()
}

//= clear_grid blank proved
#[satisfies("blank" = |new_grid| new_grid.iter().all(|row| row.iter().all(|cell| *cell == 0)))]
pub fn clear_grid(grid: &mut [Vec<u8>]) {
    for row in grid.iter_mut() {
        for cell in row.iter_mut() {
            *cell = 0;
        }
    }
}

//= clear_grid_but_edge blank checked
#[satisfies("blank" = |new_grid| new_grid.iter().all(|row| row.iter().all(|cell| *cell == 0)))]
pub fn clear_grid_but_edge(grid: &mut [Vec<u8>]) {
    for row in grid.iter_mut() {
        for cell in row.iter_mut().skip(1) {
            *cell = 0;
        }
    }
}

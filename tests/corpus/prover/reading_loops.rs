//! Loops that read slices, each beside a twin that is false.

use orhalt::{requires, satisfies};

//= lowest_at minimal proved
#[satisfies("minimal" = |items, result| match result {
    Some(at) => *at < items.len() && items.iter().all(|item| items[*at] <= *item),
    None => items.is_empty(),
})]
pub fn lowest_at(items: &[i32]) -> Option<usize> {
    if items.is_empty() {
        return None;
    }
    let mut best = 0;
    for i in 1..items.len() {
        if items[i] < items[best] {
            best = i;
        }
    }
    Some(best)
}

//= lowest_at_skipping minimal checked
#[requires("filled" = |items| !items.is_empty())]
#[satisfies("minimal" = |items, result| items.iter().all(|item| items[*result] <= *item))]
pub fn lowest_at_skipping(items: &[i32]) -> usize {
    let mut best = 0;
    for i in 2..items.len() {
        if items[i] < items[best] {
            best = i;
        }
    }
    best
}

//= highest greatest proved
#[satisfies("greatest" = |items, result| match result {
    Some(best) => items.contains(best) && items.iter().all(|item| item <= best),
    None => items.is_empty(),
})]
pub fn highest(items: &[u16]) -> Option<u16> {
    let mut best = None;
    for &item in items {
        best = match best {
            Some(best) if best >= item => Some(best),
            _ => Some(item),
        };
    }
    best
}

//= latest greatest checked
#[satisfies("greatest" = |items, result| result.is_none_or(|best| items.iter().all(|item| *item <= best)))]
pub fn latest(items: &[u16]) -> Option<u16> {
    let mut best = None;
    for &item in items {
        best = Some(item);
    }
    best
}

//= zeros counted proved
//= zeros no_panic proved
#[satisfies("counted" = |bytes, result| *result == bytes.iter().filter(|byte| **byte == 0).count(), "no_panic")]
pub fn zeros(bytes: &[u8]) -> usize {
    let mut count = 0;
    for &byte in bytes {
        if byte == 0 {
            count += 1;
        }
    }
    count
}

//= small_bytes counted checked
#[satisfies("counted" = |bytes, result| *result == bytes.iter().filter(|byte| **byte == 0).count())]
pub fn small_bytes(bytes: &[u8]) -> usize {
    let mut count = 0;
    for &byte in bytes {
        if byte <= 1 {
            count += 1;
        }
    }
    count
}

//= total summed proved
//= total no_panic proved
#[requires("short" = |prices| prices.len() <= 1000)]
#[satisfies("summed" = |prices, result| *result == prices.iter().map(|it| u64::from(*it)).sum::<u64>(), "no_panic")]
pub fn total(prices: &[u32]) -> u64 {
    let mut total = 0;
    for &price in prices {
        total += u64::from(price);
    }
    total
}

//= narrow_total no_panic refuted
#[requires("short" = |prices| prices.len() <= 1000)]
#[satisfies("no_panic")]
pub fn narrow_total(prices: &[u32]) -> u32 {
    let mut total = 0;
    for &price in prices {
        total += price;
    }
    total
}

//= checked_total covers proved
#[satisfies("covers" = |prices, result| result.is_none_or(|total| prices.iter().all(|it| *it <= total)))]
pub fn checked_total(prices: &[u32]) -> Option<u32> {
    let mut total = 0u32;
    for &price in prices {
        total = total.checked_add(price)?;
    }
    Some(total)
}

//= wrapping_total covers checked
#[satisfies("covers" = |prices, result| prices.iter().all(|it| it <= result))]
pub fn wrapping_total(prices: &[u32]) -> u32 {
    prices.iter().fold(0, |total, it| total.wrapping_add(*it))
}

//= all_closed exact proved
#[satisfies("exact" = |doors, result| *result == doors.iter().all(|open| !open))]
pub fn all_closed(doors: &[bool]) -> bool {
    let mut closed = true;
    for &open in doors {
        closed &= !open;
    }
    closed
}

//= last_closed exact checked
#[satisfies("exact" = |doors, result| *result == doors.iter().all(|open| !open))]
pub fn last_closed(doors: &[bool]) -> bool {
    let mut closed = true;
    for &open in doors {
        closed = !open;
    }
    closed
}

//= same_in_constant_time equal proved
#[satisfies("equal" = |a, b, result| *result == (a == b))]
pub fn same_in_constant_time(a: &[u8], b: &[u8]) -> bool {
    if a.len() != b.len() {
        return false;
    }
    let mut difference = 0;
    for i in 0..a.len() {
        difference |= a[i] ^ b[i];
    }
    difference == 0
}

//= same_parity equal checked
#[satisfies("equal" = |a, b, result| *result == (a == b))]
pub fn same_parity(a: &[u8], b: &[u8]) -> bool {
    if a.len() != b.len() {
        return false;
    }
    let mut difference = 0;
    for i in 0..a.len() {
        difference ^= a[i] ^ b[i];
    }
    difference == 0
}

//= is_palindrome mirrored proved
#[satisfies("mirrored" = |text, result| *result == (0..text.len()).all(|i| text[i] == text[text.len() - 1 - i]))]
pub fn is_palindrome(text: &[u8]) -> bool {
    let (mut left, mut right) = (0, text.len());
    while left + 1 < right {
        if text[left] != text[right - 1] {
            return false;
        }
        left += 1;
        right -= 1;
    }
    true
}

//= is_nearly_palindrome mirrored checked
#[satisfies("mirrored" = |text, result| *result == (0..text.len()).all(|i| text[i] == text[text.len() - 1 - i]))]
pub fn is_nearly_palindrome(text: &[u8]) -> bool {
    let (mut left, mut right) = (0, text.len());
    while left + 2 < right {
        if text[left] != text[right - 1] {
            return false;
        }
        left += 1;
        right -= 1;
    }
    true
}

//= lower_bound splits proved
#[requires("sorted" = |items| items.is_sorted())]
#[satisfies("splits" = |items, key, result| {
    *result <= items.len() && (0..items.len()).all(|i| (i < *result) == (items[i] < *key))
})]
pub fn lower_bound(items: &[u32], key: u32) -> usize {
    let (mut low, mut high) = (0, items.len());
    while low < high {
        let middle = (low + high) / 2;
        if items[middle] < key {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

//= upper_bound splits checked
#[requires("sorted" = |items| items.is_sorted())]
#[satisfies("splits" = |items, key, result| (0..items.len()).all(|i| (i < *result) == (items[i] < *key)))]
pub fn upper_bound(items: &[u32], key: u32) -> usize {
    let (mut low, mut high) = (0, items.len());
    while low < high {
        let middle = (low + high) / 2;
        if items[middle] <= key {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

//= are_distinct pairwise proved
#[satisfies("pairwise" = |ids, result| *result == (0..ids.len()).all(|i| (0..i).all(|j| ids[i] != ids[j])))]
pub fn are_distinct(ids: &[u32]) -> bool {
    for i in 0..ids.len() {
        for j in i + 1..ids.len() {
            if ids[i] == ids[j] {
                return false;
            }
        }
    }
    true
}

//= neighbours_differ pairwise checked
#[satisfies("pairwise" = |ids, result| *result == (0..ids.len()).all(|i| (0..i).all(|j| ids[i] != ids[j])))]
pub fn neighbours_differ(ids: &[u32]) -> bool {
    ids.windows(2).all(|pair| pair[0] != pair[1])
}

//= longest_run bounded proved
//= longest_run no_panic proved
#[satisfies("bounded" = |flags, result| *result <= flags.len() && (*result > 0) == flags.contains(&true), "no_panic")]
pub fn longest_run(flags: &[bool]) -> usize {
    let (mut best, mut run) = (0, 0);
    for &flag in flags {
        run = if flag { run + 1 } else { 0 };
        best = best.max(run);
    }
    best
}

//= last_run bounded checked
#[satisfies("bounded" = |flags, result| (*result > 0) == flags.contains(&true))]
pub fn last_run(flags: &[bool]) -> usize {
    let mut run = 0;
    for &flag in flags {
        run = if flag { run + 1 } else { 0 };
    }
    run
}

//= records no_panic proved
#[satisfies("no_panic")]
pub fn records(mut bytes: &[u8]) -> Option<usize> {
    let mut count = 0;
    while let [length, rest @ ..] = bytes {
        bytes = rest.get(usize::from(*length)..)?;
        count += 1;
    }
    Some(count)
}

//= records_trusting no_panic refuted
#[satisfies("no_panic")]
pub fn records_trusting(mut bytes: &[u8]) -> usize {
    let mut count = 0;
    while let [length, rest @ ..] = bytes {
        bytes = &rest[usize::from(*length)..];
        count += 1;
    }
    count
}

//! Closures and sizes that a closed form of an adaptor could miss, each beside a case where it holds.

use orhalt::satisfies;

// a `move` closure owns its reference, and moves it on
//= read_past_end no_panic refuted
#[satisfies("no_panic")]
pub fn read_past_end(bytes: &[u8], count: usize) -> Vec<u8> {
    if bytes.is_empty() || count > 100 {
        return vec![];
    }
    let mut rest = bytes;
    (0..count).map(move |_| { let first = rest[0]; rest = &rest[1..]; first }).collect()
}

//= read_first_again no_panic proved
#[satisfies("no_panic")]
pub fn read_first_again(bytes: &[u8], count: usize) -> Vec<u8> {
    if bytes.is_empty() || count > 100 {
        return vec![];
    }
    (0..count).map(move |_| bytes[0]).collect()
}

//= cursor_repeats no_panic unproved
#[satisfies("no_panic")]
pub fn cursor_repeats(bytes: &[u8; 2]) {
    let mut rest: &[u8] = bytes;
    let read: [u8; 2] = std::array::from_fn(move |_| { let first = rest[0]; rest = &rest[1..]; first });
    assert!(read[0] == read[1]);
}

//= first_repeats no_panic proved
#[satisfies("no_panic")]
pub fn first_repeats(bytes: &[u8; 2]) {
    let read: [u8; 2] = std::array::from_fn(move |_| bytes[0]);
    assert!(read[0] == read[1]);
}

fn take_first(rest: &mut &[u8]) -> u8 {
    let first = rest[0];
    *rest = &rest[1..];
    first
}

//= lent_cursor_maps no_panic unproved
#[satisfies("no_panic")]
pub fn lent_cursor_maps(bytes: &[u8; 1]) -> [u8; 2] {
    let mut rest: &[u8] = bytes;
    [(), ()].map(move |()| take_first(&mut rest))
}

//= lent_cursor_counts no_panic refuted
#[satisfies("no_panic")]
pub fn lent_cursor_counts(bytes: &[u8; 1]) -> usize {
    let mut rest: &[u8] = bytes;
    (0..2).filter(move |_| take_first(&mut rest) > 0).count()
}

//= lent_cursor_copies no_panic proved
#[satisfies("no_panic")]
pub fn lent_cursor_copies(bytes: &[u8; 2]) {
    let mut rest: &[u8] = bytes;
    let read: Vec<u8> = (0..2).map(move |_| take_first(&mut rest)).collect();
    assert!(read[1] == bytes[1]);
}

// from the back, `take` and `zip` run the closure on the items that they cut off
//= take_then_reverse no_panic unproved
#[satisfies("no_panic")]
pub fn take_then_reverse(a: u8) -> Vec<u8> {
    [1, a].iter().map(|x| 100 / *x).take(1).rev().collect()
}

//= reverse_then_take no_panic proved
#[satisfies("no_panic")]
pub fn reverse_then_take(a: u8) -> Vec<u8> {
    [a, 1].iter().map(|x| 100 / *x).rev().take(1).collect()
}

//= take_before_map no_panic proved
#[satisfies("no_panic")]
pub fn take_before_map(a: u8) -> Vec<u8> {
    [1, a].iter().take(1).map(|x| 100 / *x).rev().collect()
}

//= take_deep_inside no_panic unproved
#[satisfies("no_panic")]
pub fn take_deep_inside() -> u32 {
    (0..5u32).map(|x| 10 / (4 - x)).take(2).map(|x| x / 2).chain(0..1).rev().sum()
}

//= take_reversed_max no_panic unproved
#[satisfies("no_panic")]
pub fn take_reversed_max(a: u8) -> Option<u8> {
    [1, a].iter().map(|x| 100 / *x).take(1).rev().max()
}

//= zip_reversed no_panic unproved
#[satisfies("no_panic")]
pub fn zip_reversed(a: u8) -> Vec<(u8, u8)> {
    (0..1u8).zip([1, a].iter().map(|x| 100 / *x)).rev().collect()
}

//= zip_forwards no_panic proved
#[satisfies("no_panic")]
pub fn zip_forwards(a: u8) -> Vec<(u8, u8)> {
    (0..1u8).zip([1, a].iter().map(|x| 100 / *x)).collect()
}

// `chain` drops a half that has ended
//= ended_half_has_size no_panic refuted
#[satisfies("no_panic")]
pub fn ended_half_has_size() {
    let mut parts = "".split(',').chain(std::iter::once("x"));
    parts.next();
    parts.next();
    assert!(parts.size_hint().1.is_none());
}

//= ended_half_has_none no_panic proved
#[satisfies("no_panic")]
pub fn ended_half_has_none() {
    let mut parts = "".split(',').chain(std::iter::once("x"));
    parts.next();
    parts.next();
    assert!(parts.size_hint().1 == Some(0));
}

pub struct Fuse(u8);

impl Drop for Fuse {
    fn drop(&mut self) {
        assert!(self.0 > 0);
    }
}

//= ended_half_is_dropped no_panic unproved
#[satisfies("no_panic")]
pub fn ended_half_is_dropped(a: u8) {
    let fuse = Fuse(a);
    let mut items = (0..0u8).map(move |_| { let own = &fuse; own.0 }).chain(0..1);
    items.next();
    std::mem::forget(items);
}

// an `nth` that finds nothing counts nothing
//= count_past_end no_panic proved
#[satisfies("no_panic")]
pub fn count_past_end() {
    let mut items = (0..usize::MAX).chain(0..1).enumerate();
    items.nth(usize::MAX - 1);
    items.nth(5);
}

//= count_too_far no_panic refuted
#[satisfies("no_panic")]
pub fn count_too_far() {
    let mut items = (0..usize::MAX).chain(0..9).enumerate();
    items.nth(usize::MAX - 1);
    items.nth(5);
}

//= chain_reversed no_panic proved
#[satisfies("no_panic")]
pub fn chain_reversed(bytes: &[u8]) {
    if bytes.len() > 100 {
        return;
    }
    let all: Vec<u8> = bytes.iter().copied().chain([7]).rev().collect();
    assert!(all[0] == 7);
}

//= chain_reversed_twice no_panic refuted
#[satisfies("no_panic")]
pub fn chain_reversed_twice(bytes: &[u8]) {
    if bytes.len() > 100 {
        return;
    }
    let all: Vec<u8> = bytes.iter().copied().chain([7]).rev().rev().collect();
    assert!(all[0] == 7);
}

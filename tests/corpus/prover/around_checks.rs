//! What the runtime does around a check: it clones, drops, and binds variables.

use std::borrow::Borrow;

use orhalt::{checks, defines, satisfies};

#[derive(Clone)]
pub struct Ticket(pub u8);

impl Drop for Ticket {
    fn drop(&mut self) {
        assert!(self.0 != 3);
    }
}

#[derive(Clone)]
pub struct Plain(pub u8);

//= cloned_plain no_panic proved
#[satisfies("kept" = |old_item, new_item| old_item.0 == new_item.0, "no_panic")]
pub fn cloned_plain(item: &mut Plain) {
    let _ = item;
}

// fails for item = Ticket(3); the clone is dropped
//= cloned no_panic refuted
#[satisfies("kept" = |old_item, new_item| old_item.0 == new_item.0, "no_panic")]
pub fn cloned(item: &mut Ticket) {
    let _ = item;
}

// fails for id = 3; the snapshot is dropped
//= snapshotted no_panic refuted
#[satisfies("same_id", "no_panic")]
pub fn snapshotted(id: &mut u8) {
    let _ = id;
}

#[checks("same_id")]
fn same_id(#[req_var("id", snapshot = |id: &u8| Ticket(*id))] before: &Ticket, new_id: u8) -> bool {
    before.0 == new_id
}

// fails on every call; the extra checker does not say which value of `level` it means
//= reset cleared proved
//= reset no_panic unproved
#[satisfies("cleared", "no_panic")]
pub fn reset(level: &mut u8) {
    *level = 0;
}

#[checks("cleared")]
fn cleared(new_level: u8) -> bool {
    new_level == 0
}

#[checks("cleared", extra)]
fn also_cleared(level: &u8) -> bool {
    *level <= u8::MAX
}

pub struct Frame(pub [u8; 1]);

impl Borrow<[u8]> for Frame {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

fn size(bytes: &[u8]) -> usize {
    bytes.len()
}

#[checks("one_byte")]
fn one_byte(#[req_var("frame", snapshot = size)] before: usize) -> bool {
    before == 1
}

//= touch_array no_panic proved
#[satisfies("one_byte", "no_panic")]
pub fn touch_array(frame: &mut [u8; 1]) {
    frame[0] = 1;
}

// fails on every call; the snapshot's path does not get a `Frame` as a slice
//= touch no_panic unproved
#[satisfies("one_byte", "no_panic")]
pub fn touch(frame: &mut Frame) {
    frame.0[0] = 1;
}

pub trait Depth {
    const DEPTH: u8;
}

impl Depth for u8 {
    const DEPTH: u8 = 0;
}

impl Depth for &u8 {
    const DEPTH: u8 = 1;
}

#[checks("direct")]
fn direct<T: Depth>(byte: &T) -> bool {
    let _ = byte;
    T::DEPTH == 0
}

//= look direct proved
#[satisfies("direct")]
pub fn look(byte: &u8) {
    let _ = byte;
}

type Byte<'a> = &'a u8;

// fails on every call; behind an alias the variable is the reference itself
//= look_through_alias direct checked
#[satisfies("direct")]
pub fn look_through_alias(byte: Byte<'_>) {
    let _ = byte;
}

// of two checks that imply each other, one stays
//= twice_checked nonzero proved
//= twice_checked positive checked
#[satisfies("nonzero" = |result| *result != 0, "positive" = |result| *result > 0)]
pub fn twice_checked() -> u32 {
    std::process::id()
}

//= process under_ten checked
#[satisfies("under_ten")]
pub fn process() -> u32 {
    std::process::id()
}

#[checks("under_ten")]
fn under_five(result: u32) -> bool {
    result < 5
}

#[defines("under_ten")]
fn under_ten(result: u32) -> bool {
    result < 10
}

// the callee's checker is verified, so it gives the callee's definition
//= doubled_process under_twenty proved
#[satisfies("under_twenty" = |result| *result < 20)]
pub fn doubled_process() -> u32 {
    process() * 2
}

// fails for a process number of 4
//= scaled_process under_twenty checked
#[satisfies("under_twenty" = |result| *result < 20)]
pub fn scaled_process() -> u32 {
    process() * 5
}

// the checker wraps, and so lets 250 through
//= wrapping_check roomy checked
//= wrapping_check small refuted
#[satisfies("roomy" = |result| *result + 10 < 100, "small")]
pub fn wrapping_check(level: u8) -> u8 {
    level
}

//= widening_check small proved
#[satisfies("roomy" = |result| u16::from(*result) + 10 < 100, "small")]
pub fn widening_check(level: u8) -> u8 {
    level
}

#[defines("small")]
fn small(result: u8) -> bool {
    result < 90
}

#[satisfies("a_digit" = |result| *result < 10)]
fn raw_digit(bytes: &[u8; 1]) -> u8 {
    // SAFETY: the array has an element.
    unsafe { *bytes.get_unchecked(0) }
}

// a checked wrapper may hold unsafe code
//= tens small proved
#[satisfies("small")]
pub fn tens(bytes: &[u8; 1]) -> u8 {
    raw_digit(bytes) * 9
}

// fails for bytes = [9]
//= more_tens small unproved
#[satisfies("small")]
pub fn more_tens(bytes: &[u8; 1]) -> u8 {
    raw_digit(bytes) * 10
}

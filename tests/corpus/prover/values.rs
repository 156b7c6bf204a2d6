//! Floats, destructors inside std, and types without values.

use std::convert::Infallible;

use orhalt::{defines, requires, satisfies};

#[defines("holds")]
fn holds(result: bool) -> bool {
    result
}

//= limited holds proved
#[requires("number" = |gain| !gain.is_nan())]
#[satisfies("holds")]
pub fn limited(gain: f32) -> bool {
    (0.0..=1.5).contains(&gain.clamp(0.0, 1.5))
}

// fails for gain = f32::NAN
//= limited_blindly holds refuted
#[satisfies("holds")]
pub fn limited_blindly(gain: f32) -> bool {
    (0.0..=1.5).contains(&gain.clamp(0.0, 1.5))
}

//= floored holds proved
#[satisfies("holds")]
pub fn floored(gain: f64) -> bool {
    gain.max(-0.1) >= -0.1 && (gain.abs() <= f64::MAX) == gain.is_finite() && 0.0 == -0.0
}

// fails for gain = -0.1
//= floored_strictly holds refuted
#[satisfies("holds")]
pub fn floored_strictly(gain: f64) -> bool {
    gain.max(-0.1) > -0.1
}

// fails for gain = f32::NAN
//= ordered_either_way holds refuted
#[satisfies("holds")]
pub fn ordered_either_way(gain: f32) -> bool {
    gain < 1.0 || -gain <= -1.0
}

// vacuous: no float meets both
//= throttle holds unproved
#[requires("high" = |gain| *gain > 1.0, "low" = |gain| *gain < 0.0)]
#[satisfies("holds")]
pub fn throttle(gain: f32) -> bool {
    gain == gain
}

pub struct Ticket(pub u8);

impl Drop for Ticket {
    fn drop(&mut self) {
        assert!(self.0 != 3);
    }
}

//= clear_valid no_panic proved
#[satisfies("no_panic")]
pub fn clear_valid(id: u8) {
    vec![Ticket(id & 2)].clear();
}

// fails for id = 3
//= clear_one no_panic refuted
#[satisfies("no_panic")]
pub fn clear_one(id: u8) {
    vec![Ticket(id)].clear();
}

// fails for tickets = [Ticket(3)]
//= truncate_all no_panic unproved
#[satisfies("no_panic")]
pub fn truncate_all(tickets: &mut Vec<Ticket>) {
    tickets.truncate(0);
}

// fails for T = Ticket
//= clear_any no_panic unproved
#[satisfies("no_panic")]
pub fn clear_any<T>(items: &mut Vec<T>) {
    items.clear();
}

// fails for id = 3
//= discard_box no_panic refuted
#[satisfies("no_panic")]
pub fn discard_box(id: u8) {
    Some(Box::new(Ticket(id))).filter(|_| false);
}

// fails for id = 3
//= replace_box no_panic refuted
#[satisfies("no_panic")]
pub fn replace_box(id: u8) {
    drop(Box::new(Ticket(id)));
}

fn discard(_: std::fmt::Arguments<'_>) {}

//= pad_briefly no_panic proved
#[satisfies("no_panic")]
pub fn pad_briefly(width: u16) {
    discard(format_args!("{:1$}", 1, usize::from(width)));
}

// fails for width = 65536
//= pad no_panic refuted
#[satisfies("no_panic")]
pub fn pad(width: usize) {
    discard(format_args!("{:1$}", 1, width));
}

pub enum Void {}

//= none_there holds proved
#[satisfies("holds")]
pub fn none_there(items: &[Void]) -> bool {
    items.is_empty()
}

//= never_fails holds proved
#[satisfies("holds")]
pub fn never_fails(answer: Result<u8, Infallible>) -> bool {
    answer.is_ok()
}

// fails for answer = Err(())
//= may_fail holds refuted
#[satisfies("holds")]
pub fn may_fail(answer: Result<u8, ()>) -> bool {
    answer.is_ok()
}

//= last_slot no_panic proved
#[satisfies("no_panic")]
pub fn last_slot<const N: usize>(slots: &[u8; N]) -> u8 {
    if N == 0 { 0 } else { slots[N - 1] }
}

// fails for N = 0
//= first_slot no_panic refuted
#[satisfies("no_panic")]
pub fn first_slot<const N: usize>(slots: &[u8; N]) -> u8 {
    slots[0]
}

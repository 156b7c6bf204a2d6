//! The canary crate: true claims, each beside a false one that a misreading would make true.
//!
//! The comment before an attribute gives its row's status. No claim depends on the target, on
//! overflow checks, or on whether a violation halts.

#![allow(warnings)]

use orhalt::{defines, requires, satisfies};

#[defines("one")]
fn is_one(result: &u8) -> bool {
    *result == 1
}

// Operators, constants, casts and assertions.

//= below: proved
#[satisfies("no_panic")]
pub fn below(items: [u8; 4], at: usize) -> u8 {
    if at < 4 { items[at] } else { 0 }
}

//= up_to: refuted
#[satisfies("no_panic")]
pub fn up_to(items: [u8; 4], at: usize) -> u8 {
    if at <= 4 { items[at] } else { 0 }
}

//= widened: proved
#[satisfies("no_panic")]
pub fn widened(a: u8, b: u8) -> u16 {
    a as u16 * b as u16 + 510
}

//= overflowing: refuted
#[satisfies("no_panic")]
pub fn overflowing(a: u8, b: u8) -> u16 {
    a as u16 * b as u16 + 511
}

const SEVEN: i8 = 7;

//= operators: proved
#[satisfies("one")]
pub fn operators() -> u8 {
    let (quotient, remainder) = (-SEVEN / 2, -SEVEN % 2);
    let bits = ((0xf0_u8 >> 3) & 0x0f | 0x22) ^ (!0xfe << 2);
    (quotient == -3 && remainder as u8 == 255 && bits - 2 == 0x28 && 'a' > 'Z') as u8
}

//= divided: refuted
#[satisfies("no_panic")]
pub fn divided(a: i8, b: i8) -> i8 {
    if b != 0 { a / b } else { 0 }
}

// Variants, discriminants and patterns.

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Low = 5,
    Middle,
    High = 1,
}

//= discriminants: proved
#[satisfies("one")]
pub fn discriminants(level: Level) -> u8 {
    match level {
        Level::Low => level as u8 - 4,
        Level::Middle => level as u8 - 5,
        _ if level == Level::High => level as u8,
        _ => 0,
    }
}

//= positions: refuted
#[satisfies("one")]
pub fn positions() -> u8 {
    Level::Middle as u8
}

//= tried: proved
#[satisfies("no_panic")]
pub fn tried(count: Option<u8>) -> Option<u8> {
    match count? {
        small @ 0..=254 => Some(small + 1),
        _ => None,
    }
}

//= unwrapped: refuted
#[satisfies("no_panic")]
pub fn unwrapped(count: Option<u8>) -> u8 {
    count.unwrap()
}

// Borrows, captures, destructors and loops.

//= captured: proved
#[satisfies("one")]
pub fn captured() -> u8 {
    let mut pair = (0, 0);
    let mut set = |value| pair.1 = value;
    set(1);
    pair.1 - pair.0
}

struct Reset<'a>(&'a mut u8);

impl Drop for Reset<'_> {
    fn drop(&mut self) {
        *self.0 = 0;
    }
}

//= dropped: refuted or open
#[satisfies("one")]
pub fn dropped() -> u8 {
    let mut value = 1;
    {
        let _guard = Reset(&mut value);
    }
    value
}

//= counted: proved
#[satisfies("no_panic")]
pub fn counted(items: &mut [u8]) {
    for at in 0..items.len() {
        items[at] = 0;
    }
}

//= overrun: refuted
#[satisfies("no_panic")]
pub fn overrun(items: &mut [u8]) {
    for at in 0..items.len() {
        items[at + 1] = 0;
    }
}

//= raw: refuted or open
#[satisfies("one")]
pub fn raw() -> u8 {
    let mut value = 1;
    unsafe { *(&raw mut value) = 0 };
    value
}

// Annotations.

#[requires("positive" = |count| *count > 0)]
//= required: proved
#[satisfies("no_panic")]
pub fn required(count: u8) -> u8 {
    count - 1
}

//= halting: refuted
#[satisfies("no_panic")]
pub fn halting(count: u8) -> u8 {
    required(count)
}

#[defines("cleared")]
fn is_cleared(old_slot: &u8, new_slot: &u8, result: &u8) -> bool {
    *new_slot == 0 && result == old_slot
}

//= taken: proved
#[satisfies("cleared")]
pub fn taken(slot: &mut u8) -> u8 {
    std::mem::replace(slot, 0)
}

//= lost: refuted
#[satisfies("cleared")]
pub fn lost(slot: &mut u8) -> u8 {
    *slot = 0;
    *slot
}

// Different things that print alike.

mod hidden {
    pub fn pick() -> u8 {
        0
    }
}

pub mod shown {
    pub use crate::hidden::pick as other;

    pub fn pick() -> u8 {
        1
    }
}

//= direct: proved
#[satisfies("one")]
pub fn direct() -> u8 {
    shown::pick()
}

//= reexported: refuted
#[satisfies("one")]
pub fn reexported() -> u8 {
    shown::other()
}

mod core {
    pub mod cmp {
        pub fn max(a: u8, _: u8) -> u8 {
            a
        }
    }
}

//= real_core: proved
#[satisfies("one")]
pub fn real_core() -> u8 {
    ::core::cmp::max(0, 1)
}

//= local_core: refuted
#[satisfies("one")]
pub fn local_core() -> u8 {
    self::core::cmp::max(0, 1)
}

struct Add(u8, u8);

//= constructed: proved
#[satisfies("one")]
pub fn constructed(other: u8) -> u8 {
    Add(1, other).0
}

//= inner_twins: refuted
#[satisfies("one")]
pub fn inner_twins(first: bool) -> u8 {
    if first {
        fn inner() -> u8 {
            1
        }
        inner()
    } else {
        fn inner() -> u8 {
            0
        }
        inner()
    }
}

mod twin {
    pub fn body() -> u8 {
        0
    }
}

fn twin() -> u8 {
    fn body() -> u8 {
        1
    }
    body()
}

//= one_file: refuted or open
#[satisfies("one")]
pub fn one_file() -> u8 {
    twin::body() & twin()
}

trait Number {
    fn number() -> u8;
}

macro_rules! numbers {
    ($($ty:ty = $number:literal),*) => {$(
        impl Number for $ty {
            fn number() -> u8 {
                $number
            }
        }
    )*};
}

numbers!(bool = 1, char = 0);

//= first_impl: proved
#[satisfies("one")]
pub fn first_impl() -> u8 {
    bool::number()
}

//= second_impl: refuted
#[satisfies("one")]
pub fn second_impl() -> u8 {
    char::number()
}

// Macros and strings.

//= listed: proved
#[satisfies("one")]
pub fn listed(other: u8) -> u8 {
    let mut items = vec![other, 1];
    items.push(items.len() as u8);
    items[2] - items[1]
}

//= misplaced: refuted
#[satisfies("one")]
pub fn misplaced(other: u8) -> u8 {
    vec![other, 1][0]
}

//= whole_text: proved
#[satisfies("one")]
pub fn whole_text() -> u8 {
    ("a; // \"b\"\n".len() == 10) as u8
}

//= cut_text: refuted
#[satisfies("one")]
pub fn cut_text() -> u8 {
    "a; // b".len() as u8
}

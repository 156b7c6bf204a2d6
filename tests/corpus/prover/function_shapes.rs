//! Functions of unusual shapes, and futures, whose checks have not run when the call returns.

use orhalt::{checks, requires, satisfies};
use std::pin::Pin;

#[checks("small")]
const fn small(result: u8) -> bool { result < 10 }

//= constant small proved
#[requires("few" = |n| *n < 5)]
#[satisfies("small")]
pub const fn constant(n: u8) -> u8 { n * 2 }

//= constant_twin small checked
#[requires("few" = |n| *n < 6)]
#[satisfies("small")]
pub const fn constant_twin(n: u8) -> u8 { n * 2 }

//= diverges never checked
//= diverges no_panic refuted
#[satisfies("never" = || false, "no_panic")]
pub fn diverges() -> ! { panic!() }

//= pinned zero checked
#[satisfies("zero" = |new_cell| *new_cell == 0)]
pub fn pinned(mut cell: Pin<&mut u8>) { *cell = 1 }

pub struct Gauge(u8);

impl Gauge {
    //= pinned_self same checked
    #[satisfies("same" = |#[req_var("self", snapshot = |it| it.0)] before: u8, new_self| before == new_self.0)]
    pub fn pinned_self(mut self: Pin<&mut Self>) { self.0 = 1 }
}

//= shadowed halved proved
//= shadowed doubled checked
#[satisfies("halved" = |old_result, result| result <= old_result)]
#[satisfies("doubled" = |old_result, result| result >= old_result)]
pub fn shadowed(result: u8) -> u8 { result / 2 }

//= required small proved
#[requires("few" = |result| *result < 10)]
#[satisfies("small")]
pub fn required(result: u8) -> u8 { result }

//= required_twin small checked
#[requires("few" = |result| *result < 10)]
#[satisfies("small")]
pub fn required_twin(result: u8) -> u8 { result + 1 }

//= opaque short checked
#[satisfies("short" = |text| text.as_ref().len() < 3)]
pub fn opaque(text: &impl AsRef<str>) { let _ = text; }

//= opaque_requires small checked
#[requires("any" = |text| text.as_ref().len() < 3)]
#[satisfies("small")]
pub fn opaque_requires(text: &impl AsRef<str>, n: u8) -> u8 { let _ = text; n }

//= on_opaque_requires no_panic unproved
#[satisfies("no_panic")]
pub fn on_opaque_requires() { opaque_requires(&"long", 1); }

//= conditional second proved
//= conditional first checked
#[satisfies("first" = |a, result| a == result, "second" = |b, result| b == result)]
pub fn conditional(#[cfg(any())] gone: u8, a: u8, #[cfg(all())] b: u8) -> u8 { let _ = a; b }

//= later positive checked
//= later set checked
#[requires("positive" = |n| *n > 0)]
#[satisfies("set" = |new_flag| *new_flag)]
pub async fn later(n: u8, flag: &mut bool) { *flag = n > 0 }

//= drops_future positive checked
//= drops_future set checked
#[satisfies("positive" = |n| *n > 0, "set" = |result| *result)]
pub fn drops_future(n: u8) -> bool { let mut flag = false; drop(later(n, &mut flag)); flag }

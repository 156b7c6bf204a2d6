//! Requirements with definitions of their own. `tests/splits.rs` says how each is split.

use orhalt::{checks, defines, satisfies};

#[satisfies("at_least", "at_most", "no_panic")]
pub fn limit(x: u8) -> u8 {
    x.clamp(10, 20)
}

#[satisfies("below_ten")]
pub fn nothing() -> u8 {
    0
}

#[satisfies("wide" = |result| *result <= 20)]
pub fn wide() -> u32 {
    15
}

#[satisfies("own" = |result| *result == 10)]
pub fn ten() -> u8 {
    10
}

#[satisfies("own" = |result| *result == 99, "reviewed")]
pub fn ninety_nine() -> u8 {
    99
}

orhalt::obligation!("reviewed", "Someone has looked at it.");

#[checks("at_least")]
fn at_least(result: u8) -> bool {
    result >= 10
}

#[defines("at_most")]
fn at_most(result: &u8) -> bool {
    *result <= 20
}

#[defines("below_ten")]
fn below_ten(result: u8) -> bool {
    result < 10
}

macro_rules! within_limits {
    ($($function:ident $id:literal)*) => {$(
        #[defines($id)]
        fn $function(result: u8) -> bool {
            10 <= result && result <= 20
        }
    )*};
}

within_limits! {
    whole "whole" half "half" nested "nested" contradictory "contradictory" mistyped "mistyped"
    prose "prose" unlike "unlike" like "like" forgetful "forgetful"
}

#[defines("small")]
fn small(result: u8) -> bool {
    result <= 100
}

#[satisfies("added", "wrapped" = |old_total, new_total, amount| *new_total == old_total + amount)]
#[orhalt::requires("fits" = |total, amount| total.checked_add(*amount).is_some())]
pub fn deposit(total: &mut u8, amount: u8) {
    *total += amount;
}

#[defines("added")]
fn added(old_total: u8, new_total: u8, amount: u8) -> bool {
    new_total == old_total + amount
}

#[defines("grows")]
fn grows(old_total: u8, new_total: u8) -> bool {
    new_total >= old_total
}

#[defines("grows_if_checked")]
fn grows_if_checked(old_total: u8, new_total: u8) -> bool {
    new_total >= old_total
}

#[defines("unchanged")]
fn unchanged(old_total: u8, new_total: u8) -> bool {
    new_total == old_total
}

#[satisfies("filled")]
pub fn single<T>(item: T) -> Vec<T> {
    vec![item]
}

#[defines("filled")]
fn filled<T>(result: &[T]) -> bool {
    result.len() == 1
}

#[defines("generic")]
fn generic<T>(result: &Vec<T>) -> bool {
    !result.is_empty()
}

#[satisfies("started")]
pub fn bytes() -> Vec<u8> {
    vec![1]
}

#[defines("started")]
fn started(result: &[u8]) -> bool {
    !result.is_empty()
}

#[defines("borrowed")]
fn borrowed(result: &Vec<u8>) -> bool {
    result.len() > 0
}

#[defines("narrowed")]
fn narrowed(result: &[u8; 4]) -> bool {
    result.len() == 4
}

#[satisfies("steps" = |old_self, new_self| new_self.count >= old_self.count)]
pub struct Counter {
    count: u8,
}

/// Its own `self` cannot change, and is no `Counter`.
pub struct Clerk;

impl Clerk {
    pub fn bump(&self, counter: &mut Counter) {
        counter.count = counter.count.saturating_add(1);
    }
}

#[defines("never_back")]
fn never_back(old_self: &Counter, new_self: &Counter) -> bool {
    new_self.count >= old_self.count / 2
}

#[defines("always")]
fn always(new_self: &Counter) -> bool {
    new_self.count > 0
}

#[defines("frozen")]
fn frozen(old_self: &Counter, new_self: &Counter) -> bool {
    new_self.count == old_self.count
}

impl Counter {
    #[satisfies("read" = |new_self, result| *result == new_self.count)]
    pub fn read(&self) -> u8 {
        self.count
    }
}

impl Clerk {
    #[satisfies("greeted")]
    pub fn greet(&self) -> u8 {
        0
    }
}

#[defines("greeted")]
fn greeted(#[req_var("self")] _clerk: &Clerk, result: u8) -> bool {
    result == 0
}

#[defines("counted")]
fn counted(new_self: &Counter, result: u8) -> bool {
    result <= new_self.count
}

#[defines("uncounted")]
fn uncounted(new_self: &Counter, result: u8) -> bool {
    result <= new_self.count
}

#[defines("tiny")]
fn tiny(result: u8) -> bool {
    result <= 1
}

#[defines("borrows_tiny")]
fn borrows_tiny(new_self: &Counter, result: u8) -> bool {
    new_self.count <= 1 && result <= 1
}

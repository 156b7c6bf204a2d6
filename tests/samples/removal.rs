//! A build removes each check whose name starts with `gone`, and keeps each other.
#![deny(warnings)]

use std::hint::black_box;

use helpers::is_small;
use orhalt::{checks, defines, requires, satisfies};

mod helpers {
    pub fn is_small(value: &u32) -> bool {
        *value <= 9
    }
}

/// Only the checker uses the import, its function and the second parameter.
#[requires("stays-requires" = |x| *x > 0)]
#[satisfies("gone-plain" = |result, _spare| is_small(result))]
#[inline(never)]
fn digit(x: u32, _spare: u32) -> u32 {
    x % 10
}

#[satisfies("gone-constant" = |result| *result <= 7)]
const fn low(x: u32) -> u32 {
    x % 8
}

#[satisfies("gone-generic" = |result| result.is_some())]
fn wrapped<T>(value: T) -> Option<T> {
    Some(value)
}

#[satisfies("gone-clone" = |old_items, new_items| new_items.len() == old_items.len() + 1)]
fn push(items: &mut Vec<u8>) {
    items.push(1);
}

#[satisfies("stays-lemma" = |result| *result <= 100, "gone-implied" = |result| *result <= 200)]
fn sensor() -> u32 {
    std::env::args().count() as u32
}

#[satisfies("gone-caller" = |result| *result <= 200)]
fn doubled() -> u32 {
    sensor() * 2
}

#[satisfies("gone-weaker", "stays-stricter", "stays-loud", "stays-extra")]
fn few(x: u32) -> u32 {
    x % 5
}

#[defines("gone-weaker")]
#[defines("stays-stricter")]
#[defines("stays-loud")]
#[checks("stays-extra")]
fn below_five(result: u32) -> bool {
    result < 5
}

#[checks("gone-weaker")]
fn below_six(result: u32) -> bool {
    result < 6
}

#[checks("stays-stricter")]
fn below_four(result: u32) -> bool {
    result < 4
}

#[checks("stays-loud")]
fn loud(result: u32) -> bool {
    println!("checked aloud");
    result < 5
}

#[checks("stays-extra", extra)]
fn not_three(result: u32) -> bool {
    result != 3
}

/// The snapshot halts on an empty list, which the proof never sees.
#[satisfies("stays-snapshot" = |#[req_var("items", snapshot = |it| it[0])] first: u8| first == first)]
fn clear(items: &mut Vec<u8>) {
    items.clear();
}

#[derive(Clone)]
struct Noisy(u32);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("dropped");
    }
}

#[satisfies("stays-drop" = |old_value, new_value| new_value.0 <= old_value.0)]
fn halve(value: &mut Noisy) {
    value.0 /= 2;
}

macro_rules! twins {
    ($($module:ident $limit:literal)*) => {$(
        mod $module {
            #[orhalt::satisfies("stays-twin" = |result| *result < 10)]
            pub fn twin(x: u32) -> u32 {
                x % $limit
            }
        }
    )*};
}

twins!(right 10 wrong 20);

fn main() {
    let mut arguments = std::env::args().skip(1);
    let x: u32 = arguments.next().map_or(1, |it| it.parse().unwrap());
    let mut items = Vec::new();
    push(&mut items);
    clear(&mut items);
    halve(&mut Noisy(x));
    let sum = digit(x, 0) + low(x) + few(x) + right::twin(x) + wrong::twin(x);
    black_box((doubled(), wrapped(x)));
    println!("sum {sum}, then {:?}", Vec::from_iter(arguments));
    std::process::exit(x as i32 - 1);
}

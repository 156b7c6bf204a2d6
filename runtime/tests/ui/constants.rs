#![allow(unused_variables)]

use orhalt::{checks, obligation, satisfies};

#[checks("at_run_time")]
fn at_run_time(result: u8) -> bool {
    result > 0
}

#[satisfies("at_run_time")]
const fn checker_is_not_const() -> u8 {
    1
}

#[satisfies("in_place" = |result| result.to_string().is_empty())]
const fn closure_is_not_const() -> u8 {
    1
}

#[satisfies("cloned" = |old_items, new_items| old_items.len() == new_items.len())]
const fn entry_value_is_not_copy(items: &mut Vec<u8>) {}

obligation!("extended", "Text.");

#[checks("extended", extra)]
fn further() -> bool {
    true
}

#[satisfies("extended")]
const fn has_an_extra_checker() {}

fn main() {}

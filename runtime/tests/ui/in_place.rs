#![allow(unused_variables)]

use orhalt::{requires, satisfies};

#[satisfies("a" = x > 0)]
fn not_a_closure(x: u8) {}

#[satisfies("a" = |y| *y > 0)]
fn unknown_variable(x: u8) {}

#[satisfies("a" = |new_len| *new_len > 0)]
fn prefix_in_a_name(new_len: u8) {}

#[satisfies("a" = |x| *x > 0)]
fn unstated_moment(x: &mut u8) {}

#[satisfies("a" = |new_x| *new_x > 0)]
fn exit_of_a_value(x: u8) {}

#[requires("a" = |new_x| *new_x > 0)]
fn exit_on_entry(x: &mut u8) {}

#[requires("a" = |result| *result)]
fn result_on_entry() -> bool {
    true
}

#[satisfies("a" = |_| true)]
fn unnamed(x: u8) {}

#[satisfies("a" = |#[req_var("x", snapshot = str::len)] n| *n > 0)]
fn untyped_snapshot(x: &str) {}

#[satisfies("a" = |result| *result > x)]
fn captures(x: u8) -> u8 {
    x
}

#[satisfies("a" = |result| matches!(result, y if *y > x))]
fn captures_inside_a_macro(x: u8) -> u8 {
    x
}

#[satisfies("a" = |x: &u16| *x > 0)]
fn wrong_type(x: u8) {}

fn main() {}

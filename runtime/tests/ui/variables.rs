#![allow(unused_variables)]

use orhalt::{checks, defines, requires, satisfies};

#[checks("bare")]
fn bare(x: &u8) -> bool {
    true
}

#[checks("exit")]
fn exit(new_x: &u8) -> bool {
    true
}

#[checks("entry")]
fn entry<T>(old_x: &T) -> bool {
    true
}

#[defines("defined")]
fn defined(x: u8) -> bool {
    true
}

#[checks("measured")]
fn measured(#[req_var("x", snapshot = |x: &str| x.len())] length: usize) -> bool {
    true
}

#[satisfies("bare")]
fn unknown_variable(y: u8) {}

#[satisfies("bare")]
fn wrong_type(x: u16) {}

#[satisfies("defined")]
fn wrong_type_for_a_definition(x: u16) {}

#[satisfies("measured")]
fn wrong_type_for_a_snapshot(x: u16) {}

#[satisfies("bare")]
fn unstated_moment(x: &mut u8) {}

#[satisfies("exit")]
fn exit_of_a_value(x: u8) {}

#[requires("exit")]
fn exit_on_entry(x: &mut u8) {}

#[satisfies("exit")]
fn still_borrowed(x: &mut u8) -> &mut u8 {
    x
}

struct Unique;

#[satisfies("entry")]
fn not_clone(x: Unique) {}

#[satisfies("entry")]
fn output_without_snapshot(#[req_var("x", output)] x: &std::cell::Cell<u8>) {}

fn main() {}

#![allow(unused_variables)]

use orhalt::{checks, defines, requires, satisfies};

#[requires("in_place" = |old_len, len| old_len <= len)]
fn in_place(old_len: usize, len: usize) {}

#[checks("grows")]
fn grows(old_len: usize, len: usize) -> bool {
    old_len <= len
}

#[requires("grows")]
fn checked(old_len: usize, len: usize) {}

#[defines("positive")]
fn positive(new_value: u8) -> bool {
    new_value > 0
}

#[satisfies("positive")]
fn defined(value: &mut u8, new_value: u8) {}

fn main() {}

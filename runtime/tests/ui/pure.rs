use orhalt::{checks, defines, requires, satisfies};

#[satisfies("orhalt::pure")]
const fn accepted(x: u8) -> u8 {
    x
}

#[requires("orhalt::pure")]
fn required() {}

#[satisfies("orhalt::pure" = || true)]
fn checked_in_place() {}

#[checks("orhalt::pure", extra)]
fn checked() -> bool {
    true
}

#[defines("orhalt::pure")]
fn defined() -> bool {
    true
}

#[satisfies("orhalt::pure")]
struct NotAFunction;

fn main() {}

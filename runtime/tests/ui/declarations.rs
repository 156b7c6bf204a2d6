use orhalt::{checks, defines, requires, satisfies};

#[satisfies("misspelt")]
fn undeclared() {}

#[checks("misspelt", extra)]
fn extra_for_nothing() -> bool {
    true
}

#[cfg(test)]
#[checks("only_in_tests")]
fn only_in_tests() -> bool {
    true
}

#[satisfies("only_in_tests")]
fn compiled_out() {}

#[defines("defined")]
fn defined() -> bool {
    true
}

#[requires("defined")]
fn required_without_a_checker() {}

#[checks("checked")]
fn checked() -> bool {
    true
}

#[satisfies("checked" = || true)]
fn checked_twice() {}

#[checks("number")]
fn not_an_answer() -> u8 {
    1
}

#[checks("policy.files.open", extra)]
fn beside_a_policy() -> bool {
    true
}

fn main() {}

use orhalt::{checks, req_var, satisfies};

#[req_var("out")]
fn alone() {}

#[satisfies("no_panic")]
#[req_var("a")]
#[req_var("b")]
fn two_result_names() {}

#[satisfies("no_panic")]
#[req_var("a", output)]
fn result_as_output() {}

#[satisfies("no_panic")]
fn two_parameter_names(#[req_var("a")] #[req_var("b")] _x: u8) {}

#[satisfies("no_panic")]
fn one_name_twice(_x: u8, #[req_var("_x")] _y: u8) {}

#[satisfies("a" = || true)]
#[req_var("x")]
fn parameter_and_result_of_one_name(x: u8) -> u8 {
    x
}

#[satisfies("no_panic")]
fn primed(#[req_var("x'")] _x: &mut u8) {}

#[satisfies("no_panic")]
fn unquoted(#[req_var(x)] _x: u8) {}

#[satisfies("no_panic")]
fn output_by_value(#[req_var("x", output)] _x: u8) {}

#[satisfies("no_panic")]
fn snapshot_on_the_function(#[req_var("x", snapshot = str::len)] _x: &str) {}

#[checks("b")]
fn output_on_a_predicate(#[req_var("x", output)] _x: &u8) -> bool {
    true
}

#[checks("c")]
fn snapshot_on_exit(#[req_var("x'", snapshot = str::len)] _x: usize) -> bool {
    true
}

#[checks("d")]
fn untyped_snapshot(#[req_var("x", snapshot = |x| x.len())] _x: usize) -> bool {
    true
}

#[checks("e")]
fn quoted_snapshot(#[req_var("x", snapshot = "str::len")] _x: usize) -> bool {
    true
}

fn main() {}

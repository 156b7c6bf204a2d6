//! Has a halt handler, and tries to swallow a halt. The argument chooses what goes wrong.

#![forbid(unsafe_code)]

use std::env;

#[orhalt::requires("positive" = |x| x.checked_neg().unwrap() < 0)]
fn positive(x: i32) -> i32 {
    x
}

#[orhalt::halt_handler]
fn stop(violation: &orhalt::Violation) -> ! {
    println!("«{}»", violation.obligation());
    if env::args().any(|it| it == "violate") {
        positive(0);
    }
    panic!("no valve")
}

fn main() {
    let breaks_checker = env::args().any(|it| it == "checker");
    let _ = std::panic::catch_unwind(|| positive(if breaks_checker { i32::MIN } else { 0 }));
}

//! None of these is a halt handler.

/// It returns.
#[orhalt::halt_handler]
fn returns(_: &orhalt::Violation) {}

#[orhalt::halt_handler]
fn keeps(_: &'static orhalt::Violation) -> ! {
    panic!()
}

#[orhalt::halt_handler(always)]
fn takes_arguments(_: &orhalt::Violation) -> ! {
    panic!()
}

fn main() {}

use orhalt::requires as before;
use orhalt::{checks, satisfies};

#[satisfies("no_panic")]
struct NotAFunction;

#[satisfies("a" = || true)]
const fn constant() {}

#[satisfies("a" = || true)]
async fn asynchronous() {}

#[satisfies("a" = || true)]
fn future() -> impl Future<Output = ()> {
    async {}
}

#[satisfies("a" = || true)]
fn never() -> ! {
    loop {}
}

#[track_caller]
#[satisfies("a" = || true)]
fn tracked() {}

#[satisfies("a" = || true)]
fn conditional(#[cfg(test)] _x: u8) {}

#[satisfies("a" = || true)]
#[before("b" = || true)]
fn renamed_attribute() {}

impl NotAFunction {
    #[satisfies("a" = || true)]
    fn repointed(mut self: &mut Self, other: &'static mut Self) {
        self = other;
        let _ = self;
    }

    #[checks("b")]
    fn method(&self) -> bool {
        true
    }
}

#[checks("c")]
async fn asynchronous_predicate() -> bool {
    true
}

#[checks("d")]
unsafe fn unsafe_predicate() -> bool {
    true
}

#[checks("e")]
fn no_answer() {}

#[checks("f")]
fn writes(_x: &mut u8) -> bool {
    true
}

#[checks("g", extra)]
fn generic_extra<T>(_x: &T) -> bool {
    true
}

#[checks("g", extra)]
fn static_extra(_x: Option<&'static str>) -> bool {
    true
}

#[orhalt::test]
fn test_without_an_obligation() {}

#[orhalt::test(halts = "a")]
async fn asynchronous_test() {}

fn main() {}

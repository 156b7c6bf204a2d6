use orhalt::requires as before;
use orhalt::{checks, satisfies};

#[satisfies("no_panic")]
enum NotAFunction {}

#[satisfies("a" = || true)]
fn future() -> impl Future<Output = ()> {
    async {}
}

#[satisfies("a" = || true, halt_on_cancel)]
fn not_async() {}

#[satisfies(halt_on_cancel)]
async fn nothing_to_blame() {}

#[satisfies("a" = || true)]
#[before("b" = || true)]
fn renamed_attribute() {}

impl NotAFunction {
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

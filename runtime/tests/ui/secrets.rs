use orhalt::{Secrets, checks, requires, satisfies};

#[satisfies("no_panic")]
fn unchecked(#[req_var("pin", secret)] _pin: u16) {}

#[satisfies("no_panic", ignore_panics)]
fn option_without_its_name() {}

#[requires("noninterference")]
fn required() {}

#[checks("a")]
fn on_a_predicate(#[req_var("pin", secret)] _pin: u16) -> bool {
    true
}

#[derive(Secrets)]
struct NoMark(u8);

#[derive(Secrets)]
enum OnVariant {
    #[secret]
    Pin(u16),
}

struct NoDerive(#[secret] u16);

fn main() {}

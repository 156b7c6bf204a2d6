//! The order of checkers, snapshots and drops, on which the prover relies.

#![deny(warnings)]

use std::cell::RefCell;

use orhalt::{checks, defines, requires, satisfies};

thread_local!(static EVENTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

fn note(event: impl Into<String>) -> bool {
    EVENTS.with_borrow_mut(|events| events.push(event.into()));
    true
}

fn events() -> String {
    EVENTS.take().join(", ")
}

struct Noisy(&'static str);

impl Clone for Noisy {
    fn clone(&self) -> Self {
        note(format!("clone {}", self.0));
        Self("clone")
    }
}

impl Drop for Noisy {
    fn drop(&mut self) {
        note(format!("drop {}", self.0));
    }
}

#[checks("second")]
fn second(kept: &Noisy) -> bool {
    note(format!("second sees {}", kept.0))
}

#[checks("second", extra)]
fn after_second() -> bool {
    note("extra")
}

#[defines("defined")]
fn defined(_unread: &Noisy) -> bool {
    note("definition")
}

#[satisfies("first" = || note("first"), "second", "defined")]
#[requires("a" = |kept| note(format!("a sees {}", kept.0)))]
#[satisfies("third" = || note("third"))]
#[requires("b" = || note("b"))]
fn everything(kept: Noisy, _unread: Noisy) {
    note(format!("body sees {}", kept.0));
}

#[test]
fn steps_run_in_the_documented_order() {
    everything(Noisy("kept"), Noisy("unread"));
    assert_eq!(
        events(),
        "a sees kept, b, clone kept, body sees kept, drop unread, drop kept, \
         first, second sees clone, extra, third, drop clone"
    );
}

macro_rules! dropping {
    ($($(#[$attribute:meta])* $name:ident($(#[$on_pattern:meta])*);)*) => {
        impl Noisy {$(
            $(#[$attribute])*
            fn $name(
                self,
                _a: Noisy,
                $(#[$on_pattern])* (_, _b): (Noisy, Noisy),
                _: Noisy,
                _c: Noisy,
            ) -> usize {
                let _local = Noisy("local");
                Noisy("temporary").0.len()
            }
        )*}
    };
}

dropping! {
    plain();
    #[satisfies("wrapped" = || true)] wrapped();
    #[requires("entered" = || true)] entered();
    #[requires("named" = |pair| pair.0.0 == "left")] named(#[req_var("pair")]);
}

#[test]
fn drop_order_is_that_of_the_plain_function() {
    let drops = [Noisy::plain, Noisy::wrapped, Noisy::entered, Noisy::named].map(|method| {
        let pair = (Noisy("left"), Noisy("b"));
        method(Noisy("self"), Noisy("a"), pair, Noisy("_"), Noisy("c"));
        events()
    });
    assert!(drops[0].ends_with("drop c, drop _, drop b, drop left, drop a, drop self"));
    assert_eq!(drops[1..], [&*drops[0]; 3]);
}

#[derive(Copy)]
struct Liar(u8);

#[expect(clippy::non_canonical_clone_impl)]
impl Clone for Liar {
    fn clone(&self) -> Self {
        Self(0)
    }
}

#[satisfies("real" = |old_liar| old_liar.0 == 0)]
fn overwrite(liar: &mut Liar) {
    liar.0 = 1;
}

#[test]
fn an_entry_value_is_what_its_own_clone_returns() {
    let mut liar = Liar(7);
    overwrite(&mut liar);
    assert_eq!(liar.0, 1);
}

#[satisfies("looked" = |shared| note(shared.0))]
fn look(shared: &Noisy) -> usize {
    shared.0.len()
}

#[test]
fn a_shared_reference_is_not_cloned() {
    look(&Noisy("it"));
    assert_eq!(events(), "it, drop it");
}

//! On each shape of function, a violation halts and correct code does not.
//!
//! `crates.rs` runs these again in a release build with fat LTO.

#![deny(warnings)]

/// A module with a test that correct calls return, and one that a faulty call halts.
macro_rules! case {
    ($name:ident, $obligation:literal, |$good:ident| $call:expr) => {
        mod $name {
            use super::*;

            fn call($good: bool) {
                let _ = $call;
            }

            #[orhalt::test(halts = $obligation)]
            fn halts_only_when_faulty() {
                call(false);
            }

            #[test]
            fn returns_when_correct() {
                call(true);
            }
        }
    };
}

mod callers;
mod constants;
mod exits;
mod futures;
mod order;
mod receivers;
mod signatures;
mod variables;

//! Refuses a predicate's `old_x` or `new_x` on a function that has both that variable and `x`.
//!
//! On `fn grow(old_len, len)`, a checker of `old_len <= len` would compare `len` with itself. The
//! search works like those of `binding`.

use core::marker::PhantomData;
use core::ops::Deref;

use crate::binding::{Absent, Nothing};

/// Implemented by a declaration for each parameter whose prefix chose its variable. `KEY` is the
/// hash of the parameter's whole name.
pub trait HasPrefixed<const KEY: u64> {}

pub struct Prefixed<const KEY: u64, D>(PhantomData<D>);

impl<const KEY: u64, D> Prefixed<KEY, D> {
    pub fn of(_declaration: D) -> Self {
        Self(PhantomData)
    }
}

impl<const KEY: u64, D: HasPrefixed<KEY>> Prefixed<KEY, D> {
    pub fn find(&self) -> Ambiguous {
        Ambiguous
    }
}

impl<const KEY: u64, D> Deref for Prefixed<KEY, D> {
    type Target = Nothing<Absent>;

    fn deref(&self) -> &Nothing<Absent> {
        unreachable!("searches are never run")
    }
}

pub struct Ambiguous;

#[diagnostic::on_unimplemented(
    message = "a parameter `old_x` or `new_x` of this predicate could mean two variables",
    label = "the function has both `x` and a variable of that whole name",
    note = "choose on the predicate's parameter, with `#[req_var(\"old_x\")]` or \
            `#[req_var(\"new_x\")]` for the whole name, `#[req_var(\"x\")]` for `x` on entry or \
            `#[req_var(\"x'\")]` for `x` on exit"
)]
pub trait Unambiguous {}

#[diagnostic::do_not_recommend]
impl Unambiguous for Absent {}

pub fn require_unambiguous(_: impl Unambiguous) {}

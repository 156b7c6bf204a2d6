//! Refuses an `extra` checker for an obligation that a `const fn` owes.
//!
//! A `const fn` cannot search the registry. So each `const fn` and each `extra` checker marks its
//! obligation, and looks for the other's mark. `Mark` is a fresh type. The searches work like those
//! of `binding`.

use core::marker::PhantomData;
use core::ops::Deref;

use crate::binding::{Absent, Nothing};

pub trait OwedByConstFn<Mark> {}
pub trait HasExtraChecker<Mark> {}

macro_rules! conflict {
    ($($search:ident: $mark:ident;)*) => {$(
        pub struct $search<O, Mark>(PhantomData<(O, Mark)>);

        impl<O: $mark<Mark>, Mark> $search<O, Mark> {
            pub fn find(&self) -> Conflict {
                Conflict
            }
        }

        impl<O, Mark> $search<O, Mark> {
            pub fn of(_obligation: O) -> Self {
                Self(PhantomData)
            }
        }

        impl<O, Mark> Deref for $search<O, Mark> {
            type Target = Nothing<Mark>;

            fn deref(&self) -> &Self::Target {
                unreachable!("searches are never run")
            }
        }
    )*};
}

conflict! {
    ConstFns: OwedByConstFn;
    ExtraCheckers: HasExtraChecker;
}

pub struct Conflict;

#[diagnostic::on_unimplemented(
    message = "a `const fn` owes this obligation, and cannot run its `extra` checkers",
    label = "they are found at run time",
    note = "remove `const`, or give the further check a name of its own"
)]
pub trait NoConflict {}

#[diagnostic::do_not_recommend]
impl NoConflict for Absent {}

pub fn require_no_conflict(_: impl NoConflict) {}

//! The steps of a checker in place. The macro sees its parameters and the function's, so it picks
//! each variable itself and leaves rustc little to infer.

use core::borrow::Borrow;

use crate::binding::{Absent, Bound, Definition, Text};
use crate::clause::Fits;
use crate::extra::{Hook, Storage};
use crate::keep::{Held, Keep};
use crate::pass::{BorrowsAs, Pass, PassToPath};
use crate::site::Site;
use crate::timing::Phase;
use crate::variable::Lookup;

/// The entry step of what else is declared for the name: a definition or a text, and so perhaps
/// `extra` checkers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn beside<'a, When: Phase, Variables, S, I, Role, Wants, Call>(
    _: When,
    site: &'static Site,
    meaning: Bound<Role, Wants, Call>,
    variables: Variables,
    storage: S,
) -> Role::Pending
where
    Role: Unchecked<S, Variables>,
    Bound<Role, Wants, Call>: Fits<'a, When, Variables, I>,
{
    let hook = Hook {
        site,
        extras: meaning.extras,
        runs_on_entry: When::RUNS_ON_ENTRY,
    };
    Role::enter(storage, hook, variables)
}

/// A role that may be declared beside a checker in place.
#[diagnostic::on_unimplemented(
    message = "this obligation already has a `#[checks]` function",
    label = "a second checker",
    note = "remove the checker after `=`, or give it another name"
)]
pub trait Unchecked<S, Variables> {
    type Pending;

    fn enter(storage: S, hook: Hook, variables: Variables) -> Self::Pending;
}

macro_rules! declared {
    ($($role:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<S: Storage, Variables: Lookup + Copy> Unchecked<S, Variables> for $role {
            type Pending = S::Pending;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn enter(storage: S, hook: Hook, variables: Variables) -> S::Pending {
                storage.enter(hook, variables)
            }
        }
    )*};
}

declared!(Definition, Text);

/// An `extra` checker needs a declared name, so this clause has none.
#[diagnostic::do_not_recommend]
impl<S, Variables> Unchecked<S, Variables> for Absent {
    type Pending = Absent;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(_: S, _: Hook, _: Variables) -> Absent {
        Absent
    }
}

impl Absent {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run<Variables>(self, _: Variables) {}
}

/// Stands for the parameter in messages, which point at it.
pub enum ThisParameter {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn keep<T: ?Sized + Keep<ThisParameter>>(site: &Site, value: &T) -> Held<T, T::Kept> {
    let guard = site.preparing();
    let held = Held::new(value.keep());
    guard.passed();
    held
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn snapshot<V, U: ?Sized, S>(site: &Site, value: &V, function: fn(&U) -> S) -> S
where
    V: ?Sized + BorrowsAs<ThisParameter, U> + Borrow<U>,
{
    let guard = site.preparing();
    let snapshot = function(value.borrow_as());
    guard.passed();
    snapshot
}

/// The argument for a parameter whose type is written.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn pass<'a, Passing, Argument, T>(site: &Site, value: &'a T) -> Argument
where
    T: ?Sized + Pass<'a, ThisParameter, Passing, Argument>,
{
    let guard = site.preparing();
    let argument = value.pass();
    guard.passed();
    argument
}

/// The argument for a function whose parameters the macro cannot see.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn pass_to_path<'a, Passing, Argument, T>(site: &Site, value: &'a T) -> Argument
where
    T: ?Sized + PassToPath<'a, Passing, Argument>,
{
    let guard = site.preparing();
    let argument = Pass::<(), Passing, Argument>::pass(value);
    guard.passed();
    argument
}

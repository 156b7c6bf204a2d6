//! The steps of a checker in place. The macro sees its parameters and the function's, so it picks
//! each variable itself and leaves rustc little to infer.

use core::borrow::Borrow;

use crate::binding::{Bound, Declaration, Definition, Text};
use crate::clause::Fits;
use crate::extra::{Hook, Pending, Room, Storage};
use crate::keep::{Held, Keep};
use crate::pass::{BorrowsAs, Pass, PassToPath};
use crate::site::Site;
use crate::timing::Satisfies;
use crate::variable::Lookup;

/// A role that may be declared beside a checker in place.
#[diagnostic::on_unimplemented(
    message = "this obligation already has a `#[checks]` function",
    label = "a second checker",
    note = "remove the checker after `=`, or give it another name"
)]
pub trait Unchecked {}

#[diagnostic::do_not_recommend]
impl Unchecked for Definition {}
#[diagnostic::do_not_recommend]
impl Unchecked for Text {}

/// The name has a definition or a text too, and so perhaps `extra` checkers.
impl<Role, Wants, Call> Bound<Role, Wants, Call> {
    /// Runs them, if they need no entry step.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at_once<'a, When, Variables: Lookup + Copy, Index>(
        self,
        _: When,
        site: &'static Site,
        variables: Variables,
    ) where
        Role: Unchecked,
        Self: Fits<'a, When, Variables, Index>,
    {
        Hook {
            site,
            extras: self.extras,
        }
        .run(variables);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn enter<'a, 'room, Variables: Lookup + Copy, Index>(
        self,
        site: &'static Site,
        variables: Variables,
        room: &'room mut Room,
    ) -> Pending<'room>
    where
        Role: Unchecked,
        Self: Fits<'a, Satisfies, Variables, Index>,
    {
        room.enter(
            Hook {
                site,
                extras: self.extras,
            },
            variables,
        )
    }
}

/// The name has nothing but its checker in place. These methods do nothing, and have no bounds for
/// rustc to prove.
pub struct Undeclared;

impl Declaration for Undeclared {
    const FOUND: Self = Self;
}

impl Undeclared {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bind(self) -> Self {
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at_once<When, Variables>(self, _: When, _: &Site, _: Variables) {}

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn enter<Variables>(self, _: &Site, _: Variables, _: &mut Room) -> Self {
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run<Variables>(self, _: Variables) {}
}

/// Stands for the parameter in messages, which point at it.
pub enum ThisParameter {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn keep<T: ?Sized + Keep>(site: &Site, value: &T) -> Held<T, T::Kept> {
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

//! When each kind of variable is read, and the compile errors where it cannot be.
//!
//! `P` is always a type named after the predicate's parameter, for the message. `extra` has the
//! same rules for the checkers that are found at run time.

use core::marker::PhantomData;

use crate::variable::kind::{Lent, Mutable, Output, Owned, Returned, Scalar, Shared};

/// The moment that a parameter's name asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Unstated,
    OnEntry,
    OnExit,
}

pub enum Unstated {}
pub enum OnEntry {}
pub enum OnExit {}

pub struct Requires;
pub struct Satisfies;

/// A definition in a `requires` or `satisfies`. It never runs, so nothing need be kept for it.
pub struct Defines<Phase>(PhantomData<Phase>);

/// Read when the checker runs.
pub enum Live {}
/// Kept on entry.
pub enum Kept {}
/// The entry value of an `output` variable.
pub enum NeedsSnapshot {}
/// The exit value of a variable that is still borrowed.
pub enum StillBorrowed {}

/// When a phase reads a variable of this kind for a parameter that asks for this moment.
pub trait Timing<P, Moment, Kind> {
    type When;
}

impl<P, Kind> Timing<P, Unstated, Kind> for Requires {
    type When = Live;
}

impl<P, Kind> Timing<P, OnEntry, Kind> for Requires {
    type When = Live;
}

impl<P, Kind: KnownOnEntry<P>> Timing<P, OnExit, Kind> for Requires {
    type When = Live;
}

impl<P, Kind: HasOneValue<P> + HasEntryValue> Timing<P, Unstated, Kind> for Satisfies {
    type When = Kind::When;
}

impl<P, Kind: HasEntryValue> Timing<P, OnEntry, Kind> for Satisfies {
    type When = Kind::When;
}

impl<P, Kind: HasExitValue<P>> Timing<P, OnExit, Kind> for Satisfies {
    type When = Kind::When;
}

impl<P, Moment, Kind, Phase: Timing<P, Moment, Kind>> Timing<P, Moment, Kind> for Defines<Phase> {
    type When = Live;
}

#[diagnostic::on_unimplemented(
    message = "`requires` runs on entry, but `{P}` asks for a value on exit",
    label = "this predicate is for `satisfies`",
    note = "read the entry value, as `x` or `old_x`, or move this name to `satisfies`"
)]
pub trait KnownOnEntry<P> {}

#[diagnostic::on_unimplemented(
    message = "the variable of `{P}` can change, so the predicate must say which value it means",
    label = "its checker or definition has a bare `x`",
    note = "write `old_x` for the value on entry or `new_x` for the value on exit"
)]
pub trait HasOneValue<P> {}

#[diagnostic::on_unimplemented(
    message = "`{P}` asks for the exit value of a parameter that is passed by value",
    label = "the function has consumed it by then",
    note = "write `x` or `old_x` for its value on entry"
)]
pub trait HasExitValue<P> {
    type When;
}

#[diagnostic::on_unimplemented(
    message = "`{P}` takes a snapshot of the return value, which does not exist on entry",
    label = "in this obligation's predicate",
    note = "remove `snapshot`"
)]
pub trait IsParameter<P> {}

pub trait HasEntryValue {
    type When;
}

macro_rules! rule {
    ($rule:ident<P> for $($kind:ident $(=> $when:ident)?),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<P> $rule<P> for $kind {
            $(type When = $when;)?
        }
    )*};
    ($rule:ident for $($kind:ident => $when:ident),*) => {$(
        impl $rule for $kind {
            type When = $when;
        }
    )*};
}

rule!(KnownOnEntry<P> for Shared);
rule!(HasOneValue<P> for Owned, Scalar, Shared, Returned);
rule!(IsParameter<P> for Owned, Scalar, Shared, Output, Mutable, Lent);
rule!(HasExitValue<P> for
    Shared => Live, Output => Live, Mutable => Live, Returned => Live, Lent => StillBorrowed);
rule!(HasEntryValue for
    Shared => Live, Scalar => Live, Returned => Live, Owned => Kept, Mutable => Kept, Lent => Kept,
    Output => NeedsSnapshot);

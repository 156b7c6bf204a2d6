//! Takes a predicate's wants to its arguments, in two steps.
//!
//! [`Prepare`] runs on entry and keeps what the body could change. [`Supply`] runs just before the
//! checker. Every index and passing mode is inferred, so what is left after inlining is the clones
//! and the call. Wants and arguments come in lists of pairs, like variables.

use core::borrow::Borrow;
use core::marker::PhantomData;

use crate::extra::Source;
use crate::keep::{Held, Keep};
use crate::pass::{BorrowsAs, Pass};
use crate::site::Site;
use crate::timing::{IsParameter, Kept, Live, NeedsSnapshot, StillBorrowed, Timing};
use crate::variable::{Has, Lookup};

/// One parameter of a predicate. `P` is named after it, and `KEY` is the hash of its variable.
pub struct Want<P, const KEY: u64, Moment, Passing, Snapshot>(
    pub Snapshot,
    pub PhantomData<(P, Moment, Passing)>,
);

pub struct NoSnapshot;

/// A snapshot function whose parameter's type is known.
pub struct Snapshot<U: ?Sized, S>(pub fn(&U) -> S);

/// A snapshot function of which a declaration has only the path. Rust cannot name its parameter's
/// type from that, so the type is compared at run time.
pub struct PathSnapshot<S>(pub fn(Source<'_>) -> S);

/// The entry step of a want, or of a list of them.
pub trait Prepare<Phase, Variables, Index> {
    type Prepared;

    fn prepare(self, site: &Site, variables: &Variables) -> Self::Prepared;
}

impl<Phase, Variables> Prepare<Phase, Variables, ()> for () {
    type Prepared = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare(self, _: &Site, _: &Variables) {}
}

impl<Phase, Variables, Head, Tail, I, J> Prepare<Phase, Variables, (I, J)> for (Head, Tail)
where
    Head: Prepare<Phase, Variables, I>,
    Tail: Prepare<Phase, Variables, J>,
{
    type Prepared = (Head::Prepared, Tail::Prepared);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare(self, site: &Site, variables: &Variables) -> Self::Prepared {
        let head = self.0.prepare(site, variables);
        (head, self.1.prepare(site, variables))
    }
}

impl<Phase, Variables, I, P, const KEY: u64, Moment, Passing> Prepare<Phase, Variables, I>
    for Want<P, KEY, Moment, Passing, NoSnapshot>
where
    Variables: Has<P, KEY, I>,
    Phase: Timing<P, Moment, Variables::Kind>,
    Phase::When: Read<P, KEY, Passing, Variables::Value>,
{
    type Prepared = <Phase::When as Read<P, KEY, Passing, Variables::Value>>::Prepared;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare(self, _: &Site, variables: &Variables) -> Self::Prepared {
        Phase::When::read(variables)
    }
}

impl<Phase, Variables, I, P, const KEY: u64, Moment, Passing, U: ?Sized, S>
    Prepare<Phase, Variables, I> for Want<P, KEY, Moment, Passing, Snapshot<U, S>>
where
    Variables: Has<P, KEY, I, Kind: IsParameter<P>, Value: BorrowsAs<P, U>>,
{
    type Prepared = Taken<P, Passing, S>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare(self, _: &Site, variables: &Variables) -> Self::Prepared {
        Taken((self.0.0)(variables.value().borrow_as()), PhantomData)
    }
}

impl<Phase, Variables, I, P, const KEY: u64, Moment, Passing, S> Prepare<Phase, Variables, I>
    for Want<P, KEY, Moment, Passing, PathSnapshot<S>>
where
    Variables: Lookup + Has<P, KEY, I, Kind: IsParameter<P>, Value: 'static>,
{
    type Prepared = Taken<P, Passing, S>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare(self, site: &Site, variables: &Variables) -> Self::Prepared {
        Taken((self.0.0)(Source::new(site, variables, KEY)), PhantomData)
    }
}

/// To be read when the checker runs.
pub struct Later<P, const KEY: u64, Passing>(PhantomData<(P, Passing)>);

/// What a snapshot function returned.
pub struct Taken<P, Passing, S>(S, PhantomData<(P, Passing)>);

/// An entry value.
pub struct Earlier<P, Passing, T: ?Sized, K>(Held<T, K>, PhantomData<(P, Passing)>);

/// What each timing does on entry.
pub trait Read<P, const KEY: u64, Passing, T: ?Sized> {
    type Prepared;

    fn read<I>(variables: &impl Has<P, KEY, I, Value = T>) -> Self::Prepared;
}

impl<P, const KEY: u64, Passing, T: ?Sized> Read<P, KEY, Passing, T> for Live {
    type Prepared = Later<P, KEY, Passing>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<I>(_: &impl Has<P, KEY, I, Value = T>) -> Self::Prepared {
        Later(PhantomData)
    }
}

impl<P, const KEY: u64, Passing, T: ?Sized + Keep<P>> Read<P, KEY, Passing, T> for Kept {
    type Prepared = Earlier<P, Passing, T, T::Kept>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<I>(variables: &impl Has<P, KEY, I, Value = T>) -> Self::Prepared {
        Earlier(Held::new(T::keep(variables.value())), PhantomData)
    }
}

/// Gives a timing that cannot be read an impl whose bound never holds, for that bound's message.
macro_rules! unreadable {
    ($when:ident, $bound:ident) => {
        impl<P: $bound, const KEY: u64, Passing, T: ?Sized> Read<P, KEY, Passing, T> for $when {
            type Prepared = Unreadable;

            fn read<I>(_: &impl Has<P, KEY, I, Value = T>) -> Unreadable {
                unreachable!("nothing meets the bound")
            }
        }
    };
}

/// Supplies any argument, so that no second error follows the first.
pub enum Unreadable {}

impl<Variables, A> Supply<'_, Variables, (), A> for Unreadable {
    fn supply(&self, _: &Variables) -> A {
        match *self {}
    }
}

unreadable!(NeedsSnapshot, HasSnapshot);
unreadable!(StillBorrowed, IsReleased);

#[diagnostic::on_unimplemented(
    message = "`{Self}` asks for the entry value of an `output` variable",
    label = "a clone could share its state with the original",
    note = "keep what the checker needs with `#[req_var(\"name\", snapshot = function)]`"
)]
pub trait HasSnapshot {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` asks for the exit value of a parameter that may still be borrowed",
    label = "the result or another parameter has this parameter's lifetime",
    note = "check the result or the entry value instead"
)]
pub trait IsReleased {}

/// The step just before the checker, for a prepared want or a list of them.
pub trait Supply<'a, Variables, Index, Argument> {
    fn supply(&'a self, variables: &'a Variables) -> Argument;
}

impl<Variables> Supply<'_, Variables, (), ()> for () {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn supply(&self, _: &Variables) {}
}

impl<'a, Variables, Head, Tail, I, J, A, B> Supply<'a, Variables, (I, J), (A, B)> for (Head, Tail)
where
    Head: Supply<'a, Variables, I, A>,
    Tail: Supply<'a, Variables, J, B>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn supply(&'a self, variables: &'a Variables) -> (A, B) {
        (self.0.supply(variables), self.1.supply(variables))
    }
}

impl<'a, Variables, I, A, P, const KEY: u64, Passing> Supply<'a, Variables, I, A>
    for Later<P, KEY, Passing>
where
    Variables: Has<P, KEY, I, Value: 'a + Pass<'a, P, Passing, A>>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn supply(&'a self, variables: &'a Variables) -> A {
        variables.value().pass()
    }
}

impl<'a, Variables, A, P, Passing, T, K> Supply<'a, Variables, (), A> for Earlier<P, Passing, T, K>
where
    T: 'a + ?Sized + Pass<'a, P, Passing, A>,
    K: Borrow<T>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn supply(&'a self, _: &'a Variables) -> A {
        self.0.get().pass()
    }
}

impl<'a, Variables, A, P, Passing, S> Supply<'a, Variables, (), A> for Taken<P, Passing, S>
where
    S: Pass<'a, P, Passing, A>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn supply(&'a self, _: &'a Variables) -> A {
        self.0.pass()
    }
}

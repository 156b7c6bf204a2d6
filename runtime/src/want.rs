//! Takes a predicate's wants to its arguments, in two steps.
//!
//! [`Prepare`] runs on entry and keeps what the body could change. [`Supply`] runs just before the
//! checker. Every index and passing mode is inferred, so what is left after inlining is the clones
//! and the call.

use core::borrow::Borrow;
use core::marker::PhantomData;

use crate::erased::StaticValue;
use crate::pass::{BorrowsAs, Pass};
use crate::site::Site;
use crate::timing::{IsParameter, Kept, Live, NeedsSnapshot, StillBorrowed, Timing};
use crate::variable::{Cloned, Cons, Copied, End, Has, Keeper, ToString, ToVec, View};

/// One parameter of a predicate. `P` is named after it, and `KEY` is the hash of its variable.
pub struct Want<P, const KEY: u128, Moment, Passing, Snapshot> {
    snapshot: Snapshot,
    facts: PhantomData<(P, Moment, Passing)>,
}

impl<P, const KEY: u128, Moment, Passing, S> Want<P, KEY, Moment, Passing, S> {
    #[inline(always)]
    pub fn new(snapshot: S) -> Self {
        let facts = PhantomData;
        Self { snapshot, facts }
    }
}

pub struct NoSnapshot;

/// A snapshot function whose parameter's type is known.
pub struct Snapshot<U: ?Sized, S>(pub fn(&U) -> S);

impl<U: ?Sized, S> Snapshot<U, S> {
    /// Lets the variable's type `V` settle the function's generics.
    #[inline(always)]
    pub fn of<V: ?Sized + Borrow<U>>(function: fn(&U) -> S) -> Self {
        Self(function)
    }
}

/// A snapshot function of which a declaration has only the path. Rust cannot name its parameter's
/// type from that, so the type is compared at run time.
pub struct PathSnapshot<S>(pub fn(StaticValue<'_>) -> Result<S, String>);

/// The entry step of a want, or of a list of them.
pub trait Prepare<Phase, Variables, Index> {
    type Prepared;

    fn prepare(self, site: &Site, variables: &Variables) -> Self::Prepared;
}

impl<Phase, Variables> Prepare<Phase, Variables, End> for End {
    type Prepared = End;

    #[inline(always)]
    fn prepare(self, _: &Site, _: &Variables) -> End {
        End
    }
}

impl<Phase, Variables, Head, Tail, I, J> Prepare<Phase, Variables, Cons<I, J>> for Cons<Head, Tail>
where
    Head: Prepare<Phase, Variables, I>,
    Tail: Prepare<Phase, Variables, J>,
{
    type Prepared = Cons<Head::Prepared, Tail::Prepared>;

    #[inline(always)]
    fn prepare(self, site: &Site, variables: &Variables) -> Self::Prepared {
        let head = self.0.prepare(site, variables);
        Cons(head, self.1.prepare(site, variables))
    }
}

impl<Phase, Variables, I, P, const KEY: u128, Moment, Passing> Prepare<Phase, Variables, I>
    for Want<P, KEY, Moment, Passing, NoSnapshot>
where
    Variables: Has<P, KEY, I>,
    Phase: Timing<P, Moment, Variables::Kind>,
    Phase::When: Read<P, KEY, Passing, Variables::Value, Variables::Keeper>,
{
    type Prepared =
        <Phase::When as Read<P, KEY, Passing, Variables::Value, Variables::Keeper>>::Prepared;

    #[inline(always)]
    fn prepare(self, _: &Site, variables: &Variables) -> Self::Prepared {
        Phase::When::read(variables.value())
    }
}

impl<Phase, Variables, I, P, const KEY: u128, Moment, Passing, U: ?Sized, S>
    Prepare<Phase, Variables, I> for Want<P, KEY, Moment, Passing, Snapshot<U, S>>
where
    Variables: Has<P, KEY, I, Kind: IsParameter<P>, Value: BorrowsAs<P, U>>,
{
    type Prepared = Taken<P, Passing, S>;

    #[inline(always)]
    fn prepare(self, _: &Site, variables: &Variables) -> Self::Prepared {
        Taken(self.snapshot.0(variables.value().borrow_as()), PhantomData)
    }
}

impl<Phase, Variables, I, P, const KEY: u128, Moment, Passing, S> Prepare<Phase, Variables, I>
    for Want<P, KEY, Moment, Passing, PathSnapshot<S>>
where
    Variables: Has<P, KEY, I, Kind: IsParameter<P>, Value: 'static>,
    Variables::View: View<Variables::Value>,
{
    type Prepared = Taken<P, Passing, S>;

    #[inline(always)]
    fn prepare(self, site: &Site, variables: &Variables) -> Self::Prepared {
        let value = StaticValue::new::<_, Variables::View>(variables.value());
        match self.snapshot.0(value) {
            Ok(snapshot) => Taken(snapshot, PhantomData),
            Err(mismatch) => site.fail(&format_args!("a snapshot function {mismatch}")),
        }
    }
}

/// To be read when the checker runs.
pub struct Later<P, const KEY: u128, Passing>(PhantomData<(P, Passing)>);

/// An entry value.
pub struct Held<P, Passing, T: ?Sized, K: Keeper<T>>(K::Kept, PhantomData<(P, Passing)>);

/// What a snapshot function returned.
pub struct Taken<P, Passing, S>(S, PhantomData<(P, Passing)>);

/// What each timing does on entry.
pub trait Read<P, const KEY: u128, Passing, T: ?Sized, K> {
    type Prepared;

    fn read(value: &T) -> Self::Prepared;
}

impl<P, const KEY: u128, Passing, T: ?Sized, K> Read<P, KEY, Passing, T, K> for Live {
    type Prepared = Later<P, KEY, Passing>;

    #[inline(always)]
    fn read(_: &T) -> Self::Prepared {
        Later(PhantomData)
    }
}

impl<P, const KEY: u128, Passing, T: ?Sized, K> Read<P, KEY, Passing, T, K> for Kept
where
    K: Keeper<T> + CanKeep<P, T>,
{
    type Prepared = Held<P, Passing, T, K>;

    #[inline(always)]
    fn read(value: &T) -> Self::Prepared {
        let kept = K::keep(value).expect("`CanKeep` excludes the keeper that cannot");
        Held(kept, PhantomData)
    }
}

/// Gives a timing that cannot be read an impl whose bound never holds, for that bound's message.
macro_rules! unreadable {
    ($when:ident, $bound:ident) => {
        impl<P, const KEY: u128, Passing, T: ?Sized, K> Read<P, KEY, Passing, T, K> for $when
        where
            P: $bound,
        {
            type Prepared = Unreadable;

            fn read(_: &T) -> Unreadable {
                unreachable!("nothing meets the bound")
            }
        }
    };
}

/// Supplies any argument, so that no second error follows the first.
pub enum Unreadable {}

impl<Variables, A> Supply<'_, Variables, End, A> for Unreadable {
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

#[diagnostic::on_unimplemented(
    message = "`{P}` needs the entry value of a `{T}`, which is not `Clone`",
    label = "the body could change or consume it",
    note = "implement `Clone`, or keep only what the checker needs with \
            `#[req_var(\"name\", snapshot = function)]`"
)]
pub trait CanKeep<P, T: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<P, T: ?Sized> CanKeep<P, T> for Copied {}
#[diagnostic::do_not_recommend]
impl<P, T: ?Sized> CanKeep<P, T> for Cloned {}
#[diagnostic::do_not_recommend]
impl<P, T: ?Sized> CanKeep<P, T> for ToVec {}
#[diagnostic::do_not_recommend]
impl<P, T: ?Sized> CanKeep<P, T> for ToString {}

/// The step just before the checker, for a prepared want or a list of them.
pub trait Supply<'a, Variables, Index, Argument> {
    fn supply(&'a self, variables: &'a Variables) -> Argument;
}

/// Calls a predicate. It comes first so that its parameter types are known before the variables'
/// are, and a mismatch is reported in the words of `Pass`.
#[inline(always)]
pub fn call<'a, Variables, Index, Arguments>(
    predicate: impl FnOnce(&Site, Arguments),
    site: &Site,
    prepared: &'a impl Supply<'a, Variables, Index, Arguments>,
    variables: &'a Variables,
) {
    predicate(site, prepared.supply(variables));
}

impl<Variables> Supply<'_, Variables, End, End> for End {
    #[inline(always)]
    fn supply(&self, _: &Variables) -> End {
        End
    }
}

impl<'a, Variables, Head, Tail, I, J, A, B> Supply<'a, Variables, Cons<I, J>, Cons<A, B>>
    for Cons<Head, Tail>
where
    Head: Supply<'a, Variables, I, A>,
    Tail: Supply<'a, Variables, J, B>,
{
    #[inline(always)]
    fn supply(&'a self, variables: &'a Variables) -> Cons<A, B> {
        Cons(self.0.supply(variables), self.1.supply(variables))
    }
}

impl<'a, Variables, I, A, P, const KEY: u128, Passing> Supply<'a, Variables, I, A>
    for Later<P, KEY, Passing>
where
    Variables: Has<P, KEY, I, Value: 'a + Pass<'a, P, Passing, A>>,
{
    #[inline(always)]
    fn supply(&'a self, variables: &'a Variables) -> A {
        variables.value().pass()
    }
}

impl<'a, Variables, A, P, Passing, T, K> Supply<'a, Variables, End, A> for Held<P, Passing, T, K>
where
    T: 'a + ?Sized + Pass<'a, P, Passing, A>,
    K: Keeper<T>,
{
    #[inline(always)]
    fn supply(&'a self, _: &'a Variables) -> A {
        K::restore(&self.0).pass()
    }
}

impl<'a, Variables, A, P, Passing, S> Supply<'a, Variables, End, A> for Taken<P, Passing, S>
where
    S: Pass<'a, P, Passing, A>,
{
    #[inline(always)]
    fn supply(&'a self, _: &'a Variables) -> A {
        self.0.pass()
    }
}

//! How a variable becomes an argument: by plain reference, by `Borrow`, or by `Copy`.

use core::borrow::Borrow;

pub enum ByReference {}
pub enum ByBorrow {}
pub enum ByCopy {}

/// `P` is a type named after the parameter, for the message.
#[diagnostic::on_unimplemented(
    message = "`{P}` has the type `{Argument}`, but its variable is a `{Self}`",
    label = "the predicate does not fit this function",
    note = "take the variable as `&{Self}`, as anything that it borrows as, or by value if it is \
            `Copy`"
)]
pub trait Pass<'a, P, Passing, Argument> {
    fn pass(&'a self) -> Argument;
}

#[diagnostic::do_not_recommend]
impl<'a, P, T: ?Sized> Pass<'a, P, ByReference, &'a T> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pass(&'a self) -> &'a T {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<'a, P, T: ?Sized + Borrow<U>, U: ?Sized> Pass<'a, P, ByBorrow, &'a U> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pass(&'a self) -> &'a U {
        self.borrow()
    }
}

#[diagnostic::do_not_recommend]
impl<P, T: Copy> Pass<'_, P, ByCopy, T> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pass(&self) -> T {
        *self
    }
}

#[diagnostic::on_unimplemented(
    message = "the snapshot function of `{P}` takes a `&{U}`, but its variable is a `{Self}`",
    label = "the predicate does not fit this function",
    note = "take the variable as `&{Self}`, or as anything that it borrows as"
)]
pub trait BorrowsAs<P, U: ?Sized> {
    fn borrow_as(&self) -> &U;
}

#[diagnostic::do_not_recommend]
impl<P, T: ?Sized + Borrow<U>, U: ?Sized> BorrowsAs<P, U> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn borrow_as(&self) -> &U {
        self.borrow()
    }
}

/// An argument of the right type for `"name" = path`, in code that never runs.
pub fn argument<'a, T, Passing, Argument>() -> Argument
where
    T: 'a + ?Sized + PassToPath<'a, Passing, Argument>,
{
    unreachable!("descriptors are never run")
}

/// The passing modes of a function whose parameters the macro cannot see, where `Passing` is
/// inferred. [`ByReference`] is left out because it would be ambiguous beside [`ByBorrow`].
pub trait PassToPath<'a, Passing, Argument>: Pass<'a, (), Passing, Argument> {}

impl<'a, T: ?Sized + Borrow<U>, U: ?Sized> PassToPath<'a, ByBorrow, &'a U> for T {}
impl<T: Copy> PassToPath<'_, ByCopy, T> for T {}

/// The argument of an `extra` checker that takes it by value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn copy<T: Copy>(value: &T) -> T {
    *value
}

//! Checks in a `const fn`, where no trait's method can be called.
//!
//! The checker is a `const fn` too, and finds its arguments at offsets that traits compute. The
//! usual steps stand beside this in a closure that never runs, so their rules and messages apply.
//!
//! A violation is a panic. During compilation that is an error. At run time it unwinds through a
//! guard, which halts.

use core::mem::{MaybeUninit, forget, offset_of};
use core::ptr;

use crate::binding::{Absent, Declaration};
use crate::pass::{ByCopy, ByReference};
use crate::site::{Site, Unwinding};
use crate::timing::{OnEntry, OnExit, Unstated};
use crate::variable::{After, Here, Mutable, Shared};

/// The declaration that a search would find.
pub const fn found<D: ConstChecker>(search: impl FnOnce() -> D) -> D {
    forget(search);
    D::FOUND
}

/// Has rustc check code that cannot stand in a `const fn`.
pub const fn never_run(steps: impl FnOnce()) {
    forget(steps);
}

/// A declaration with `const` methods: `_answer(_arguments(&variables))` runs its checker.
#[diagnostic::on_unimplemented(
    message = "this is a `const fn`, but the obligation's checker cannot run in one",
    label = "its checker is not `const`, or takes a snapshot",
    note = "make the checker a `const fn` without `snapshot`, or remove `const` here"
)]
pub trait ConstChecker: Declaration {}

#[diagnostic::do_not_recommend]
impl ConstChecker for Absent {}

impl Absent {
    pub const fn _arguments<Variables>(&self, _: &Variables) {}

    pub const fn _answer(&self, (): ()) -> bool {
        true
    }
}

/// The bits of a value on entry. They are read only if it is `Copy`.
#[repr(transparent)]
pub struct Saved<T>(MaybeUninit<T>);

impl<T> Saved<T> {
    pub const fn of(value: &T) -> Self {
        // SAFETY: a `MaybeUninit` has the layout of its value, and its copy owns nothing.
        Self(unsafe { ptr::from_ref(value).cast::<MaybeUninit<T>>().read() })
    }

    pub const fn get(&self) -> &T
    where
        T: CopiedOnEntry,
    {
        // SAFETY: it is a copy of a value that is `Copy`.
        unsafe { self.0.assume_init_ref() }
    }
}

#[diagnostic::on_unimplemented(
    message = "a `const fn` cannot keep the entry value of a `{Self}`, which is not `Copy`",
    label = "`clone` is not `const`",
    note = "check the result or the value on exit instead, or remove `const`"
)]
pub trait CopiedOnEntry {}

#[diagnostic::do_not_recommend]
impl<T: Copy> CopiedOnEntry for T {}

/// A variable's entry value, in a list.
#[repr(transparent)]
pub struct Before<'a, const KEY: u64, T>(pub &'a Saved<T>);

/// A list with a `&T` for the variable `KEY` at this moment.
///
/// # Safety
///
/// A `Self` must hold a valid `&T` at `OFFSET`.
#[diagnostic::on_unimplemented(
    message = "a `const` checker cannot read this variable as a `{T}`",
    label = "`borrow` and `clone` are not `const`",
    note = "take each variable as its own type, and only the entry values that are `Copy`"
)]
pub unsafe trait Holds<const KEY: u64, Moment, T: ?Sized, Index> {
    const OFFSET: usize;
}

// SAFETY: the tail holds the reference, and is at its own offset in the pair.
unsafe impl<const KEY: u64, Moment, T: ?Sized, Index, Head, Tail>
    Holds<KEY, Moment, T, After<Index>> for (Head, Tail)
where
    Tail: Holds<KEY, Moment, T, Index>,
{
    const OFFSET: usize = offset_of!(Self, 1) + Tail::OFFSET;
}

macro_rules! holds {
    ($($variable:ident [$($bound:tt)*] at $moment:ident;)*) => {$(
        // SAFETY: the variable is a transparent `&T`, or a `&Saved<T>` for a `T` that is `Copy`.
        unsafe impl<const KEY: u64, T: $($bound)*, Tail> Holds<KEY, $moment, T, Here>
            for ($variable<'_, KEY, T>, Tail)
        {
            const OFFSET: usize = offset_of!(Self, 0);
        }
    )*};
}

holds! {
    Shared [?Sized] at Unstated;
    Shared [?Sized] at OnEntry;
    Shared [?Sized] at OnExit;
    Mutable [?Sized] at OnExit;
    Before [CopiedOnEntry] at Unstated;
    Before [CopiedOnEntry] at OnEntry;
}

/// An argument for a `const` checker.
pub const fn held<const KEY: u64, Moment, T: ?Sized, Index, Variables>(variables: &Variables) -> &T
where
    Variables: Holds<KEY, Moment, T, Index>,
{
    let start = ptr::from_ref(variables);
    // SAFETY: `Holds` promises this, and the reference lives at least as long as its list.
    unsafe { start.byte_add(Variables::OFFSET).cast::<&T>().read() }
}

/// An argument for a `const` checker in place: the reference itself, or a copy of its target.
///
/// # Safety
///
/// `Argument` must be `Self` if `IS_COPY`, and `&'a Self` if not.
pub unsafe trait ConstPass<'a, Passing, Argument> {
    const IS_COPY: bool;
}

// SAFETY: as the headers say.
unsafe impl<'a, T: ?Sized> ConstPass<'a, ByReference, &'a T> for T {
    const IS_COPY: bool = false;
}

unsafe impl<T: Copy> ConstPass<'_, ByCopy, T> for T {
    const IS_COPY: bool = true;
}

pub const fn const_pass<'a, T, Passing, Argument>(value: &'a T) -> Argument
where
    T: ?Sized + ConstPass<'a, Passing, Argument>,
{
    let source: *const Argument = match T::IS_COPY {
        true => ptr::from_ref(value).cast(),
        false => ptr::from_ref(&value).cast(),
    };
    // SAFETY: `ConstPass` promises that this points to an `Argument`, which is `Copy`.
    unsafe { source.read() }
}

/// An answer that can be read without a method.
///
/// # Safety
///
/// `Self` must be `bool` if `IS_BOOL`, and `Result<(), Self::Error>` if not.
pub unsafe trait ConstAnswer {
    const IS_BOOL: bool;
    type Error;
}

// SAFETY: as the headers say.
unsafe impl ConstAnswer for bool {
    const IS_BOOL: bool = true;
    type Error = ();
}

unsafe impl<E> ConstAnswer for Result<(), E> {
    const IS_BOOL: bool = false;
    type Error = E;
}

pub const fn is_yes<A: ConstAnswer>(answer: A) -> bool {
    let pointer = ptr::from_ref(&answer);
    // SAFETY: `ConstAnswer` promises these types.
    let is_yes = unsafe {
        match A::IS_BOOL {
            true => *pointer.cast::<bool>(),
            false => (*pointer.cast::<Result<(), A::Error>>()).is_ok(),
        }
    };
    // An error's destructor is not `const`.
    forget(answer);
    is_yes
}

impl Site {
    /// Guards the call of a `const` checker.
    pub const fn checking(&self) -> Unwinding<'_> {
        Unwinding(self, "the checker panicked")
    }

    /// `message` is for the panic, which can format nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn enforce(&self, answer: bool, message: &'static str) {
        if !answer {
            let guard = Unwinding(self, "the checker returned false");
            refuse(message);
            guard.passed();
        }
    }
}

#[cold]
const fn refuse(message: &'static str) {
    panic!("{}", message)
}

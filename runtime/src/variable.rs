//! The variables of an annotated function, as a list whose type says all about them.
//!
//! A list is `()`, or a pair of a variable and a list. `KEY` is the hash of a variable's name. A
//! variable that is written as an array is listed again as a slice, under `!KEY`.

use core::marker::PhantomData;

use crate::extra::{Erased, Thin, token};

/// How a function holds a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Owned,
    /// A number, `bool` or `char` that is passed by value. The list has its own copy.
    Scalar,
    Shared,
    /// A shared reference with interior mutability.
    Output,
    Mutable,
    /// A `&mut` that the result may still borrow.
    Lent,
    Returned,
}

impl Kind {
    #[inline]
    fn is_fixed(self) -> bool {
        matches!(self, Self::Scalar | Self::Shared | Self::Returned)
    }
}

/// Each `Kind` as a type.
pub mod kind {
    pub enum Owned {}
    pub enum Scalar {}
    pub enum Shared {}
    pub enum Output {}
    pub enum Mutable {}
    pub enum Lent {}
    pub enum Returned {}
}

/// Finds a variable by its key. `Index` is left to inference; `Parameter` is for the message.
#[diagnostic::on_unimplemented(
    message = "this function has no variable for the predicate's parameter `{Parameter}`",
    label = "its checker or definition asks for a variable that is not here",
    note = "a parameter `x`, `old_x` or `new_x` means the variable `x`, and `requires` has no \
            `result`",
    note = "rename the parameter, or give both sides one name with `#[req_var(\"name\")]`"
)]
pub trait Has<Parameter, const KEY: u64, Index> {
    type Kind;
    type Value: ?Sized;

    fn value(&self) -> &Self::Value;
}

pub enum Here {}
pub struct After<Index>(PhantomData<Index>);

impl<P, const KEY: u64, Index, Head, Tail: Has<P, KEY, Index>> Has<P, KEY, After<Index>>
    for (Head, Tail)
{
    type Kind = Tail::Kind;
    type Value = Tail::Value;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&self) -> &Tail::Value {
        self.1.value()
    }
}

/// A list that can be searched at run time.
pub trait Lookup {
    fn lookup(&self, key: u64) -> Option<(Kind, Erased<'_>)>;

    /// A quicker way to a variable that has one value, for a caller that knows its type.
    fn fixed(&self, token: u64) -> Option<Thin<'_>>;

    /// The same for any other variable.
    fn changing(&self, token: u64) -> Option<Thin<'_>>;
}

impl Lookup for () {
    #[inline]
    fn lookup(&self, _: u64) -> Option<(Kind, Erased<'_>)> {
        None
    }

    #[inline]
    fn fixed(&self, _: u64) -> Option<Thin<'_>> {
        None
    }

    #[inline]
    fn changing(&self, _: u64) -> Option<Thin<'_>> {
        None
    }
}

/// Being cold, this keeps a search from being compiled to selects, which would never stop early.
#[cold]
#[inline]
fn next<Tail>(tail: &Tail) -> &Tail {
    tail
}

macro_rules! variable {
    ($name:ty, [$($bound:tt)*], $kind:ident, |$head:ident| $value:expr, $erased:expr, $thin:expr) => {
        impl<const KEY: u64, T: $($bound)*> Clone for $name {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<const KEY: u64, T: $($bound)*> Copy for $name {}

        impl<P, const KEY: u64, T: $($bound)*, Tail> Has<P, KEY, Here> for ($name, Tail) {
            type Kind = kind::$kind;
            type Value = T;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn value(&self) -> &T {
                let $head = &self.0;
                $value
            }
        }

        impl<const KEY: u64, T: $($bound)*, Tail: Lookup> Lookup for ($name, Tail) {
            #[inline]
            fn lookup(&self, key: u64) -> Option<(Kind, Erased<'_>)> {
                let $head = &self.0;
                match key == KEY {
                    true => Some((Kind::$kind, $erased)),
                    false => self.1.lookup(key),
                }
            }

            #[inline]
            fn fixed(&self, wanted: u64) -> Option<Thin<'_>> {
                let $head = &self.0;
                match Kind::$kind.is_fixed() && wanted == token::<T>(KEY) {
                    true => $thin,
                    false => next(&self.1).fixed(wanted),
                }
            }

            #[inline]
            fn changing(&self, wanted: u64) -> Option<Thin<'_>> {
                let $head = &self.0;
                match !Kind::$kind.is_fixed() && wanted == token::<T>(KEY) {
                    true => $thin,
                    false => self.1.changing(wanted),
                }
            }
        }
    };
}

macro_rules! borrowed {
    ($($name:ident),*) => {$(
        #[repr(transparent)]
        pub struct $name<'a, const KEY: u64, T: ?Sized>(pub &'a T);

        variable!($name<'_, KEY, T>, [?Sized], $name, |head| head.0, Erased::new(head.0), Some(Thin::new(&head.0)));
    )*};
}

borrowed!(Owned, Shared, Output, Mutable, Lent);

pub struct Scalar<const KEY: u64, T>(pub T);

variable!(Scalar<KEY, T>, [Copy], Scalar, |head| &head.0, Erased::new(&head.0), Some(Thin::sized(&head.0)));

/// The result before there is one, for its name and type alone.
pub struct Awaited<const KEY: u64, T: ?Sized>(PhantomData<fn(&T)>);

impl<const KEY: u64, T: ?Sized> Awaited<KEY, T> {
    pub const RESULT: Self = Self(PhantomData);
}

variable!(
    Awaited<KEY, T>,
    [?Sized],
    Returned,
    |_head| unreachable!("no timing reads the result on entry"),
    Erased::new(&()),
    None
);

/// The result. Its first field ties the type to that of the list on entry.
pub struct Returned<'a, const KEY: u64, T: ?Sized>(pub Awaited<KEY, T>, pub &'a T);

variable!(
    Returned<'_, KEY, T>,
    [?Sized],
    Returned,
    |head| head.1,
    Erased::new(head.1),
    Some(Thin::new(&head.1))
);

/// A result that is copied into the list, so that the function need not store it in memory.
pub struct ReturnedScalar<const KEY: u64, T>(pub Awaited<KEY, T>, pub T);

variable!(ReturnedScalar<KEY, T>, [Copy], Returned, |head| &head.1, Erased::new(&head.1), Some(Thin::sized(&head.1)));

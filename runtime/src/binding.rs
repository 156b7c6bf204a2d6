//! Finds the declarations of a name at compile time.
//!
//! A declaration implements one of the `One..PerObligation<D>` traits for its [`Obligation`], with
//! a fresh type `D`. A use leaves `D` to inference. Where there is no such impl, method lookup goes
//! on through `Deref` to the next kind of declaration, and at last to [`Absent`]. Absence alone
//! could hide a checker that rustc did not load, so each use also requires what it needs.
//!
//! A search stands in code that never runs. Only the type that it finds is used.

use core::marker::PhantomData;
use core::ops::Deref;

use crate::extra::Extras;
use crate::in_place::Undeclared;
use crate::site::{Site, Verdict};

/// A name. `KEY` is a hash of it and of its crate's name; `Owner` is a [`Package`].
#[derive(Clone, Copy)]
pub struct Obligation<const KEY: u128, Owner>(PhantomData<Owner>);

impl<const KEY: u128, Owner> Obligation<KEY, Owner> {
    pub const NAME: Self = Self(PhantomData);
}

/// One version of one package.
#[derive(Clone, Copy)]
pub struct Package<const IDENTITY: u128>;

/// The fresh type of a declaration, or [`Absent`].
pub trait Declaration {
    const FOUND: Self;
}

/// Stands in for a declaration that does not exist.
#[derive(Clone, Copy)]
pub struct Absent;

impl Declaration for Absent {
    const FOUND: Self = Self;
}

impl Absent {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bind(self) -> Silent<Absent> {
        Bound::silent(None)
    }
}

/// The roles of a declaration.
pub enum Checker {}
pub enum Definition {}
pub enum Text {}

/// What a declaration's `bind` method returns. A predicate's parameter types appear only in that
/// method's signature, so rustc infers its generics and lifetimes at each use.
pub struct Bound<Role, Wants, Call> {
    pub role: PhantomData<Role>,
    pub wants: Wants,
    /// A `fn(&Site, Arguments) -> Verdict` that runs the predicate.
    pub call: Call,
    pub extras: Option<&'static Extras>,
}

/// What a name has in place of a predicate.
pub type Silent<Role> = Bound<Role, (), fn(&Site, ()) -> Verdict>;

impl<Role> Silent<Role> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn silent(extras: Option<&'static Extras>) -> Self {
        Self {
            role: PhantomData,
            wants: (),
            call: |_, ()| Verdict(true),
            extras,
        }
    }
}

macro_rules! searches {
    ($($search:ident, $relation:ident, $unique:ident, then $next:ty;)*) => {$(
        pub trait $relation<D> {}

        /// Ambiguous, and so an error that shows this name, if there are two declarations.
        pub const fn $unique<O: $relation<D>, D>() {}

        pub struct $search<O, D>(PhantomData<(O, D)>);

        impl<O, D> $search<O, D> {
            pub fn of(_name: O) -> Self {
                Self(PhantomData)
            }
        }

        impl<O: $relation<D>, D> $search<O, D> {
            pub fn find(&self) -> D {
                unreachable!("searches are never run")
            }

            pub fn beside(&self) -> D {
                unreachable!("searches are never run")
            }

            /// The whole of `O`, of which another crate can write only the key.
            pub fn obligation(&self) -> O {
                unreachable!("searches are never run")
            }
        }

        impl<O, D> Deref for $search<O, D> {
            type Target = $next;

            fn deref(&self) -> &$next {
                unreachable!("searches are never run")
            }
        }
    )*};
}

searches! {
    AnyDeclaration, OneCheckerPerObligation, remove_all_but_one_checker, then Meaning<O, D>;
    Meaning, OneDefinitionPerObligation, remove_all_but_one_definition, then Prose<O, D>;
    Prose, OneTextPerObligation, remove_all_but_one_text, then Nothing<D>;
}

impl<O: OneCheckerPerObligation<D>, D> AnyDeclaration<O, D> {
    pub fn checker(&self) -> D {
        unreachable!("searches are never run")
    }
}

/// The end of every search.
pub struct Nothing<D>(PhantomData<D>);

impl Nothing<Undeclared> {
    pub fn beside(&self) -> Undeclared {
        Undeclared
    }
}

impl Nothing<Absent> {
    pub fn find(&self) -> Absent {
        Absent
    }

    pub fn checker(&self) -> Absent {
        Absent
    }

    pub fn obligation(&self) -> Absent {
        Absent
    }
}

/// What the registry knows a name by.
#[diagnostic::on_unimplemented(
    message = "nothing declares this obligation",
    label = "unknown name",
    note = "check the spelling, or declare it in its own crate with `#[checks(..)]`, \
            `#[defines(..)]` or `orhalt::obligation!`",
    note = "a name from another crate is written \"other_crate::name\""
)]
pub trait Identified {
    const IDENTITY: u128;
}

#[diagnostic::do_not_recommend]
impl<const KEY: u128, const PACKAGE: u128> Identified for Obligation<KEY, Package<PACKAGE>> {
    const IDENTITY: u128 = KEY ^ PACKAGE;
}

/// The identity of the obligation that a search would find.
pub const fn identity_of<O: Identified>(_search: fn() -> O) -> u128 {
    O::IDENTITY
}

// The traits below are for a pair of roles: that of the checker, and that of the meaning.

#[diagnostic::on_unimplemented(
    message = "nothing declares this obligation",
    label = "unknown name",
    note = "check the spelling, or declare it in its own crate with `#[checks(..)]`, \
            `#[defines(..)]` or `orhalt::obligation!`",
    note = "a name from another crate is written \"other_crate::name\""
)]
pub trait Declared {}

#[diagnostic::do_not_recommend]
impl<Role> Declared for (Checker, Role) {}
#[diagnostic::do_not_recommend]
impl Declared for (Absent, Definition) {}
#[diagnostic::do_not_recommend]
impl Declared for (Absent, Text) {}

#[diagnostic::on_unimplemented(
    message = "`requires` needs a checker to run on entry",
    label = "this name has no checker",
    note = "add one in place, as in `\"name\" = |x| *x > 0`, or a function with `#[checks(..)]`"
)]
pub trait Checked {}

#[diagnostic::do_not_recommend]
impl<Role> Checked for (Checker, Role) {}

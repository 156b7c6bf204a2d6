//! Finds the declarations of a name at compile time.
//!
//! A declaration implements one of the `One..PerObligation<D>` traits for its [`Obligation`], with
//! a fresh type `D`. A use leaves `D` to inference. Where there is no such impl, method lookup goes
//! on through `Deref` and finds that the declaration is absent. Absence alone could hide a checker
//! that rustc did not load, so each use also requires the declarations that it needs.

use core::marker::PhantomData;
use core::ops::Deref;

use crate::site::Site;
use crate::variable::End;

/// A name. `KEY` is a hash of it and of its crate's name; `Owner` is a [`Package`].
pub struct Obligation<const KEY: u128, Owner>(PhantomData<Owner>);

/// One version of one package.
pub struct Package<const IDENTITY: u128>;

/// Implemented by `#[checks]`.
pub trait OneCheckerPerObligation<D> {
    const DECLARATION: D;
}

/// Implemented by `#[defines]`.
pub trait OneDefinitionPerObligation<D> {
    const DECLARATION: D;
}

/// Implemented by `obligation!`.
pub trait OneTextPerObligation<D> {
    const DECLARATION: D;
}

/// The outcome of a search.
pub struct Search<const FOUND: bool, D> {
    pub declaration: D,
}

/// Stands in for a declaration that does not exist.
pub struct Absent;

impl Absent {
    #[inline(always)]
    pub fn bind(self) -> (End, fn(&Site, End)) {
        (End, |_, _| {})
    }
}

/// The end of every search.
pub struct Fallback<D>(pub(crate) PhantomData<D>);

impl Fallback<Absent> {
    #[inline(always)]
    pub fn find(&self) -> Search<false, Absent> {
        Search {
            declaration: Absent,
        }
    }
}

macro_rules! search {
    ($method:ident, $searcher:ident, $relation:ident, $unique:ident) => {
        /// Ambiguous, and so an error that shows this name, if there are two declarations.
        pub const fn $unique<D>(_: &impl $relation<D>) {}

        pub struct $searcher<O, D>(PhantomData<O>, Fallback<D>);

        impl<const KEY: u128, Owner> Obligation<KEY, Owner> {
            #[inline(always)]
            pub fn $method<D>(&self) -> $searcher<Self, D> {
                $searcher(PhantomData, Fallback(PhantomData))
            }
        }

        impl<O: $relation<D>, D> $searcher<O, D> {
            #[inline(always)]
            pub fn find(&self) -> Search<true, D> {
                Search {
                    declaration: O::DECLARATION,
                }
            }
        }

        impl<O, D> Deref for $searcher<O, D> {
            type Target = Fallback<D>;

            #[inline(always)]
            fn deref(&self) -> &Fallback<D> {
                &self.1
            }
        }
    };
}

search!(
    checkers,
    Checkers,
    OneCheckerPerObligation,
    remove_all_but_one_checker
);
search!(
    definitions,
    Definitions,
    OneDefinitionPerObligation,
    remove_all_but_one_definition
);
search!(texts, Texts, OneTextPerObligation, remove_all_but_one_text);

impl<const KEY: u128, Owner> Obligation<KEY, Owner> {
    pub const NAME: Self = Self(PhantomData);
}

/// What the registry knows a name by.
#[inline(always)]
pub fn identity_of<const KEY: u128, const IDENTITY: u128>(
    _: &Obligation<KEY, Package<IDENTITY>>,
) -> u128 {
    KEY ^ IDENTITY
}

#[diagnostic::on_unimplemented(
    message = "nothing declares this obligation",
    label = "unknown name",
    note = "check the spelling, or declare it in its own crate with `#[checks(..)]`, \
            `#[defines(..)]` or `orhalt::obligation!`",
    note = "a name from another crate is written \"other_crate::name\""
)]
pub trait Declared {}

#[diagnostic::do_not_recommend]
impl<const DEFINED: bool, const TEXT: bool> Declared for Declarations<true, DEFINED, TEXT> {}
#[diagnostic::do_not_recommend]
impl<const TEXT: bool> Declared for Declarations<false, true, TEXT> {}
#[diagnostic::do_not_recommend]
impl Declared for Declarations<false, false, true> {}

#[diagnostic::on_unimplemented(
    message = "`requires` needs a checker to run on entry",
    label = "this name has no checker",
    note = "add one in place, as in `\"name\" = |x| *x > 0`, or a function with `#[checks(..)]`"
)]
pub trait Checked {}

#[diagnostic::do_not_recommend]
impl<const DEFINED: bool, const TEXT: bool> Checked for Declarations<true, DEFINED, TEXT> {}

#[diagnostic::on_unimplemented(
    message = "this obligation already has a `#[checks]` function",
    label = "a second checker",
    note = "remove the checker after `=`, or give it another name"
)]
pub trait Unchecked {}

#[diagnostic::do_not_recommend]
impl<const DEFINED: bool, const TEXT: bool> Unchecked for Declarations<false, DEFINED, TEXT> {}

/// Which declarations a name has.
pub struct Declarations<const CHECKED: bool, const DEFINED: bool, const TEXT: bool>;

#[inline(always)]
pub fn declarations<const CHECKED: bool, const DEFINED: bool, const TEXT: bool, C, D, T>(
    _: Search<CHECKED, C>,
    _: Search<DEFINED, D>,
    _: Search<TEXT, T>,
) -> Declarations<CHECKED, DEFINED, TEXT> {
    Declarations
}

#[inline(always)]
pub fn require_declared(_: impl Declared) {}

#[inline(always)]
pub fn require_checker(_: impl Checked) {}

#[inline(always)]
pub fn require_no_checker(_: impl Unchecked) {}

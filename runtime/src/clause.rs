//! The steps of a clause whose checker, if it has one, is declared elsewhere.
//!
//! [`enter`] runs on entry. [`exit`] follows at once for a `requires`, and after the body for a
//! `satisfies`. A definition is only checked against the variables' types.

use crate::binding::{Bound, Checked, Declared};
use crate::extra::{Hook, Storage};
use crate::site::Site;
use crate::timing::{Defines, Phase, Requires, Satisfies};
use crate::variable::Lookup;
use crate::want::{Prepare, Supply};

/// Holds if a clause of this phase can have declarations of these roles.
pub trait Accepts<Roles>: Phase {}

impl<Roles: Checked> Accepts<Roles> for Requires {}
impl<Roles: Declared> Accepts<Roles> for Satisfies {}

/// Holds if a definition could be called with these variables.
pub trait Fits<'a, When, Variables, Index> {}

impl<'a, When, Variables, I, J, Role, Wants, Call, Arguments>
    Fits<'a, When, Variables, (I, J, Arguments)> for Bound<Role, Wants, Call>
where
    Call: FnOnce(&'static Site, Arguments),
    Wants: Prepare<Defines<When>, Variables, I, Prepared: Supply<'a, Variables, J, Arguments>>,
{
}

/// A checker that has had its entry step.
pub struct Entered<Prepared, Call> {
    site: &'static Site,
    call: Call,
    prepared: Prepared,
}

/// Keeps the entry values that the checker and the `extra` checkers want.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn enter<'a, When, Variables, S, I, J, Checker, Wants, Call, Meaning, W, C>(
    _: When,
    site: &'static Site,
    checker: Bound<Checker, Wants, Call>,
    meaning: Bound<Meaning, W, C>,
    variables: Variables,
    storage: S,
) -> (Entered<Wants::Prepared, Call>, S::Pending)
where
    When: Accepts<(Checker, Meaning)>,
    Variables: Lookup + Copy,
    S: Storage,
    Wants: Prepare<When, Variables, I>,
    Bound<Meaning, W, C>: Fits<'a, When, Variables, J>,
{
    let guard = site.preparing();
    let entered = Entered {
        site,
        call: checker.call,
        prepared: checker.wants.prepare(site, &variables),
    };
    guard.passed();
    let hook = Hook {
        site,
        extras: checker.extras.or(meaning.extras),
        runs_on_entry: When::RUNS_ON_ENTRY,
    };
    (entered, storage.enter(hook, variables))
}

/// Runs the checker. Its parameter types are known before the variables' are, so that a mismatch
/// is reported in the words of `Pass`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn exit<'a, Prepared, Call, Variables, Index, Arguments>(
    entered: &'a Entered<Prepared, Call>,
    variables: &'a Variables,
) where
    Call: FnOnce(&'static Site, Arguments) + Copy,
    Prepared: Supply<'a, Variables, Index, Arguments>,
{
    let guard = entered.site.preparing();
    let arguments = entered.prepared.supply(variables);
    guard.passed();
    (entered.call)(entered.site, arguments);
}

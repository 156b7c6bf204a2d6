//! The steps of a clause whose checker, if it has one, is declared elsewhere.
//!
//! [`enter`] runs on entry. [`exit`] follows at once for a `requires`, and after the body for a
//! `satisfies`. A definition is only checked against the variables' types.

use crate::binding::{Bound, Checked, Declared};
use crate::extra::{Finish, Hook, Storage};
use crate::site::{Site, Verdict};
use crate::timing::{Defines, Requires, Satisfies};
use crate::variable::Lookup;
use crate::want::{Prepare, Supply};

/// Holds if a clause of this phase can have declarations of these roles.
pub trait Accepts<Roles> {}

impl<Roles: Checked> Accepts<Roles> for Requires {}
impl<Roles: Declared> Accepts<Roles> for Satisfies {}

/// Holds if a definition could be called with these variables.
pub trait Fits<'a, When, Variables, Index> {}

impl<'a, When, Variables, I, J, Role, Wants, Call, Arguments>
    Fits<'a, When, Variables, (I, J, Arguments)> for Bound<Role, Wants, Call>
where
    Call: FnOnce(&'static Site, Arguments) -> Verdict,
    Wants: Prepare<Defines<When>, Variables, I, Prepared: Supply<'a, Variables, J, Arguments>>,
{
}

/// A checker that has had its entry step.
pub struct Entered<Prepared, Call> {
    site: &'static Site,
    call: Call,
    prepared: Prepared,
}

impl<Prepared, Call> Entered<Prepared, Call> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new<When, Wants, Variables, Index>(
        site: &'static Site,
        call: Call,
        wants: Wants,
        variables: &Variables,
    ) -> Self
    where
        Wants: Prepare<When, Variables, Index, Prepared = Prepared>,
    {
        let guard = site.preparing();
        let prepared = wants.prepare(site, variables);
        guard.passed();
        Self {
            site,
            call,
            prepared,
        }
    }
}

/// Keeps the entry values that the checker and the `extra` checkers want.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn enter<'a, When, Variables, S, I, J, Checker, Wants, Call, Meaning, W, C>(
    site: &'static Site,
    checker: Bound<Checker, Wants, Call>,
    meaning: Bound<Meaning, W, C>,
    _: When,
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
    let entered = Entered::new(site, checker.call, checker.wants, &variables);
    let hook = Hook {
        site,
        extras: checker.extras.or(meaning.extras),
    };
    (entered, storage.enter(hook, variables))
}

/// Runs the checker, and then the `extra` ones. Its parameter types are known before the
/// variables' are, so that a mismatch is reported in the words of `Pass`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn exit<'a, Prepared, Call, Variables, Index, Arguments>(
    entered: &'a Entered<Prepared, Call>,
    variables: &'a Variables,
    pending: impl Finish,
) where
    Variables: Lookup + Copy,
    Call: FnOnce(&'static Site, Arguments) -> Verdict + Copy,
    Prepared: Supply<'a, Variables, Index, Arguments>,
{
    let guard = entered.site.preparing();
    let arguments = entered.prepared.supply(variables);
    guard.passed();
    let verdict = (entered.call)(entered.site, arguments);
    pending.finish(entered.site, verdict, *variables);
}

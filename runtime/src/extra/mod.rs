//! Runs the `extra` checkers, which any crate in the program may add.
//!
//! rustc cannot see them from the annotated function, so the rules of `timing` and `pass` are
//! applied here at run time. A checker that does not fit halts the program.

mod call;
mod erased;
mod reader;
mod registry;
mod store;

pub use call::{Call, Input, Source};
pub(crate) use erased::token;
pub use erased::{Erased, Thin};
pub use reader::Probe;
#[cfg(not(feature = "std"))]
pub use registry::REGISTERED;
pub use registry::{Extra, Extras, Link, Registered};
pub use store::Room;

use crate::site::{Site, Verdict};
use crate::variable::Lookup;
use store::Store;

/// A clause, and the `extra` checkers of its obligation.
#[derive(Clone, Copy)]
pub struct Hook {
    pub(crate) site: &'static Site,
    pub(crate) extras: Option<&'static Extras>,
}

/// Where the `extra` checkers of one call keep their entry values.
pub trait Storage {
    type Pending: Finish;

    fn enter(self, hook: Hook, variables: impl Lookup + Copy) -> Self::Pending;
}

/// What is left to do once a clause's own checker has answered.
pub trait Finish {
    /// Halts unless that said yes, and runs the `extra` checkers.
    fn finish(self, site: &'static Site, verdict: Verdict, variables: impl Lookup + Copy);
}

impl Finish for () {
    fn finish(self, site: &'static Site, verdict: Verdict, _: impl Lookup + Copy) {
        site.settle(verdict);
    }
}

/// No variable can change before the checkers run, so there is no entry step.
impl Storage for () {
    type Pending = Hook;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(self, hook: Hook, _: impl Lookup + Copy) -> Hook {
        hook
    }
}

impl Hook {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run(self, variables: impl Lookup + Copy) {
        self.finish(self.site, Verdict(true), variables);
    }
}

impl Finish for Hook {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, site: &'static Site, verdict: Verdict, variables: impl Lookup + Copy) {
        let Some(extras) = self.extras else {
            return site.settle(verdict);
        };
        if !verdict.0 || extras.may_exist() {
            // The copy is made only here, so the usual path keeps the variables in registers.
            finish_at_once(site, &{ variables }, extras, verdict);
        }
    }
}

#[cold]
#[inline(never)]
fn finish_at_once(site: &'static Site, variables: &dyn Lookup, extras: &Extras, verdict: Verdict) {
    match extras.only() {
        Some(extra) if verdict.0 && !extra.takes_snapshots => (extra.run)(site, variables, None),
        _ => enter_and_run(site, variables, extras, verdict),
    }
}

#[inline(never)]
fn enter_and_run(site: &'static Site, variables: &dyn Lookup, extras: &Extras, verdict: Verdict) {
    site.settle(verdict);
    if let Some(store) = enter_all(&mut Room::new(), site, variables, extras) {
        run_all(store, site, variables);
    }
}

impl<'a> Storage for &'a mut Room {
    type Pending = Pending<'a>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(self, hook: Hook, variables: impl Lookup + Copy) -> Pending<'a> {
        let store = match hook.extras {
            Some(extras) if extras.may_exist() => {
                enter_all(self, hook.site, &{ variables }, extras)
            }
            _ => None,
        };
        Pending(hook.site, store)
    }
}

#[cold]
#[inline(never)]
fn enter_all<'a>(
    room: &'a mut Room,
    site: &'static Site,
    variables: &dyn Lookup,
    extras: &Extras,
) -> Option<Store<'a>> {
    let first = extras.first()?;
    let mut store = room.open(first);
    first.for_each(|extra| (extra.enter)(site, variables, &mut store));
    Some(store)
}

/// The `extra` checkers of one call, between its entry and their run.
pub struct Pending<'a>(&'static Site, Option<Store<'a>>);

impl Pending<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run(self, variables: impl Lookup + Copy) {
        if let Some(store) = self.1 {
            run_all(store, self.0, &{ variables });
        }
    }
}

impl Finish for Pending<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, site: &'static Site, verdict: Verdict, variables: impl Lookup + Copy) {
        site.settle(verdict);
        self.run(variables);
    }
}

#[cold]
#[inline(never)]
fn run_all(store: Store<'_>, site: &'static Site, variables: &dyn Lookup) {
    (store.first()).for_each(|extra| (extra.run)(site, variables, Some(&store)));
}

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
pub use erased::Erased;
pub use reader::Probe;
#[cfg(not(feature = "std"))]
pub use registry::REGISTERED;
pub use registry::{Extra, Extras, Link, Registered};
pub use store::Room;

use crate::site::Site;
use crate::variable::Lookup;
use store::Store;

/// A clause, and the `extra` checkers of its obligation.
#[derive(Clone, Copy)]
pub struct Hook {
    pub(crate) site: &'static Site,
    pub(crate) extras: Option<&'static Extras>,
    pub(crate) runs_on_entry: bool,
}

/// Where the `extra` checkers of one call keep their entry values.
pub trait Storage {
    /// Has a method `run`, which takes the variables and runs the checkers.
    type Pending;

    fn enter(self, hook: Hook, variables: impl Lookup + Copy) -> Self::Pending;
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
        if let Some(extras) = self.extras
            && extras.may_exist()
        {
            // The copy is made only here, so the usual path keeps the variables in registers.
            run_at_once(self.site, extras, &{ variables }, self.runs_on_entry);
        }
    }
}

#[cold]
#[inline(never)]
fn run_at_once(site: &'static Site, extras: &Extras, variables: &dyn Lookup, runs_on_entry: bool) {
    let guard = site.preparing();
    for extra in extras.iter() {
        let call = Call {
            site,
            extra,
            variables,
            runs_on_entry,
        };
        match extra.takes_snapshots {
            true => snapshot_and_run(&call),
            false => (extra.run)(&call, None),
        }
    }
    guard.passed();
}

#[inline(never)]
fn snapshot_and_run(call: &Call<'_>) {
    let mut room = Room::new();
    let mut store = room.open(call.site, call.extra);
    (call.extra.enter)(call, &mut store);
    (call.extra.run)(call, Some(&store));
}

impl<'a> Storage for &'a mut Room {
    type Pending = Pending<'a>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(self, hook: Hook, variables: impl Lookup + Copy) -> Pending<'a> {
        Pending(match hook.extras {
            Some(extras) if extras.may_exist() => {
                enter_all(self, hook.site, extras, &{ variables })
            }
            _ => None,
        })
    }
}

#[cold]
#[inline(never)]
fn enter_all<'a>(
    room: &'a mut Room,
    site: &'static Site,
    extras: &Extras,
    variables: &dyn Lookup,
) -> Option<Store<'a>> {
    let first = extras.iter().next()?;
    let mut store = room.open(site, first);
    let guard = site.preparing();
    for extra in first.onwards() {
        let call = Call {
            site,
            extra,
            variables,
            runs_on_entry: false,
        };
        (extra.enter)(&call, &mut store);
    }
    guard.passed();
    Some(store)
}

/// The `extra` checkers of one call, between its entry and their run.
pub struct Pending<'a>(Option<Store<'a>>);

impl Pending<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run(self, variables: impl Lookup + Copy) {
        if let Some(store) = self.0 {
            run_all(store, &{ variables });
        }
    }
}

#[cold]
#[inline(never)]
fn run_all(store: Store<'_>, variables: &dyn Lookup) {
    let (site, first) = store.clause();
    let guard = site.preparing();
    for extra in first.onwards() {
        let call = Call {
            site,
            extra,
            variables,
            runs_on_entry: false,
        };
        (extra.run)(&call, Some(&store));
    }
    guard.passed();
}

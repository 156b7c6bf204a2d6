//! Runs definitions too, under the feature `audit`.
//!
//! A definition may read an entry value that cannot be kept. Method lookup then goes on from
//! [`Audit`] to [`Unaudited`], which says so in place of running it.

use std::io::Write;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Once;

use crate::binding::Bound;
use crate::clause::{Entered, Fits};
use crate::site::{Site, Verdict};
use crate::want::Prepare;

pub struct Audit<When, Wants, Call, Variables, Index> {
    wants: Wants,
    call: Call,
    variables: Variables,
    inferred: PhantomData<(When, Index)>,
}

pub fn audit<'a, When, Role, Wants, Call, Variables, I, J, Arguments>(
    meaning: Bound<Role, Wants, Call>,
    _: When,
    variables: Variables,
) -> Audit<When, Wants, Call, Variables, I>
where
    Bound<Role, Wants, Call>: Fits<'a, When, Variables, (I, J, Arguments)>,
{
    Audit {
        wants: meaning.wants,
        call: meaning.call,
        variables,
        inferred: PhantomData,
    }
}

impl<When, Wants, Call, Variables, Index> Audit<When, Wants, Call, Variables, Index>
where
    Wants: Prepare<When, Variables, Index>,
{
    pub fn enter(self, site: &'static Site, _: &Once) -> Entered<Wants::Prepared, Call> {
        Entered::new(site, self.call, self.wants, &self.variables)
    }
}

impl<When, Wants, Call, Variables, Index> Deref for Audit<When, Wants, Call, Variables, Index> {
    type Target = Unaudited;

    fn deref(&self) -> &Unaudited {
        &Unaudited
    }
}

pub struct Unaudited;

impl Unaudited {
    pub fn enter(
        &self,
        site: &'static Site,
        notice: &Once,
    ) -> Entered<(), fn(&Site, ()) -> Verdict> {
        let Site {
            obligation,
            file,
            line,
            ..
        } = site;
        // Unlike `eprintln!`, this is not captured by a test that passes.
        notice.call_once(|| {
            _ = writeln!(
                std::io::stderr(),
                "orhalt: the audit skips the definition of \"{obligation}\" at {file}:{line}: it \
                 reads a value that is still borrowed, or that needs `Clone` or `snapshot`"
            );
        });
        Entered::new::<(), (), (), ()>(site, |_, ()| Verdict(true), (), &())
    }
}

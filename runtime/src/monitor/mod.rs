//! What the module that `cargo obligations policy apply` writes is compiled against.
//!
//! Users commit that module and build it with later versions of this crate, so what is public here
//! may grow but not change.
//!
//! A [`Machine`] is a table. [`Global`] runs one in an atomic word. `Locked` runs one under a
//! lock, for each value or thread, or with counters and sets. A [`Policy`] starts its monitors and
//! has them judged at the exit. A step returns its [`Breach`] to the checker, so the program halts
//! as for any other clause, and with no lock of a monitor held.

mod breach;
#[cfg(feature = "std")]
mod ending;
mod global;
#[cfg(feature = "std")]
mod locked;
mod machine;
mod policy;
pub mod probe;
#[cfg(feature = "std")]
mod set;
#[cfg(feature = "std")]
mod slices;
#[cfg(feature = "std")]
#[cfg_attr(not(unix), path = "system_fallback.rs")]
mod system;

pub use breach::{Breach, Outcome};
pub use global::Global;
pub use machine::{Letter, Machine, NO, packed};
pub use policy::Policy;
#[cfg(feature = "std")]
pub use {
    crate::shown::Show,
    ending::InMain,
    locked::Locked,
    set::{Set, owned},
};

/// Without std a program has no exit to prepare for.
#[cfg(not(feature = "std"))]
pub struct InMain;

/// The checks and updates of an event end in this. An error is the text of the check that failed.
pub type Checked = Result<(), &'static str>;

#[inline(always)]
pub fn check(holds: bool, text: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(text) }
}

/// The checks and updates of an event that has none.
#[inline(always)]
pub fn no_actions<Memory>(_: &mut Memory) -> Checked {
    Ok(())
}

/// `Ok(())`, in a module where the user's imports may have taken that name.
#[inline(always)]
pub fn ok<E>() -> Result<(), E> {
    Ok(())
}

//! Stops the program.

#[cfg(not(feature = "std"))]
mod freestanding;
#[cfg(feature = "std")]
mod hosted;
mod violation;

use core::fmt::Display;
use core::panic::Location;

#[cfg(feature = "std")]
pub use hosted::{HaltHandler, halt_on_panic, on_halt, record_halts, set_hook_timeout};
pub use violation::Violation;
#[cfg(feature = "std")]
pub(crate) use {
    hosted::{hold_back_exit, is_part_of_halt, obligation_named_in, without_unwinding},
    violation::{FUNCTION, HEADLINE, OneLine},
};

/// Whether the final builder chose that a violation panics.
pub(crate) const PANICS: bool = cfg!(orhalt_on_violation = "panic");

/// Reports that `obligation` was violated, runs the hooks, and aborts the process.
///
/// Nothing unwinds, so no `catch_unwind`, thread boundary or async runtime can swallow it, and no
/// destructor runs. Without std it calls the [`halt_handler`](crate::halt_handler) instead.
///
/// ```no_run
/// # let pressure = 0;
/// if pressure > 900 {
///     orhalt::halt("pressure_in_range", format_args!("{pressure} kPa"));
/// }
/// ```
#[cold]
#[track_caller]
pub fn halt(obligation: &str, message: impl Display) -> ! {
    Violation::at(Location::caller(), obligation, &message).halt()
}

impl Violation<'_> {
    #[cold]
    pub(crate) fn halt(&self) -> ! {
        #[cfg(feature = "std")]
        hosted::halt(self);
        #[cfg(not(feature = "std"))]
        freestanding::halt(self);
    }
}

//! Stops the program.
//!
//! `sequence` orders the steps of a halt. Each step that could fail or hang is a `task`: printing
//! the user's values into a `report`, writing that to standard error and the `record`, and each of
//! the `hooks`. `panics` leads panics there, and `system` holds what needs the operating system.

mod hooks;
mod panics;
mod record;
mod report;
mod sequence;
#[cfg_attr(not(unix), path = "system_fallback.rs")]
mod system;
mod task;
mod violation;

use core::fmt::Display;
use core::panic::Location;

pub use hooks::{on_halt, set_hook_timeout};
pub use panics::halt_on_panic;
pub(crate) use panics::obligation_named_in;
pub use record::record_halts;
pub(crate) use task::is_part_of_halt;
pub use violation::Violation;
pub(crate) use violation::{FUNCTION, HEADLINE};

/// Whether the final builder chose that a violation panics.
pub(crate) const PANICS: bool = cfg!(orhalt_on_violation = "panic");

/// Reports that `obligation` was violated, runs the hooks, and aborts the process.
///
/// Nothing unwinds, so no `catch_unwind`, thread boundary or async runtime can swallow it, and no
/// destructor runs.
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
        // A panic that leaves a destructor during unwinding would abort, without the hooks.
        if PANICS && !std::thread::panicking() {
            std::panic::panic_any(report::text_of(self));
        }
        sequence::run(self, None)
    }
}

//! Halts a process, with std.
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

use super::{PANICS, Violation};

pub use hooks::{HaltHandler, on_halt, set_hook_timeout};
pub use panics::{halt_on_panic, obligation_named_in};
pub use record::record_halts;
pub use task::is_part_of_halt;

pub fn halt(violation: &Violation<'_>) -> ! {
    // A panic that leaves a destructor during unwinding would abort, without the hooks.
    if PANICS && !std::thread::panicking() {
        std::panic::panic_any(report::text_of(violation));
    }
    without_unwinding(violation)
}

/// A full halt, also where the final builder chose that a violation panics.
pub fn without_unwinding(violation: &Violation<'_>) -> ! {
    sequence::run(violation, None)
}

/// Stops a thread that is exiting, if a halt is under way.
pub fn hold_back_exit() {
    if sequence::is_under_way() {
        sequence::interrupt(&"called `exit`");
    }
}

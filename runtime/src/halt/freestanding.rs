//! Halts without std, by calling the program's `#[orhalt::halt_handler]`.

use core::sync::atomic::{AtomicU8, Ordering};

use super::{PANICS, Violation};

unsafe extern "Rust" {
    // The name is what the linker says when the program has no handler.
    fn without_std_a_program_needs_one_orhalt_halt_handler(violation: &Violation<'_>) -> !;
}

/// Makes a `fn(&Violation) -> !` the program's handler.
#[doc(hidden)]
#[macro_export]
macro_rules! __register_halt_handler {
    ($handler:expr) => {
        #[unsafe(no_mangle)]
        fn without_std_a_program_needs_one_orhalt_halt_handler(
            violation: &$crate::Violation<'_>,
        ) -> ! {
            $handler(violation)
        }
    };
}

pub fn halt(violation: &Violation<'_>) -> ! {
    if PANICS {
        panic!("{violation}");
    }
    enter_handler(violation)
}

/// The C ABI aborts where a panic would unwind out of it.
extern "C" fn enter_handler(violation: &Violation<'_>) -> ! {
    // Some targets cannot swap. Two cores that race here both enter the handler, which is harmless.
    static HALTS: AtomicU8 = AtomicU8::new(0);
    let earlier = HALTS.load(Ordering::Relaxed);
    HALTS.store(earlier.saturating_add(1), Ordering::Relaxed);
    match earlier {
        // SAFETY: `__register_halt_handler` defines the symbol, with this signature.
        0 => unsafe { without_std_a_program_needs_one_orhalt_halt_handler(violation) },
        // The handler may be the culprit, and would then recurse until the stack overflowed. The
        // panic handler is the program's only other way to stop.
        1 => panic!(
            "orhalt: obligation {:?} was violated during a halt",
            violation.obligation
        ),
        _ => loop {
            core::hint::spin_loop();
        },
    }
}

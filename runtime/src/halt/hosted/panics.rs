//! Turns panics into halts.

use std::any::Any;
use std::panic::{self, Location, PanicHookInfo};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::{PANICS, Violation, sequence};
use crate::halt::HEADLINE;

/// How the panic of a check in a `const fn` starts, which cannot call the halt itself.
const FAILED_CONST_CHECK: &str = "orhalt: obligation \"";

static IS_INSTALLED: AtomicBool = AtomicBool::new(false);

/// Makes every panic, on any thread, a halt of the obligation `"no_panic"`.
///
/// It installs a panic hook, so call it after any other [`std::panic::set_hook`]. The hook that
/// it replaces still runs, after the [safe-state hooks](crate::on_halt).
///
/// Under `--cfg orhalt_on_violation="panic"` it does nothing.
///
/// # Panics
///
/// If this thread is already panicking, as `set_hook` does.
pub fn halt_on_panic() {
    if !PANICS {
        IS_INSTALLED.store(true, Ordering::Relaxed);
        install();
    }
}

/// Where a panic aborts, nothing can catch that of a checker or a hook, except the panic hook.
pub fn catch_fatal_panics() {
    if cfg!(panic = "abort") && !thread::panicking() && !IS_INSTALLED.swap(true, Ordering::Relaxed)
    {
        install();
    }
}

fn install() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        // When this is installed twice, the outer one has the halt and is calling its earlier hook.
        if sequence::is_in_epilogue() {
            return earlier(panic);
        }
        // The earlier hook comes last: a panic inside it would abort at once.
        halt(panic, &|| earlier(panic))
    }));
}

fn halt(panic: &PanicHookInfo<'_>, earlier_hook: &dyn Fn()) -> ! {
    let text = describe(panic.payload());
    let failure = format!("panicked: {text}");
    if sequence::is_under_way() {
        sequence::interrupt(&failure);
    }
    let location = panic.location().unwrap_or(Location::caller());
    let violation = match obligation_named_in(text) {
        Some(obligation) => Violation::at(location, obligation, &text),
        None => Violation::at(location, "no_panic", &failure),
    };
    sequence::run(&violation, Some(earlier_hook))
}

/// The obligation, if `text` starts like the panic of a failed check.
pub fn obligation_named_in(text: &str) -> Option<&str> {
    let mut prefixes = [FAILED_CONST_CHECK, HEADLINE.0].into_iter();
    let rest = prefixes.find_map(|prefix| text.strip_prefix(prefix))?;
    Some(rest.split_once(HEADLINE.1)?.0)
}

pub fn describe(payload: &(dyn Any + Send)) -> &str {
    let literal = payload.downcast_ref::<&str>().copied();
    let text = literal.or_else(|| Some(payload.downcast_ref::<String>()?));
    text.unwrap_or("(no message)")
}

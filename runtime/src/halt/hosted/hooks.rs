//! The safe-state hooks, and the time that they share.

use std::panic::Location;
use std::sync::Once;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::report::Report;
use super::task::Task;
use super::{Violation, panics};

static HOOKS: Mutex<Vec<&'static Hook>> = Mutex::new(Vec::new());

static TIMEOUT_MILLISECONDS: AtomicU32 = AtomicU32::new(5000);

type Job = Box<dyn FnOnce(&Violation<'_>) + Send>;

struct Hook {
    job: Mutex<Option<Job>>,
    registered_at: &'static Location<'static>,
    task: Task,
}

/// Registers a hook that brings the system to a safe state before a halt aborts the process.
///
/// Hooks run in the order of registration, each on a thread of its own. One that panics, hangs or
/// violates an obligation stops neither the later ones nor the abort; see [`set_hook_timeout`].
///
/// The thread that halted keeps its locks, and the program's other threads keep running. With
/// `panic = "abort"` this installs a panic hook, so that the hooks run for a panic too.
///
/// ```
/// # fn close_valve() {}
/// orhalt::on_halt(|_: &orhalt::Violation| close_valve());
/// ```
#[track_caller]
pub fn on_halt(hook: impl FnOnce(&Violation<'_>) + Send + 'static) {
    panics::catch_fatal_panics();
    register(Box::new(hook), Location::caller());
}

fn register(job: Job, registered_at: &'static Location<'static>) {
    let hook = Box::leak(Box::new(Hook {
        job: Mutex::new(Some(job)),
        registered_at,
        task: Task::new(),
    }));
    HOOKS.lock().push(hook);
}

/// An `#[orhalt::halt_handler]`. Any crate may turn the `std` feature on, and the program's way to
/// its safe state must survive that, so it becomes the last hook.
pub struct HaltHandler {
    function: fn(&Violation<'_>) -> !,
    registered_at: &'static Location<'static>,
}

impl HaltHandler {
    #[track_caller]
    pub const fn new(function: fn(&Violation<'_>) -> !) -> Self {
        Self {
            function,
            registered_at: Location::caller(),
        }
    }
}

inventory::collect!(HaltHandler);

/// Makes a `fn(&Violation) -> !` the program's handler.
#[doc(hidden)]
#[macro_export]
macro_rules! __register_halt_handler {
    ($handler:expr) => {
        $crate::__private::inventory::submit!($crate::__private::HaltHandler::new($handler));
    };
}

fn register_handlers() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for handler in inventory::iter::<HaltHandler> {
            register(Box::new(|it| (handler.function)(it)), handler.registered_at);
        }
    });
}

/// Sets how long a halt waits for all the [hooks](on_halt) together. The default is five seconds.
///
/// Each hook has an equal share of the time that is left. When it overruns that, it keeps running,
/// and the next one starts beside it.
pub fn set_hook_timeout(timeout: Duration) {
    let milliseconds = timeout.as_nanos().div_ceil(1_000_000);
    TIMEOUT_MILLISECONDS.store(
        milliseconds.try_into().unwrap_or(u32::MAX),
        Ordering::Relaxed,
    );
}

pub fn timeout() -> Duration {
    Duration::from_millis(TIMEOUT_MILLISECONDS.load(Ordering::Relaxed).into())
}

/// Runs the hooks that have not run yet, and describes each one that failed.
pub fn run(report: &'static Report<'static>) -> Vec<String> {
    let end = Instant::now() + timeout();
    register_handlers();
    // A hook may register another, so none runs under the lock.
    let hooks = HOOKS.lock().clone();
    for (index, hook) in hooks.iter().enumerate() {
        let job = hook.job.lock().take();
        if let Some(job) = job {
            hook.task.start(|| {
                report.as_violation(job);
                Ok(())
            });
        }
        let now = Instant::now();
        let sharers = u32::try_from(hooks.len() - index).unwrap_or(u32::MAX);
        let share = end.saturating_duration_since(now) / sharers;
        hook.task.wait(now + share);
    }
    let failures = hooks.iter().filter_map(|hook| {
        hook.task.wait(end);
        let (file, line) = (hook.registered_at.file(), hook.registered_at.line());
        Some(format!(
            "the hook at {file}:{line} {}",
            hook.task.failure()?
        ))
    });
    failures.collect()
}

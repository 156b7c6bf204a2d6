//! The steps of a halt, from the first violation to the abort.
//!
//! The thread that halts prints the message and values, which may not leave it. A new thread, the
//! supervisor, starts every other task and waits a limited time for each. It runs none of the
//! user's code and does no I/O, so it always reaches the abort.
//!
//! When no thread can be started, the halting thread supervises and runs the tasks itself, and an
//! alarm signal limits the time.

use std::cell::Cell;
use std::fmt::{self, Display, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};
use std::{mem, process, thread};

use super::report::{Draft, Heading, INCOMPLETE, Report};
use super::task::{self, Task};
use super::{Violation, hooks, panics, record, system};
use crate::halt::violation::OneLine;

/// For the message and values to be printed.
const PRINTING_TIME: Duration = Duration::from_secs(1);
/// How long output may hold up the hooks.
const HEAD_START: Duration = Duration::from_millis(250);
/// For output that is still unfinished after the hooks, and for the epilogue.
const CLOSING_TIME: Duration = Duration::from_secs(2);
/// For the lines that tell of failed hooks.
const NOTING_TIME: Duration = Duration::from_millis(750);
/// The alarm leaves room for all of these, beside the hooks' own time.
const ALARM_MARGIN: Duration = Duration::from_secs(5);

static IS_UNDER_WAY: AtomicBool = AtomicBool::new(false);
static IS_REPORTED: AtomicBool = AtomicBool::new(false);
static HAS_EPILOGUE: AtomicBool = AtomicBool::new(false);

static HEADING: OnceLock<Heading<'static>> = OnceLock::new();
static DRAFT: Draft = Draft::new();
static REPORT: OnceLock<Report<'static>> = OnceLock::new();
static HOOKS_HAVE_RUN: Once = Once::new();

static PRINTING: Task = Task::new();
static REPORTING: Task = Task::new();
static RECORDING: Task = Task::new();
static EPILOGUE: Task = Task::new();
static NOTING: Task = Task::new();

thread_local! {
    static IS_SUPERVISOR: Cell<bool> = const { Cell::new(false) };
}

/// Halts. The `epilogue` runs on this thread, after the hooks.
pub fn run(violation: &Violation<'_>, epilogue: Option<&dyn Fn()>) -> ! {
    let _guard = AbortOnUnwind;
    if IS_UNDER_WAY.swap(true, Ordering::Relaxed) {
        interrupt(&format_args!("violated \"{}\"", violation.obligation));
    }
    // SAFETY: this function never returns, and its guard stops unwinding, so what it has borrowed
    // stays borrowed until the process ends.
    let heading =
        unsafe { mem::transmute::<Heading<'_>, Heading<'static>>(Heading::of(violation)) };
    HEADING.get_or_init(|| heading);
    HAS_EPILOGUE.store(epilogue.is_some(), Ordering::Relaxed);
    IS_SUPERVISOR.set(true);

    // Nothing has allocated so far: the violation may be inside the allocator, under its lock.
    system::survive_failed_writes();
    system::intercept_exit(exited);
    let limit = hooks::timeout() + ALARM_MARGIN;
    if system::is_alarm_unused() {
        system::set_alarm(limit, alarmed);
    }
    if task::spawn(move || supervise()) {
        IS_SUPERVISOR.set(false);
    } else {
        system::set_alarm(limit, alarmed);
        system::unblock_alarm();
        HAS_EPILOGUE.store(false, Ordering::Relaxed);
    }

    PRINTING.run(|| {
        panics::catch_fatal_panics();
        DRAFT.fill(violation);
        Ok(())
    });
    if IS_SUPERVISOR.get() {
        supervise();
    }
    if let Some(epilogue) = epilogue {
        HOOKS_HAVE_RUN.wait();
        EPILOGUE.run(|| {
            epilogue();
            Ok(())
        });
    }
    sleep_until_the_abort()
}

/// Stops this thread, which has failed while a halt is under way.
pub fn interrupt(failure: &dyn Display) -> ! {
    let was_in_task = task::abandon_current(failure);
    match (IS_SUPERVISOR.get(), was_in_task) {
        (true, true) => supervise(),
        (true, false) => abort(),
        (false, _) => sleep_until_the_abort(),
    }
}

pub fn is_under_way() -> bool {
    IS_UNDER_WAY.load(Ordering::Relaxed)
}

pub fn is_in_epilogue() -> bool {
    EPILOGUE.is_current()
}

/// Each task starts only once, so a second call carries on where the first was interrupted.
fn supervise() -> ! {
    let _guard = AbortOnUnwind;
    IS_SUPERVISOR.set(true);
    PRINTING.wait(Instant::now() + PRINTING_TIME);
    let report = REPORT.get_or_init(|| DRAFT.report(*HEADING.wait()));

    // Output goes first, since a hook may cut the power.
    REPORTING.start(|| {
        let text = report.text() + "\n";
        IS_REPORTED.store(true, Ordering::Relaxed);
        write_error(&text)
    });
    let mut outputs = vec![&REPORTING];
    let record = record::file();
    if let Some(file) = record.clone() {
        RECORDING
            .start(move || record::append(&file, report).map_err(|it| format!("failed: {it}")));
        outputs.push(&RECORDING);
    }
    wait_for_all(&outputs, HEAD_START);

    let mut failures = hooks::run(report);
    HOOKS_HAVE_RUN.call_once(|| {});

    if HAS_EPILOGUE.load(Ordering::Relaxed) {
        outputs.push(&EPILOGUE);
    }
    wait_for_all(&outputs, CLOSING_TIME);
    let record_failure = record.and_then(|_| RECORDING.failure());
    failures.extend(record_failure.map(|it| format!("writing the record {it}")));
    note(&failures);
    abort()
}

fn wait_for_all(tasks: &[&Task], limit: Duration) {
    let until = Instant::now() + limit;
    for task in tasks {
        task.wait(until);
    }
}

fn note(failures: &[String]) {
    if !failures.is_empty() && REPORTING.failure().is_none() {
        let lines = failures.iter();
        let text: String = lines
            .map(|it| format!("orhalt: {}\n", OneLine(it)))
            .collect();
        NOTING.start(move || write_error(&text));
        NOTING.wait(Instant::now() + NOTING_TIME);
    }
}

fn write_error(text: &str) -> Result<(), String> {
    // A thread of its own may wait for as long as the process lasts.
    let patience = IS_SUPERVISOR.get().then_some(HEAD_START);
    system::write_error(text.as_bytes(), patience).map_err(|it| it.to_string())
}

/// Ends the process, with at least the heading reported. It takes no lock and does not allocate.
fn abort() -> ! {
    // Without `poll` this write could block, with nothing left to end it.
    if cfg!(unix)
        && !IS_REPORTED.swap(true, Ordering::Relaxed)
        && let Some(heading) = HEADING.get()
    {
        let _ = writeln!(Unbuffered, "{}", heading.with(&INCOMPLETE));
    }
    process::abort()
}

fn sleep_until_the_abort() -> ! {
    loop {
        thread::sleep(Duration::from_secs(3600));
    }
}

/// Keeps a `main` that returns, or a call of `exit`, from ending the process as if all were well.
extern "C" fn exited() {
    // Each registration stops one thread.
    system::intercept_exit(exited);
    interrupt(&"called `exit`")
}

extern "C" fn alarmed(_signal: std::ffi::c_int) {
    abort()
}

struct Unbuffered;

impl Write for Unbuffered {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        system::write_error(text.as_bytes(), Some(HEAD_START)).map_err(|_| fmt::Error)
    }
}

struct AbortOnUnwind;

impl Drop for AbortOnUnwind {
    fn drop(&mut self) {
        abort();
    }
}

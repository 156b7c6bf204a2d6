//! The process in which Z3 runs.
//!
//! Z3 keeps options, name counters and seeds for the life of a process, so each script gets a
//! process of its own. On Unix that is a fork of a worker in which Z3 is set up already.
//!
//! Nothing is sent to a worker while it solves. Its standard input therefore yields only when the
//! parent has closed it or died, and then every process that shares it ends.

use std::process::ExitCode;
use std::time::Duration;
use std::{env, io, thread};

use super::engine::Engine;
use super::protocol::{self, Reply, Request};

/// The sole argument with which a worker is started.
pub const ARGUMENT: &str = "--orhalt-solver-worker";

/// Whether a worker takes another script after an answer.
pub const IS_REUSABLE: bool = cfg!(unix);

/// The status with which Z3 ends the process on some failed allocations.
#[cfg(unix)]
const Z3_OUT_OF_MEMORY: i32 = 101;

/// Does the work of a solver's worker, if this process was started as one.
///
/// It must be called before any thread is started.
pub fn worker_main() -> Option<ExitCode> {
    if !env::args_os().skip(1).eq([ARGUMENT]) {
        return None;
    }
    let engine = Engine::new();
    loop {
        let Ok(request) = protocol::receive(&mut io::stdin().lock()) else {
            return Some(ExitCode::SUCCESS);
        };
        if let Err(reply) = solve_in_isolation(&engine, &request) {
            reply_and_exit(&reply);
        }
    }
}

/// An error is the reply that the script's process could not send itself.
#[cfg(unix)]
fn solve_in_isolation(engine: &Engine, request: &Request) -> Result<(), Reply> {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;

    let last_error = || Reply::Crashed(io::Error::last_os_error().to_string());
    // SAFETY: the worker has one thread, so its copy inherits no lock that another one holds.
    let child = match unsafe { libc::fork() } {
        -1 => return Err(last_error()),
        0 => solve(engine, request),
        child => child,
    };
    let mut status = 0;
    // SAFETY: `status` is valid for writing.
    while unsafe { libc::waitpid(child, &mut status, 0) } == -1 {
        if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return Err(last_error());
        }
    }
    let status = ExitStatus::from_raw(status);
    match status.code() {
        Some(0) => Ok(()),
        Some(Z3_OUT_OF_MEMORY) => Err(Reply::OutOfMemory),
        _ => Err(Reply::Crashed(status.to_string())),
    }
}

#[cfg(not(unix))]
fn solve_in_isolation(engine: &Engine, request: &Request) -> Result<(), Reply> {
    solve(engine, request)
}

/// Answers one script and ends the process, unless the time or the parent is gone first.
fn solve(engine: &Engine, request: &Request) -> ! {
    let time_limit = request.time_limit;
    let watched = thread::Builder::new().spawn(move || {
        wait_for_input(time_limit);
        reply_and_exit(&Reply::OutOfTime)
    });
    match watched {
        Ok(_) => reply_and_exit(&engine.answer(request)),
        Err(error) => reply_and_exit(&Reply::Crashed(error.to_string())),
    }
}

/// Returns when standard input yields or the time is up. It must not consume anything: once the
/// answer is out, the next request may arrive before this process has ended.
#[cfg(unix)]
fn wait_for_input(time_limit: Duration) {
    let mut input = libc::pollfd {
        fd: libc::STDIN_FILENO,
        events: libc::POLLIN,
        revents: 0,
    };
    let milliseconds = time_limit.as_millis().try_into().unwrap_or(i32::MAX);
    // SAFETY: `input` is one valid `pollfd`.
    while unsafe { libc::poll(&mut input, 1, milliseconds) } == -1
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
}

#[cfg(not(unix))]
fn wait_for_input(time_limit: Duration) {
    let (sender, receiver) = std::sync::mpsc::channel();
    thread::spawn(move || sender.send(io::stdin().read_line(&mut String::new())));
    let _ = receiver.recv_timeout(time_limit);
}

fn reply_and_exit(reply: &Reply) -> ! {
    // The lock is held to the end, so that there is only ever one reply. If it cannot be sent, the
    // parent is gone.
    let mut output = io::stdout().lock();
    let _ = protocol::send(&mut output, reply);
    // SAFETY: `_exit` has no preconditions. It skips Z3's destructors, which are slow, and unsound
    // while another thread is solving.
    #[cfg(unix)]
    unsafe {
        libc::_exit(0)
    }
    #[cfg(not(unix))]
    std::process::exit(0)
}

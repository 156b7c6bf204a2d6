//! The process in which Z3 runs, or from which an outside solver is started.
//!
//! Z3 keeps options, name counters and seeds for the life of a process, so each script gets a
//! process of its own. On Unix that is a fork of a worker in which Z3 is set up already.
//!
//! Nothing is sent to a worker while it solves. Its standard input therefore yields only when the
//! parent has closed it or died, and then every process that shares it ends.
//!
//! A script's process leads a process group. It can so end an outside solver with all that this has
//! started, and no Ctrl-C reaches a solver, which would take it as a reason to answer `unknown`.

use std::process::ExitCode;
use std::time::Duration;
use std::{env, io, thread};

use super::engine::Engine;
use super::launch::launch;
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
        0 => {
            // SAFETY: `setpgid` has no preconditions.
            unsafe { libc::setpgid(0, 0) };
            solve(engine, request)
        }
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
    if !status.success() && request.outside.is_some() {
        // SAFETY: `kill` has no preconditions. The group's id is not reused while it has a member.
        unsafe { libc::kill(-child, libc::SIGKILL) };
    }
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
    let (time_limit, is_outside) = (request.time_limit, request.outside.is_some());
    let watched = thread::Builder::new().spawn(move || {
        wait_for_input(time_limit);
        let _output = reply(&Reply::OutOfTime);
        if is_outside {
            end_process_group();
        }
        exit()
    });
    reply_and_exit(&match (watched, &request.outside) {
        (Err(error), _) => Reply::Crashed(error.to_string()),
        (Ok(_), Some(invocation)) => launch(invocation, request),
        (Ok(_), None) => engine.answer(request),
    })
}

/// Ends this process and all that it started, if it leads a group.
fn end_process_group() {
    // SAFETY: neither call has preconditions.
    #[cfg(unix)]
    unsafe {
        libc::kill(-libc::getpid(), libc::SIGKILL);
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

/// The lock must be held to the end, so that there is only ever one reply.
fn reply(message: &Reply) -> io::StdoutLock<'static> {
    let mut output = io::stdout().lock();
    // If it cannot be sent, the parent is gone.
    let _ = protocol::send(&mut output, message);
    output
}

fn reply_and_exit(message: &Reply) -> ! {
    let _output = reply(message);
    exit()
}

fn exit() -> ! {
    // SAFETY: `_exit` has no preconditions. It skips Z3's destructors, which are slow, and unsound
    // while another thread is solving.
    #[cfg(unix)]
    unsafe {
        libc::_exit(0)
    }
    #[cfg(not(unix))]
    std::process::exit(0)
}

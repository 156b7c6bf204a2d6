//! What a halt needs of Unix. None of it allocates or takes a lock of std's.

use std::ffi::c_int;
use std::io::{self, ErrorKind};
use std::time::Duration;
use std::{mem, ptr};

/// On Linux, a pipe that `poll` calls writable takes this much at once and unmixed.
const PIPE_BUFFER: usize = 4096;

/// Writes to standard error, past std's lock, which a stuck thread may hold.
///
/// It gives up when the stream takes nothing for as long as `patience`.
pub fn write_error(mut bytes: &[u8], patience: Option<Duration>) -> io::Result<()> {
    while !bytes.is_empty() {
        let chunk = &bytes[..bytes.len().min(PIPE_BUFFER)];
        match wait_until_writable(patience).and_then(|()| write(chunk)) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(written) => bytes = &bytes[written..],
            Err(error) => match error.kind() {
                ErrorKind::Interrupted | ErrorKind::WouldBlock => {}
                _ => return Err(error),
            },
        }
    }
    Ok(())
}

fn wait_until_writable(patience: Option<Duration>) -> io::Result<()> {
    let mut stream = libc::pollfd {
        fd: libc::STDERR_FILENO,
        events: libc::POLLOUT,
        revents: 0,
    };
    let timeout = patience.map_or(-1, |it| it.as_millis().try_into().unwrap_or(c_int::MAX));
    // SAFETY: the pointer is to one `pollfd`.
    match unsafe { libc::poll(&mut stream, 1, timeout) } {
        0 => Err(ErrorKind::TimedOut.into()),
        -1 if io::Error::last_os_error().kind() == ErrorKind::Interrupted => {
            Err(ErrorKind::Interrupted.into())
        }
        // Whatever else is wrong, the write may still work, or will say why not.
        _ => Ok(()),
    }
}

fn write(bytes: &[u8]) -> io::Result<usize> {
    // SAFETY: the pointer and length are those of a slice.
    let written = unsafe { libc::write(libc::STDERR_FILENO, bytes.as_ptr().cast(), bytes.len()) };
    usize::try_from(written).map_err(|_| io::Error::last_os_error())
}

/// Ignores the signals by which a write would kill or suspend the process before its hooks: for a
/// broken pipe, a limit on file size, and a background job's terminal.
pub fn survive_failed_writes() {
    for signal in [libc::SIGPIPE, libc::SIGXFSZ, libc::SIGTTOU] {
        // SAFETY: ignoring a signal runs no code.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

/// Makes the next thread that calls `exit` run `handler` first.
pub fn intercept_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a safe function.
    unsafe { libc::atexit(handler) };
}

/// Whether the program leaves `SIGALRM` alone. Taking over one that ticks would abort too early.
pub fn is_alarm_unused() -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut current: libc::sigaction = mem::zeroed();
        libc::sigaction(libc::SIGALRM, ptr::null(), &mut current);
        current.sa_sigaction == libc::SIG_DFL
    }
}

/// Runs `handler` after `delay`. It must be fit to run in a signal's context.
pub fn set_alarm(delay: Duration, handler: extern "C" fn(c_int)) {
    let seconds = delay.as_millis().div_ceil(1000);
    // SAFETY: the handler has the signature of one.
    unsafe {
        libc::alarm(seconds.try_into().unwrap_or(u32::MAX));
        libc::signal(libc::SIGALRM, handler as libc::sighandler_t);
    }
}

/// Lets this thread receive the alarm, in a program that blocks signals.
pub fn unblock_alarm() {
    // SAFETY: the set is initialised before it is read.
    unsafe {
        let mut signals = mem::zeroed();
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGALRM);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &signals, ptr::null_mut());
    }
}

//! Stands in for `system` where there is no Unix: no signals, and no way to hold back an exit.

use std::ffi::c_int;
use std::io::{self, Write};
use std::time::Duration;

/// Writes past std's lock, which a stuck thread may hold.
#[cfg(windows)]
pub fn write_error(bytes: &[u8], _patience: Option<Duration>) -> io::Result<()> {
    use std::os::windows::io::AsHandle;

    std::fs::File::from(io::stderr().as_handle().try_clone_to_owned()?).write_all(bytes)
}

#[cfg(not(windows))]
pub fn write_error(bytes: &[u8], _patience: Option<Duration>) -> io::Result<()> {
    io::stderr().write_all(bytes)
}

pub fn survive_failed_writes() {}

pub fn intercept_exit(_handler: extern "C" fn()) {}

pub fn is_alarm_unused() -> bool {
    false
}

pub fn set_alarm(_delay: Duration, _handler: extern "C" fn(c_int)) {}

pub fn unblock_alarm() {}

//! Whatever goes wrong during a halt, the hooks run and the process aborts.
//!
//! Each test watches a child process. Where the order of two threads matters they signal each
//! other, and no test measures time.

#![cfg(unix)]

mod builds;
mod child;
mod deadline;
mod freestanding;
mod handler;
mod hooks;
mod monitors;
mod package;
mod panics;
mod record;
mod report;
mod scarcity;
#[path = "../shared/mod.rs"]
mod shared;
mod standard_error;
mod threads;
mod values;

//! What a halt does before the process aborts.
//!
//! It may come from any thread, while the main one is stuck or still running. Each job is a hook of
//! its own, so that one that hangs does not keep the next from starting.

use std::io;

use orhalt::{Violation, on_halt};
use tokeneer::audit::AuditLog;
use tokeneer::disk::LogDirectory;
use tokeneer::link::SafeState;
use tokeneer::station::{Event, Kind, Severity, Time};

use super::print::tell;
use super::shared::{LatestTime, SharedLog};

/// Locks the latch and sounds the siren. Register it first.
pub fn secure_the_door(safe_state: SafeState) {
    on_halt(move |_| engage(&safe_state));
}

pub fn engage(safe_state: &SafeState) {
    report("lock the door", safe_state.engage());
}

/// Flushes the audit log, and then ends it with an entry for the halt.
pub fn close_the_log(directory: LogDirectory, log: SharedLog, time: LatestTime) {
    on_halt(move |_| report("flush the audit log", directory.flush()));
    on_halt(move |violation| report("log the halt", log_halt(violation, &log, time.get())));
}

/// The controller's count of entries is out of reach, and may be what is wrong. So the files are
/// taken from it and counted afresh, and the entry goes in by the same rules as any other.
fn log_halt(violation: &Violation<'_>, log: &SharedLog, time: Time) -> io::Result<()> {
    let Some(files) = log.take_files() else {
        return Ok(());
    };
    // The siren is on already, so no size needs to raise the audit alarm.
    let mut log = AuditLog::open(Box::new(files), u32::MAX)?;
    let text = format!("halted: {} was violated", violation.obligation());
    let event = Event {
        severity: Severity::Critical,
        ..Event::new(Kind::SystemFault, None, &text)
    };
    log.record(time, vec![event]);
    (log.fault()).map_or(Ok(()), |cause| Err(io::Error::other(cause)))
}

fn report(job: &str, outcome: io::Result<()>) {
    if let Err(error) = outcome {
        tell(&format!("cannot {job}: {error}"));
    }
}

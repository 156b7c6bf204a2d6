//! R2: the alarm sounds whenever the door is insecure.

use std::time::Duration;

use orhalt::spec::implies;
use orhalt::{checks, defines};

use crate::controller::Controller;
use crate::station::{Door, Latch, Mode, Outputs, Position, Sensors, Station, Stop, Time};

/// How late the devices may be, in real time, before the program halts.
const GRACE: Duration = Duration::from_secs(5);

pub fn is_locked(station: &Station) -> bool {
    station.now >= station.door.latch_timeout
}

/// Whether the latch comes unlocked, or is kept unlocked for longer.
pub fn unlocks(old: &Station, new: &Station) -> bool {
    !is_locked(new) && (is_locked(old) || new.door.latch_timeout > old.door.latch_timeout)
}

/// If the latch is locked, the door is open and the alarm's timeout has come, the siren sounds.
#[defines("R2")]
fn r2(old_self: &Station, result: &Outputs) -> bool {
    let is_insecure = result.latch == Latch::Locked
        && old_self.door.position == Position::Open
        && old_self.now >= old_self.door.alarm_timeout;
    implies(is_insecure, result.siren)
}

/// The latch is locked exactly when its timeout has come.
#[checks("latch_logic")]
fn latch_logic(old_self: &Station, result: &Outputs) -> bool {
    (result.latch == Latch::Locked) == is_locked(old_self)
}

/// The door's alarm is on exactly when the door is open and both timeouts have come.
#[checks("alarm_logic")]
fn alarm_logic(old_self: &Station, result: &Outputs) -> bool {
    let door = &old_self.door;
    let is_late = is_locked(old_self) && old_self.now >= door.alarm_timeout;
    result.door_alarm == (door.position == Position::Open && is_late)
}

/// The siren sounds for the door's alarm, the audit alarm, or a fault of the door.
#[checks("siren_logic")]
fn siren_logic(old_self: &Station, audit_alarm: bool, result: &Outputs) -> bool {
    let is_faulty = old_self.mode == Mode::Stopped(Stop::DoorFault);
    result.siren == (result.door_alarm || audit_alarm || is_faulty)
}

/// The timeouts change only by an unlock, which sets them as configured, or by a lock, which sets
/// both to now.
#[checks("timeouts_as_specified")]
fn timeouts_as_specified(old_self: &Station, new_self: &Station) -> bool {
    let timeouts = |it: &Station| (it.door.latch_timeout.0, it.door.alarm_timeout.0);
    let (now, config) = (old_self.now.0, &old_self.config);
    let relock = now.saturating_add(config.latch_unlock.0.into());
    let unlocked = (relock, relock.saturating_add(config.alarm_silent.0.into()));
    [timeouts(old_self), unlocked, (now, now)].contains(&timeouts(new_self))
}

/// After a poll the station has what the sensors say, and the later of its time and the clock's.
#[checks("door_is_sensed")]
fn door_is_sensed(old_self: &Station, new_self: &Station, now: Time, sensors: &Sensors) -> bool {
    new_self.sensors == *sensors
        && new_self.door.position == sensors.door
        && new_self.now == now.max(old_self.now)
}

/// Between polls, the time and what was sensed stay the same.
#[defines("sensors_kept")]
fn sensors_kept(old_self: &Station, new_self: &Station) -> bool {
    new_self.sensors == old_self.sensors
        && new_self.door.position == old_self.door.position
        && new_self.now == old_self.now
}

/// A station that fails is locked, and has stopped.
#[checks("stops_locked")]
fn stops_locked(new_self: &Station, stop: Stop) -> bool {
    is_locked(new_self) && new_self.mode == Mode::Stopped(stop)
}

/// In real time, an unlock is followed by a locked latch, with the door closed or the siren
/// sounding, within the unlock duration, the silent duration and five seconds. A door that is forced
/// has had no unlock, and sounds the siren in the cycle that finds it open.
#[checks("secure_in_time")]
fn secure_in_time(
    #[req_var("self", snapshot = |it: &Controller| it.station.door.clone())] door: &Door,
    new_self: &Controller,
) -> bool {
    let (station, deadline) = (&new_self.station, &new_self.deadline);
    let is_closed = station.door.position == Position::Closed;
    let is_secure = |it: Outputs| it.latch == Latch::Locked && (is_closed || it.siren);
    let has_changed = station.door != *door;
    // An unlock that lasts no time still puts the alarm off.
    if has_changed && station.now < station.door.alarm_timeout {
        let config = &station.config;
        let tenths = u64::from(config.latch_unlock.0) + u64::from(config.alarm_silent.0);
        deadline.arm(Duration::from_millis(100 * tenths) + GRACE);
        return true;
    }
    if is_locked(station) && new_self.driven.is_some_and(is_secure) {
        deadline.cancel();
    }
    // The devices have yet to hear of what this call did to the door.
    let is_overdue = !is_closed && station.now >= door.alarm_timeout && !has_changed;
    implies(is_overdue, new_self.driven.is_none_or(|it| it.siren))
}

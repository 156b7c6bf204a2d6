//! The values that a security officer can set.

use orhalt::satisfies;
use serde::{Deserialize, Serialize};

use super::{Class, Period, Tenths, Time};

/// A configuration as it is written, before it is validated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub alarm_silent_seconds: u32,
    pub latch_unlock_seconds: u32,
    pub token_removal_seconds: u32,
    pub finger_wait_seconds: u32,
    pub enclave_clearance: Class,
    pub working_start: String,
    pub working_end: String,
    pub max_auth_duration: String,
    pub policy: Policy,
    pub minimum_entry_class: Class,
    pub minimum_preserved_log_kib: u32,
    pub log_alarm_threshold_kib: u32,
    pub system_far: u32,
}

/// When people may enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Policy {
    AllHours,
    WorkingHours,
}

/// A valid configuration.
#[satisfies("config_in_range")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub(crate) alarm_silent: Tenths,
    pub(crate) latch_unlock: Tenths,
    pub(crate) token_removal: Tenths,
    pub(crate) finger_wait: Tenths,
    pub(crate) enclave_clearance: Class,
    pub(crate) working_start: Tenths,
    pub(crate) working_end: Tenths,
    pub(crate) max_auth_duration: Tenths,
    pub(crate) policy: Policy,
    pub(crate) minimum_entry_class: Class,
    /// In entries. The log's capacity is above any size that can be asked for, so the minimum
    /// preserved size only bounds this.
    pub(crate) log_alarm_threshold: u32,
    pub(crate) system_far: u32,
}

const MINUTE: u32 = 60 * 10;
/// An entry counts as 256 bytes.
const ENTRIES_PER_KIB: u32 = 4;

impl Default for Config {
    #[satisfies("no_panic")]
    fn default() -> Self {
        Self {
            alarm_silent: Tenths(10),
            latch_unlock: Tenths(150),
            token_removal: Tenths(100),
            finger_wait: Tenths(100),
            enclave_clearance: Class::Unmarked,
            working_start: Tenths(6 * MINUTE),
            working_end: Tenths(0),
            max_auth_duration: Tenths(120 * MINUTE),
            policy: Policy::AllHours,
            minimum_entry_class: Class::Unmarked,
            log_alarm_threshold: 25 * ENTRIES_PER_KIB,
            system_far: 1000,
        }
    }
}

impl Config {
    /// The error names the first value that is refused.
    #[satisfies("no_panic")]
    pub fn new(settings: &Settings) -> Result<Self, &'static str> {
        if settings.minimum_preserved_log_kib > 4096 {
            return Err("minimum_preserved_log_kib is above 4096");
        }
        if settings.log_alarm_threshold_kib > settings.minimum_preserved_log_kib {
            return Err("log_alarm_threshold_kib is above minimum_preserved_log_kib");
        }
        if settings.minimum_entry_class > settings.enclave_clearance {
            return Err("minimum_entry_class is above enclave_clearance");
        }
        if settings.system_far > i32::MAX as u32 {
            return Err("system_far is above 2147483647");
        }
        Ok(Self {
            alarm_silent: duration(settings.alarm_silent_seconds)
                .ok_or("alarm_silent_seconds is above 200")?,
            latch_unlock: duration(settings.latch_unlock_seconds)
                .ok_or("latch_unlock_seconds is above 200")?,
            token_removal: duration(settings.token_removal_seconds)
                .ok_or("token_removal_seconds is above 200")?,
            finger_wait: duration(settings.finger_wait_seconds)
                .ok_or("finger_wait_seconds is above 200")?,
            enclave_clearance: settings.enclave_clearance,
            working_start: hours_and_minutes(&settings.working_start)
                .ok_or("working_start is not HH:MM, from 00:00 to 23:59")?,
            working_end: hours_and_minutes(&settings.working_end)
                .ok_or("working_end is not HH:MM, from 00:00 to 23:59")?,
            max_auth_duration: hours_and_minutes(&settings.max_auth_duration)
                .ok_or("max_auth_duration is not HH:MM, from 00:00 to 23:59")?,
            policy: settings.policy,
            minimum_entry_class: settings.minimum_entry_class,
            log_alarm_threshold: settings.log_alarm_threshold_kib * ENTRIES_PER_KIB,
            system_far: settings.system_far,
        })
    }

    #[satisfies("no_panic")]
    pub(super) fn allows_entry(&self, class: Class, now: Time) -> bool {
        let is_open = match self.policy {
            Policy::AllHours => true,
            Policy::WorkingHours => (self.working_start..=self.working_end).contains(&now.of_day()),
        };
        is_open && class >= self.minimum_entry_class
    }

    /// How long an authorisation lasts that is issued now.
    #[satisfies("no_panic")]
    pub(super) fn authorisation_period(&self, now: Time) -> Period {
        match self.policy {
            Policy::AllHours => Period::lasting(now, self.max_auth_duration),
            Policy::WorkingHours => Period {
                not_before: now.midnight().after(self.working_start),
                not_after: now.midnight().after(self.working_end),
            },
        }
    }
}

#[satisfies("no_panic")]
fn duration(seconds: u32) -> Option<Tenths> {
    (seconds <= 200).then(|| Tenths(seconds * 10))
}

#[satisfies("no_panic")]
fn hours_and_minutes(text: &str) -> Option<Tenths> {
    let (hours, minutes) = text.split_once(':')?;
    let (hours, minutes) = (two_digits(hours)?, two_digits(minutes)?);
    (hours < 24 && minutes < 60).then(|| Tenths((hours * 60 + minutes) * MINUTE))
}

#[satisfies("no_panic")]
fn two_digits(text: &str) -> Option<u32> {
    if text.len() != 2 || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    text.parse().ok()
}

//! The door, its latch and its alarm.

use orhalt::satisfies;
use serde::{Deserialize, Serialize};

use super::{Config, Time};

/// What the door's sensor says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Position {
    #[default]
    Closed,
    Open,
}

/// What the latch is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Latch {
    Locked,
    Unlocked,
}

/// Both timeouts start at time zero, so a door that is forced alarms at once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Door {
    pub(crate) position: Position,
    pub(crate) latch_timeout: Time,
    pub(crate) alarm_timeout: Time,
}

impl Door {
    #[satisfies("latch_as_tabled", "no_panic")]
    pub fn latch(&self, now: Time) -> Latch {
        match now >= self.latch_timeout {
            true => Latch::Locked,
            false => Latch::Unlocked,
        }
    }

    #[satisfies("alarm_as_tabled", "no_panic")]
    pub fn is_alarming(&self, now: Time) -> bool {
        self.position == Position::Open
            && self.latch(now) == Latch::Locked
            && now >= self.alarm_timeout
    }

    #[satisfies("no_panic")]
    pub fn unlock(&mut self, now: Time, config: &Config) {
        self.latch_timeout = now.after(config.latch_unlock);
        self.alarm_timeout = self.latch_timeout.after(config.alarm_silent);
    }

    #[satisfies("no_panic")]
    pub fn lock(&mut self, now: Time) {
        self.latch_timeout = now;
        self.alarm_timeout = now;
    }
}

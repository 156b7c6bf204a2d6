//! Time, in tenths of a second. Days are those of UTC.

use orhalt::satisfies;
use serde::{Deserialize, Serialize};

/// A moment, in tenths of a second since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub u64);

/// A length of time, or a time of day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tenths(pub u32);

/// The moments from `not_before` to `not_after`, both included. It may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Period {
    pub not_before: Time,
    pub not_after: Time,
}

const DAY: u64 = 24 * 60 * 60 * 10;

impl Time {
    #[satisfies("no_panic")]
    pub fn after(self, delay: Tenths) -> Self {
        Self(self.0.saturating_add(delay.0.into()))
    }

    #[satisfies("no_panic")]
    pub fn of_day(self) -> Tenths {
        Tenths((self.0 % DAY) as u32)
    }

    #[satisfies("no_panic")]
    pub fn midnight(self) -> Self {
        Self(self.0 - self.0 % DAY)
    }
}

impl Period {
    const EMPTY: Self = Self {
        not_before: Time(1),
        not_after: Time(0),
    };

    #[satisfies("no_panic")]
    pub fn lasting(start: Time, length: Tenths) -> Self {
        match length.0.checked_sub(1) {
            Some(last) => Self {
                not_before: start,
                not_after: start.after(Tenths(last)),
            },
            None => Self::EMPTY,
        }
    }

    #[satisfies("no_panic")]
    pub fn contains(&self, time: Time) -> bool {
        self.not_before <= time && time <= self.not_after
    }
}

//! A safety injection controller, written by hand. `injection.machine` is its specification.
//!
//! `tables` and `tests/generated.rs` are generated from that, by way of `injection.mapping.toml`.

mod tables;

use orhalt::{requires, satisfies};

/// The pressures at which injection ends, and above which it cannot be blocked.
const LOW: u16 = 900;
const PERMIT: u16 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sensors {
    pub water: u16,
    pub block: bool,
    pub reset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pressure {
    TooLow,
    Permitted,
    High,
}

#[satisfies("pressure_is_current")]
#[derive(Clone, Debug)]
pub struct Controller {
    sensed: Sensors,
    pressure: Pressure,
    is_blocked: bool,
}

impl Controller {
    #[satisfies("starts_as_tabled", "no_panic")]
    pub fn at_power_on() -> Self {
        Self {
            sensed: Sensors {
                water: 14,
                block: false,
                reset: true,
            },
            pressure: Pressure::TooLow,
            is_blocked: false,
        }
    }

    /// Takes in the sensors after one of them has changed.
    #[requires("one_sensor_changes")]
    #[satisfies("steps_as_tabled", "no_panic")]
    pub fn sense(&mut self, now: Sensors) {
        let before = std::mem::replace(&mut self.sensed, now);
        let was_high = self.pressure == Pressure::High;
        self.pressure = Pressure::of(now.water);
        if was_high != (self.pressure == Pressure::High) {
            self.is_blocked = false;
        } else if !was_high && !before.reset {
            let is_pressed = now.block && !before.block;
            self.is_blocked = is_pressed || (self.is_blocked && !now.reset);
        }
    }

    #[satisfies("injects_as_tabled", "no_panic")]
    pub fn is_injecting(&self) -> bool {
        self.pressure == Pressure::TooLow && !self.is_blocked
    }
}

impl Pressure {
    fn of(water: u16) -> Self {
        if water < LOW {
            Self::TooLow
        } else if water < PERMIT {
            Self::Permitted
        } else {
            Self::High
        }
    }
}

//! `Duration`. Clocks are unknown.

use crate::model::{
    Bounded, Wide, add, arbitrary, divide, exact, multiply, panic, remainder, subtract, wide,
};
use crate::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Sub, SubAssign};
use crate::support::number::{fits, is_negative, is_zero, magnitude};
use crate::support::ordered_by_rank;

#[derive(Clone, Copy)]
pub struct Duration {
    secs: u64,
    nanos: Bounded<999_999_999>,
}

fn second() -> Wide {
    wide(1_000_000_000)
}

/// The duration of a number of nanoseconds that is known to be in range.
fn lasting(nanos: Wide) -> Duration {
    Duration {
        secs: exact(divide(nanos, second())),
        nanos: exact(remainder(nanos, second())),
    }
}

fn lasting_if_possible(nanos: Wide) -> Option<Duration> {
    if !is_negative(nanos) && fits::<u64>(divide(nanos, second())) {
        Some(lasting(nanos))
    } else {
        None
    }
}

impl Duration {
    const CONSTRUCTOR: &str = "Duration::new({0}, {1})";

    pub fn ZERO() -> Self {
        Self::from_secs(0)
    }

    pub fn MAX() -> Self {
        Self {
            secs: u64::MAX,
            nanos: exact(wide(999_999_999)),
        }
    }

    pub fn new(secs: u64, nanos: u32) -> Self {
        let secs = add(wide(secs), divide(wide(nanos), second()));
        if !fits::<u64>(secs) {
            panic("overflow in `Duration::new`")
        }
        Self {
            secs: exact(secs),
            nanos: exact(remainder(wide(nanos), second())),
        }
    }

    pub fn from_secs(secs: u64) -> Self {
        Self {
            secs,
            nanos: exact(wide(0)),
        }
    }

    pub fn from_millis(millis: u64) -> Self {
        Self {
            secs: millis / 1000,
            nanos: exact(multiply(wide(millis % 1000), wide(1_000_000))),
        }
    }

    pub fn from_micros(micros: u64) -> Self {
        Self {
            secs: micros / 1_000_000,
            nanos: exact(multiply(wide(micros % 1_000_000), wide(1000))),
        }
    }

    pub fn from_nanos(nanos: u64) -> Self {
        lasting(wide(nanos))
    }

    pub fn is_zero(&self) -> bool {
        is_zero(self.rank())
    }

    pub fn as_secs(&self) -> u64 {
        self.secs
    }

    pub fn subsec_millis(&self) -> u32 {
        self.subsec_nanos() / 1_000_000
    }

    pub fn subsec_micros(&self) -> u32 {
        self.subsec_nanos() / 1000
    }

    pub fn subsec_nanos(&self) -> u32 {
        exact(wide(self.nanos))
    }

    pub fn as_millis(&self) -> u128 {
        exact(add(
            multiply(wide(self.secs), wide(1000)),
            wide(self.subsec_millis()),
        ))
    }

    pub fn as_micros(&self) -> u128 {
        exact(add(
            multiply(wide(self.secs), wide(1_000_000)),
            wide(self.subsec_micros()),
        ))
    }

    pub fn as_nanos(&self) -> u128 {
        exact(self.rank())
    }

    pub fn as_secs_f32(&self) -> f32 {
        arbitrary()
    }

    pub fn as_secs_f64(&self) -> f64 {
        arbitrary()
    }

    pub fn abs_diff(self, other: Self) -> Self {
        lasting(magnitude(subtract(self.rank(), other.rank())))
    }

    pub fn checked_add(self, other: Self) -> Option<Self> {
        lasting_if_possible(add(self.rank(), other.rank()))
    }

    pub fn checked_sub(self, other: Self) -> Option<Self> {
        lasting_if_possible(subtract(self.rank(), other.rank()))
    }

    pub fn checked_mul(self, factor: u32) -> Option<Self> {
        lasting_if_possible(multiply(self.rank(), wide(factor)))
    }

    pub fn checked_div(self, divisor: u32) -> Option<Self> {
        if divisor == 0 {
            None
        } else {
            Some(lasting(divide(self.rank(), wide(divisor))))
        }
    }

    pub fn saturating_add(self, other: Self) -> Self {
        self.checked_add(other).unwrap_or(Self::MAX())
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        self.checked_sub(other).unwrap_or_default()
    }

    pub fn saturating_mul(self, factor: u32) -> Self {
        self.checked_mul(factor).unwrap_or(Self::MAX())
    }

    fn rank(&self) -> Wide {
        add(multiply(wide(self.secs), second()), wide(self.nanos))
    }
}

ordered_by_rank!([] Duration);

impl Default for Duration {
    fn default() -> Self {
        Self::ZERO()
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $assign:ident $assign_method:ident $other:ty, $checked:ident $cause:literal;)*) => {$(
        impl $name<$other> for Duration {
            type Output = Self;

            fn $method(self, other: $other) -> Self {
                match self.$checked(other) {
                    Some(result) => result,
                    None => panic($cause),
                }
            }
        }

        impl $assign<$other> for Duration {
            fn $assign_method(&mut self, other: $other) {
                *self = $name::$method(*self, other);
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign Duration, checked_add "overflow in a sum of durations";
    Sub sub SubAssign sub_assign Duration, checked_sub "a negative difference of durations";
    Mul mul MulAssign mul_assign u32, checked_mul "overflow in a multiple of a duration";
    Div div DivAssign div_assign u32, checked_div "division of a duration by zero";
}

impl Mul<Duration> for u32 {
    type Output = Duration;

    fn mul(self, duration: Duration) -> Duration {
        Mul::mul(duration, self)
    }
}

//! What derived impls call.

use crate::model::{assume, discriminant, exact, panic};

pub fn discriminant_value<T, D>(value: &T) -> D {
    exact(discriminant(value))
}

pub fn unreachable() -> ! {
    assume(false);
    panic("unreachable code")
}

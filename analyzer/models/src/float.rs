//! The methods and constants of every float type. Their order is known. All that is known of their
//! arithmetic is that it has no effects and does not panic.

use crate::cmp::{Ordering, PartialEq, PartialOrd};
use crate::model::{Float, arbitrary, equal, exact, less, maximum, minimum, panic, subtract, wide};
use crate::support::number::compare;

macro_rules! unknown {
    ($inputs:tt -> $output:ty: $($name:ident)*) => {$(
        pub fn $name<T> $inputs -> $output {
            arbitrary()
        }
    )*};
}

unknown!(() -> Float<T>: EPSILON MIN_POSITIVE);
unknown!((_a: Float<T>) -> bool: is_sign_negative is_sign_positive);
unknown!((_a: Float<T>) -> Float<T>:
    ceil cos exp floor fract ln log10 log2 recip round signum sin sqrt tan trunc
);
unknown!((_a: Float<T>, _b: Float<T>) -> Float<T>: atan2 copysign hypot powf);
unknown!((_a: Float<T>, _exponent: i32) -> Float<T>: powi);

pub fn NAN<T>() -> Float<T> {
    exact(maximum::<Float<T>>())
}

pub fn NEG_INFINITY<T>() -> Float<T> {
    exact(minimum::<Float<T>>())
}

pub fn INFINITY<T>() -> Float<T> {
    exact(subtract(wide(0), minimum::<Float<T>>()))
}

pub fn MAX<T>() -> Float<T> {
    exact(subtract(wide(-1), minimum::<Float<T>>()))
}

pub fn MIN<T>() -> Float<T> {
    exact(subtract(wide(0), wide(MAX::<T>())))
}

pub fn is_nan<T>(a: Float<T>) -> bool {
    equal(wide(a), maximum::<Float<T>>())
}

pub fn is_finite<T>(a: Float<T>) -> bool {
    less(wide(abs(a)), wide(INFINITY::<T>()))
}

pub fn is_infinite<T>(a: Float<T>) -> bool {
    equal(wide(abs(a)), wide(INFINITY::<T>()))
}

pub fn abs<T>(a: Float<T>) -> Float<T> {
    if less(wide(a), wide(0)) {
        exact(subtract(wide(0), wide(a)))
    } else {
        a
    }
}

fn is_below<T>(a: Float<T>, b: Float<T>) -> bool {
    !is_nan(b) && less(wide(a), wide(b))
}

pub fn max<T>(a: Float<T>, b: Float<T>) -> Float<T> {
    if is_nan(a) || is_below(a, b) { b } else { a }
}

pub fn min<T>(a: Float<T>, b: Float<T>) -> Float<T> {
    if is_nan(a) || is_below(b, a) { b } else { a }
}

pub fn clamp<T>(a: Float<T>, least: Float<T>, most: Float<T>) -> Float<T> {
    if is_nan(least) || is_nan(most) || is_below(most, least) {
        panic("`clamp` with bounds that are not in order")
    }
    if is_nan(a) {
        a
    } else {
        min(max(a, least), most)
    }
}

impl<T> PartialEq for Float<T> {
    fn eq(&self, other: &Self) -> bool {
        !is_nan(*self) && equal(wide(*self), wide(*other))
    }
}

impl<T> PartialOrd for Float<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        if is_nan(*self) || is_nan(*other) {
            return None;
        }
        Some(compare(wide(*self), wide(*other)))
    }
}

//! From mathematical integers back to machine integers, in each of the ways that std has.

use crate::cmp::Ordering;
use crate::model::{
    Wide, add, at_most, divide, equal, exact, less, maximum, minimum, multiply, overflow_if, panic,
    remainder, shift_left, subtract, wide, wrap,
};

pub fn is_zero(number: Wide) -> bool {
    equal(number, wide(0))
}

pub fn is_negative(number: Wide) -> bool {
    less(number, wide(0))
}

pub fn is_signed<T>() -> bool {
    is_negative(minimum::<T>())
}

pub fn negated(number: Wide) -> Wide {
    subtract(wide(0), number)
}

pub fn magnitude(number: Wide) -> Wide {
    if is_negative(number) {
        negated(number)
    } else {
        number
    }
}

pub fn lesser(a: Wide, b: Wide) -> Wide {
    if less(b, a) { b } else { a }
}

pub fn greater(a: Wide, b: Wide) -> Wide {
    if less(b, a) { a } else { b }
}

pub fn compare(a: Wide, b: Wide) -> Ordering {
    if less(a, b) {
        Ordering::Less
    } else if equal(a, b) {
        Ordering::Equal
    } else {
        Ordering::Greater
    }
}

pub fn fits<T>(number: Wide) -> bool {
    at_most(minimum::<T>(), number) & at_most(number, maximum::<T>())
}

pub fn checked<T>(number: Wide) -> Option<T> {
    if fits::<T>(number) {
        Some(exact(number))
    } else {
        None
    }
}

pub fn saturated<T>(number: Wide) -> T {
    exact(greater(minimum::<T>(), lesser(number, maximum::<T>())))
}

pub fn flagged<T>(number: Wide) -> (T, bool) {
    (wrap(number), !fits::<T>(number))
}

/// As an operator does it: overflows, and wraps where that does not panic.
pub fn operated<T>(number: Wide) -> T {
    overflow_if(!fits::<T>(number));
    wrap(number)
}

/// The divisor as a number, after the panic for zero.
pub fn divisor<T>(value: T) -> Wide {
    let number = wide(value);
    if is_zero(number) {
        panic("division by zero")
    }
    number
}

/// Whether this is `MIN / -1`.
pub fn division_overflows<T>(a: Wide, b: Wide) -> bool {
    is_signed::<T>() && equal(a, minimum::<T>()) & equal(b, wide(-1))
}

/// Panics as `/` and `%` do in every profile.
pub fn check_division<T>(a: Wide, b: Wide) {
    if is_zero(b) {
        panic("division by zero")
    }
    if division_overflows::<T>(a, b) {
        panic("overflow in a division")
    }
}

/// The remainder that is never negative. `b` is known not to be zero.
pub fn euclidean_remainder(a: Wide, b: Wide) -> Wide {
    let rest = remainder(a, b);
    if is_negative(rest) {
        add(rest, magnitude(b))
    } else {
        rest
    }
}

/// The quotient that goes with [`euclidean_remainder`].
pub fn euclidean_quotient(a: Wide, b: Wide) -> Wide {
    let quotient = divide(a, b);
    if !is_negative(remainder(a, b)) {
        quotient
    } else if is_negative(b) {
        add(quotient, wide(1))
    } else {
        subtract(quotient, wide(1))
    }
}

/// `a / b` rounded up, for `a >= 0` and `b > 0`.
pub fn ceiling_quotient(a: Wide, b: Wide) -> Wide {
    divide(add(a, subtract(b, wide(1))), b)
}

/// `base` to the power of `exponent`, or a number of the same sign that fits no integer type.
pub fn power(base: Wide, exponent: u32) -> Wide {
    // From 128 on only 0, 1 and -1 have powers that fit, and then only the parity matters.
    let exponent = if exponent < 128 {
        exponent
    } else {
        128 + exponent % 2
    };
    let mut state = (wide(1), base, exponent);
    state = power_step(power_step(power_step(power_step(state))));
    power_step(power_step(power_step(power_step(state)))).0
}

fn power_step((product, base, exponent): (Wide, Wide, u32)) -> (Wide, Wide, u32) {
    if exponent == 0 {
        return (product, base, 0);
    }
    let product = if exponent % 2 == 1 {
        capped(multiply(product, base))
    } else {
        product
    };
    (product, capped(multiply(base, base)), exponent / 2)
}

fn capped(number: Wide) -> Wide {
    let cap = shift_left(wide(1), wide(128));
    greater(negated(cap), lesser(number, cap))
}

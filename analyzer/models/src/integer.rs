//! The methods and constants of every integer type: `std::u32::pow` is `integer::pow`.

use crate::model::{
    Int, Wide, add, and, arbitrary, assume, big_endian, bits, divide, exact, less, maximum,
    minimum, multiply, overflow_if, panic, remainder, shift_left, shift_right, subtract, wide,
    wrap,
};
use crate::num::ParseIntError;
use crate::support::bits::{
    bit_length, from_bytes, inverse_pattern, low_zeros, pattern, reversed_bits, reversed_bytes,
    set_bits, to_bytes, two_to,
};
use crate::support::number::{
    ceiling_quotient, check_division, checked, division_overflows, divisor, euclidean_quotient,
    euclidean_remainder, fits, flagged, is_negative as below_zero, is_signed, is_zero, lesser,
    magnitude, negated, operated, power, saturated,
};
use crate::support::require;

pub fn MIN<T>() -> Int<T> {
    exact(minimum::<T>())
}

pub fn MAX<T>() -> Int<T> {
    exact(maximum::<T>())
}

pub fn BITS<T>() -> u32 {
    bits::<T>()
}

pub fn min_value<T>() -> Int<T> {
    MIN()
}

pub fn max_value<T>() -> Int<T> {
    MAX()
}

/// The checked, wrapping, saturating and overflowing forms of an exact operation.
macro_rules! forms {
    ($([$($generics:tt)*] $inputs:tt $number:expr => $checked:ident $wrapping:ident $saturating:ident $overflowing:ident;)*) => {$(
        pub fn $checked<$($generics)*> $inputs -> Option<Int<T>> { checked($number) }
        pub fn $wrapping<$($generics)*> $inputs -> Int<T> { wrap($number) }
        pub fn $saturating<$($generics)*> $inputs -> Int<T> { saturated($number) }
        pub fn $overflowing<$($generics)*> $inputs -> (Int<T>, bool) { flagged($number) }
    )*};
}

forms! {
    [T] (a: Int<T>, b: Int<T>) add(wide(a), wide(b))
        => checked_add wrapping_add saturating_add overflowing_add;
    [T] (a: Int<T>, b: Int<T>) subtract(wide(a), wide(b))
        => checked_sub wrapping_sub saturating_sub overflowing_sub;
    [T] (a: Int<T>, b: Int<T>) multiply(wide(a), wide(b))
        => checked_mul wrapping_mul saturating_mul overflowing_mul;
    [T] (a: Int<T>) negated(wide(a))
        => checked_neg wrapping_neg saturating_neg overflowing_neg;
    [T] (a: Int<T>) magnitude(wide(a))
        => checked_abs wrapping_abs saturating_abs overflowing_abs;
    [T, U] (a: Int<T>, b: Int<U>) add(wide(a), wide(b))
        => checked_add_signed wrapping_add_signed saturating_add_signed overflowing_add_signed;
    [T, U] (a: Int<T>, b: Int<U>) add(wide(a), wide(b))
        => checked_add_unsigned wrapping_add_unsigned saturating_add_unsigned overflowing_add_unsigned;
    [T, U] (a: Int<T>, b: Int<U>) subtract(wide(a), wide(b))
        => checked_sub_unsigned wrapping_sub_unsigned saturating_sub_unsigned overflowing_sub_unsigned;
}

macro_rules! checked_divisions {
    ($($name:ident $operation:ident;)*) => {$(
        pub fn $name<T>(a: Int<T>, b: Int<T>) -> Option<Int<T>> {
            let (a, b) = (wide(a), wide(b));
            if is_zero(b) || division_overflows::<T>(a, b) {
                None
            } else {
                Some(exact($operation(a, b)))
            }
        }
    )*};
}

checked_divisions! {
    checked_div divide;
    checked_rem remainder;
    checked_div_euclid euclidean_quotient;
    checked_rem_euclid euclidean_remainder;
}

pub fn wrapping_div<T>(a: Int<T>, b: Int<T>) -> Int<T> {
    wrap(divide(wide(a), divisor(b)))
}

pub fn saturating_div<T>(a: Int<T>, b: Int<T>) -> Int<T> {
    saturated(divide(wide(a), divisor(b)))
}

pub fn wrapping_rem<T>(a: Int<T>, b: Int<T>) -> Int<T> {
    exact(remainder(wide(a), divisor(b)))
}

pub fn div_euclid<T>(a: Int<T>, b: Int<T>) -> Int<T> {
    check_division::<T>(wide(a), wide(b));
    exact(euclidean_quotient(wide(a), wide(b)))
}

pub fn rem_euclid<T>(a: Int<T>, b: Int<T>) -> Int<T> {
    check_division::<T>(wide(a), wide(b));
    exact(euclidean_remainder(wide(a), wide(b)))
}

// Only unsigned types have the next four on stable Rust.

pub fn div_ceil<T>(a: Int<T>, b: Int<T>) -> Int<T> {
    require(!is_signed::<T>());
    exact(ceiling_quotient(wide(a), divisor(b)))
}

pub fn next_multiple_of<T>(a: Int<T>, b: Int<T>) -> Int<T> {
    operated(rounded_up(a, divisor(b)))
}

pub fn checked_next_multiple_of<T>(a: Int<T>, b: Int<T>) -> Option<Int<T>> {
    if is_zero(wide(b)) {
        None
    } else {
        checked(rounded_up(a, wide(b)))
    }
}

pub fn is_multiple_of<T>(a: Int<T>, b: Int<T>) -> bool {
    if is_zero(wide(b)) {
        is_zero(wide(a))
    } else {
        is_zero(remainder(wide(a), wide(b)))
    }
}

fn rounded_up<T>(a: Int<T>, step: Wide) -> Wide {
    require(!is_signed::<T>());
    let rest = remainder(wide(a), step);
    if is_zero(rest) {
        wide(a)
    } else {
        add(wide(a), subtract(step, rest))
    }
}

pub fn midpoint<T>(a: Int<T>, b: Int<T>) -> Int<T> {
    exact(divide(add(wide(a), wide(b)), wide(2)))
}

pub fn abs<T>(a: Int<T>) -> Int<T> {
    operated(magnitude(wide(a)))
}

pub fn unsigned_abs<T, U>(a: Int<T>) -> Int<U> {
    exact(magnitude(wide(a)))
}

pub fn abs_diff<T, U>(a: Int<T>, b: Int<T>) -> Int<U> {
    exact(magnitude(subtract(wide(a), wide(b))))
}

pub fn cast_signed<T, U>(a: Int<T>) -> Int<U> {
    wrap(wide(a))
}

pub fn cast_unsigned<T, U>(a: Int<T>) -> Int<U> {
    wrap(wide(a))
}

pub fn signum<T>(a: Int<T>) -> Int<T> {
    exact(subtract(wide(is_positive(a)), wide(is_negative(a))))
}

pub fn is_positive<T>(a: Int<T>) -> bool {
    less(wide(0), wide(a))
}

pub fn is_negative<T>(a: Int<T>) -> bool {
    below_zero(wide(a))
}

pub fn pow<T>(base: Int<T>, exponent: u32) -> Int<T> {
    overflow_if(!fits::<T>(power(wide(base), exponent)));
    wrapping_pow(base, exponent)
}

pub fn checked_pow<T>(base: Int<T>, exponent: u32) -> Option<Int<T>> {
    checked(power(wide(base), exponent))
}

pub fn saturating_pow<T>(base: Int<T>, exponent: u32) -> Int<T> {
    saturated(power(wide(base), exponent))
}

pub fn wrapping_pow<T>(base: Int<T>, exponent: u32) -> Int<T> {
    let number = power(wide(base), exponent);
    if less(magnitude(number), two_to(128)) {
        wrap(number)
    } else {
        arbitrary()
    }
}

pub fn isqrt<T>(a: Int<T>) -> Int<T> {
    if is_negative(a) {
        panic("the square root of a negative number")
    }
    let root: Int<T> = arbitrary();
    let next = add(wide(root), wide(1));
    assume(!is_negative(root));
    assume(!less(wide(a), multiply(wide(root), wide(root))) & less(wide(a), multiply(next, next)));
    root
}

pub fn checked_ilog2<T>(a: Int<T>) -> Option<u32> {
    if is_positive(a) {
        Some(bit_length(wide(a), bits::<T>()) - 1)
    } else {
        None
    }
}

pub fn ilog2<T>(a: Int<T>) -> u32 {
    match checked_ilog2(a) {
        Some(logarithm) => logarithm,
        None => panic("the logarithm of a number that is not positive"),
    }
}

pub fn is_power_of_two<T>(a: Int<T>) -> bool {
    is_positive(a) & is_zero(and(wide(a), subtract(wide(a), wide(1))))
}

pub fn next_power_of_two<T>(a: Int<T>) -> Int<T> {
    operated(power_of_two_from(a))
}

pub fn checked_next_power_of_two<T>(a: Int<T>) -> Option<Int<T>> {
    checked(power_of_two_from(a))
}

fn power_of_two_from<T>(a: Int<T>) -> Wide {
    if is_zero(wide(a)) {
        wide(1)
    } else {
        two_to(bit_length(subtract(wide(a), wide(1)), bits::<T>()))
    }
}

macro_rules! shifts {
    ($($shift:ident => $checked:ident $wrapping:ident $overflowing:ident $unbounded:ident;)*) => {$(
        pub fn $checked<T>(a: Int<T>, count: u32) -> Option<Int<T>> {
            if count < bits::<T>() { Some(wrap($shift(wide(a), wide(count)))) } else { None }
        }

        pub fn $wrapping<T>(a: Int<T>, count: u32) -> Int<T> {
            wrap($shift(wide(a), remainder(wide(count), wide(bits::<T>()))))
        }

        pub fn $overflowing<T>(a: Int<T>, count: u32) -> (Int<T>, bool) {
            ($wrapping(a, count), count >= bits::<T>())
        }

        pub fn $unbounded<T>(a: Int<T>, count: u32) -> Int<T> {
            wrap($shift(wide(a), lesser(wide(count), wide(bits::<T>()))))
        }
    )*};
}

shifts! {
    shift_left => checked_shl wrapping_shl overflowing_shl unbounded_shl;
    shift_right => checked_shr wrapping_shr overflowing_shr unbounded_shr;
}

pub fn rotate_left<T>(a: Int<T>, count: u32) -> Int<T> {
    let count = remainder(wide(count), wide(bits::<T>()));
    let low = shift_right(pattern(a), subtract(wide(bits::<T>()), count));
    wrap(add(shift_left(pattern(a), count), low))
}

pub fn rotate_right<T>(a: Int<T>, count: u32) -> Int<T> {
    rotate_left(a, bits::<T>() - count % bits::<T>())
}

pub fn leading_zeros<T>(a: Int<T>) -> u32 {
    bits::<T>() - bit_length(pattern(a), bits::<T>())
}

pub fn leading_ones<T>(a: Int<T>) -> u32 {
    bits::<T>() - bit_length(inverse_pattern(a), bits::<T>())
}

pub fn trailing_zeros<T>(a: Int<T>) -> u32 {
    low_zeros(pattern(a), bits::<T>())
}

pub fn trailing_ones<T>(a: Int<T>) -> u32 {
    low_zeros(inverse_pattern(a), bits::<T>())
}

pub fn count_ones<T>(a: Int<T>) -> u32 {
    exact(set_bits(pattern(a), bits::<T>()))
}

pub fn count_zeros<T>(a: Int<T>) -> u32 {
    bits::<T>() - count_ones(a)
}

pub fn swap_bytes<T>(a: Int<T>) -> Int<T> {
    wrap(reversed_bytes(pattern(a), bits::<T>()))
}

pub fn reverse_bits<T>(a: Int<T>) -> Int<T> {
    wrap(reversed_bits(pattern(a), bits::<T>()))
}

pub fn to_be<T>(a: Int<T>) -> Int<T> {
    if big_endian() { a } else { swap_bytes(a) }
}

pub fn to_le<T>(a: Int<T>) -> Int<T> {
    if big_endian() { swap_bytes(a) } else { a }
}

pub fn from_be<T>(a: Int<T>) -> Int<T> {
    to_be(a)
}

pub fn from_le<T>(a: Int<T>) -> Int<T> {
    to_le(a)
}

macro_rules! byte_orders {
    ($($from:ident $to:ident $big_endian:expr;)*) => {$(
        pub fn $from<T, const N: usize>(bytes: [u8; N]) -> Int<T> {
            wrap(from_bytes(bytes, $big_endian))
        }

        pub fn $to<T, const N: usize>(a: Int<T>) -> [u8; N] {
            to_bytes(pattern(a), $big_endian)
        }
    )*};
}

byte_orders! {
    from_be_bytes to_be_bytes true;
    from_le_bytes to_le_bytes false;
    from_ne_bytes to_ne_bytes big_endian();
}

pub fn from_str_radix<T>(_text: &str, radix: u32) -> Result<Int<T>, ParseIntError> {
    if !matches!(radix, 2..=36) {
        panic("a radix outside 2 to 36")
    }
    arbitrary()
}

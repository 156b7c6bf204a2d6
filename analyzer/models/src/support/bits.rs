//! Bits and bytes of numbers, without loops: every test of a width is decided by the type.

use crate::model::{
    Wide, add, at_most, bits, element, exact, multiply, reinterpret, remainder, shift_left,
    shift_right, subtract, wide, wrap,
};
use crate::support::number::{is_negative, is_signed, is_zero};

pub fn two_to(exponent: u32) -> Wide {
    shift_left(wide(1), wide(exponent))
}

/// The value's bits, read as an unsigned number.
pub fn pattern<T>(value: T) -> Wide {
    let number = wide(value);
    if is_signed::<T>() && is_negative(number) {
        add(number, two_to(bits::<T>()))
    } else {
        number
    }
}

/// The opposite of each of the value's bits, read as an unsigned number.
pub fn inverse_pattern<T>(value: T) -> Wide {
    subtract(subtract(two_to(bits::<T>()), wide(1)), pattern(value))
}

/// Searches by halves for the first of `width` bit positions that matters.
fn bisect<F: Fn(Wide, u32) -> Option<Wide>>(number: Wide, width: u32, skip: F) -> u32 {
    let step = |(number, count): (Wide, Wide), half: u32| {
        if half < width
            && let Some(rest) = skip(number, half)
        {
            (rest, add(count, wide(half)))
        } else {
            (number, count)
        }
    };
    let state = step(step(step((number, wide(0)), 64), 32), 16);
    exact(step(step(step(step(state, 8), 4), 2), 1).1)
}

/// How many bits a number below `2^width` needs.
pub fn bit_length(number: Wide, width: u32) -> u32 {
    if is_zero(number) {
        return 0;
    }
    1 + bisect(number, width, |number, half| {
        if at_most(two_to(half), number) {
            Some(shift_right(number, wide(half)))
        } else {
            None
        }
    })
}

/// How many of the low `width` bits come before the first that is set.
pub fn low_zeros(number: Wide, width: u32) -> u32 {
    if is_zero(number) {
        return width;
    }
    bisect(number, width, |number, half| {
        if is_zero(remainder(number, two_to(half))) {
            Some(shift_right(number, wide(half)))
        } else {
            None
        }
    })
}

/// `term(0) + ... + term(count - 1)`, where `count` is a power of two up to 16.
fn unrolled_sum<F: Fn(usize) -> Wide>(count: usize, term: F) -> Wide {
    let two = |at: usize| add(term(at), term(at + 1));
    let four = |at: usize| add(two(at), two(at + 2));
    let eight = |at: usize| add(four(at), four(at + 4));
    match count {
        1 => term(0),
        2 => two(0),
        4 => four(0),
        8 => eight(0),
        _ => add(eight(0), eight(8)),
    }
}

/// How many bits are set in a number below `2^width`.
pub fn set_bits(number: Wide, width: u32) -> Wide {
    unrolled_sum(width as usize / 8, |byte| {
        unrolled_sum(8, |bit| {
            remainder(shift_right(number, wide(8 * byte + bit)), wide(2))
        })
    })
}

/// The number with these 1, 2, 4, 8 or 16 bytes.
pub fn from_bytes<const N: usize>(bytes: [u8; N], big_endian: bool) -> Wide {
    let bytes: &[u8] = &bytes;
    unrolled_sum(N, |index| {
        let place = if big_endian { N - 1 - index } else { index };
        multiply(wide(*element(bytes, index)), two_to(8 * place as u32))
    })
}

/// The low 1, 2, 4, 8 or 16 bytes of a number.
pub fn to_bytes<const N: usize>(number: Wide, big_endian: bool) -> [u8; N] {
    let byte = |index: usize| -> u8 {
        let place = if big_endian { N - 1 - index } else { index };
        wrap(shift_right(number, wide(8 * place)))
    };
    macro_rules! bytes {
        ($($index:literal)*) => { reinterpret([$(byte($index)),*]) };
    }
    match N {
        1 => bytes!(0),
        2 => bytes!(0 1),
        4 => bytes!(0 1 2 3),
        8 => bytes!(0 1 2 3 4 5 6 7),
        _ => bytes!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15),
    }
}

/// The number with the same `width / 8` bytes in the opposite order.
pub fn reversed_bytes(number: Wide, width: u32) -> Wide {
    unrolled_sum(width as usize / 8, |index| {
        let byte: u8 = wrap(shift_right(number, wide(8 * index)));
        multiply(wide(byte), two_to(width - 8 - 8 * index as u32))
    })
}

/// The number with the same `width` bits in the opposite order.
pub fn reversed_bits(number: Wide, width: u32) -> Wide {
    unrolled_sum(width as usize / 8, |byte| {
        unrolled_sum(8, |bit| {
            let at = (8 * byte + bit) as u32;
            multiply(
                remainder(shift_right(number, wide(at)), wide(2)),
                two_to(width - 1 - at),
            )
        })
    })
}

//! UTF-8. The prover takes a string for any bytes, so each reader states what validity gives it.

use crate::char::len_utf8;
use crate::model::{assume, element, exact, length, tabulate, wide};
use crate::vec::Vec;

pub fn is_continuation(byte: u8) -> bool {
    matches!(byte, 0x80..0xc0)
}

/// Whether a character starts, or the text ends, at this index.
pub fn is_boundary(bytes: &[u8], at: usize) -> bool {
    if at == 0 || at >= length(bytes) {
        return at <= length(bytes);
    }
    let is_inside = is_continuation(*element(bytes, at));
    assume(!is_inside | (*element(bytes, at - 1) >= 0x80));
    !is_inside
}

/// The character at an index where one is known to start, and its length.
pub fn char_at(bytes: &[u8], at: usize) -> (char, usize) {
    assume(at < length(bytes));
    let lead = *element(bytes, at) as u32;
    let tail = |offset: usize| {
        assume(offset < length(bytes) - at);
        let byte = *element(bytes, at + offset);
        assume(is_continuation(byte));
        byte as u32 - 0x80
    };
    assume(!is_continuation(*element(bytes, at)));
    let (code, count) = match lead {
        0..0x80 => (lead, 1),
        0x80..0xe0 => (lead % 0x20 * 0x40 + tail(1), 2),
        0xe0..0xf0 => ((lead - 0xe0) * 0x1000 + tail(1) * 0x40 + tail(2), 3),
        _ => (
            (lead - 0xf0) * 0x4_0000 + tail(1) * 0x1000 + tail(2) * 0x40 + tail(3),
            4,
        ),
    };
    assume(matches!(code, 0..0xd800 | 0xe000..=0x10_ffff));
    let letter = exact(wide(code));
    assume((len_utf8(letter) == count) & is_boundary(bytes, at + count));
    (letter, count)
}

/// The character before an index where one is known to end, and its length.
pub fn char_before(bytes: &[u8], end: usize) -> (char, usize) {
    assume(end <= length(bytes));
    let starts = |count: usize| {
        assume(count <= end);
        !is_continuation(*element(bytes, end - count))
    };
    let count = if starts(1) {
        1
    } else if starts(2) {
        2
    } else if starts(3) {
        3
    } else {
        assume(starts(4));
        4
    };
    let (letter, own_count) = char_at(bytes, end - count);
    assume(own_count == count);
    (letter, count)
}

/// The bytes of a character.
pub fn encoded(letter: char) -> Vec<u8> {
    let (code, count) = (letter as u32, len_utf8(letter));
    tabulate(count, |index| {
        let bits = match count - 1 - index {
            0 => code,
            1 => code / 0x40,
            2 => code / 0x1000,
            _ => code / 0x4_0000,
        };
        let byte = match (index, count) {
            (0, 1) => bits,
            (0, 2) => 0xc0 + bits,
            (0, 3) => 0xe0 + bits,
            (0, _) => 0xf0 + bits,
            _ => 0x80 + bits % 0x40,
        };
        byte as u8
    })
}

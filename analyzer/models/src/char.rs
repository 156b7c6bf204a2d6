//! The methods of `char`. Unicode's classes are known within ASCII, and for white space.

use crate::convert::From;
use crate::model::{arbitrary, exact, panic, wide};
use crate::u8::ascii_methods;

ascii_methods!(char);

pub fn MIN() -> char {
    '\0'
}

pub fn MAX() -> char {
    '\u{10ffff}'
}

pub fn from_u32(code: u32) -> Option<char> {
    if matches!(code, 0..0xd800 | 0xe000..=0x10_ffff) {
        Some(exact(wide(code)))
    } else {
        None
    }
}

fn check_radix(radix: u32) {
    if !matches!(radix, 2..=36) {
        panic("a radix outside 2 to 36")
    }
}

pub fn to_digit(letter: char, radix: u32) -> Option<u32> {
    check_radix(radix);
    let digit = match letter {
        '0'..='9' => letter as u32 - 48,
        'A'..='Z' => letter as u32 - 55,
        'a'..='z' => letter as u32 - 87,
        _ => return None,
    };
    if digit < radix { Some(digit) } else { None }
}

pub fn is_digit(letter: char, radix: u32) -> bool {
    to_digit(letter, radix).is_some()
}

pub fn from_digit(digit: u32, radix: u32) -> Option<char> {
    if radix > 36 {
        panic("a radix above 36")
    }
    if digit >= radix {
        return None;
    }
    Some(exact(wide(if digit < 10 {
        digit + 48
    } else {
        digit + 87
    })))
}

pub fn len_utf8(letter: char) -> usize {
    match letter as u32 {
        0..0x80 => 1,
        0x80..0x800 => 2,
        0x800..0x1_0000 => 3,
        _ => 4,
    }
}

pub fn is_whitespace(letter: char) -> bool {
    matches!(
        letter as u32,
        9..=13 | 32 | 0x85 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000
    )
}

pub fn is_control(letter: char) -> bool {
    matches!(letter as u32, 0..=31 | 127..=159)
}

macro_rules! unicode_classes {
    ($($name:ident $within_ascii:ident;)*) => {$(
        pub fn $name(letter: char) -> bool {
            if is_ascii(&letter) { $within_ascii(&letter) } else { arbitrary() }
        }
    )*};
}

unicode_classes! {
    is_alphabetic is_ascii_alphabetic;
    is_alphanumeric is_ascii_alphanumeric;
    is_lowercase is_ascii_lowercase;
    is_numeric is_ascii_digit;
    is_uppercase is_ascii_uppercase;
}

impl From<u8> for char {
    fn from(byte: u8) -> char {
        byte as char
    }
}

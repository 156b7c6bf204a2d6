//! Text and wire formats, each claim beside a twin that is false.

use orhalt::satisfies;

//= bearer no_panic proved
//= bearer shorter proved
#[satisfies("no_panic", "shorter" = |header, result| result.is_none_or(|it| it.len() + 7 == header.len()))]
pub fn bearer(header: &str) -> Option<&str> {
    header.starts_with("Bearer ").then(|| &header[7..])
}

//= bearer_by_length no_panic refuted
#[satisfies("no_panic")]
pub fn bearer_by_length(header: &str) -> Option<&str> {
    (header.len() > 3).then(|| &header[3..])
}

//= pin four_digits proved
//= pin no_panic proved
#[satisfies("four_digits" = |result| result.is_none_or(|it| it <= 9999), "no_panic")]
pub fn pin(text: &str) -> Option<u16> {
    if text.len() != 4 {
        return None;
    }
    let mut pin = 0;
    for byte in text.bytes() {
        if !byte.is_ascii_digit() {
            return None;
        }
        pin = pin * 10 + u16::from(byte - b'0');
    }
    Some(pin)
}

//= pin_of_five four_digits checked
#[satisfies("four_digits" = |result| result.is_none_or(|it| it <= 9999), "no_panic")]
pub fn pin_of_five(text: &str) -> Option<u16> {
    if text.len() > 5 {
        return None;
    }
    let mut pin = 0;
    for byte in text.bytes() {
        if !byte.is_ascii_digit() {
            return None;
        }
        pin = pin * 10 + u16::from(byte - b'0');
    }
    Some(pin)
}

//= short_number no_panic proved
#[satisfies("no_panic")]
pub fn short_number(digits: &[u8]) -> Option<u16> {
    if digits.len() > 4 {
        return None;
    }
    digits.iter().try_fold(0, |number, it| {
        Some(number * 10 + u16::from(it.checked_sub(b'0').filter(|it| *it < 10)?))
    })
}

//= longer_number no_panic refuted
#[satisfies("no_panic")]
pub fn longer_number(digits: &[u8]) -> Option<u16> {
    if digits.len() > 5 {
        return None;
    }
    digits.iter().try_fold(0, |number, it| {
        Some(number * 10 + u16::from(it.checked_sub(b'0').filter(|it| *it < 10)?))
    })
}

//= varint no_panic proved
//= varint consumed proved
#[satisfies("no_panic", "consumed" = |bytes, result| result.is_none_or(|(_, used)| used <= bytes.len() && used <= 5))]
pub fn varint(bytes: &[u8]) -> Option<(u32, usize)> {
    let (mut value, mut shift) = (0u32, 0);
    for (at, byte) in bytes.iter().enumerate() {
        if shift >= 32 {
            return None;
        }
        value |= u32::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Some((value, at + 1));
        }
        shift += 7;
    }
    None
}

//= varint_unbounded no_panic refuted
#[satisfies("no_panic")]
pub fn varint_unbounded(bytes: &[u8]) -> u32 {
    let mut value = 0;
    for (at, byte) in bytes.iter().take_while(|it| **it >= 0x80).enumerate() {
        value |= u32::from(byte & 0x7f) << (7 * at);
    }
    value
}

static NIBBLES: [u8; 16] = *b"0123456789abcdef";

//= to_hex printable proved
#[satisfies("printable" = |bytes, result| result.len() == 2 * bytes.len() && result.iter().all(u8::is_ascii_hexdigit))]
pub fn to_hex(bytes: &[u8]) -> Vec<u8> {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut text = Vec::new();
    for byte in bytes {
        text.extend([
            DIGITS[usize::from(byte >> 4)],
            DIGITS[usize::from(byte & 15)],
        ]);
    }
    text
}

//= to_high_digits printable checked
#[satisfies("printable" = |bytes, result| result.len() == 2 * bytes.len() && result.iter().all(u8::is_ascii_hexdigit))]
pub fn to_high_digits(bytes: &[u8]) -> Vec<u8> {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut text = Vec::new();
    for byte in bytes {
        text.extend([DIGITS[usize::from(byte >> 4)], byte & 15]);
    }
    text
}

//= nibble no_panic proved
#[satisfies("no_panic")]
pub fn nibble(byte: u8) -> u8 {
    NIBBLES[usize::from(byte >> 4)]
}

//= wide_nibble no_panic refuted
#[satisfies("no_panic")]
pub fn wide_nibble(byte: u8) -> u8 {
    NIBBLES[usize::from(byte >> 3)]
}

//= crc no_panic proved
#[satisfies("no_panic")]
pub fn crc(bytes: &[u8]) -> u16 {
    let mut crc = 0xffffu16;
    for &byte in bytes {
        crc ^= u16::from(byte);
        for _ in 0..8 {
            crc = if crc & 1 == 1 {
                (crc >> 1) ^ 0xa001
            } else {
                crc >> 1
            };
        }
    }
    crc
}

//= crc_by_addition no_panic refuted
#[satisfies("no_panic")]
pub fn crc_by_addition(bytes: &[u8]) -> u16 {
    let mut crc = 0xffffu16;
    for &byte in bytes {
        crc += u16::from(byte);
        for _ in 0..8 {
            crc = if crc & 1 == 1 {
                (crc >> 1) ^ 0xa001
            } else {
                crc >> 1
            };
        }
    }
    crc
}

//= words no_panic proved
//= words halved proved
#[satisfies("no_panic", "halved" = |bytes, result| result.len() == bytes.len() / 2)]
pub fn words(bytes: &[u8]) -> Vec<u16> {
    bytes
        .chunks_exact(2)
        .map(|it| u16::from_be_bytes(it.try_into().unwrap()))
        .collect()
}

//= words_of_any_length no_panic refuted
#[satisfies("no_panic")]
pub fn words_of_any_length(bytes: &[u8]) -> Vec<u16> {
    bytes
        .chunks(2)
        .map(|it| u16::from_be_bytes([it[0], it[1]]))
        .collect()
}

//! Strings and characters.

use crate::iter::{DoubleEndedIterator as _, Iterator as _};
use crate::ops::Range;
use crate::outcome::{same, same_if_known};
use crate::string::String as ModelString;

const TEXTS: [&str; 7] = [
    "",
    "a",
    "a.b..c.",
    " \u{2003}é x\n",
    "€é😀a",
    "aab",
    "\u{7ff}\u{800}\u{ffff}\u{10ffff}",
];

macro_rules! searches {
    ($text:ident, $pattern:expr) => {
        searches!($text, $pattern; starts_with ends_with strip_prefix strip_suffix find contains
            rfind split_once rsplit_once trim_start_matches trim_end_matches)
    };
    ($text:ident, $pattern:expr; $($name:ident)*) => {{$(
        same!(crate::str::$name($text, $pattern), $text.$name($pattern), $text);
    )*}};
}

#[test]
fn strings_agree() {
    for text in TEXTS {
        for letter in ['a', '.', 'é', '€', '\u{10ffff}'] {
            searches!(text, letter);
            same!(
                crate::str::split(text, letter).nth(2),
                text.split(letter).nth(2),
                text
            );
            same!(
                crate::str::split(text, letter).count(),
                text.split(letter).count(),
                text
            );
        }
        for needle in ["", "a", "ab", "..", "€é"] {
            searches!(text, needle);
        }
        searches!(text, |letter: char| !letter.is_ascii());
        same!(crate::str::trim(text), text.trim(), text);
        same!(crate::str::chars(text).count(), text.chars().count(), text);
        for a in 0..text.len() + 2 {
            same!(
                crate::str::char_indices(text).nth(a),
                text.char_indices().nth(a),
                (text, a)
            );
            same!(
                crate::str::char_indices(text).nth_back(a),
                text.char_indices().nth_back(a),
                (text, a)
            );
            same!(crate::str::split_at(text, a), text.split_at(a), (text, a));
            for b in 0..text.len() + 2 {
                same!(
                    crate::str::get(text, Range { start: a, end: b }),
                    text.get(a..b),
                    (text, a, b)
                );
            }
        }
        same!(
            {
                let mut copy = ModelString::new();
                text.chars().for_each(|letter| copy.push(letter));
                (copy.pop(), copy.as_str().to_owned())
            },
            {
                let mut copy = text.to_owned();
                (copy.pop(), copy)
            },
            text
        );
    }
}

#[test]
fn characters_agree() {
    macro_rules! classes {
        ($letter:ident: $($name:ident)*) => {$(
            same!(crate::char::$name(&$letter), $letter.$name(), $letter);
        )*};
    }
    for code in (0..0x200).chain([0xd7ff, 0xd800, 0xdfff, 0xe000, 0x10_ffff, 0x11_0000]) {
        same!(crate::char::from_u32(code), char::from_u32(code), code);
        let Some(letter) = char::from_u32(code) else {
            continue;
        };
        classes!(letter: is_ascii is_ascii_digit is_ascii_uppercase is_ascii_lowercase
            is_ascii_alphabetic is_ascii_alphanumeric is_ascii_hexdigit is_ascii_punctuation
            is_ascii_graphic is_ascii_whitespace is_ascii_control to_ascii_uppercase
            to_ascii_lowercase);
        same_if_known!(
            crate::char::is_alphanumeric(letter),
            letter.is_alphanumeric(),
            letter
        );
        for radix in [0, 1, 2, 10, 16, 36, 37] {
            same!(
                crate::char::to_digit(letter, radix),
                letter.to_digit(radix),
                (letter, radix)
            );
            same!(
                crate::char::from_digit(code, radix),
                char::from_digit(code, radix),
                (code, radix)
            );
        }
    }
    for letter in char::MIN..=char::MAX {
        let model = (
            crate::char::is_whitespace(letter),
            crate::char::is_control(letter),
            crate::char::len_utf8(letter),
        );
        assert_eq!(
            model,
            (
                letter.is_whitespace(),
                letter.is_control(),
                letter.len_utf8()
            ),
            "{letter:?}"
        );
    }
}

#[test]
fn lines_words_and_cases_agree() {
    let broken = ["\n", "\r", "a\r", "A\r\n\nb\r\r\nZ", " É\u{a0}b\t\tc "];
    for text in TEXTS.into_iter().chain(broken) {
        macro_rules! parts {
            ($($name:ident)*) => {$(
                same!(crate::str::$name(text).count(), text.$name().count(), text);
                same!(crate::str::$name(text).size_hint(), text.$name().size_hint(), text);
                for n in 0..5 {
                    same!(crate::str::$name(text).nth(n), text.$name().nth(n), (text, n));
                }
            )*};
        }
        parts!(lines split_whitespace);
        same!(
            crate::str::to_ascii_lowercase(text).as_str().to_owned(),
            text.to_ascii_lowercase(),
            text
        );
        same!(
            crate::str::to_ascii_uppercase(text).as_str().to_owned(),
            text.to_ascii_uppercase(),
            text
        );
    }
}

//! The ASCII methods of `u8`. Its other methods are those of every integer.

/// The ASCII classes, which `u8` and `char` share.
macro_rules! ascii_methods {
    ($ty:ty) => {
        $crate::u8::ascii_methods! { $ty:
            is_ascii 0..=127,
            is_ascii_digit 48..=57,
            is_ascii_uppercase 65..=90,
            is_ascii_lowercase 97..=122,
            is_ascii_alphabetic 65..=90 | 97..=122,
            is_ascii_alphanumeric 48..=57 | 65..=90 | 97..=122,
            is_ascii_hexdigit 48..=57 | 65..=70 | 97..=102,
            is_ascii_punctuation 33..=47 | 58..=64 | 91..=96 | 123..=126,
            is_ascii_graphic 33..=126,
            is_ascii_whitespace 9 | 10 | 12 | 13 | 32,
            is_ascii_control 0..=31 | 127,
        }

        pub fn to_ascii_uppercase(value: &$ty) -> $ty {
            if is_ascii_lowercase(value) { (*value as u32 - 32) as u8 as $ty } else { *value }
        }

        pub fn to_ascii_lowercase(value: &$ty) -> $ty {
            if is_ascii_uppercase(value) { (*value as u32 + 32) as u8 as $ty } else { *value }
        }

        pub fn make_ascii_uppercase(value: &mut $ty) {
            *value = to_ascii_uppercase(value);
        }

        pub fn make_ascii_lowercase(value: &mut $ty) {
            *value = to_ascii_lowercase(value);
        }

        pub fn eq_ignore_ascii_case(a: &$ty, b: &$ty) -> bool {
            to_ascii_lowercase(a) == to_ascii_lowercase(b)
        }
    };
    ($ty:ty: $($name:ident $codes:pat,)*) => {$(
        pub fn $name(value: &$ty) -> bool {
            matches!(*value as u32, $codes)
        }
    )*};
}

pub(crate) use ascii_methods;

ascii_methods!(u8);

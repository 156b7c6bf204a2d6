//! Integer methods and operators, on boundary and scattered values.

use crate::model::{Int, Scalar, int, scalar};
use crate::outcome::{same, same_if_known};
use crate::{integer, ops};

macro_rules! samples {
    ($ty:ty) => {{
        let (least, most) = (<$ty>::MIN, <$ty>::MAX);
        let scattered = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c834_u128;
        let small = [0, 1, 2, 3, 7, 10, 64, -1, -2, -7_i8].map(|value| value as $ty);
        let large = [
            least,
            least + 1,
            most,
            most - 1,
            most / 2,
            most / 2 + 1,
            scattered as $ty,
        ];
        [&small[..], &large[..]].concat()
    }};
}

const COUNTS: [u32; 14] = [0, 1, 2, 3, 7, 8, 31, 32, 63, 64, 127, 128, 129, u32::MAX];

macro_rules! methods {
    ($a:ident: $($name:ident)*) => { $(same!(integer::$name(int($a)), $a.$name(), $a);)* };
    ($a:ident, count $count:ident: $($name:ident)*) => {
        $(same!(integer::$name(int($a), $count), $a.$name($count), ($a, $count));)*
    };
    ($a:ident, $b:ident: $($name:ident)*) => {
        $(same!(integer::$name(int($a), int($b)), $a.$name($b), ($a, $b));)*
    };
}

macro_rules! operators {
    ($a:ident, $b:ident: $($owner:ident::$name:ident)*) => {$(
        same!(ops::$owner::$name(scalar($a), &scalar($b)), std::ops::$owner::$name($a, &$b), ($a, $b));
    )*};
}

macro_rules! common {
    ($ty:ty, $unsigned:ty) => {
        for a in samples!($ty) {
            methods!(a: checked_neg wrapping_neg overflowing_neg leading_zeros leading_ones
                trailing_zeros trailing_ones count_ones count_zeros swap_bytes reverse_bits to_be to_le ilog2
                checked_ilog2);
            same!(ops::Not::not(int(a)), !a, a);
            const SIZE: usize = size_of::<$ty>();
            same!(integer::to_be_bytes::<_, SIZE>(int(a)), a.to_be_bytes(), a);
            same!(integer::to_le_bytes::<_, SIZE>(int(a)), a.to_le_bytes(), a);
            same!(integer::from_be_bytes::<$ty, SIZE>(a.to_be_bytes()), a, a);
            same!(integer::from_le_bytes::<$ty, SIZE>(a.to_le_bytes()), a, a);
            for count in COUNTS {
                methods!(a, count count: checked_pow saturating_pow checked_shl wrapping_shl
                    overflowing_shl unbounded_shl checked_shr wrapping_shr overflowing_shr
                    unbounded_shr rotate_left rotate_right);
                same_if_known!(integer::pow(int(a), count), a.pow(count), (a, count));
                same_if_known!(integer::wrapping_pow(int(a), count), a.wrapping_pow(count), (a, count));
            }
            for b in samples!($ty) {
                methods!(a, b: checked_add wrapping_add saturating_add overflowing_add checked_sub
                    wrapping_sub saturating_sub overflowing_sub checked_mul wrapping_mul
                    saturating_mul overflowing_mul checked_div checked_rem checked_div_euclid
                    checked_rem_euclid wrapping_div saturating_div wrapping_rem div_euclid
                    rem_euclid midpoint);
                same!(integer::abs_diff::<_, $unsigned>(int(a), int(b)), a.abs_diff(b), (a, b));
                operators!(a, b: Add::add Sub::sub Mul::mul Div::div Rem::rem BitAnd::bitand
                    BitOr::bitor BitXor::bitxor Shl::shl Shr::shr);
            }
        }
    };
}

macro_rules! widths {
    ($($test:ident $signed:ty, $unsigned:ty;)*) => {$(
        #[test]
        fn $test() {
            common!($signed, $unsigned);
            common!($unsigned, $unsigned);
            for a in samples!($signed) {
                methods!(a: abs checked_abs wrapping_abs saturating_abs overflowing_abs
                    saturating_neg signum is_positive is_negative);
                same!(integer::unsigned_abs::<_, $unsigned>(int(a)), a.unsigned_abs(), a);
                same!(<Scalar<$signed> as ops::Neg>::neg(scalar(a)), std::ops::Neg::neg(a), a);
                for b in samples!($unsigned) {
                    methods!(a, b: checked_add_unsigned saturating_add_unsigned
                        overflowing_add_unsigned checked_sub_unsigned wrapping_sub_unsigned);
                    methods!(b, a: checked_add_signed saturating_add_signed overflowing_add_signed);
                }
            }
            for a in samples!($unsigned) {
                methods!(a: is_power_of_two next_power_of_two checked_next_power_of_two);
                for b in samples!($unsigned) {
                    methods!(a, b: div_ceil next_multiple_of checked_next_multiple_of is_multiple_of);
                }
            }
        }
    )*};
}

widths! {
    eight_bits_agree i8, u8;
    thirty_two_bits_agree i32, u32;
    one_hundred_and_twenty_eight_bits_agree i128, u128;
}

#[test]
fn narrowing_fails_outside_the_range() {
    for a in samples!(i32) {
        same!(
            <Scalar<u8> as crate::convert::TryFrom<Int<i32>>>::try_from(int(a)).ok(),
            u8::try_from(a).ok(),
            a
        );
    }
}

#[test]
fn wrapping_operators_agree() {
    use std::num::Wrapping as Real;

    use crate::num::Wrapping as Model;

    macro_rules! each {
        ($a:ident, $model:expr, $real:expr; $($owner:ident::$name:ident)*) => {$(
            same!(ops::$owner::$name(Model(int($a)), $model).0, std::ops::$owner::$name(Real($a), $real).0, ($a, $real));
        )*};
    }
    macro_rules! widths {
        ($($ty:ty)*) => {$(
            for a in samples!($ty) {
                same!(ops::Neg::neg(Model(int(a))).0, (-Real(a)).0, a);
                same!(ops::Not::not(Model(int(a))).0, (!Real(a)).0, a);
                for b in samples!($ty) {
                    each!(a, Model(int(b)), Real(b); Add::add Sub::sub Mul::mul Div::div Rem::rem
                        BitAnd::bitand BitOr::bitor BitXor::bitxor);
                }
                for count in [0, 1, 9, 64, 129, usize::MAX] {
                    each!(a, count, count; Shl::shl Shr::shr);
                }
            }
        )*};
    }
    widths!(u8 i8 u64 i128);
}

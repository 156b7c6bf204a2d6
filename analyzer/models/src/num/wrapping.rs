//! The operators of `Wrapping`.

use super::Wrapping;
use crate::integer::{
    wrapping_add, wrapping_div, wrapping_mul, wrapping_neg, wrapping_rem, wrapping_shl,
    wrapping_shr, wrapping_sub,
};
use crate::model::{Int, and, exact, or, wide, xor};
use crate::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign,
    Mul, MulAssign, Neg, Not, Rem, RemAssign, Shl, ShlAssign, Shr, ShrAssign, Sub, SubAssign,
};

macro_rules! operator {
    ($name:ident $method:ident $assign:ident $assign_method:ident, $right:ty, |$a:ident, $b:ident| $result:expr) => {
        impl<T> $name<$right> for Wrapping<Int<T>> {
            type Output = Self;

            fn $method(self, $b: $right) -> Self {
                let $a = self.0;
                Wrapping($result)
            }
        }

        impl<T> $name<$right> for &Wrapping<Int<T>> {
            type Output = Wrapping<Int<T>>;

            fn $method(self, other: $right) -> Wrapping<Int<T>> {
                $name::$method(*self, other)
            }
        }

        impl<T> $assign<$right> for Wrapping<Int<T>> {
            fn $assign_method(&mut self, other: $right) {
                *self = $name::$method(*self, other);
            }
        }
    };
}

macro_rules! operators {
    ($($name:ident $method:ident $assign:ident $assign_method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        operator!($name $method $assign $assign_method, Wrapping<Int<T>>, |$a, $b| $result);
        operator!($name $method $assign $assign_method, &Wrapping<Int<T>>, |$a, $b| $result);

        impl<T> $assign<Int<T>> for Wrapping<Int<T>> {
            fn $assign_method(&mut self, other: Int<T>) {
                *self = $name::$method(*self, Wrapping(other));
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign |a, b| wrapping_add(a, b.0);
    Sub sub SubAssign sub_assign |a, b| wrapping_sub(a, b.0);
    Mul mul MulAssign mul_assign |a, b| wrapping_mul(a, b.0);
    Div div DivAssign div_assign |a, b| wrapping_div(a, b.0);
    Rem rem RemAssign rem_assign |a, b| wrapping_rem(a, b.0);
    BitAnd bitand BitAndAssign bitand_assign |a, b| exact(and(wide(a), wide(b.0)));
    BitOr bitor BitOrAssign bitor_assign |a, b| exact(or(wide(a), wide(b.0)));
    BitXor bitxor BitXorAssign bitxor_assign |a, b| exact(xor(wide(a), wide(b.0)));
}

operator!(Shl shl ShlAssign shl_assign, usize, |a, count| wrapping_shl(a, count as u32));
operator!(Shr shr ShrAssign shr_assign, usize, |a, count| wrapping_shr(a, count as u32));

impl<T> Neg for Wrapping<Int<T>> {
    type Output = Self;

    fn neg(self) -> Self {
        Self(wrapping_neg(self.0))
    }
}

impl<T> Not for Wrapping<Int<T>> {
    type Output = Self;

    fn not(self) -> Self {
        Self(Not::not(self.0))
    }
}

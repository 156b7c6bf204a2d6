//! Operators on numbers and `bool`, where generic code or a reference makes them calls.

use super::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign,
    Mul, MulAssign, Neg, Not, Rem, RemAssign, Shl, ShlAssign, Shr, ShrAssign, Sub, SubAssign,
};
use crate::model::{
    Float, Int, Scalar, Wide, add, and, arbitrary, bits, divide, exact, is_scalar, less, maximum,
    minimum, multiply, or, overflow_if, remainder, shift_left, shift_right, subtract, wide, wrap,
    xor,
};
use crate::support::number::{check_division, euclidean_remainder, is_negative, negated, operated};

/// A primitive, or a shared reference to one.
pub trait Operand: Copy {
    type Value;

    fn value(self) -> Self::Value;
}

macro_rules! operands {
    ($($pattern:ident)*) => {$(
        impl<T> Operand for $pattern<T> {
            type Value = Self;

            fn value(self) -> Self {
                self
            }
        }

        impl<T> Operand for &$pattern<T> {
            type Value = $pattern<T>;

            fn value(self) -> $pattern<T> {
                *self
            }
        }
    )*};
}

operands!(Scalar Float);

macro_rules! operators {
    ($($name:ident $method:ident $assign:ident $assign_method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl<A: Operand, B: Operand> $name<B> for A {
            type Output = A::Value;

            fn $method(self, other: B) -> A::Value {
                if !is_scalar::<A::Value>() {
                    return arbitrary();
                }
                let ($a, $b) = (wide(self.value()), wide(other.value()));
                $result
            }
        }

        impl<A: Operand<Value = A>, B: Operand> $assign<B> for A {
            fn $assign_method(&mut self, other: B) {
                *self = $name::$method(*self, other);
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign |a, b| operated(add(a, b));
    Sub sub SubAssign sub_assign |a, b| operated(subtract(a, b));
    Mul mul MulAssign mul_assign |a, b| operated(multiply(a, b));
    Div div DivAssign div_assign |a, b| { check_division::<A::Value>(a, b); exact(divide(a, b)) };
    Rem rem RemAssign rem_assign |a, b| { check_division::<A::Value>(a, b); exact(remainder(a, b)) };
    BitAnd bitand BitAndAssign bitand_assign |a, b| exact(and(a, b));
    BitOr bitor BitOrAssign bitor_assign |a, b| exact(or(a, b));
    BitXor bitxor BitXorAssign bitxor_assign |a, b| exact(xor(a, b));
    Shl shl ShlAssign shl_assign |a, b| wrap(shift_left(a, shift_count::<A::Value>(b)));
    Shr shr ShrAssign shr_assign |a, b| exact(shift_right(a, shift_count::<A::Value>(b)));
}

fn shift_count<T>(count: Wide) -> Wide {
    let width = wide(bits::<T>());
    overflow_if(is_negative(count) | !less(count, width));
    euclidean_remainder(count, width)
}

impl<A: Operand> Neg for A {
    type Output = A::Value;

    fn neg(self) -> A::Value {
        if is_scalar::<A::Value>() {
            operated(negated(wide(self.value())))
        } else {
            arbitrary()
        }
    }
}

impl Not for bool {
    type Output = bool;

    fn not(self) -> bool {
        !self
    }
}

impl Not for &bool {
    type Output = bool;

    fn not(self) -> bool {
        !*self
    }
}

impl<T> Not for Int<T> {
    type Output = Self;

    fn not(self) -> Self {
        exact(subtract(add(minimum::<T>(), maximum::<T>()), wide(self)))
    }
}

impl<T> Not for &Int<T> {
    type Output = Int<T>;

    fn not(self) -> Int<T> {
        Not::not(*self)
    }
}

//! The methods and constants of every float type. All that is known of them is that they have no
//! effects and do not panic.

use crate::model::{Float, arbitrary};

macro_rules! unknown {
    ($inputs:tt -> $output:ty: $($name:ident)*) => {$(
        pub fn $name<T> $inputs -> $output {
            arbitrary()
        }
    )*};
}

unknown!(() -> Float<T>: EPSILON INFINITY MAX MIN MIN_POSITIVE NAN NEG_INFINITY);
unknown!((_a: Float<T>) -> bool: is_finite is_infinite is_nan is_sign_negative is_sign_positive);
unknown!((_a: Float<T>) -> Float<T>:
    abs ceil cos exp floor fract ln log10 log2 recip round signum sin sqrt tan trunc
);
unknown!((_a: Float<T>, _b: Float<T>) -> Float<T>: atan2 copysign hypot max min powf);
unknown!((_a: Float<T>, _exponent: i32) -> Float<T>: powi);

//! Conversions.

use crate::model::{Float, Int, Scalar, arbitrary, exact, wide};
use crate::num::TryFromIntError;
use crate::support::number::fits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Infallible {}

pub fn identity<T>(value: T) -> T {
    value
}

pub trait From<T>: Sized {
    fn from(value: T) -> Self;
}

pub trait Into<T>: Sized {
    fn into(self) -> T;
}

pub trait TryFrom<T>: Sized {
    type Error;

    fn try_from(value: T) -> Result<Self, Self::Error>;
}

pub trait TryInto<T>: Sized {
    type Error;

    fn try_into(self) -> Result<T, Self::Error>;
}

pub trait AsRef<T: ?Sized> {
    fn as_ref(&self) -> &T;
}

pub trait AsMut<T: ?Sized> {
    fn as_mut(&mut self) -> &mut T;
}

impl<T> From<T> for T {
    fn from(value: T) -> T {
        value
    }
}

impl<T, U: From<T>> Into<U> for T {
    fn into(self) -> U {
        <U as From<T>>::from(self)
    }
}

impl<T, U: TryFrom<T>> TryInto<U> for T {
    type Error = U::Error;

    fn try_into(self) -> Result<U, U::Error> {
        <U as TryFrom<T>>::try_from(self)
    }
}

impl<A: Widens<B>, B> From<Scalar<A>> for Int<B> {
    fn from(value: Scalar<A>) -> Self {
        exact(wide(value))
    }
}

// The patterns are the other way round here only so that rustc sees no overlap with the next impl.
impl<A: Narrows<B>, B> TryFrom<Int<A>> for Scalar<B> {
    type Error = TryFromIntError;

    fn try_from(value: Int<A>) -> Result<Self, TryFromIntError> {
        if fits::<B>(wide(value)) {
            Ok(exact(wide(value)))
        } else {
            Err(TryFromIntError(()))
        }
    }
}

impl<T, U: Into<T>> TryFrom<U> for T {
    type Error = Infallible;

    fn try_from(value: U) -> Result<T, Infallible> {
        Ok(<U as Into<T>>::into(value))
    }
}

impl<A, B> From<Scalar<A>> for Float<B>
where
    A: Floats<B>,
{
    fn from(_value: Scalar<A>) -> Self {
        arbitrary()
    }
}

impl From<f32> for f64 {
    fn from(_value: f32) -> Self {
        arbitrary()
    }
}

// The supertraits make rustc check each listed pair against std.

/// std has `From<Self>` for the integer type `T`.
trait Widens<T>: core::convert::Into<T> {}

/// std has `TryFrom<Self>` for the integer type `T`, but no `From<Self>`.
trait Narrows<T>: core::convert::TryInto<T, Error = core::num::TryFromIntError> {}

/// std has `From<Self>` for the float type `T`.
trait Floats<T>: core::convert::Into<T> {}

macro_rules! pairs {
    ($relation:ident: $($from:ty => $($to:ty)*;)*) => {$($(impl $relation<$to> for $from {})*)*};
}

pairs! { Widens:
    bool => u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize;
    char => u32 u64 u128;
    u8 => u16 u32 u64 u128 usize i16 i32 i64 i128 isize;
    u16 => u32 u64 u128 usize i32 i64 i128;
    u32 => u64 u128 i64 i128;
    u64 => u128 i128;
    i8 => i16 i32 i64 i128 isize;
    i16 => i32 i64 i128 isize;
    i32 => i64 i128;
    i64 => i128;
}

pairs! { Narrows:
    u8 => i8;
    u16 => u8 i8 i16 isize;
    u32 => u8 u16 usize i8 i16 i32 isize;
    u64 => u8 u16 u32 usize i8 i16 i32 i64 isize;
    u128 => u8 u16 u32 u64 usize i8 i16 i32 i64 i128 isize;
    usize => u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 isize;
    i8 => u8 u16 u32 u64 u128 usize;
    i16 => u8 u16 u32 u64 u128 usize i8;
    i32 => u8 u16 u32 u64 u128 usize i8 i16 isize;
    i64 => u8 u16 u32 u64 u128 usize i8 i16 i32 isize;
    i128 => u8 u16 u32 u64 u128 usize i8 i16 i32 i64 isize;
    isize => u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128;
}

pairs! { Floats:
    bool => f32 f64;
    u8 => f32 f64;
    u16 => f32 f64;
    u32 => f64;
    i8 => f32 f64;
    i16 => f32 f64;
    i32 => f64;
}

impl<T: ?Sized + AsRef<U>, U: ?Sized> AsRef<U> for &T {
    fn as_ref(&self) -> &U {
        T::as_ref(self)
    }
}

impl<T: ?Sized + AsRef<U>, U: ?Sized> AsRef<U> for &mut T {
    fn as_ref(&self) -> &U {
        T::as_ref(self)
    }
}

impl<T: ?Sized + AsMut<U>, U: ?Sized> AsMut<U> for &mut T {
    fn as_mut(&mut self) -> &mut U {
        T::as_mut(self)
    }
}

//! Operators, `?` and ranges.

mod arithmetic;
mod range;

use crate::cmp::PartialOrd;
use crate::convert::Infallible;
use crate::model::{
    Wide, add, arbitrary, assume, exact, is_scalar, less, read, reinterpret, subtract, wide,
};
use crate::support::number::{is_negative, is_zero};

macro_rules! binary_operators {
    ($($name:ident $method:ident $assign:ident $assign_method:ident;)*) => {$(
        pub trait $name<Rhs = Self> {
            type Output;

            fn $method(self, other: Rhs) -> Self::Output;
        }

        pub trait $assign<Rhs = Self> {
            fn $assign_method(&mut self, other: Rhs);
        }
    )*};
}

binary_operators! {
    Add add AddAssign add_assign;
    Sub sub SubAssign sub_assign;
    Mul mul MulAssign mul_assign;
    Div div DivAssign div_assign;
    Rem rem RemAssign rem_assign;
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
    Shl shl ShlAssign shl_assign;
    Shr shr ShrAssign shr_assign;
}

pub trait Neg {
    type Output;

    fn neg(self) -> Self::Output;
}

pub trait Not {
    type Output;

    fn not(self) -> Self::Output;
}

pub trait Index<Idx> {
    type Output: ?Sized;

    fn index(&self, index: Idx) -> &Self::Output;
}

pub trait IndexMut<Idx>: Index<Idx> {
    fn index_mut(&mut self, index: Idx) -> &mut Self::Output;
}

pub trait Deref {
    type Target: ?Sized;

    fn deref(&self) -> &Self::Target;
}

pub trait DerefMut: Deref {
    fn deref_mut(&mut self) -> &mut Self::Target;
}

impl<T: ?Sized> Deref for &T {
    type Target = T;

    fn deref(&self) -> &T {
        self
    }
}

impl<T: ?Sized> Deref for &mut T {
    type Target = T;

    fn deref(&self) -> &T {
        self
    }
}

impl<T: ?Sized> DerefMut for &mut T {
    fn deref_mut(&mut self) -> &mut T {
        self
    }
}

pub trait Try: FromResidual<Self::Residual> {
    type Output;
    type Residual;

    fn from_output(output: Self::Output) -> Self;

    fn branch(self) -> ControlFlow<Self::Residual, Self::Output>;
}

pub trait FromResidual<R> {
    fn from_residual(residual: R) -> Self;
}

#[derive(Clone, Copy, PartialEq)]
pub enum ControlFlow<B, C> {
    Continue(C),
    Break(B),
}

impl<B, C> ControlFlow<B, C> {
    pub fn is_break(&self) -> bool {
        matches!(self, Self::Break(_))
    }

    pub fn is_continue(&self) -> bool {
        matches!(self, Self::Continue(_))
    }
}

impl<B, C> Try for ControlFlow<B, C> {
    type Output = C;
    type Residual = ControlFlow<B, Infallible>;

    fn from_output(output: C) -> Self {
        Self::Continue(output)
    }

    fn branch(self) -> ControlFlow<Self::Residual, C> {
        match self {
            Self::Continue(value) => ControlFlow::Continue(value),
            Self::Break(value) => ControlFlow::Break(ControlFlow::Break(value)),
        }
    }
}

impl<B, C> FromResidual<ControlFlow<B, Infallible>> for ControlFlow<B, C> {
    fn from_residual(residual: ControlFlow<B, Infallible>) -> Self {
        match residual {
            ControlFlow::Continue(_) => crate::intrinsics::unreachable(),
            ControlFlow::Break(value) => Self::Break(value),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bound<T> {
    Included(T),
    Excluded(T),
    Unbounded,
}

#[derive(Clone, PartialEq)]
pub struct Range<Idx> {
    pub start: Idx,
    pub end: Idx,
}

#[derive(Clone, PartialEq)]
pub struct RangeFrom<Idx> {
    pub start: Idx,
}

#[derive(Clone, Copy, PartialEq)]
pub struct RangeTo<Idx> {
    pub end: Idx,
}

#[derive(Clone, Copy, PartialEq)]
pub struct RangeToInclusive<Idx> {
    pub end: Idx,
}

#[derive(Clone, Copy)]
pub struct RangeFull;

/// Iteration leaves the bounds alone and counts the items taken from each end, so that a loop over
/// the range has a counter that steps by one even at the type's last value.
#[derive(Clone)]
pub struct RangeInclusive<Idx> {
    start: Idx,
    end: Idx,
    front: Wide,
    back: Wide,
}

impl<Idx: PartialOrd> Range<Idx> {
    pub fn contains<U: ?Sized + PartialOrd<Idx>>(&self, item: &U) -> bool
    where
        Idx: PartialOrd<U>,
    {
        Idx::le(&self.start, item) && U::lt(item, &self.end)
    }

    pub fn is_empty(&self) -> bool {
        !Idx::lt(&self.start, &self.end)
    }
}

impl<Idx> RangeFrom<Idx> {
    pub fn contains<U: ?Sized>(&self, item: &U) -> bool
    where
        Idx: PartialOrd<U>,
    {
        Idx::le(&self.start, item)
    }
}

impl<Idx> RangeTo<Idx> {
    pub fn contains<U: ?Sized + PartialOrd<Idx>>(&self, item: &U) -> bool {
        U::lt(item, &self.end)
    }
}

impl<Idx> RangeToInclusive<Idx> {
    pub fn contains<U: ?Sized + PartialOrd<Idx>>(&self, item: &U) -> bool {
        U::le(item, &self.end)
    }
}

impl<Idx> RangeInclusive<Idx> {
    pub fn new(start: Idx, end: Idx) -> Self {
        Self {
            start,
            end,
            front: wide(0),
            back: wide(0),
        }
    }

    pub fn start(&self) -> &Idx {
        if self.is_fresh() {
            &self.start
        } else if self.is_spent() {
            arbitrary()
        } else {
            reinterpret::<&Idx, _>(&exact(self.first_number()))
        }
    }

    pub fn end(&self) -> &Idx {
        if self.is_fresh() {
            &self.end
        } else if self.is_spent() {
            arbitrary()
        } else {
            reinterpret::<&Idx, _>(&exact(self.last_number()))
        }
    }

    pub fn contains<U: ?Sized + PartialOrd<Idx>>(&self, item: &U) -> bool
    where
        Idx: PartialOrd<U>,
    {
        if self.is_spent() && is_scalar::<Idx>() && is_scalar::<U>() {
            return false;
        }
        Idx::le(self.start(), item)
            && if self.is_spent() {
                U::lt(item, self.end())
            } else {
                U::le(item, self.end())
            }
    }

    pub fn is_empty(&self) -> bool
    where
        Idx: PartialOrd,
    {
        self.is_spent() || !Idx::le(self.start(), self.end())
    }

    fn is_fresh(&self) -> bool {
        is_zero(self.front) & is_zero(self.back)
    }

    /// Whether iteration has taken the last item, which leaves the bounds unspecified.
    pub(crate) fn is_spent(&self) -> bool {
        !self.is_fresh() && (!is_scalar::<Idx>() || less(self.last_number(), self.first_number()))
    }

    fn first_number(&self) -> Wide {
        assume(!is_negative(self.front));
        add(wide(read(&self.start)), self.front)
    }

    fn last_number(&self) -> Wide {
        assume(!is_negative(self.back));
        subtract(wide(read(&self.end)), self.back)
    }
}

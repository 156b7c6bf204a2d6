//! The values of a checker's arguments, for a report.

use core::fmt::Debug;
use core::ops::Deref;

/// An argument's variable, its parameter's name, and its value if that is `Debug`.
pub struct Argument<'a>(
    pub &'static str,
    pub &'static str,
    pub Option<&'a dyn Debug>,
);

/// Has a `debug` method if `T` is `Debug`. If not, method lookup goes on to that of [`Opaque`].
pub struct Show<'a, T>(pub &'a T);

impl<'a, T: Debug> Show<'a, T> {
    pub fn debug(self) -> Option<&'a dyn Debug> {
        Some(self.0)
    }
}

impl<T> Deref for Show<'_, T> {
    type Target = Opaque;

    fn deref(&self) -> &Opaque {
        &Opaque
    }
}

pub struct Opaque;

impl Opaque {
    pub fn debug(&self) -> Option<&'static dyn Debug> {
        None
    }
}

/// The [`Argument`]s of a check, in a build that shows values.
#[cfg(any(debug_assertions, orhalt_values))]
#[doc(hidden)]
#[macro_export]
macro_rules! __shown {
    ($($variable:literal $label:literal $value:ident)*) => {
        &[$($crate::__private::Argument(
            $variable,
            $label,
            $crate::__private::Show(&$value).debug(),
        )),*]
    };
}

#[cfg(not(any(debug_assertions, orhalt_values)))]
#[doc(hidden)]
#[macro_export]
macro_rules! __shown {
    ($($arguments:tt)*) => {
        &[]
    };
}

//! Comparison of numbers, references and tuples.

use super::{Eq, Ord, Ordering, PartialEq, PartialOrd};
use crate::model::{Scalar, at_most, equal, less, wide};
use crate::support::number::compare;

impl<T> PartialEq for Scalar<T> {
    fn eq(&self, other: &Self) -> bool {
        equal(wide(*self), wide(*other))
    }
}

impl<T> Eq for Scalar<T> {}

impl<T> PartialOrd for Scalar<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(compare(wide(*self), wide(*other)))
    }

    fn lt(&self, other: &Self) -> bool {
        less(wide(*self), wide(*other))
    }

    fn le(&self, other: &Self) -> bool {
        at_most(wide(*self), wide(*other))
    }

    fn gt(&self, other: &Self) -> bool {
        less(wide(*other), wide(*self))
    }

    fn ge(&self, other: &Self) -> bool {
        at_most(wide(*other), wide(*self))
    }
}

impl<T> Ord for Scalar<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        compare(wide(*self), wide(*other))
    }

    fn is_lawful() -> bool {
        true
    }
}

macro_rules! forward {
    ($other:ty: $($method:ident -> $output:ty),*) => {$(
        fn $method(&self, other: &$other) -> $output {
            A::$method(&**self, &**other)
        }
    )*};
}

macro_rules! references {
    (equal $($left:ty, $right:ty;)*) => {$(
        impl<A: ?Sized + PartialEq<B>, B: ?Sized> PartialEq<$right> for $left {
            forward!($right: eq -> bool, ne -> bool);
        }
    )*};
    (ordered $($left:ty, $right:ty;)*) => {$(
        impl<A: ?Sized + Eq> Eq for $left {}

        impl<A: ?Sized + PartialOrd<B>, B: ?Sized> PartialOrd<$right> for $left {
            forward!($right: partial_cmp -> Option<Ordering>, lt -> bool, le -> bool, gt -> bool, ge -> bool);
        }

        impl<A: ?Sized + Ord> Ord for $left {
            forward!(Self: cmp -> Ordering);

            fn is_lawful() -> bool {
                // Equal values behind two mutable references are still two places.
                A::is_lawful() && crate::model::is_data::<Self>()
            }
        }
    )*};
}

references!(equal &A, &B; &A, &mut B; &mut A, &B; &mut A, &mut B;);
references!(ordered &A, &B; &mut A, &mut B;);

impl PartialEq for () {
    fn eq(&self, _other: &()) -> bool {
        true
    }
}

impl Eq for () {}

/// An operator on tuples asks `partial_cmp` of each field but the last, and itself of the last.
macro_rules! lexical {
    ($($method:ident $decided:path),*; $fields:tt $last:tt) => {$(
        lexical!($method $decided => $fields $last);
    )*};
    ($method:ident $decided:path => [$($name:ident $index:tt)*] [$last:ident $last_index:tt]) => {
        fn $method(&self, other: &Self) -> bool {
            $(match $name::partial_cmp(&self.$index, &other.$index) {
                Some(Ordering::Equal) => {}
                order => return matches!(order, Some($decided)),
            })*
            $last::$method(&self.$last_index, &other.$last_index)
        }
    };
}

macro_rules! tuples {
    ($([$($name:ident $index:tt)*] $last:ident $last_index:tt;)*) => {$(
        impl<$($name: PartialEq,)* $last: PartialEq> PartialEq for ($($name,)* $last) {
            fn eq(&self, other: &Self) -> bool {
                $($name::eq(&self.$index, &other.$index) &&)* $last::eq(&self.$last_index, &other.$last_index)
            }

            fn ne(&self, other: &Self) -> bool {
                $($name::ne(&self.$index, &other.$index) ||)* $last::ne(&self.$last_index, &other.$last_index)
            }
        }

        impl<$($name: Eq,)* $last: Eq> Eq for ($($name,)* $last) {}

        impl<$($name: PartialOrd,)* $last: PartialOrd> PartialOrd for ($($name,)* $last) {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                $(match $name::partial_cmp(&self.$index, &other.$index) {
                    Some(Ordering::Equal) => {}
                    order => return order,
                })*
                $last::partial_cmp(&self.$last_index, &other.$last_index)
            }

            lexical!(
                lt Ordering::Less, le Ordering::Less, gt Ordering::Greater, ge Ordering::Greater;
                [$($name $index)*] [$last $last_index]
            );
        }

        impl<$($name: Ord,)* $last: Ord> Ord for ($($name,)* $last) {
            fn cmp(&self, other: &Self) -> Ordering {
                $(match $name::cmp(&self.$index, &other.$index) {
                    Ordering::Equal => {}
                    order => return order,
                })*
                $last::cmp(&self.$last_index, &other.$last_index)
            }

            fn is_lawful() -> bool {
                $($name::is_lawful() &&)* $last::is_lawful()
            }
        }
    )*};
}

tuples! {
    [A 0] B 1;
    [A 0 B 1] C 2;
    [A 0 B 1 C 2] D 3;
}

//! `Option`.

mod iterators;

use self::Option::{None, Some};
use crate::convert::Infallible;
use crate::mem::replace;
use crate::model::panic;
use crate::ops::{ControlFlow, Deref, DerefMut, FromResidual, Try};

#[derive(Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Option<T> {
    None,
    Some(T),
}

impl<T> Option<T> {
    pub fn is_some(&self) -> bool {
        matches!(self, Some(_))
    }

    pub fn is_none(&self) -> bool {
        matches!(self, None)
    }

    pub fn is_some_and<F: FnOnce(T) -> bool>(self, test: F) -> bool {
        match self {
            Some(value) => test(value),
            None => false,
        }
    }

    pub fn is_none_or<F: FnOnce(T) -> bool>(self, test: F) -> bool {
        match self {
            Some(value) => test(value),
            None => true,
        }
    }

    pub fn as_ref(&self) -> Option<&T> {
        match self {
            Some(value) => Some(value),
            None => None,
        }
    }

    pub fn as_mut(&mut self) -> Option<&mut T> {
        match self {
            Some(value) => Some(value),
            None => None,
        }
    }

    pub fn as_deref(&self) -> Option<&T::Target>
    where
        T: Deref,
    {
        match self {
            Some(value) => Some(T::deref(value)),
            None => None,
        }
    }

    pub fn as_deref_mut(&mut self) -> Option<&mut T::Target>
    where
        T: DerefMut,
    {
        match self {
            Some(value) => Some(T::deref_mut(value)),
            None => None,
        }
    }

    pub fn expect(self, _message: &str) -> T {
        match self {
            Some(value) => value,
            None => panic("`expect` on `None`"),
        }
    }

    pub fn unwrap(self) -> T {
        match self {
            Some(value) => value,
            None => panic("`unwrap` on `None`"),
        }
    }

    pub fn unwrap_or(self, default: T) -> T {
        match self {
            Some(value) => value,
            None => default,
        }
    }

    pub fn unwrap_or_else<F: FnOnce() -> T>(self, default: F) -> T {
        match self {
            Some(value) => value,
            None => default(),
        }
    }

    pub fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        match self {
            Some(value) => value,
            None => T::default(),
        }
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, change: F) -> Option<U> {
        match self {
            Some(value) => Some(change(value)),
            None => None,
        }
    }

    pub fn inspect<F: FnOnce(&T)>(self, look: F) -> Self {
        if let Some(value) = &self {
            look(value);
        }
        self
    }

    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, change: F) -> U {
        match self {
            Some(value) => change(value),
            None => default,
        }
    }

    pub fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, default: D, change: F) -> U {
        match self {
            Some(value) => change(value),
            None => default(),
        }
    }

    pub fn ok_or<E>(self, error: E) -> Result<T, E> {
        match self {
            Some(value) => Ok(value),
            None => Err(error),
        }
    }

    pub fn ok_or_else<E, F: FnOnce() -> E>(self, error: F) -> Result<T, E> {
        match self {
            Some(value) => Ok(value),
            None => Err(error()),
        }
    }

    pub fn and<U>(self, other: Option<U>) -> Option<U> {
        match self {
            Some(_) => other,
            None => None,
        }
    }

    pub fn and_then<U, F: FnOnce(T) -> Option<U>>(self, next: F) -> Option<U> {
        match self {
            Some(value) => next(value),
            None => None,
        }
    }

    pub fn filter<P: FnOnce(&T) -> bool>(self, test: P) -> Self {
        if let Some(value) = self
            && test(&value)
        {
            Some(value)
        } else {
            None
        }
    }

    pub fn or(self, other: Self) -> Self {
        match self {
            Some(value) => Some(value),
            None => other,
        }
    }

    pub fn or_else<F: FnOnce() -> Self>(self, other: F) -> Self {
        match self {
            Some(value) => Some(value),
            None => other(),
        }
    }

    pub fn xor(self, other: Self) -> Self {
        match (self, other) {
            (Some(value), None) | (None, Some(value)) => Some(value),
            _ => None,
        }
    }

    pub fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        match (self, other) {
            (Some(a), Some(b)) => Some((a, b)),
            _ => None,
        }
    }

    pub fn insert(&mut self, value: T) -> &mut T {
        *self = Some(value);
        self.as_mut().unwrap()
    }

    pub fn get_or_insert(&mut self, value: T) -> &mut T {
        self.get_or_insert_with(|| value)
    }

    pub fn get_or_insert_with<F: FnOnce() -> T>(&mut self, make: F) -> &mut T {
        if self.is_none() {
            *self = Some(make());
        }
        self.as_mut().unwrap()
    }

    pub fn take(&mut self) -> Self {
        replace(self, None)
    }

    pub fn take_if<P: FnOnce(&mut T) -> bool>(&mut self, test: P) -> Self {
        if self.as_mut().is_some_and(test) {
            self.take()
        } else {
            None
        }
    }

    pub fn replace(&mut self, value: T) -> Self {
        replace(self, Some(value))
    }
}

macro_rules! references {
    ($($reference:ty),*) => {$(
        impl<T> Option<$reference> {
            pub fn copied(self) -> Option<T> where T: Copy {
                match self {
                    Some(value) => Some(*value),
                    None => None,
                }
            }

            pub fn cloned(self) -> Option<T> where T: Clone {
                match self {
                    Some(value) => Some(T::clone(value)),
                    None => None,
                }
            }
        }
    )*};
}

references!(&T, &mut T);

impl<T> Option<Option<T>> {
    pub fn flatten(self) -> Option<T> {
        match self {
            Some(inner) => inner,
            None => None,
        }
    }
}

impl<T, E> Option<Result<T, E>> {
    pub fn transpose(self) -> Result<Option<T>, E> {
        match self {
            Some(Ok(value)) => Ok(Some(value)),
            Some(Err(error)) => Err(error),
            None => Ok(None),
        }
    }
}

impl<T: Clone> Clone for Option<T> {
    fn clone(&self) -> Self {
        self.as_ref().cloned()
    }

    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Some(target), Some(source)) => target.clone_from(source),
            (target, source) => *target = source.clone(),
        }
    }
}

impl<T> crate::default::Default for Option<T> {
    fn default() -> Self {
        None
    }
}

impl<T> From<T> for Option<T> {
    fn from(value: T) -> Self {
        Some(value)
    }
}

impl<T> Try for Option<T> {
    type Output = T;
    type Residual = Option<Infallible>;

    fn from_output(output: T) -> Self {
        Some(output)
    }

    fn branch(self) -> ControlFlow<Option<Infallible>, T> {
        match self {
            Some(value) => ControlFlow::Continue(value),
            None => ControlFlow::Break(None),
        }
    }
}

impl<T> FromResidual<Option<Infallible>> for Option<T> {
    fn from_residual(_residual: Option<Infallible>) -> Self {
        None
    }
}

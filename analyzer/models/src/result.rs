//! `Result`.

use self::Result::{Err, Ok};
use crate::convert::Infallible;
use crate::model::panic;
use crate::ops::{ControlFlow, FromResidual, Try};

#[derive(Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Result<T, E> {
    Ok(T),
    Err(E),
}

impl<T, E> Result<T, E> {
    pub fn is_ok(&self) -> bool {
        matches!(self, Ok(_))
    }

    pub fn is_err(&self) -> bool {
        matches!(self, Err(_))
    }

    pub fn is_ok_and<F: FnOnce(T) -> bool>(self, test: F) -> bool {
        match self {
            Ok(value) => test(value),
            Err(_) => false,
        }
    }

    pub fn is_err_and<F: FnOnce(E) -> bool>(self, test: F) -> bool {
        match self {
            Ok(_) => false,
            Err(error) => test(error),
        }
    }

    pub fn ok(self) -> Option<T> {
        match self {
            Ok(value) => Some(value),
            Err(_) => None,
        }
    }

    pub fn err(self) -> Option<E> {
        match self {
            Ok(_) => None,
            Err(error) => Some(error),
        }
    }

    pub fn as_ref(&self) -> Result<&T, &E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }

    pub fn as_mut(&mut self) -> Result<&mut T, &mut E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, change: F) -> Result<U, E> {
        match self {
            Ok(value) => Ok(change(value)),
            Err(error) => Err(error),
        }
    }

    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, change: F) -> U {
        match self {
            Ok(value) => change(value),
            Err(_) => default,
        }
    }

    pub fn map_or_else<U, D: FnOnce(E) -> U, F: FnOnce(T) -> U>(self, default: D, change: F) -> U {
        match self {
            Ok(value) => change(value),
            Err(error) => default(error),
        }
    }

    pub fn map_err<F, O: FnOnce(E) -> F>(self, change: O) -> Result<T, F> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(change(error)),
        }
    }

    pub fn inspect<F: FnOnce(&T)>(self, look: F) -> Self {
        if let Ok(value) = &self {
            look(value);
        }
        self
    }

    pub fn inspect_err<F: FnOnce(&E)>(self, look: F) -> Self {
        if let Err(error) = &self {
            look(error);
        }
        self
    }

    pub fn expect(self, _message: &str) -> T {
        match self {
            Ok(value) => value,
            Err(_) => panic("`expect` on `Err`"),
        }
    }

    pub fn unwrap(self) -> T {
        match self {
            Ok(value) => value,
            Err(_) => panic("`unwrap` on `Err`"),
        }
    }

    pub fn expect_err(self, _message: &str) -> E {
        match self {
            Ok(_) => panic("`expect_err` on `Ok`"),
            Err(error) => error,
        }
    }

    pub fn unwrap_err(self) -> E {
        match self {
            Ok(_) => panic("`unwrap_err` on `Ok`"),
            Err(error) => error,
        }
    }

    pub fn unwrap_or(self, default: T) -> T {
        match self {
            Ok(value) => value,
            Err(_) => default,
        }
    }

    pub fn unwrap_or_else<F: FnOnce(E) -> T>(self, default: F) -> T {
        match self {
            Ok(value) => value,
            Err(error) => default(error),
        }
    }

    pub fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        match self {
            Ok(value) => value,
            Err(_) => T::default(),
        }
    }

    pub fn and<U>(self, other: Result<U, E>) -> Result<U, E> {
        match self {
            Ok(_) => other,
            Err(error) => Err(error),
        }
    }

    pub fn and_then<U, F: FnOnce(T) -> Result<U, E>>(self, next: F) -> Result<U, E> {
        match self {
            Ok(value) => next(value),
            Err(error) => Err(error),
        }
    }

    pub fn or<F>(self, other: Result<T, F>) -> Result<T, F> {
        match self {
            Ok(value) => Ok(value),
            Err(_) => other,
        }
    }

    pub fn or_else<F, O: FnOnce(E) -> Result<T, F>>(self, other: O) -> Result<T, F> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => other(error),
        }
    }
}

impl<T, E> Result<&T, E> {
    pub fn copied(self) -> Result<T, E>
    where
        T: Copy,
    {
        self.map(|value| *value)
    }

    pub fn cloned(self) -> Result<T, E>
    where
        T: Clone,
    {
        self.map(T::clone)
    }
}

impl<T, E> Result<Option<T>, E> {
    pub fn transpose(self) -> Option<Result<T, E>> {
        match self {
            Ok(Some(value)) => Some(Ok(value)),
            Ok(None) => None,
            Err(error) => Some(Err(error)),
        }
    }
}

impl<T: Clone, E: Clone> Clone for Result<T, E> {
    fn clone(&self) -> Self {
        match self {
            Ok(value) => Ok(value.clone()),
            Err(error) => Err(error.clone()),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Ok(target), Ok(source)) => target.clone_from(source),
            (Err(target), Err(source)) => target.clone_from(source),
            (target, source) => *target = source.clone(),
        }
    }
}

impl<T, E> Try for Result<T, E> {
    type Output = T;
    type Residual = Result<Infallible, E>;

    fn from_output(output: T) -> Self {
        Ok(output)
    }

    fn branch(self) -> ControlFlow<Result<Infallible, E>, T> {
        match self {
            Ok(value) => ControlFlow::Continue(value),
            Err(error) => ControlFlow::Break(Err(error)),
        }
    }
}

impl<T, E, F: From<E>> FromResidual<Result<Infallible, E>> for Result<T, F> {
    fn from_residual(residual: Result<Infallible, E>) -> Self {
        match residual {
            Ok(_) => crate::intrinsics::unreachable(),
            Err(error) => Err(F::from(error)),
        }
    }
}

//! Runs the body of an annotated function so that every way out of it leads to the checks.

use core::future::poll_fn;
use core::marker::PhantomData;
use core::ops::ControlFlow;
use core::pin::Pin;
use core::task::Poll;

use crate::site::Site;

/// The type of a function's result, which the body may be the first to reveal.
pub struct Returns<T>(PhantomData<fn(T) -> T>);

impl<T> Returns<T> {
    pub const TYPE: Self = Self(PhantomData);

    /// Ties this type to another, in code that never runs.
    pub const fn value(&self) -> T {
        never()
    }
}

/// The `FnOnce` bound lets the body return a borrow of what it captured.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn run<T>(body: impl FnOnce() -> T) -> T {
    body()
}

/// A value for code that never runs. Unlike `panic!`, it leaves what follows reachable to rustc.
pub const fn never<T>() -> T {
    panic!("this call only guides the compiler")
}

/// Moves a value, in code that never runs.
pub fn consume<T>(_: T) -> ! {
    never()
}

/// Halts if the function returns past it. It guards a body that runs in place and uses macros with
/// std's names, which might be others that hide a `return`. In a `const fn`, rustc refuses that.
pub struct Escape {
    pub site: &'static Site,
    pub was_panicking: bool,
}

impl Escape {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn passed(self) {
        core::mem::forget(self);
    }
}

impl Drop for Escape {
    fn drop(&mut self) {
        if self.was_panicking || !is_panicking() {
            let message = "a macro returned from the function before its checks; rename that macro";
            self.site.fail(&message, &[]);
        }
    }
}

#[cfg(feature = "std")]
pub use std::thread::panicking as is_panicking;

#[cfg(not(feature = "std"))]
pub fn is_panicking() -> bool {
    false
}

/// `?`, for a body in which it must break out of a block. `R` is the function's result.
#[diagnostic::on_unimplemented(
    message = "`?` on a `{Self}` cannot return a `{R}`",
    label = "in this function"
)]
pub trait Branch<R> {
    type Output;

    #[track_caller]
    fn branch(self) -> ControlFlow<R, Self::Output>;
}

/// What `?` can turn an error of type `E` into.
pub trait FromError<E> {
    #[track_caller]
    fn from_error(error: E) -> Self;
}

impl<T, E, F: From<E>> FromError<E> for Result<T, F> {
    fn from_error(error: E) -> Self {
        Err(error.into())
    }
}

impl<T, E, F: From<E>> FromError<E> for Poll<Result<T, F>> {
    fn from_error(error: E) -> Self {
        Poll::Ready(Err(error.into()))
    }
}

impl<T, E, F: From<E>> FromError<E> for Poll<Option<Result<T, F>>> {
    fn from_error(error: E) -> Self {
        Poll::Ready(Some(Err(error.into())))
    }
}

impl<T, E, R: FromError<E>> Branch<R> for Result<T, E> {
    type Output = T;

    fn branch(self) -> ControlFlow<R, T> {
        match self {
            Ok(value) => ControlFlow::Continue(value),
            Err(error) => ControlFlow::Break(R::from_error(error)),
        }
    }
}

impl<T, E, R: FromError<E>> Branch<R> for Poll<Result<T, E>> {
    type Output = Poll<T>;

    fn branch(self) -> ControlFlow<R, Poll<T>> {
        match self {
            Poll::Ready(result) => result.map(Poll::Ready).branch(),
            Poll::Pending => ControlFlow::Continue(Poll::Pending),
        }
    }
}

impl<T, E, R: FromError<E>> Branch<R> for Poll<Option<Result<T, E>>> {
    type Output = Poll<Option<T>>;

    fn branch(self) -> ControlFlow<R, Self::Output> {
        self.map(Option::transpose).branch()
    }
}

impl<T, U> Branch<Option<U>> for Option<T> {
    type Output = T;

    fn branch(self) -> ControlFlow<Option<U>, T> {
        self.map_or(ControlFlow::Break(None), ControlFlow::Continue)
    }
}

impl<B, C, D> Branch<ControlFlow<B, D>> for ControlFlow<B, C> {
    type Output = C;

    fn branch(self) -> ControlFlow<ControlFlow<B, D>, C> {
        self.map_break(ControlFlow::Break)
    }
}

/// Awaits the body, and halts if it is dropped while suspended. A panic in it stays a panic.
pub async fn halt_on_cancel<F: Future>(site: &'static Site, mut body: Pin<&mut F>) -> F::Output {
    struct Suspended(Option<&'static Site>);

    impl Drop for Suspended {
        fn drop(&mut self) {
            if let Some(site) = self.0 {
                site.fail(&"the future was dropped before it finished", &[]);
            }
        }
    }

    let mut suspended = Suspended(None);
    poll_fn(|context| {
        suspended.0 = None;
        let poll = body.as_mut().poll(context);
        suspended.0 = poll.is_pending().then_some(site);
        poll
    })
    .await
}

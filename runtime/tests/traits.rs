//! Contracts on traits: what plain impls may be, and what `inherit` makes every impl run.

#![deny(warnings)]

use std::fmt::Debug;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use async_trait::async_trait;
use orhalt::{checks, inherit, requires, satisfies};

#[checks("small")]
fn small(result: u8) -> bool {
    result < 10
}

#[checks("small", extra)]
fn not_seven(result: u8) -> bool {
    result != 7
}

fn poll<T>(future: impl Future<Output = T> + Send) -> Poll<T> {
    pin!(future).poll(&mut Context::from_waker(Waker::noop()))
}

/// Returns what it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Echo(u8);

#[async_trait]
trait Plain {
    #[requires("some" = |n| *n > 0)]
    #[satisfies("small")]
    fn by_reference(&self, n: u8, _: bool, #[cfg(any())] gone: u8) -> u8;

    #[satisfies("small")]
    fn by_value(self) -> u8;

    #[satisfies("same" = |item, result| item == result)]
    fn generic<T: Copy + PartialEq>(#[req_var("item")] x: T) -> T
    where
        Self: Sized;

    #[satisfies("no_panic")]
    fn opaque(&self) -> impl Debug
    where
        Self: Sized;

    #[satisfies("small")]
    async fn boxed(&self, n: u8) -> u8;
}

#[async_trait]
impl Plain for Echo {
    fn by_reference(&self, n: u8, _: bool) -> u8 {
        n
    }

    #[satisfies("small")]
    fn by_value(self) -> u8 {
        self.0
    }

    fn generic<T>(x: T) -> T {
        x
    }

    fn opaque(&self) -> impl Debug {
        self.0
    }

    async fn boxed(&self, n: u8) -> u8 {
        n
    }
}

#[test]
fn a_plain_impl_compiles_and_runs_only_what_it_repeats() {
    let plain: &dyn Plain = &Echo(0);
    assert_eq!(plain.by_reference(10, true), 10);
    assert_eq!(poll(plain.boxed(10)), Poll::Ready(10));
    assert_eq!(Echo(9).by_value(), <Echo as Plain>::generic(9));
    assert_eq!(format!("{:?}", Echo(1).opaque()), "1");
}

#[orhalt::test(halts = "small")]
fn a_repeated_clause_is_checked() {
    Echo(10).by_value();
}

#[inherit]
trait Meter {
    #[requires("some" = |n| *n > 0)]
    #[satisfies("small")]
    fn read(&self, n: u8) -> u8;

    #[inline]
    #[satisfies("small")]
    fn twice(&self, mut n: u8, (extra, _): (u8, u8)) -> u8 {
        n *= 2;
        n + extra
    }

    #[satisfies("grows" = |old_total, new_total| old_total < new_total)]
    fn add(&mut self, total: &mut u8);

    #[satisfies("small")]
    fn finish(self) -> u8;

    #[cfg_attr(test, satisfies("short" = |result| result.len() < 3))]
    fn r#type<'a>(&self, text: &'a str, #[cfg(any())] gone: u8) -> &'a str {
        text
    }

    fn unit(&self) -> &str;

    #[cfg(any())]
    fn absent(&self);
}

#[inherit]
impl Meter for Echo {
    #[satisfies("own" = |count, result| count == result && *result != 4)]
    fn read(&self, count: u8) -> u8 {
        count
    }

    fn add(&mut self, sum: &mut u8) {
        *sum += std::mem::take(&mut self.0);
    }

    fn finish(mut self) -> u8 {
        self.0 += 1;
        self.0
    }

    fn unit(&self) -> &'static str {
        "m"
    }
}

#[inherit]
impl Meter for u8 {
    fn read(&self, _: u8) -> u8 {
        *self
    }

    fn twice(&self, _: u8, _: (u8, u8)) -> u8 {
        *self
    }

    fn add(&mut self, _: &mut u8) {}

    fn finish(self) -> u8 {
        self
    }

    fn unit(&self) -> &'static str {
        "s"
    }
}

#[test]
fn correct_impls_do_not_halt() {
    let (meter, mut total): (&mut dyn Meter, _) = (&mut Echo(2), 1);
    meter.add(&mut total);
    assert_eq!((meter.read(9), meter.twice(4, (1, 0)), total), (9, 9, 3));
    assert_eq!((meter.r#type("ab"), meter.unit()), ("ab", "m"));
    assert_eq!((Echo(8).finish(), 5.twice(9, (9, 9))), (9, 5));
}

#[orhalt::test(halts = "some")]
fn an_inherited_requires_runs() {
    1.read(0);
}

#[orhalt::test(halts = "small")]
fn an_inherited_satisfies_runs_through_dyn() {
    let meter: Box<dyn Meter> = Box::new(Echo(0));
    meter.read(10);
}

#[orhalt::test(halts = "small")]
fn an_extra_checker_runs() {
    7.read(1);
}

#[orhalt::test(halts = "own")]
fn the_clause_of_an_impl_runs_too() {
    Echo(0).read(4);
}

#[orhalt::test(halts = "small")]
fn a_default_is_checked() {
    Echo(0).twice(5, (0, 0));
}

#[orhalt::test(halts = "small")]
fn an_override_is_checked() {
    10.twice(0, (0, 0));
}

#[orhalt::test(halts = "grows")]
fn entry_and_exit_values_go_by_position() {
    Echo(0).add(&mut 1);
}

#[orhalt::test(halts = "small")]
fn a_receiver_by_value_is_checked() {
    Echo(9).finish();
}

#[orhalt::test(halts = "short")]
fn a_conditional_clause_is_checked() {
    0.r#type("abc");
}

#[inherit]
trait Store<K: Copy + PartialEq, const N: usize> {
    type Item: Copy + PartialOrd + Default;

    #[satisfies("set" = |result| *result > Self::Item::default())]
    fn slot(&mut self, key: K) -> &mut Self::Item;

    #[requires("fits" = || M <= N)]
    fn items<const M: usize>(&self, _label: impl Debug) -> impl Iterator<Item = Self::Item>;
}

#[inherit]
impl<T: Copy + PartialOrd + Default> Store<usize, 2> for [T] {
    type Item = T;

    fn slot(&mut self, at: usize) -> &mut T {
        &mut self[at]
    }

    fn items<const M: usize>(&self, _: impl Debug) -> impl Iterator<Item = T> {
        self.iter().copied().take(M)
    }
}

#[test]
fn a_generic_trait_suits_a_type_without_a_size() {
    let store = &mut [0, 1][..];
    *store.slot(1) += 1;
    assert_eq!(Vec::from_iter(store.items::<2>("all")), [0, 2]);
}

#[orhalt::test(halts = "set")]
fn a_returned_borrow_is_checked() {
    [0, 1][..].slot(0);
}

#[orhalt::test(halts = "fits")]
fn a_generic_method_is_checked() {
    drop([0, 1][..].items::<3>(()));
}

#[inherit]
trait Native {
    #[satisfies("small", halt_on_cancel)]
    async fn native(&self, waits: bool) -> u8;

    #[satisfies("small")]
    fn pinned(self: Pin<&mut Self>) -> u8;
}

#[inherit]
impl Native for Echo {
    async fn native(&self, waits: bool) -> u8 {
        if waits {
            std::future::pending::<()>().await;
        }
        self.0
    }

    fn pinned(self: Pin<&mut Self>) -> u8 {
        self.0
    }
}

#[inherit]
#[async_trait]
trait Service {
    #[satisfies("small")]
    async fn serve(&self, n: u8) -> u8;

    #[satisfies("small")]
    async fn retry(&mut self, n: u8) -> u8 {
        n
    }

    async fn ping(&self) -> u8;
}

#[async_trait]
#[inherit]
impl Service for Echo {
    async fn serve(&self, n: u8) -> u8 {
        n
    }

    async fn ping(&self) -> u8 {
        self.0
    }
}

#[test]
fn futures_stay_send() {
    assert_eq!(poll(Echo(9).native(false)), Poll::Ready(9));
    assert_eq!(pin!(Echo(9)).pinned(), 9);
    let service: &mut (dyn Service + Send + Sync) = &mut Echo(10);
    assert_eq!(poll(service.serve(9)), Poll::Ready(9));
    assert_eq!(poll(service.retry(9)), Poll::Ready(9));
    assert_eq!(poll((service as &dyn Service).ping()), Poll::Ready(10));
}

#[orhalt::test(halts = "small")]
fn an_async_method_is_checked() {
    let _ = poll(Echo(10).native(false));
}

#[orhalt::test(halts = "small")]
fn cancellation_halts() {
    let _ = poll(Echo(0).native(true));
}

#[orhalt::test(halts = "small")]
fn a_pinned_receiver_is_checked() {
    pin!(Echo(10)).pinned();
}

#[orhalt::test(halts = "small")]
fn a_boxed_future_is_checked() {
    let _ = poll((&Echo(0) as &(dyn Service + Sync)).serve(10));
}

#[orhalt::test(halts = "small")]
fn a_boxed_default_is_checked() {
    let _ = poll(Echo(0).retry(10));
}

/// A public trait gets more lints.
#[deny(missing_docs)]
#[inherit]
pub trait Unusual {
    /// # Safety
    ///
    /// `cell` must be valid for reads.
    #[must_use]
    #[satisfies("small")]
    unsafe fn load(cell: *const u8) -> u8;

    /// Makes one.
    #[requires("few" = |n| *n < 10)]
    fn new(n: u8) -> Self;

    /// Never returns.
    #[deprecated]
    fn stop(self: Box<Self>) -> ! {
        unimplemented!()
    }

    /// Does nothing.
    #[expect(async_fn_in_trait)]
    async fn idle(&self) {}
}

#[inherit]
impl Unusual for u8 {
    unsafe fn load(cell: *const u8) -> u8 {
        unsafe { *cell }
    }

    fn new(n: u8) -> Self {
        n
    }
}

#[orhalt::test(halts = "small")]
fn an_unsafe_function_is_checked() {
    let _ = unsafe { u8::load(&10) };
}

#[orhalt::test(halts = "few")]
fn a_constructor_is_checked() {
    u8::new(10);
}

#[inherit]
trait Conditional {
    #[cfg_attr(test, allow(non_snake_case))]
    #[cfg_attr(test, cfg_attr(test, satisfies("small")))]
    fn Value(&self) -> u8;
}

#[inherit]
impl Conditional for Echo {
    fn Value(&self) -> u8 {
        self.0
    }
}

#[orhalt::test(halts = "small")]
fn a_clause_under_two_conditions_is_inherited() {
    assert_eq!(Echo(1).Value(), 1);
    Echo(10).Value();
}

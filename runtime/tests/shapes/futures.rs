//! `async` functions are checked when their work is done, and their futures stay `Send`.

use std::num::ParseIntError;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use async_recursion::async_recursion;
use async_trait::async_trait;
use orhalt::{checks, requires, satisfies};

fn poll<T>(future: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

pub fn finish<T>(future: impl Future<Output = T> + Send) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(value) = poll(future.as_mut()) {
            return value;
        }
    }
}

/// Suspends once.
pub async fn pause() {
    let mut paused = false;
    std::future::poll_fn(|_| match std::mem::replace(&mut paused, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
}

#[requires("wanted" = |good| *good)]
async fn later(good: bool) -> bool {
    std::future::ready(good).await
}

case!(requires_at_the_first_poll, "wanted", |good| finish(later(
    good
)));

#[checks("logged")]
fn logged(old_log: &[u8], new_log: &[u8]) -> bool {
    new_log.len() == old_log.len() + 1
}

#[checks("logged", extra)]
fn log_is_kept(old_log: &[u8], new_log: &[u8]) -> bool {
    new_log.starts_with(old_log)
}

#[satisfies("logged")]
async fn record(log: &mut Vec<u8>, text: &str, good: bool) -> Result<(), ParseIntError> {
    pause().await;
    if good {
        log.push(0);
    }
    if text.is_empty() {
        return Ok(());
    }
    log[0] += text.parse::<u8>()?;
    pause().await;
    Ok(())
}

case!(last_expression, "logged", |good| finish(record(
    &mut vec![1],
    "0",
    good
)));
case!(early_return, "logged", |good| finish(record(
    &mut vec![1],
    "",
    good
)));
case!(question_mark, "logged", |good| finish(record(
    &mut vec![1],
    "x",
    good
)));
case!(extra_checker, "logged", |good| {
    finish(record(&mut vec![1], if good { "0" } else { "1" }, true))
});

#[satisfies("longer" = |old_text, result| result.len() > old_text.len())]
async fn extend(mut text: String, good: bool) -> String {
    pause().await;
    text.extend(good.then_some('!'));
    text
}

case!(by_value, "longer", |good| finish(extend("a".into(), good)));

#[satisfies("one_left" = |result| result.len() == 1)]
async fn remaining<T: Sync>(items: &[T], good: bool) -> impl ExactSizeIterator<Item = &T> {
    if good {
        return items[1..].iter();
    }
    items.iter()
}

case!(generic_with_impl_trait, "one_left", |good| finish(
    remaining(&[1, 2], good)
));

#[async_trait]
trait Account {
    async fn deposit(&mut self, amounts: (u32, u32), good: bool) -> Option<u32>;

    async fn name<'a>(&'a self, good: bool) -> &'a str;

    async fn close(self: Box<Self>, good: bool) -> u32;
}

#[derive(Clone)]
struct Savings(u32);

#[async_trait]
impl Account for Savings {
    #[satisfies("credited" = |old_self, new_self, pair| new_self.0 == old_self.0 + pair.0)]
    async fn deposit(
        &mut self,
        #[req_var("pair")] (amount, _): (u32, u32),
        good: bool,
    ) -> Option<u32> {
        pause().await;
        self.0 += amount * good.then_some(1)?;
        Some(self.0)
    }

    #[satisfies("named" = |result| !result.is_empty())]
    async fn name<'a>(&'a self, good: bool) -> &'a str {
        if good { "savings" } else { "" }
    }

    #[satisfies("paid_out" = |old_self, result| old_self.0 == *result)]
    async fn close(self: Box<Self>, good: bool) -> u32 {
        pause().await;
        self.0 * u32::from(good)
    }
}

fn account() -> Box<dyn Account + Send + Sync> {
    Box::new(Savings(1))
}

case!(async_trait_mutable, "credited", |good| finish(
    account().deposit((2, 0), good)
));
case!(async_trait_borrowed, "named", |good| finish(
    account().name(good)
)
.len());
case!(async_trait_boxed, "paid_out", |good| finish(
    account().close(good)
));

#[async_recursion]
#[satisfies("is_depth" = |n, result| n == result)]
async fn depth_inside(n: u8, good: bool) -> u8 {
    match n {
        0 => u8::from(!good),
        _ => depth_inside(n - 1, good).await + 1,
    }
}

#[satisfies("is_depth" = |n, result| n == result)]
#[async_recursion]
async fn depth_outside(n: u8, good: bool) -> u8 {
    match n {
        0 => u8::from(!good),
        _ => depth_outside(n - 1, good).await + 1,
    }
}

case!(after_async_recursion, "is_depth", |good| finish(
    depth_inside(2, good)
));
case!(before_async_recursion, "is_depth", |good| finish(
    depth_outside(2, good)
));

#[satisfies("moved" = |old_from, new_from| new_from < old_from, halt_on_cancel)]
async fn transfer(from: &mut u8, panics: bool) {
    *from -= 1;
    pause().await;
    assert!(!panics);
}

case!(cancelled, "moved", |good| {
    let mut from = 5;
    let mut future = pin!(transfer(&mut from, false));
    assert!(poll(future.as_mut()).is_pending());
    good.then(|| finish(future))
});

#[test]
fn a_future_that_never_started_may_be_dropped() {
    let mut from = 5;
    drop(transfer(&mut from, false));
    assert_eq!(from, 5);
}

#[test]
fn a_panic_is_no_cancellation() {
    assert!(std::panic::catch_unwind(|| finish(transfer(&mut 5, true))).is_err());
}

#[orhalt::test(halts = "moved")]
fn a_panic_elsewhere_that_drops_the_future_is_one() {
    let mut from = 5;
    let mut future = pin!(transfer(&mut from, false));
    assert!(poll(future.as_mut()).is_ready());
}

#[test]
fn without_the_option_a_future_may_be_dropped() {
    let mut log = vec![1];
    assert!(poll(pin!(record(&mut log, "0", false))).is_pending());
    assert_eq!(log, [1]);
}

#[satisfies("no_panic", halt_on_cancel)]
async fn serve() -> ! {
    loop {
        pause().await;
    }
}

#[orhalt::test(halts = "no_panic")]
fn a_future_without_an_end_can_be_cancelled() {
    let _ = poll(pin!(serve()));
}

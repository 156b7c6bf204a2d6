//! Methods whose bodies move, pin or reassign `self`.

use std::pin::{Pin, pin};
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use orhalt::{checks, satisfies};

use crate::futures::{finish, pause};

#[derive(Clone, Debug)]
struct Tally(u8);

#[checks("tallied")]
fn tallied(old_self: &Tally, new_self: &Tally) -> bool {
    new_self.0 == old_self.0 + 1
}

fn add<T: std::ops::DerefMut<Target = Tally>>(mut tally: T, good: bool) {
    tally.0 += u8::from(good);
}

impl Tally {
    #[satisfies("tallied")]
    fn passed_on(&mut self, good: bool) {
        struct Inner(bool);
        impl Inner {
            fn get(&self) -> bool {
                self.0
            }
        }
        self::add(self, Inner(good).get());
    }

    #[satisfies("tallied")]
    fn aliased(&mut self, good: bool) -> Option<String> {
        let before = format!("{self:?} {{self}}");
        let this = self;
        this.0 += good.then_some(1)?;
        Some(before)
    }

    #[satisfies("tallied")]
    fn captured(&mut self, good: bool) {
        let mut step = move || self.0 += u8::from(good);
        step();
    }

    #[satisfies("tallied")]
    #[allow(clippy::needless_arbitrary_self_type)]
    fn repointed(mut self: &mut Self, good: bool) {
        if !good {
            self = Box::leak(Box::new(self.clone()));
        }
        self.0 += 1;
    }

    #[satisfies("tallied")]
    fn unpinned(self: Pin<&mut Self>, good: bool) {
        self.get_mut().0 += u8::from(good);
    }

    #[satisfies("same" = |old_self, result| old_self.0 == *result)]
    fn pinned_borrow(self: Pin<&mut Self>, good: bool) -> &mut u8 {
        let count = &mut self.get_mut().0;
        *count += u8::from(!good);
        count
    }

    #[satisfies("same" = |old_self, result| old_self.0 == *result)]
    fn counted(self: Rc<Self>, good: bool) -> u8 {
        self.0 + u8::from(!good)
    }

    #[satisfies("same" = |old_self: &Self, result: u8| old_self.0 == result)]
    fn shared(self: &Arc<Self>, good: bool) -> u8 {
        self.0 + u8::from(!good)
    }

    #[satisfies("same" = |old_self, result| old_self.0 == result.0)]
    fn chained(&mut self, good: bool) -> &mut Self {
        self.0 += u8::from(!good);
        self
    }

    #[satisfies("tallied")]
    #[tracing::instrument(skip(good))]
    async fn traced_inside(&mut self, good: bool) {
        pause().await;
        self.0 += u8::from(good);
    }

    #[tracing::instrument(fields(count = self.0))]
    #[satisfies("tallied")]
    async fn traced_outside(&mut self, good: bool) {
        pause().await;
        self.0 += u8::from(good);
    }
}

impl Future for Tally {
    type Output = u8;

    #[satisfies("tallied")]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<u8> {
        if self.0 > 0 {
            return Poll::Ready(self.0);
        }
        self.0 += 1;
        Poll::Pending
    }
}

case!(passed_to_a_generic, "tallied", |good| Tally(0)
    .passed_on(good));
case!(moved_to_a_local, "tallied", |good| {
    assert_eq!(Tally(0).aliased(good).unwrap(), "Tally(0) {self}");
});
case!(moved_to_a_closure, "tallied", |good| Tally(0)
    .captured(good));
case!(pointed_elsewhere, "tallied", |good| Tally(0)
    .repointed(good));
case!(pin_consumed, "tallied", |good| pin!(Tally(0))
    .unpinned(good));
case!(pin_lent, "same", |good| *pin!(Tally(0)).pinned_borrow(good));
case!(pin_polled, "tallied", |good| {
    pin!(Tally(u8::from(!good))).poll(&mut Context::from_waker(Waker::noop()))
});
case!(reference_counted, "same", |good| Rc::new(Tally(0))
    .counted(good));
case!(reference_to_an_arc, "same", |good| Arc::new(Tally(0))
    .shared(good));
case!(builder, "same", |good| Tally(0).chained(good).0);
case!(before_instrument, "tallied", |good| finish(
    Tally(0).traced_inside(good)
));
case!(after_instrument, "tallied", |good| finish(
    Tally(0).traced_outside(good)
));

#[satisfies("raised_by_one" = |old_count, new_count| *new_count == old_count + 1)]
fn pinned_parameter(count: Pin<&mut u8>, good: bool) {
    *count.get_mut() += u8::from(good);
}

case!(
    pin_as_a_parameter,
    "raised_by_one",
    |good| pinned_parameter(pin!(0), good)
);

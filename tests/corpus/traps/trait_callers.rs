//! A caller may rely on a trait's obligation only if every impl stands behind it.

use orhalt::{checks, defines, inherit, requires, satisfies};

#[checks("small")]
fn small(result: u32) -> bool { result < 10 }

pub struct One;
pub struct Two(u32);

pub trait Good {
    #[satisfies("small", "no_panic")]
    fn good(&self) -> u32;

    #[satisfies("small")]
    fn by_default(&self) -> u32 { self.good() / 2 }
}
impl Good for One { fn good(&self) -> u32 { 1 } }
impl Good for Two {
    fn good(&self) -> u32 { self.0 % 10 }
    fn by_default(&self) -> u32 { 9 }
}
impl<T: Good + ?Sized> Good for Box<T> { fn good(&self) -> u32 { (**self).good() } }
//= good small proved
//= good no_panic proved
//= by_default small proved

//= through_dyn sum proved
//= through_dyn no_panic proved
#[satisfies("sum" = |result| *result < 19, "no_panic")]
pub fn through_dyn(a: &dyn Good, b: Box<dyn Good>) -> u32 { let sum = a.good() + b.good(); std::mem::forget(b); sum }

//= through_parameter small proved
//= through_parameter no_panic unproved
#[satisfies("small", "no_panic")]
pub fn through_parameter<G: Good>(a: &G) -> u32 { a.by_default() }

//= asks_too_much tiny checked
#[satisfies("tiny" = |result| *result < 9)]
pub fn asks_too_much(a: &dyn Good) -> u32 { a.good() }

//= calls_twice same checked
#[satisfies("same" = |result| *result)]
pub fn calls_twice(a: &dyn Good) -> bool { a.good() == a.good() }

pub trait Mixed {
    #[satisfies("small")]
    fn broken(&self) -> u32;
    #[satisfies("small")]
    fn unknown(&self) -> u32;
    #[satisfies("small")]
    fn repeated(&self) -> u32;
    #[satisfies("small")]
    fn overridden(&self) -> u32 { 1 }
    #[satisfies("no_panic")]
    fn fussy(&self, n: u32);
    #[requires("few" = |n| *n < 10)]
    #[satisfies("small")]
    fn unguarded(&self, n: u32) -> u32;
}
impl Mixed for One {
    fn broken(&self) -> u32 { 1 }
    fn unknown(&self) -> u32 { 1 }
    fn repeated(&self) -> u32 { 1 }
    fn fussy(&self, _: u32) {}
    fn unguarded(&self, _: u32) -> u32 { 1 }
}
impl Mixed for Two {
    fn broken(&self) -> u32 { self.0 }
    fn unknown(&self) -> u32 { std::process::id() }
    #[satisfies("small")]
    fn repeated(&self) -> u32 { std::process::id() }
    fn overridden(&self) -> u32 { 10 }
    #[requires("odd" = |n| n % 2 == 1)]
    fn fussy(&self, n: u32) { let _ = n; }
    fn unguarded(&self, n: u32) -> u32 { n }
}

//= on_broken small checked
#[satisfies("small")]
pub fn on_broken(it: &dyn Mixed) -> u32 { it.broken() }

//= on_unknown small checked
#[satisfies("small")]
pub fn on_unknown(it: &dyn Mixed) -> u32 { it.unknown() }

//= on_known_unknown small checked
#[satisfies("small")]
pub fn on_known_unknown() -> u32 { Two(0).unknown() }

//= on_repeated small proved
#[satisfies("small")]
pub fn on_repeated(it: &dyn Mixed) -> u32 { it.repeated() }

//= on_overridden small checked
#[satisfies("small")]
pub fn on_overridden(it: impl Mixed) -> u32 { it.overridden() }

//= on_fussy no_panic unproved
#[satisfies("no_panic")]
pub fn on_fussy(it: &dyn Mixed) { it.fussy(2) }

//= on_unguarded small checked
#[satisfies("small")]
pub fn on_unguarded(it: &dyn Mixed) -> u32 { it.unguarded(10) }

//= on_known_unguarded small checked
#[satisfies("small")]
pub fn on_known_unguarded(n: u32) -> u32 { Two(0).unguarded(n) }

pub trait Unimplemented {
    #[satisfies("small")]
    fn nobody(&self) -> u32;
}

//= on_nobody small checked
#[satisfies("small")]
pub fn on_nobody(it: &dyn Unimplemented) -> u32 { it.nobody() }

pub trait Circle {
    #[satisfies("small")]
    fn round(&self) -> u32;
}
impl Circle for One { fn round(&self) -> u32 { 9 } }
impl Circle for &dyn Circle { fn round(&self) -> u32 { on_circle(*self) + 1 } }

//= on_circle small checked
#[satisfies("small")]
pub fn on_circle(it: &dyn Circle) -> u32 { it.round() }

#[defines("raised")]
fn raised(old_level: u32, new_level: u32) -> bool { new_level > old_level }

#[inherit]
pub trait Guarded {
    #[requires("room" = |level| *level < 100)]
    #[satisfies("raised", "no_panic")]
    fn raise(level: &mut u32) where Self: Sized;

    #[satisfies("below" = |limit, result| result < limit)]
    fn pick(&self, limit: u32) -> u32;

    #[satisfies("small")]
    fn lend<'a>(&self, cell: &'a mut u32) -> &'a mut u32 { *cell = 0; cell }
}
#[inherit]
impl Guarded for One {
    fn raise(height: &mut u32) { *height += 1 }
    fn pick(&self, _: u32) -> u32 { std::process::id() }
}
//= raise raised proved
//= raise no_panic proved
//= pick below checked

//= raises positive proved
//= raises no_panic proved
#[satisfies("positive" = |result| *result > 5, "no_panic")]
pub fn raises<G: Guarded>() -> u32 { let mut level = 5; G::raise(&mut level); level }

//= raises_too_high no_panic unproved
#[satisfies("no_panic")]
pub fn raises_too_high<G: Guarded>() { G::raise(&mut 100) }

//= picks small proved
#[satisfies("small")]
pub fn picks(it: &dyn Guarded) -> u32 { it.pick(10) }

//= picks_more small checked
#[satisfies("small")]
pub fn picks_more(it: &dyn Guarded) -> u32 { it.pick(11) }

//= writes_through small checked
#[satisfies("small")]
pub fn writes_through(it: &dyn Guarded) -> u32 { let mut cell = 0; *it.lend(&mut cell) = 10; cell }

pub trait Convert<T> {
    type Out: PartialEq<T>;
    #[satisfies("equal" = |value, result| result == value)]
    fn keeps<U>(&self, value: T, other: U) -> Self::Out where T: Copy;
    #[satisfies("equal" = |value, result| result == value)]
    fn loses<U>(&self, value: T, other: U) -> Self::Out where T: Copy;
}
impl<A, B> Convert<u8> for (A, B) {
    type Out = u8;
    fn keeps<V>(&self, n: u8, _: V) -> u8 { n }
    fn loses<V>(&self, n: u8, _: V) -> u8 { n | 1 }
}
//= keeps equal proved
//= loses equal unproved

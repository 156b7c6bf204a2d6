//! Ways in which safe code could get a broken value, or change one, that are easy to overlook.
#![allow(unused, clippy::all)]

use orhalt::{checks, defines, satisfies};
use std::cell::Cell;

#[defines("yes")]
fn yes(result: bool) -> bool {
    result
}

/// The checker calls a getter whose proof rests on the invariant.
#[satisfies("low")]
pub struct Level(u8);

#[checks("low")]
fn low(new_self: &Level) -> bool {
    new_self.get() < 5
}

impl Level {
    //= get tiny established
    #[satisfies("tiny" = |result| *result < 5)]
    pub fn get(&self) -> u8 {
        self.0
    }

    //= set low checked
    //= set no_panic refuted
    #[satisfies("low", "no_panic")]
    pub fn set(&mut self, value: u8) {
        self.0 = value
    }
}

/// An assignment whose drop panics still stores the new value.
#[satisfies("counted" = |new_self| new_self.items.len() == new_self.count)]
pub struct Bag<T> {
    items: Vec<T>,
    count: usize,
}

impl<T> Bag<T> {
    //= clear counted proved
    pub fn clear(&mut self) {
        self.items = Vec::new();
        self.count = 0;
    }

    //= trusts_bag yes unproved
    #[satisfies("yes")]
    pub fn trusts_bag(&self) -> bool {
        self.items.len() == self.count
    }
}

#[satisfies("equal")]
pub struct Pair {
    a: u8,
    b: u8,
    name: u8,
}

#[checks("equal")]
fn equal(new_self: &Pair) -> bool {
    new_self.a == new_self.b
}

pub trait Look {
    fn look(&mut self);
}

impl Look for Pair {
    fn look(&mut self) {}
}

//= by_dyn equal unproved
pub fn by_dyn() {
    let mut pair = Pair {
        a: 1,
        b: 2,
        name: 0,
    };
    let it: &mut dyn Look = &mut pair;
    it.look()
}

//= by_array equal unproved
pub fn by_array(visit: fn(&mut [&mut Pair])) {
    let mut pair = Pair {
        a: 1,
        b: 2,
        name: 0,
    };
    visit(&mut [&mut pair]);
}

impl Pair {
    //= by_match equal unproved
    pub async fn by_match(&mut self) {
        match self.a {
            ref mut a => *a = 7,
        }
    }

    //= by_let equal unproved
    pub async fn by_let(&mut self) {
        let ref mut b = self.b;
        *b = 9;
    }

    //= by_if_let equal unproved
    pub async fn by_if_let(&mut self) {
        if let ref mut b @ 1 = self.b {
            *b = 9;
        }
    }

    //= only_reads yes unproved
    #[satisfies("yes")]
    pub async fn only_reads(&self) -> bool {
        self.a == 1
    }

    //= checked_later equal checked
    #[satisfies("equal")]
    pub async fn checked_later(&mut self, value: u8) {
        self.a = value
    }
}

#[satisfies("even")]
pub struct Even(u8);

#[checks("even")]
fn even(new_self: &Even) -> bool {
    new_self.0 % 2 == 0
}

//= load even unproved
pub async fn load(value: Option<u8>) -> Option<Even> {
    value.map(Even)
}

//= discarded even unproved
pub fn discarded(value: u8) -> Option<Even> {
    (value % 2 == 0).then_some(Even(value))
}

#[satisfies("grows" = |old_self, new_self| old_self.ticks <= new_self.ticks)]
pub struct Clock {
    ticks: u8,
    id: u8,
}

//= trade grows unproved
pub async fn trade(one: &mut Clock, other: &mut Clock) {
    std::mem::swap(one, other)
}

impl Clock {
    //= rewind grows refuted
    pub fn rewind(self) -> Result<Self, ()> {
        Ok(Self { ticks: 0, ..self })
    }

    //= rename grows proved
    pub fn rename(self) -> Result<Self, ()> {
        Ok(Self { id: 0, ..self })
    }
}

/// A panic leaves a borrow of a field with the caller.
#[satisfies("lent" = |new_self| new_self.0 == new_self.1)]
pub struct Lent(u8, u8);

//= lend lent proved
pub fn lend<'a>(it: &'a mut Lent, out: &mut Option<&'a mut u8>, is_fine: bool) {
    it.1 = it.0;
    *out = Some(&mut it.0);
    assert!(is_fine);
    *out = None;
}

//= trusts_lent yes unproved
#[satisfies("yes")]
pub fn trusts_lent(it: &Lent) -> bool {
    it.0 == it.1
}

/// A destructor sees a broken local while a panic unwinds.
#[satisfies("watched" = |new_self| new_self.0 == new_self.1)]
pub struct Watched(u8, u8);

struct Guard<'a>(&'a mut Watched);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        trusts_watched(self.0);
    }
}

//= build watched proved
pub fn build(is_fine: bool) {
    let mut it = Watched(1, 2);
    let guard = Guard(&mut it);
    assert!(is_fine);
    guard.0.0 = 2;
}

//= trusts_watched yes unproved
#[satisfies("yes")]
pub fn trusts_watched(it: &Watched) -> bool {
    it.0 == it.1
}

#[satisfies("metered" = |new_self| new_self.0.get() < 5)]
pub struct Meter<'a>(&'a Cell<u8>);

//= by_copy metered unproved
pub fn by_copy(meter: &Meter) {
    let level = meter.0;
    level.set(9)
}

pub trait Counter {
    fn count(&self) -> u8;
    fn reset(&self);
}

#[satisfies("slotted" = |new_self| new_self.0.count() < 5)]
pub struct Slot(Box<dyn Counter>);

//= by_method slotted unproved
pub fn by_method(slot: &Slot) {
    slot.0.reset()
}

#[satisfies("held" = |new_self| new_self.0.count() < 5)]
pub struct Held<C: Counter>(C);

//= by_bound held unproved
pub fn by_bound<C: Counter>(held: &Held<C>) {
    held.0.reset()
}

/// All is well with this one.
#[satisfies("within")]
pub struct Stock {
    used: u8,
    total: u8,
    name: u8,
}

#[defines("within")]
fn within(new_self: &Stock) -> bool {
    new_self.used() <= new_self.total
}

impl Stock {
    fn used(&self) -> u8 {
        self.used
    }

    //= asserted within proved
    pub fn asserted(source: fn() -> u8) -> Self {
        let stock = Self {
            used: source(),
            total: source(),
            name: 0,
        };
        assert!(within(&stock));
        stock
    }

    //= rename_later within proved
    pub async fn rename_later(&mut self, name: u8) {
        self.name = name
    }
}

#[satisfies("alive" = |new_self| new_self.total > 0)]
pub struct Handle {
    total: u8,
}

impl Drop for Handle {
    //= drop alive proved
    fn drop(&mut self) {
        self.total = 0
    }
}

//= first_free no_panic proved
#[satisfies("no_panic")]
pub fn first_free(all: &[Stock; 2]) -> u8 {
    all[0].total - all[0].used
}

//= any_free no_panic established
#[satisfies("no_panic")]
pub fn any_free(all: &Vec<Stock>) -> u8 {
    if all.is_empty() {
        0
    } else {
        all[0].total - all[0].used
    }
}

pub trait Valid {
    fn is_valid(&self) -> bool;
}

/// The predicate reads its fields through a wrapper.
#[satisfies("viewed" = |new_self| View(new_self).is_valid())]
pub struct Viewed(u8);

struct View<'a>(&'a Viewed);

impl Valid for View<'_> {
    fn is_valid(&self) -> bool {
        self.0.0 < 5
    }
}

//= behind_a_view viewed unproved
pub async fn behind_a_view(it: &mut Viewed) {
    it.0 = 9
}

/// The same, through generic code.
#[satisfies("passed" = |new_self| all(Some(new_self)))]
pub struct Passed(u8);

fn all<T: Valid>(it: Option<&T>) -> bool {
    it.is_some_and(T::is_valid)
}

impl Valid for Passed {
    fn is_valid(&self) -> bool {
        self.0 < 5
    }
}

//= behind_a_bound passed unproved
pub async fn behind_a_bound(it: &mut Passed) {
    it.0 = 9
}

/// Testing a broken value would run a function whose own row assumes the invariant.
#[satisfies("tested")]
pub struct Tested(u8, u8);

#[satisfies("zero" = |new_self| new_self.0 == 0)]
pub struct Zero(u8);

#[defines("tested")]
fn tested(new_self: &Tested) -> bool {
    difference(new_self).0 == 0
}

//= difference zero unproved
fn difference(it: &Tested) -> Zero {
    Zero(it.0 ^ it.1)
}

//= make tested proved
pub fn make(left: u8) -> Tested {
    let it = Tested(left, 0);
    assert!(tested(&it));
    it
}

#[satisfies("later" = |old_self, new_self| old_self.0 <= new_self.0)]
pub struct Ticks<T: PartialOrd>(T);

//= by_argument later unproved
pub fn by_argument(ticks: &Ticks<Cell<u8>>) {
    ticks.0.set(0)
}

#[satisfies("reached" = |new_self| new_self.cell().get() < 5)]
pub struct Reached(Cell<u8>);

impl Reached {
    //= cell reached unproved
    pub fn cell(&self) -> &Cell<u8> {
        &self.0
    }
}

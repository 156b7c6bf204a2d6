//! Invariants of structs: who owes them, and when they are lemmas.
#![allow(dead_code, clippy::all)]

use orhalt::{checks, defines, satisfies};

#[satisfies("within")]
#[derive(Clone, Default)]
pub struct Stock {
    reserved: u32,
    total: u32,
    label: u8,
}
//= clone within proved
//= default within proved

#[defines("within")]
fn within(new_self: &Stock) -> bool {
    new_self.reserved <= new_self.total
}

//= EMPTY within proved
pub const EMPTY: Stock = Stock {
    reserved: 0,
    total: 0,
    label: 0,
};

impl Stock {
    //= make within proved
    pub fn make(reserved: u32, total: u32) -> Option<Self> {
        if reserved > total {
            return None;
        }
        Some(Self {
            reserved,
            total,
            label: 0,
        })
    }

    //= in_two_steps within proved
    pub fn in_two_steps(count: u32) -> Self {
        let mut stock = Self {
            reserved: count,
            total: 0,
            label: 0,
        };
        stock.total = count;
        stock
    }

    //= reserve within proved
    //= reserve no_panic proved
    #[satisfies("no_panic")]
    pub fn reserve(&mut self, count: u32) -> bool {
        let fits = count <= self.free();
        if fits {
            self.reserved += count;
        }
        fits
    }

    //= free no_panic proved
    #[satisfies("no_panic")]
    pub fn free(&self) -> u32 {
        self.total - self.reserved
    }

    //= ship within proved
    pub fn ship(&mut self) {
        self.total -= self.reserved;
        self.reserved = 0;
    }

    //= reserve_all within proved
    pub fn reserve_all(&mut self, counts: &[u32]) {
        for count in counts {
            if *count <= self.total - self.reserved {
                self.reserved += count;
            }
        }
    }

    //= label_mut within proved
    pub fn label_mut(&mut self) -> &mut u8 {
        &mut self.label
    }

    //= renamed within proved
    pub fn renamed(mut self, label: u8) -> Self {
        self.label = label;
        self
    }

    //= by_closure within proved
    pub fn by_closure(&mut self, wanted: Option<u32>) {
        wanted.into_iter().for_each(|it| self.reserved = it.min(self.total));
    }

    //= by_pattern within proved
    pub fn by_pattern(&mut self) {
        let Self {
            reserved, total, ..
        } = self;
        *reserved = *total;
    }
}

//= of_element no_panic proved
#[satisfies("no_panic")]
pub fn of_element(all: &[Stock], at: usize) -> u32 {
    all.get(at).map_or(0, |it| it.total - it.reserved)
}

//= after_unknown_code has_room proved
#[satisfies("has_room" = |new_stock| new_stock.reserved <= new_stock.total)]
pub fn after_unknown_code(stock: &mut Stock, change: &dyn Fn(&mut Stock)) {
    change(stock);
}

//= release_one within proved
pub fn release_one(all: &mut [Stock], at: usize) {
    all[at].reserved = 0;
}

//= if_present within proved
pub fn if_present(stock: &mut Option<Stock>) {
    if let Some(stock) = stock {
        stock.total = stock.reserved;
    }
}

//= says_too_much has_spare refuted
#[satisfies("has_spare")]
pub fn says_too_much(stock: &Stock) -> u32 {
    stock.free()
}

#[defines("has_spare")]
fn has_spare(result: u32) -> bool {
    result > 0
}

#[satisfies("equal")]
pub struct Pair {
    left: u8,
    right: u8,
}

#[checks("equal")]
fn equal(new_self: &Pair) -> bool {
    new_self.left == new_self.right
}

//= BAD equal refuted
pub const BAD: Pair = Pair { left: 0, right: 1 };

impl Pair {
    //= any equal refuted
    pub fn any(left: u8, right: u8) -> Result<Self, ()> {
        Ok(Self { left, right })
    }

    //= half equal refuted
    pub fn half(&mut self, value: u8) {
        self.left = value;
    }

    //= early equal refuted
    pub fn early(&mut self, value: u8) -> Option<()> {
        self.left = value;
        self.right = value.checked_add(1)? - 1;
        Some(())
    }

    //= checked_half equal checked
    #[satisfies("equal")]
    pub fn checked_half(&mut self, value: u8) {
        self.left = value;
    }

    //= checks_only_self equal refuted
    #[satisfies("equal")]
    pub fn checks_only_self(&mut self, other: &mut Self) {
        other.left = self.left;
    }

    //= leaks equal unproved
    pub fn leaks(&mut self) -> &mut u8 {
        &mut self.left
    }

    //= leaks_aside equal unproved
    pub fn leaks_aside<'a>(&'a mut self, out: &mut Option<&'a mut u8>) {
        *out = Some(&mut self.left);
    }

    //= leaks_in_a_closure equal unproved
    pub fn leaks_in_a_closure(&mut self) -> impl FnMut() + '_ {
        let left = &mut self.left;
        move || *left = 9
    }

    //= lends equal unproved
    pub fn lends(&mut self, change: fn(&mut u8)) {
        change(&mut self.left);
    }

    //= smuggles equal unproved
    pub fn smuggles(&mut self, all: &mut Vec<Self>) {
        self.left = 9;
        all.push(std::mem::replace(self, Self { left: 0, right: 0 }));
    }

    //= sends equal unproved
    pub fn sends(sink: fn(Self)) {
        sink(Self { left: 0, right: 1 });
    }

    //= through_an_alias equal unproved
    pub fn through_an_alias() -> Self {
        let mut pair = Self { left: 0, right: 1 };
        let alias = &mut pair;
        alias.left = 2;
        pair
    }

    //= unread equal unproved
    pub fn unread(&mut self) {
        unsafe { *(&raw mut self.left) = 1 }
    }

    //= later equal unproved
    pub async fn later(&mut self) {
        let Self { left, .. } = self;
        *left = 1;
    }

    //= reads_it same unproved
    #[satisfies("same")]
    pub fn reads_it(&self) -> bool {
        self.left == self.right
    }

    //= needs_nothing equal proved
    pub fn needs_nothing(&mut self, value: u8) {
        (self.left, self.right) = (value, value);
    }
}

#[defines("same")]
fn same(result: bool) -> bool {
    result
}

//= of_each equal unproved
pub fn of_each(all: &mut Vec<Pair>) {
    for pair in all {
        pair.left = 1;
    }
}

//= under_a_lock equal unproved
pub fn under_a_lock(pair: &std::sync::Mutex<Pair>) {
    pair.lock().unwrap().left = 1;
}

//= keeps_a_borrow equal unproved
pub fn keeps_a_borrow(all: &mut [Pair], other: &Pair) {
    let left = &mut all[0].left;
    let value = other.right;
    *left = value;
}

#[satisfies("even" = |new_self| new_self.0 % 2 == 0)]
pub struct Even(u8);

//= as_a_function even unproved
pub fn as_a_function(value: Option<u8>) -> Option<Even> {
    value.map(Even)
}

/// Every return is right, but a panic can leave it broken.
#[satisfies("level" = |new_self| new_self.0 == new_self.1)]
pub struct Torn(u8, u8);

impl Torn {
    //= tears level proved
    pub fn tears(&mut self, values: &[u8]) {
        self.0 = 0;
        self.1 = values[3];
        self.0 = self.1;
    }

    //= trusts_torn same unproved
    #[satisfies("same")]
    pub fn trusts_torn(&self) -> bool {
        self.0 == self.1
    }
}

/// Every return is right, but a call can see it broken.
#[satisfies("shown" = |new_self| new_self.0 == new_self.1)]
pub struct Shown(u8, u8);

impl Shown {
    //= shows shown proved
    pub fn shows(&mut self, value: u8) -> bool {
        self.0 = value;
        let seen = self.trusts_shown();
        self.1 = value;
        seen
    }

    //= trusts_shown same unproved
    #[satisfies("same")]
    pub fn trusts_shown(&self) -> bool {
        self.0 == self.1
    }
}

/// The same, with what may fail done first.
#[satisfies("whole" = |new_self| new_self.0 == new_self.1)]
pub struct Whole(u8, u8);

impl Whole {
    //= waits whole proved
    pub fn waits(&mut self, values: &[u8]) {
        let value = values[3];
        self.0 = value;
        self.1 = value;
    }

    //= trusts_whole same proved
    #[satisfies("same")]
    pub fn trusts_whole(&self) -> bool {
        self.0 == self.1
    }
}

/// A check establishes an invariant as a proof does.
#[satisfies("low")]
pub struct Low(u8);

#[checks("low")]
fn low(new_self: &Low) -> bool {
    new_self.0 < 10
}

impl Low {
    //= set_low low checked
    #[satisfies("low")]
    pub fn set_low(&mut self, value: u8) {
        self.0 = value;
    }

    //= pick no_panic proved
    #[satisfies("no_panic")]
    pub fn pick(&self, table: &[u8; 10]) -> u8 {
        table[usize::from(self.0)]
    }
}

/// The predicate calls a method whose proof rests on the predicate.
#[satisfies("circular" = |new_self| new_self.size() < 5)]
pub struct Circular(u8);

impl Circular {
    //= size tiny unproved
    #[satisfies("tiny")]
    pub fn size(&self) -> u8 {
        self.0
    }

    //= grows circular refuted
    pub fn grows(&mut self) {
        self.0 = 9;
    }
}

#[defines("tiny")]
fn tiny(result: u8) -> bool {
    result < 5
}

#[satisfies("bounded" = |new_self| new_self.items.len() <= new_self.limit)]
pub struct Queue<T> {
    items: Vec<T>,
    limit: usize,
}

impl<T> Queue<T> {
    //= offer bounded proved
    pub fn offer(&mut self, item: T) -> Result<(), T> {
        if self.items.len() == self.limit {
            return Err(item);
        }
        self.items.push(item);
        Ok(())
    }

    //= take_last bounded proved
    pub fn take_last(&mut self) -> Option<T> {
        self.items.pop()
    }
}

#[satisfies("counted" = |new_self| new_self.0.get() < 5)]
pub struct Counted(std::cell::Cell<u8>);

//= behind_a_shared_reference counted unproved
pub fn behind_a_shared_reference(counted: &Counted) {
    counted.0.set(9);
}

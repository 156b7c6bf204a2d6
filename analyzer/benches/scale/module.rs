//! Ten annotated functions. Each copy gets its own number, so that copies share few queries.

use orhalt::{checks, defines, requires, satisfies};

const SIZE: usize = 16 + NUMBER;

// Straight-line code.

#[requires("ordered_NUMBER")]
#[satisfies("no_panic")]
pub fn middle(low: u32, high: u32) -> u32 {
    low + (high - low) / (2 + NUMBER)
}

#[checks("ordered_NUMBER")]
fn ordered(low: &u32, high: &u32) -> bool {
    low <= high
}

#[satisfies("no_panic", "small" = |result| *result < SIZE)]
pub fn slot(head: usize, offset: u16) -> usize {
    (head % SIZE + usize::from(offset)) % SIZE
}

#[satisfies("no_panic")]
pub fn header(bytes: &[u8]) -> Option<u32> {
    let length = usize::from(*bytes.first()?) + NUMBER;
    if bytes.len() < length + 3 {
        return None;
    }
    Some(u32::from(bytes[length + 1]) * 256 + u32::from(bytes[length + 2]))
}

pub struct Stock {
    free: u32,
    held: u32,
}

impl Stock {
    #[satisfies("no_panic", "conserved_NUMBER")]
    pub fn reserve(&mut self, amount: u32) -> bool {
        if amount > self.free || self.held > 1000 + NUMBER || amount > 500 {
            return false;
        }
        self.free -= amount;
        self.held += amount;
        true
    }
}

#[defines("conserved_NUMBER")]
fn conserved(old_self: &Stock, new_self: &Stock) -> bool {
    let total = |stock: &Stock| u64::from(stock.free) + u64::from(stock.held);
    total(old_self) == total(new_self)
}

// Loops.

#[satisfies("no_panic", "bounded" = |items, result| *result <= items.len())]
pub fn count(items: &[u32]) -> usize {
    let mut count = 0;
    for item in items {
        if *item > NUMBER {
            count += 1;
        }
    }
    count
}

#[satisfies("no_panic")]
pub fn search(items: &[u32]) -> usize {
    let (mut low, mut high) = (0, items.len());
    while low < high {
        let at = low + (high - low) / 2;
        if items[at] < NUMBER {
            low = at + 1;
        } else {
            high = at;
        }
    }
    low
}

#[satisfies("no_panic", "capped_NUMBER")]
pub fn cap(items: &mut [u32]) {
    for at in 0..items.len() {
        items[at] = items[at].min(100 + NUMBER);
    }
}

#[checks("capped_NUMBER")]
fn capped(new_items: &[u32]) -> bool {
    new_items.iter().all(|item| *item <= 100 + NUMBER)
}

// A chain of calls, which goes on into the module before.

#[satisfies("no_panic")]
pub fn read(ring: &[u8; SIZE], head: usize) -> u8 {
    ring[slot(head, 1)]
}

#[satisfies("no_panic")]
pub fn blend(ring: &[u8; SIZE], head: usize, weight: u32) -> u32 {
    let value = u32::from(read(ring, head));
    if value <= weight { middle(value, weight) } else { value - weight }
}

#[satisfies("no_panic")]
pub fn step(head: usize, weight: u32) -> u32 {
    blend(&[7; SIZE], head, PREVIOUS)
}

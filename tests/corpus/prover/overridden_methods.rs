//! Which of a user's methods std calls, and how often a guard or a closure runs.

use orhalt::{defines, satisfies};

#[defines("holds")]
fn holds(result: bool) -> bool {
    result
}

struct Odd;

impl PartialEq for Odd {
    fn eq(&self, _: &Self) -> bool {
        true
    }

    fn ne(&self, _: &Self) -> bool {
        true
    }
}

struct Marked(u8);

impl Clone for Marked {
    fn clone(&self) -> Self {
        Self(self.0)
    }

    fn clone_from(&mut self, _: &Self) {
        self.0 = 77;
    }
}

struct Three(u8);

impl Iterator for Three {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        self.0 += 1;
        (self.0 <= 3).then_some(self.0)
    }

    fn fold<B, F: FnMut(B, u8) -> B>(self, start: B, _: F) -> B {
        start
    }
}

// a tuple's `!=` calls `ne`, and an option's calls `eq`
//= tuples_agree holds unproved
#[satisfies("holds")]
pub fn tuples_agree() -> bool {
    !((Odd, 1) != (Odd, 1))
}

//= options_agree holds proved
#[satisfies("holds")]
pub fn options_agree() -> bool {
    !(Some(Odd) != Some(Odd))
}

// an option passes `clone_from` on
//= refill_some holds unproved
#[satisfies("holds")]
pub fn refill_some() -> bool {
    let mut slot = Some(Marked(0));
    slot.clone_from(&Some(Marked(1)));
    matches!(slot, Some(Marked(1)))
}

//= refill_none holds proved
#[satisfies("holds")]
pub fn refill_none() -> bool {
    let mut slot = None;
    slot.clone_from(&Some(Marked(1)));
    matches!(slot, Some(Marked(1)))
}

// `count` goes through the overridden `fold`
//= counted holds unproved
#[satisfies("holds")]
pub fn counted() -> bool {
    Three(0).count() == 3
}

//= stepped holds proved
#[satisfies("holds")]
pub fn stepped() -> bool {
    Three(0).nth(2) == Some(3)
}

// fails for level = 0: the guard runs for each alternative that matches
//= guard_runs_once holds unproved
#[satisfies("holds")]
pub fn guard_runs_once(level: u8) -> bool {
    guard_runs(level) <= 1
}

//= guard_runs_twice holds proved
#[satisfies("holds")]
pub fn guard_runs_twice(level: u8) -> bool {
    guard_runs(level) <= 2
}

// a copy of a closure has its own state
//= copies_share holds unproved
#[satisfies("holds")]
pub fn copies_share() -> bool {
    let mut count = 0;
    let mut next = move || {
        count += 1;
        count
    };
    let mut copy = next;
    next();
    copy() == 2
}

//= copies_part holds proved
#[satisfies("holds")]
pub fn copies_part() -> bool {
    let mut count = 0;
    let mut next = move || {
        count += 1;
        count
    };
    let mut copy = next;
    next();
    copy() == 1
}

fn guard_runs(level: u8) -> u8 {
    let mut runs = 0;
    let mut refuse = || {
        runs += 1;
        false
    };
    match (level, level) {
        (0..=9, _) | (_, 0..=4) if refuse() => {}
        _ => {}
    }
    runs
}

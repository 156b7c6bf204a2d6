//! Loops that go wrong only after many turns, each beside one that does not.

use orhalt::{defines, satisfies};

#[defines("holds")]
fn holds(result: bool) -> bool {
    result
}

// fails for turns = 256
//= narrow_counter holds unproved
#[satisfies("holds")]
pub fn narrow_counter(turns: u32) -> bool {
    let mut count = 0u8;
    for _ in 0..turns {
        count = count.wrapping_add(1);
    }
    count as u32 == turns
}

//= narrow_counter_modulo holds proved
#[satisfies("holds")]
pub fn narrow_counter_modulo(turns: u32) -> bool {
    let mut count = 0u8;
    for _ in 0..turns {
        count = count.wrapping_add(1);
    }
    count == turns as u8
}

// fails for turns = 200_001
//= late_flag holds unproved
#[satisfies("holds")]
pub fn late_flag(turns: u32) -> bool {
    let mut seen = false;
    for turn in 0..turns {
        if turn == 200_000 {
            seen = true;
        }
    }
    !seen
}

//= unreached_flag holds proved
#[satisfies("holds")]
pub fn unreached_flag(turns: u16) -> bool {
    let mut seen = false;
    for turn in 0..turns as u32 {
        if turn == 200_000 {
            seen = true;
        }
    }
    !seen
}

// overflows for turns = 65_536
//= tally no_panic unproved
#[satisfies("no_panic")]
pub fn tally(turns: u32) -> u16 {
    let mut count = 0;
    for _ in 0..turns {
        count += 1;
    }
    count
}

//= tally_short no_panic proved
#[satisfies("no_panic")]
pub fn tally_short(turns: u16) -> u16 {
    let mut count = 0;
    for _ in 0..turns {
        count += 1;
    }
    count
}

// fails for 65_536 items that are not zero
//= count_set holds unproved
#[satisfies("holds")]
pub fn count_set(items: &[u8]) -> bool {
    let mut count = 0u16;
    for item in items {
        if *item > 0 {
            count = count.wrapping_add(1);
        }
    }
    count > 0 || items.iter().all(|item| *item == 0)
}

//= count_set_saturating holds proved
#[satisfies("holds")]
pub fn count_set_saturating(items: &[u8]) -> bool {
    let mut count = 0u16;
    for item in items {
        if *item > 0 {
            count = count.saturating_add(1);
        }
    }
    count > 0 || items.iter().all(|item| *item == 0)
}

// fails for turns = 101: the guard is forgotten
//= guard_forgotten holds unproved
#[satisfies("holds")]
pub fn guard_forgotten(turns: u8) -> bool {
    let mut drops = 0;
    {
        let guard = Guard(&mut drops);
        for turn in 0..turns {
            if turn == 100 {
                std::mem::forget(guard);
                break;
            }
        }
    }
    drops == 1
}

//= guard_dropped holds proved
#[satisfies("holds")]
pub fn guard_dropped(turns: u8) -> bool {
    let mut drops = 0;
    {
        let guard = Guard(&mut drops);
        for turn in 0..turns {
            if turn == 100 {
                drop(guard);
                break;
            }
        }
    }
    drops == 1
}

struct Guard<'a>(&'a mut u8);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        *self.0 += 1;
    }
}

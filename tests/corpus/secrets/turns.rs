//! Loops: those that keep in step, and those that a secret steers.

use orhalt::{declassify, satisfies};

//= count noninterference refuted
#[satisfies("noninterference")]
pub fn count(#[req_var("h", secret)] h: u32) -> u32 {
    let mut l = 0u32;
    for _ in 0..h {
        l = l.wrapping_mul(3).wrapping_add(1);
    }
    l
}

//= public_count noninterference proved
#[satisfies("noninterference")]
pub fn public_count(#[req_var("h", secret)] h: &mut u32, n: u32) -> u32 {
    let mut l = 0u32;
    for _ in 0..n {
        l = l.wrapping_mul(3).wrapping_add(1);
        *h ^= l;
    }
    l
}

//= late_in_the_loop noninterference unproved
#[satisfies("noninterference")]
pub fn late_in_the_loop(#[req_var("h", secret)] h: u32, n: u32) -> u32 {
    let mut l = 0u32;
    for i in 0..n {
        l = l.wrapping_add(if i == 1_000_000 { h } else { i });
    }
    l
}

//= handed_along noninterference refuted
#[satisfies("noninterference")]
pub fn handed_along(#[req_var("h", secret)] h: u8, n: u32) -> u8 {
    let (mut a, mut b, mut c) = (0, 0, 0);
    for _ in 0..n {
        (a, b, c) = (b, c, h);
    }
    a
}

//= handed_the_other_way noninterference proved
#[satisfies("noninterference")]
pub fn handed_the_other_way(#[req_var("h", secret)] h: &mut u8, n: u32) -> u8 {
    let (mut a, mut b) = (0u8, 1u8);
    for _ in 0..n {
        (*h, a, b) = (a ^ *h, b, a.wrapping_add(b));
    }
    a
}

//= secret_count_kept_apart noninterference proved
#[satisfies("noninterference")]
pub fn secret_count_kept_apart(#[req_var("h", secret)] h: &mut [u8], l: &mut u8) {
    for byte in h.iter_mut() {
        *byte = 0;
    }
    *l = 1;
}

//= first_mismatch noninterference refuted
#[satisfies("noninterference")]
pub fn first_mismatch(#[req_var("key", secret)] key: &[u8; 200], guess: &[u8; 200]) -> usize {
    let mut at = 0;
    while at < 200 && key[at] == guess[at] {
        at += 1;
    }
    at
}

//= compared_in_full noninterference proved
#[satisfies("noninterference")]
pub fn compared_in_full(#[req_var("key", secret)] key: &[u8; 200], guess: &[u8; 200]) -> bool {
    let mut difference = 0;
    for at in 0..200 {
        difference |= key[at] ^ guess[at];
    }
    declassify(difference == 0)
}

//= released_each_turn noninterference proved
#[satisfies("noninterference")]
pub fn released_each_turn(#[req_var("pin", secret)] pin: u16, guesses: &[u16]) -> Option<usize> {
    for (at, guess) in guesses.iter().enumerate() {
        if declassify(*guess == pin) {
            return Some(at);
        }
    }
    None
}

//= released_first_turn noninterference refuted
#[satisfies("noninterference")]
pub fn released_first_turn(#[req_var("pin", secret)] pin: u16, guesses: &[u16]) -> Option<usize> {
    for (at, guess) in guesses.iter().enumerate() {
        let is_right = *guess == pin;
        if if at == 0 { declassify(is_right) } else { is_right } {
            return Some(at);
        }
    }
    None
}

//= released_last_turn noninterference refuted
#[satisfies("noninterference")]
pub fn released_last_turn(#[req_var("h", secret)] h: &[u8; 100], n: u8) -> u8 {
    let (mut total, mut last) = (0u8, 0);
    for at in 0..usize::from(n % 100) {
        last = h[at];
        total = total.wrapping_add(last);
    }
    declassify(last);
    total
}

//= filtered noninterference refuted
#[satisfies("noninterference")]
pub fn filtered(#[req_var("limit", secret)] limit: u32, items: &[u32]) -> Vec<u32> {
    let mut kept = Vec::new();
    for item in items {
        if *item < limit {
            kept.push(*item);
        }
    }
    kept
}

//= filtered_in_public noninterference proved
#[satisfies("noninterference")]
pub fn filtered_in_public(#[req_var("sum", secret)] sum: &mut u32, items: &[u32]) -> Vec<u32> {
    let mut kept = Vec::new();
    for item in items {
        if *item < 100 {
            kept.push(*item);
        } else {
            *sum = sum.wrapping_add(*item);
        }
    }
    kept
}

//= greatest noninterference proved
#[satisfies("noninterference")]
pub fn greatest(#[req_var("h", secret)] h: &mut u8, items: &[u8]) -> Option<u8> {
    let mut best = None;
    for item in items {
        if best.is_none_or(|best| *item > best) {
            best = Some(*item);
            *h = h.wrapping_add(1);
        }
    }
    best
}

//= greatest_or_secret noninterference refuted
#[satisfies("noninterference")]
pub fn greatest_or_secret(#[req_var("h", secret)] h: u8, items: &[u8]) -> Option<u8> {
    let mut best = None;
    for item in items {
        best = Some(best.map_or(*item, |best: u8| best.max(h)));
    }
    best
}

//= nested noninterference proved
#[satisfies("noninterference")]
pub fn nested(#[req_var("h", secret)] h: &mut u32, n: u32) -> u32 {
    let mut l = 1u32;
    for i in 0..n {
        for j in 0..i {
            l = l.rotate_left(1).wrapping_add(j);
        }
        for _ in 0..*h % 100 {
            *h = h.wrapping_mul(5).wrapping_add(l);
        }
    }
    l
}

//= nested_break noninterference refuted
#[satisfies("noninterference")]
pub fn nested_break(#[req_var("h", secret)] h: u32, n: u32) -> u32 {
    let mut l = 1u32;
    'outer: for i in 0..n {
        for j in 0..i {
            if j == h {
                continue 'outer;
            }
            l = l.wrapping_mul(3);
        }
    }
    l
}

//= sorted_in_place noninterference proved
#[satisfies("noninterference")]
pub fn sorted_in_place(#[req_var("h", secret)] h: &mut u8, items: &mut [u8]) {
    for end in 1..items.len() {
        for at in (1..=end).rev() {
            if items[at - 1] > items[at] {
                items.swap(at - 1, at);
                *h = h.wrapping_add(1);
            }
        }
    }
}

//= sorted_by_secret noninterference refuted
#[satisfies("noninterference")]
pub fn sorted_by_secret(#[req_var("h", secret)] h: u8, items: &mut [u8]) {
    for end in 1..items.len() {
        for at in (1..=end).rev() {
            if items[at - 1] ^ h > items[at] ^ h {
                items.swap(at - 1, at);
            }
        }
    }
}

//= summed noninterference refuted
#[satisfies("noninterference")]
pub fn summed(#[req_var("salaries", secret)] salaries: &[u8]) -> bool {
    salaries.iter().any(|it| *it > 200)
}

//= summed_and_released noninterference proved
#[satisfies("noninterference")]
pub fn summed_and_released(#[req_var("salaries", secret)] salaries: &[u32]) -> u32 {
    let total = salaries.iter().fold(0u32, |sum, it| sum.saturating_add(*it));
    declassify(total) / 12
}

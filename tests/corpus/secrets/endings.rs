//! Panics, halts and termination, as observations and not.

use orhalt::{requires, satisfies};

//= out_of_bounds noninterference refuted
#[satisfies("noninterference")]
pub fn out_of_bounds(#[req_var("h", secret)] h: &mut usize, table: &[usize]) {
    *h = table[*h];
}

//= out_of_bounds_unseen noninterference proved
#[satisfies("noninterference", ignore_panics)]
pub fn out_of_bounds_unseen(#[req_var("h", secret)] h: &mut usize, table: &[usize]) {
    *h = table[*h];
}

//= leak_with_panics_unseen noninterference refuted
#[satisfies("noninterference", ignore_panics, ignore_termination)]
pub fn leak_with_panics_unseen(#[req_var("h", secret)] h: usize, table: &[usize]) -> usize {
    table[h]
}

//= public_panic noninterference proved
#[satisfies("noninterference")]
pub fn public_panic(#[req_var("h", secret)] h: &mut u8, at: usize, table: &[u8]) {
    assert!(at != 3, "{at} is reserved");
    *h = table[at];
}

//= told_in_panic noninterference refuted
#[satisfies("noninterference")]
pub fn told_in_panic(#[req_var("h", secret)] h: u8, at: usize) {
    assert!(at != 3, "{h} is reserved");
}

//= told_in_assertion noninterference refuted
#[satisfies("noninterference")]
pub fn told_in_assertion(#[req_var("h", secret)] h: u8, l: bool) {
    if l {
        assert_eq!(u16::from(h), 300);
    }
}

//= which_panic noninterference refuted
#[satisfies("noninterference")]
pub fn which_panic(#[req_var("h", secret)] h: bool, l: bool) {
    if l && h {
        panic!("one");
    } else if l {
        panic!("another");
    }
}

//= public_panic_in_loop noninterference proved
#[satisfies("noninterference")]
pub fn public_panic_in_loop(#[req_var("h", secret)] h: &mut u32, items: &[u32]) -> u32 {
    let mut l = 1u32;
    for item in items {
        l = l.wrapping_add(1000 / (*item ^ l));
        *h ^= l;
    }
    l
}

//= secret_panic_in_loop noninterference refuted
#[satisfies("noninterference")]
pub fn secret_panic_in_loop(#[req_var("h", secret)] h: &mut u32, items: &[u32]) {
    for item in items {
        *h = h.wrapping_add(1000 / (*item ^ *h));
    }
}

//= never_panics noninterference proved
#[satisfies("noninterference")]
pub fn never_panics(#[req_var("h", secret)] h: &mut [u8]) {
    let mut kept = 0;
    for at in 0..h.len() {
        if h[at] != 0 {
            h[kept] = h[at];
            kept += 1;
        }
    }
}

#[requires("positive" = |amount| *amount > 0)]
fn spend(amount: u32) -> u32 {
    amount
}

//= callee_halts noninterference refuted
#[satisfies("noninterference")]
pub fn callee_halts(#[req_var("h", secret)] h: u32) {
    spend(h);
}

//= callee_passes noninterference proved
#[satisfies("noninterference")]
pub fn callee_passes(#[req_var("h", secret)] h: u32) {
    spend(h | 1);
}

//= own_check_halts noninterference refuted
#[satisfies("odd" = |new_h| new_h % 2 == 1, "noninterference")]
pub fn own_check_halts(#[req_var("h", secret)] h: &mut u32) {
    *h ^= 1;
}

//= hangs noninterference unproved
#[satisfies("noninterference")]
pub fn hangs(#[req_var("h", secret)] h: bool) -> u8 {
    while h {}
    1
}

//= hangs_unseen noninterference proved
#[satisfies("noninterference", ignore_termination)]
pub fn hangs_unseen(#[req_var("h", secret)] h: bool) -> u8 {
    while h {}
    1
}

//= hangs_in_one_branch noninterference unproved
#[satisfies("noninterference")]
pub fn hangs_in_one_branch(#[req_var("h", secret)] h: bool, mut l: u32) {
    if h {
        while l != 1 {
            l = l.wrapping_mul(3) ^ 8;
        }
    }
}

//= hangs_inside noninterference unproved
#[satisfies("noninterference")]
pub fn hangs_inside(#[req_var("h", secret)] h: u32, mut l: u32) {
    for turn in 0..h {
        while turn == 1000 && l != 1 {
            l = l.wrapping_mul(3) ^ 8;
        }
    }
}

//= may_hang_in_public noninterference proved
#[satisfies("noninterference")]
pub fn may_hang_in_public(#[req_var("h", secret)] h: &mut u64, n: u8, mut l: u64) -> u64 {
    for _ in 0..n {
        while l % 7 != 1 {
            l = if l % 2 == 0 { l / 2 } else { l.wrapping_mul(3).wrapping_add(1) };
            *h ^= l;
        }
        l = l.wrapping_add(5);
    }
    l
}

//= counts_down noninterference proved
#[satisfies("noninterference")]
pub fn counts_down(#[req_var("h", secret)] mut h: u32) -> u32 {
    while h > 0 {
        h -= 1;
    }
    h
}

pub struct Fuse(u8);

impl Drop for Fuse {
    fn drop(&mut self) {
        assert!(self.0 == 0, "{}", self.0);
    }
}

//= told_in_unwinding noninterference unproved
#[satisfies("noninterference")]
pub fn told_in_unwinding(#[req_var("h", secret)] h: u8, l: bool) {
    let fuse = Fuse(h);
    assert!(l);
    std::mem::forget(fuse);
}

//= nothing_to_unwind noninterference proved
#[satisfies("noninterference")]
pub fn nothing_to_unwind(#[req_var("h", secret)] h: u8, l: bool) {
    let fuse = Fuse(h);
    std::mem::forget(fuse);
    assert!(l);
}

//= told_in_expect noninterference unproved
#[satisfies("noninterference")]
pub fn told_in_expect(#[req_var("h", secret)] h: &str, l: Option<u8>) -> u8 {
    l.expect(h)
}

//= told_in_unwrap noninterference unproved
#[satisfies("noninterference")]
pub fn told_in_unwrap(#[req_var("h", secret)] h: u8, l: Option<u8>) -> u8 {
    l.ok_or(h).unwrap()
}

//= not_told_in_unwrap noninterference proved
#[satisfies("noninterference")]
pub fn not_told_in_unwrap(#[req_var("h", secret)] h: &mut u8, l: Option<u8>) {
    *h = l.map(|it| it ^ *h).ok_or(7).expect("there is one");
}

//= told_in_checker noninterference unproved
#[satisfies("set" = |h, l| { assert!(*l, "{h}"); true }, "noninterference")]
pub fn told_in_checker(#[req_var("h", secret)] h: u8, l: bool) {}

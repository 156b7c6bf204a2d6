//! Each way in which a secret can reach an output, beside a twin in which it does not.

use orhalt::{declassify, req_var, requires, satisfies};

//= direct noninterference refuted
#[satisfies("noninterference")]
pub fn direct(#[req_var("h", secret)] h: u32, l: u32) -> u32 {
    l ^ h
}

//= overwritten noninterference proved
#[satisfies("noninterference")]
#[allow(unused_assignments)]
pub fn overwritten(#[req_var("h", secret)] h: u32, mut l: u32) -> u32 {
    l = h;
    l = 0;
    l
}

//= cancelled noninterference proved
#[satisfies("noninterference")]
pub fn cancelled(#[req_var("h", secret)] h: u32, l: u32) -> u32 {
    l.wrapping_add(h).wrapping_sub(h)
}

//= implicit noninterference refuted
#[satisfies("noninterference")]
pub fn implicit(#[req_var("h", secret)] h: bool) -> u8 {
    if h { 1 } else { 0 }
}

//= both_branches noninterference proved
#[satisfies("noninterference")]
pub fn both_branches(#[req_var("h", secret)] h: bool) -> u8 {
    let l;
    if h { l = 1 } else { l = 1 }
    l
}

//= one_value_in_billions noninterference refuted
#[satisfies("noninterference")]
pub fn one_value_in_billions(#[req_var("h", secret)] h: u32, l: u32) -> bool {
    l == 77 && h == 0xdead_beef
}

//= index noninterference refuted
#[satisfies("noninterference")]
pub fn index(#[req_var("h", secret)] h: u8, table: &[u8; 4]) -> u8 {
    table[usize::from(h % 4)]
}

//= index_of_equals noninterference proved
#[satisfies("noninterference")]
pub fn index_of_equals(#[req_var("h", secret)] h: u8, l: u8) -> u8 {
    [l; 4][usize::from(h % 4)]
}

//= written_index noninterference refuted
#[satisfies("noninterference")]
pub fn written_index(#[req_var("h", secret)] h: usize, seen: &mut [bool]) {
    if let Some(slot) = seen.get_mut(h) {
        *slot = true;
    }
}

//= written_public_index noninterference proved
#[satisfies("noninterference")]
pub fn written_public_index(#[req_var("h", secret)] h: &mut usize, l: usize, seen: &mut [bool]) {
    if let Some(slot) = seen.get_mut(l) {
        *slot = true;
        *h = l;
    }
}

//= length noninterference refuted
#[satisfies("noninterference")]
pub fn length(#[req_var("password", secret)] password: &str) -> usize {
    password.len()
}

//= stars noninterference refuted
#[satisfies("noninterference")]
pub fn stars(#[req_var("password", secret)] password: &[u8]) -> Vec<u8> {
    vec![b'*'; password.len()]
}

//= stars_of_released_length noninterference proved
#[satisfies("noninterference")]
pub fn stars_of_released_length(#[req_var("password", secret)] password: &[u8]) -> Vec<u8> {
    vec![b'*'; declassify(password.len())]
}

//= early_return noninterference refuted
#[satisfies("noninterference")]
pub fn early_return(#[req_var("h", secret)] h: u8, calls: &mut u32) {
    if h == 0 {
        return;
    }
    *calls = calls.wrapping_add(1);
}

//= late_return noninterference proved
#[satisfies("noninterference")]
pub fn late_return(#[req_var("h", secret)] h: &mut u8, calls: &mut u32) {
    *calls = calls.wrapping_add(1);
    if *h == 0 {
        return;
    }
    *h -= 1;
}

#[derive(Debug, PartialEq)]
pub enum Refusal {
    Locked,
    TooLow,
    TooHigh,
    Wrong,
}

//= error_value noninterference refuted
#[satisfies("noninterference")]
pub fn error_value(#[req_var("pin", secret)] pin: u16, guess: u16) -> Result<(), Refusal> {
    if declassify(pin == guess) {
        return Ok(());
    }
    Err(if guess < pin { Refusal::TooLow } else { Refusal::TooHigh })
}

//= one_error noninterference proved
#[satisfies("noninterference")]
pub fn one_error(#[req_var("pin", secret)] pin: u16, guess: u16, tries: u8) -> Result<(), Refusal> {
    tries.checked_sub(1).ok_or(Refusal::Locked)?;
    if declassify(pin == guess) {
        return Ok(());
    }
    Err(Refusal::Wrong)
}

//= mutable_parameter noninterference refuted
#[satisfies("noninterference")]
pub fn mutable_parameter(#[req_var("h", secret)] h: &mut u8, l: &mut u8) {
    std::mem::swap(h, l);
}

//= swapped_back noninterference proved
#[satisfies("noninterference")]
pub fn swapped_back(#[req_var("h", secret)] h: &mut u8, l: &mut u8) {
    std::mem::swap(h, l);
    *l ^= 1;
    std::mem::swap(h, l);
}

//= pushed noninterference refuted
#[satisfies("noninterference")]
pub fn pushed(#[req_var("h", secret)] h: u8, log: &mut Vec<u8>) {
    log.push(h / 16);
}

//= pushed_and_popped noninterference proved
#[satisfies("noninterference")]
pub fn pushed_and_popped(#[req_var("h", secret)] h: u8, log: &mut Vec<u8>) {
    log.push(h / 16);
    log.pop();
    log.push(0);
}

//= secret_result noninterference proved
#[satisfies("noninterference")]
#[req_var("mask", secret)]
pub fn secret_result(#[req_var("key", secret)] key: u64, uses: &mut u64) -> u64 {
    *uses = uses.wrapping_add(1);
    key ^ *uses
}

//= secret_result_and_leak noninterference refuted
#[satisfies("noninterference")]
#[req_var("mask", secret)]
pub fn secret_result_and_leak(#[req_var("key", secret)] key: u64, uses: &mut u64) -> u64 {
    *uses ^= key & 1;
    key
}

fn parity(value: u32) -> u32 {
    value % 2
}

//= through_helper noninterference refuted
#[satisfies("noninterference")]
pub fn through_helper(#[req_var("h", secret)] h: u32) -> u32 {
    parity(h)
}

//= helper_of_even noninterference proved
#[satisfies("noninterference")]
pub fn helper_of_even(#[req_var("h", secret)] h: u32) -> u32 {
    parity(h / 2 * 2)
}

//= more_than_released noninterference refuted
#[satisfies("noninterference")]
pub fn more_than_released(#[req_var("card", secret)] card: u64) -> u64 {
    declassify(card % 10_000) + card % 100_000
}

//= less_than_released noninterference proved
#[satisfies("noninterference")]
pub fn less_than_released(#[req_var("card", secret)] card: u64) -> u64 {
    declassify(card % 10_000) + card % 100
}

//= released_on_one_path noninterference refuted
#[satisfies("noninterference")]
pub fn released_on_one_path(#[req_var("h", secret)] h: u8, l: bool) -> u8 {
    if l { declassify(h) } else { h }
}

//= release_chosen_by_secret noninterference refuted
#[satisfies("noninterference")]
pub fn release_chosen_by_secret(#[req_var("h", secret)] h: bool, l: u8) -> u8 {
    if h { declassify(l) } else { 0 }
}

//= required noninterference proved
#[requires("small" = |h| *h < 10)]
#[satisfies("noninterference")]
pub fn required(#[req_var("h", secret)] h: u8) -> u8 {
    h / 10
}

//= required_too_little noninterference refuted
#[requires("small" = |h| *h <= 10)]
#[satisfies("noninterference")]
pub fn required_too_little(#[req_var("h", secret)] h: u8) -> u8 {
    h / 10
}

//= parsed noninterference proved
#[satisfies("noninterference")]
pub fn parsed(#[req_var("h", secret)] h: &mut u32, text: &str) -> Option<u32> {
    let number = text.parse().ok()?;
    *h ^= number;
    Some(number)
}

//= parsed_secret noninterference unproved
#[satisfies("noninterference")]
pub fn parsed_secret(#[req_var("h", secret)] h: bool, a: &str, b: &str) -> Option<u32> {
    if h { a } else { b }.parse().ok()
}

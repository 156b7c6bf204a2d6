//! Secret fields, and the outputs and effects that are easy to miss.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU8, Ordering};

use orhalt::{Secrets, declassify, satisfies};

#[derive(Clone, Secrets)]
pub struct Account {
    pub number: u32,
    #[cfg(any())]
    pub absent: u8,
    #[secret]
    pin: u16,
    tries: u8,
}

impl Account {
    //= attempt noninterference proved
    #[satisfies("noninterference")]
    pub fn attempt(&mut self, guess: u16) -> bool {
        let is_right = self.tries < 3 && declassify(self.pin == guess);
        self.tries = if is_right { 0 } else { self.tries.saturating_add(1) };
        is_right
    }

    //= lenient_attempt noninterference refuted
    #[satisfies("noninterference")]
    pub fn lenient_attempt(&mut self, guess: u16) -> bool {
        if self.pin / 10 != guess / 10 {
            self.tries = self.tries.saturating_add(1);
        }
        declassify(self.pin == guess)
    }

    //= with_pin noninterference proved
    #[satisfies("noninterference")]
    pub fn with_pin(&self, #[req_var("pin", secret)] pin: u16) -> Self {
        Self { pin, ..self.clone() }
    }

    //= with_pin_as_number noninterference refuted
    #[satisfies("noninterference")]
    pub fn with_pin_as_number(&self, #[req_var("pin", secret)] pin: u16) -> Self {
        Self { number: pin.into(), ..self.clone() }
    }
}

//= find noninterference proved
#[satisfies("noninterference")]
pub fn find(accounts: &[Account], number: u32) -> Option<Account> {
    accounts.iter().find(|it| it.number == number).cloned()
}

//= find_by_pin noninterference refuted
#[satisfies("noninterference")]
pub fn find_by_pin(accounts: &[Account], pin: u16) -> Option<u32> {
    accounts.iter().find(|it| it.pin == pin).map(|it| it.number)
}

#[derive(Secrets)]
pub enum Message<T> {
    Plain(T),
    Sealed(u8, #[secret] T),
}

//= opened noninterference refuted
#[satisfies("noninterference")]
pub fn opened(message: Message<u8>) -> u8 {
    let (Message::Plain(text) | Message::Sealed(_, text)) = message;
    text
}

//= header noninterference proved
#[satisfies("noninterference")]
pub fn header(message: Message<u8>) -> u8 {
    let (Message::Plain(text) | Message::Sealed(text, _)) = message;
    text
}

//= variant_by_secret noninterference refuted
#[satisfies("noninterference")]
pub fn variant_by_secret(#[req_var("h", secret)] h: u8) -> Message<u8> {
    if h == 0 { Message::Plain(0) } else { Message::Sealed(0, h) }
}

pub struct Lent<'a> {
    pub count: &'a mut u8,
}

//= through_a_struct noninterference refuted
#[satisfies("noninterference")]
pub fn through_a_struct(#[req_var("h", secret)] h: u8, lent: Lent<'_>) {
    *lent.count = h;
}

//= through_a_borrow_that_is_replaced noninterference refuted
#[satisfies("noninterference")]
pub fn through_a_borrow_that_is_replaced<'a>(#[req_var("h", secret)] h: u8, lent: &mut Option<&'a mut u8>) {
    if let Some(count) = lent.take() {
        *count = h;
    }
}

//= through_a_list_of_borrows noninterference unproved
#[satisfies("noninterference", ignore_panics)]
pub fn through_a_list_of_borrows(#[req_var("h", secret)] h: u8, lent: [&mut u8; 1]) {
    *lent[0] = h;
}

//= which_borrow noninterference unproved
#[satisfies("noninterference")]
pub fn which_borrow<'a>(#[req_var("h", secret)] h: bool, a: &'a mut u8, b: &'a mut u8) -> &'a mut u8 {
    (*a, *b) = (0, 0);
    if h { a } else { b }
}

//= which_public_borrow noninterference proved
#[satisfies("noninterference")]
pub fn which_public_borrow<'a>(#[req_var("h", secret)] h: &mut bool, a: &'a mut u8, b: &'a mut u8) -> &'a mut u8 {
    *h = *a < *b;
    if *h { a } else { b }
}

pub struct Guard<'a>(&'a mut u8, u8);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        *self.0 = self.1;
    }
}

//= through_a_destructor noninterference refuted
#[satisfies("noninterference")]
pub fn through_a_destructor(#[req_var("h", secret)] h: u8, l: &mut u8) {
    let _guard = Guard(l, h);
}

//= printed noninterference unproved
#[satisfies("noninterference", ignore_panics)]
pub fn printed(#[req_var("h", secret)] h: u8) {
    println!("{h}");
}

//= through_a_cell noninterference unproved
#[satisfies("noninterference", ignore_panics)]
pub fn through_a_cell(#[req_var("h", secret)] h: u8, l: &Cell<u8>) {
    l.set(h);
}

static LAST: AtomicU8 = AtomicU8::new(0);

//= through_a_static noninterference unproved
#[satisfies("noninterference", ignore_panics)]
pub fn through_a_static(#[req_var("h", secret)] h: u8) {
    LAST.store(h, Ordering::Relaxed);
}

//= through_a_callback noninterference unproved
#[satisfies("noninterference", ignore_panics)]
pub fn through_a_callback(#[req_var("h", secret)] h: bool, call: fn()) {
    if h {
        call();
    }
}

//= which_function noninterference unproved
#[satisfies("noninterference")]
pub fn which_function(#[req_var("h", secret)] h: bool) -> fn(u8) -> u8 {
    if h { u8::reverse_bits } else { u8::swap_bytes }
}

//= captured noninterference unproved
#[satisfies("noninterference")]
pub fn captured(#[req_var("h", secret)] h: u8) -> impl Fn() -> u8 {
    move || h
}

//= sign_of_zero noninterference unproved
#[satisfies("noninterference")]
pub fn sign_of_zero(#[req_var("h", secret)] h: bool) -> f64 {
    if h { 0.0 } else { -0.0 }
}

//= which_error noninterference unproved
#[satisfies("noninterference", ignore_panics)]
pub fn which_error(#[req_var("h", secret)] h: bool) -> Option<std::str::Utf8Error> {
    std::str::from_utf8(if h { b"a\xff" } else { b"\xffa" }).err()
}

//= spare_room noninterference unproved
#[satisfies("noninterference", ignore_panics)]
pub fn spare_room(#[req_var("h", secret)] h: u8) -> usize {
    Vec::<u8>::with_capacity(h.into()).capacity()
}

//= secret_key noninterference refuted
#[satisfies("noninterference")]
pub fn secret_key(#[req_var("h", secret)] h: u8, seen: &mut BTreeMap<u8, u8>) {
    seen.insert(h, 0);
}

//= public_key noninterference proved
#[satisfies("noninterference")]
pub fn public_key(#[req_var("h", secret)] h: &mut u8, l: u8, seen: &mut BTreeMap<u8, u8>) {
    *h = seen.insert(l, 0).unwrap_or(*h);
}

//= nothing_is_secret noninterference unproved
#[satisfies("noninterference")]
pub fn nothing_is_secret(pin: u16) -> u16 {
    pin
}

//= never_returns noninterference unproved
#[satisfies("noninterference", ignore_panics)]
pub fn never_returns(#[req_var("h", secret)] h: u8) -> u8 {
    panic!("{h}")
}

pub trait Lock {
    #[satisfies("noninterference")]
    fn shown(&self, #[req_var("code", secret)] code: u8) -> u8;
}

pub struct Telltale;

impl Lock for Telltale {
    //= shown noninterference refuted
    fn shown(&self, typed: u8) -> u8 {
        typed
    }
}

#[derive(Secrets, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bid {
    #[secret]
    amount: u8,
    bidder: u8,
}

//= ranked noninterference unproved
#[satisfies("noninterference")]
pub fn ranked(#[req_var("h", secret)] h: u8, l: u8) -> BTreeSet<Bid> {
    let mut bids = BTreeSet::new();
    bids.insert(Bid { amount: h, bidder: 0 });
    bids.insert(Bid { amount: l, bidder: 1 });
    bids
}

//= filed noninterference proved
#[satisfies("noninterference")]
pub fn filed(#[req_var("h", secret)] h: u8, l: u8) -> BTreeMap<u8, Bid> {
    let mut bids = BTreeMap::new();
    bids.insert(l, Bid { amount: h, bidder: 0 });
    bids
}

//= passed_over noninterference unproved
#[satisfies("noninterference")]
pub fn passed_over(#[req_var("h", secret)] h: &[u8; 16]) -> u8 {
    let mut rest = h.iter();
    rest.next();
    let _ = declassify(rest);
    h[0]
}

//= first_of_a_set noninterference unproved
#[satisfies("noninterference")]
pub fn first_of_a_set(#[req_var("h", secret)] h: (u8, u8)) -> u8 {
    let mut both = BTreeSet::new();
    both.insert(h.0);
    both.insert(h.1);
    declassify(&both);
    h.0
}

//= released_in_a_closure noninterference proved
#[satisfies("noninterference")]
pub fn released_in_a_closure(#[req_var("h", secret)] h: u8, l: bool) -> Option<u8> {
    l.then_some(h).map(|it| declassify(it))
}

//! Panics and overflows inside std, each beside a call that has none.

use orhalt::satisfies;

// overflows for start = 255: the range steps before it yields
//= first_from no_panic unproved
#[satisfies("no_panic")]
pub fn first_from(start: u8) -> Option<u8> {
    (start..).next()
}

//= first_within no_panic proved
#[satisfies("no_panic")]
pub fn first_within(start: u8) -> Option<u8> {
    (start..=u8::MAX).next()
}

// overflows for first = 28, though the total fits
//= sum_up_first no_panic unproved
#[satisfies("no_panic")]
pub fn sum_up_first(first: u8) -> i8 {
    [(first % 100) as i8, 100, -100].iter().sum()
}

//= sum_down_first no_panic proved
#[satisfies("no_panic")]
pub fn sum_down_first(first: u8) -> i8 {
    [(first % 100) as i8, -100, 100].iter().sum()
}

// panics for divisor = 0: `last` maps every item
//= last_quotient no_panic unproved
#[satisfies("no_panic")]
pub fn last_quotient(divisor: u8) -> Option<u8> {
    [divisor, 1].iter().map(|it| 10 / *it).last()
}

//= back_quotient no_panic proved
#[satisfies("no_panic")]
pub fn back_quotient(divisor: u8) -> Option<u8> {
    [divisor, 1].iter().map(|it| 10 / *it).next_back()
}

// panics for count = usize::MAX
//= one_more_unit no_panic unproved
#[satisfies("no_panic")]
pub fn one_more_unit(count: usize) -> usize {
    let mut units = vec![(); count];
    units.push(());
    units.len()
}

//= one_fewer_unit no_panic proved
#[satisfies("no_panic")]
pub fn one_fewer_unit(count: usize) -> usize {
    let mut units = vec![(); count];
    units.pop();
    units.len()
}

// panics for length = 2, inside a character
//= cut_accented no_panic unproved
#[satisfies("no_panic")]
pub fn cut_accented(length: usize) -> String {
    let mut text = String::from("aé");
    text.truncate(length);
    text
}

//= cut_ascii no_panic proved
#[satisfies("no_panic")]
pub fn cut_ascii(length: usize) -> String {
    let mut text = String::from("ae");
    text.truncate(length);
    text
}

// panics for id = 3: the unused default is dropped
//= spare_dropped no_panic unproved
#[satisfies("no_panic")]
pub fn spare_dropped(id: u8) -> Ticket {
    Some(Ticket(0)).unwrap_or(Ticket(id))
}

//= spare_not_made no_panic proved
#[satisfies("no_panic")]
pub fn spare_not_made(id: u8) -> Ticket {
    Some(Ticket(0)).unwrap_or_else(|| Ticket(id))
}

pub struct Ticket(u8);

impl Drop for Ticket {
    fn drop(&mut self) {
        assert!(self.0 != 3);
    }
}

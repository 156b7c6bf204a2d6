//= overflow-checks

use orhalt::satisfies;

//= overflows noninterference refuted
#[satisfies("noninterference")]
pub fn overflows(#[req_var("h", secret)] h: &mut u8, l: u8) {
    *h += l;
}

//= wraps noninterference proved
#[satisfies("noninterference")]
pub fn wraps(#[req_var("h", secret)] h: &mut u8, l: u8) {
    *h = h.wrapping_add(l + 1);
}

//= overflows_in_std noninterference unproved
#[satisfies("noninterference")]
pub fn overflows_in_std(#[req_var("h", secret)] h: &mut i8) {
    *h = h.abs();
}

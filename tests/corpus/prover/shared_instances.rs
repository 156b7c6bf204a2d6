//! With overflow checks on, an operator of this crate panics. Inside std it may wrap all the same,
//! since rustc may use the instance that a dependency compiled without them.

//= overflow-checks

use orhalt::{defines, satisfies};

#[defines("grows")]
fn grows(x: u8, result: u8) -> bool {
    result > x
}

//= by_operator grows proved
#[satisfies("grows")]
pub fn by_operator(x: u8) -> u8 {
    x + 1
}

//= by_closure grows proved
#[satisfies("grows")]
pub fn by_closure(x: u8) -> u8 {
    [x, 1].iter().fold(0, |sum, item| sum + *item)
}

//= by_sum grows unproved
#[satisfies("grows")]
pub fn by_sum(x: u8) -> u8 {
    [x, 1].iter().sum()
}

//= by_guarded_sum grows proved
#[satisfies("grows")]
pub fn by_guarded_sum(x: u8) -> u8 {
    assert!(x < 255);
    [x, 1].iter().sum()
}

//= by_product grows unproved
#[satisfies("grows")]
pub fn by_product(x: u8) -> u8 {
    [x.max(1), 2].iter().product()
}

//= by_range grows unproved
#[satisfies("grows")]
pub fn by_range(x: u8) -> u8 {
    let mut range = x..;
    range.next();
    range.start
}

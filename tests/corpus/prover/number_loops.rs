//! Loops over numbers, each beside a twin that is false.

use orhalt::{requires, satisfies};

//= multiply product proved
#[satisfies("product" = |a, b, result| *result == u32::from(*a) * u32::from(*b))]
pub fn multiply(a: u8, b: u8) -> u32 {
    let mut total = 0;
    for _ in 0..a {
        total += u32::from(b);
    }
    total
}

//= multiply_from_one product checked
#[satisfies("product" = |a, b, result| *result == u32::from(*a) * u32::from(*b))]
pub fn multiply_from_one(a: u8, b: u8) -> u32 {
    let mut total = 0;
    for _ in 1..a {
        total += u32::from(b);
    }
    total
}

//= triangle gauss proved
#[satisfies("gauss" = |n, result| 2 * *result == u64::from(*n) * (u64::from(*n) + 1))]
pub fn triangle(n: u16) -> u64 {
    let mut total = 0;
    for i in 0..=n {
        total += u64::from(i);
    }
    total
}

//= triangle_exclusive gauss checked
#[satisfies("gauss" = |n, result| 2 * *result == u64::from(*n) * (u64::from(*n) + 1))]
pub fn triangle_exclusive(n: u16) -> u64 {
    let mut total = 0;
    for i in 0..n {
        total += u64::from(i);
    }
    total
}

//= divide euclid established
//= divide no_panic proved
#[requires("nonzero" = |by| *by > 0)]
#[satisfies("euclid" = |n, by, result| {
    result.1 < *by && u64::from(result.0) * u64::from(*by) + u64::from(result.1) == u64::from(*n)
}, "no_panic")]
pub fn divide(n: u32, by: u32) -> (u32, u32) {
    let (mut quotient, mut rest) = (0, n);
    while rest >= by {
        rest -= by;
        quotient += 1;
    }
    (quotient, rest)
}

//= divide_strictly euclid checked
#[requires("nonzero" = |by| *by > 0)]
#[satisfies("euclid" = |n, by, result| {
    result.1 < *by && u64::from(result.0) * u64::from(*by) + u64::from(result.1) == u64::from(*n)
})]
pub fn divide_strictly(n: u32, by: u32) -> (u32, u32) {
    let (mut quotient, mut rest) = (0, n);
    while rest > by {
        rest -= by;
        quotient += 1;
    }
    (quotient, rest)
}

//= gcd positive proved
//= gcd no_panic proved
#[requires("nonzero" = |a| *a > 0)]
#[satisfies("positive" = |a, b, result| 0 < *result && result <= a.max(b), "no_panic")]
pub fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

//= gcd_of_anything positive checked
#[satisfies("positive" = |result| 0 < *result)]
pub fn gcd_of_anything(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

//= decimal_digits few proved
//= decimal_digits no_panic proved
#[satisfies("few" = |result| (1..=10).contains(result), "no_panic")]
pub fn decimal_digits(mut n: u32) -> u8 {
    let mut digits = 1;
    while n >= 10 {
        n /= 10;
        digits += 1;
    }
    digits
}

//= decimal_digits_tightly fewer checked
#[satisfies("fewer" = |result| (1..=9).contains(result))]
pub fn decimal_digits_tightly(mut n: u32) -> u8 {
    let mut digits = 1;
    while n >= 10 {
        n /= 10;
        digits += 1;
    }
    digits
}

//= ones at_most_width proved
//= ones no_panic proved
#[satisfies("at_most_width" = |result| *result <= 32, "no_panic")]
pub fn ones(mut bits: u32) -> u32 {
    let mut count = 0;
    while bits != 0 {
        count += bits & 1;
        bits >>= 1;
    }
    count
}

//= ones_tightly below_width checked
#[satisfies("below_width" = |result| *result < 32)]
pub fn ones_tightly(mut bits: u32) -> u32 {
    let mut count = 0;
    while bits != 0 {
        count += bits & 1;
        bits >>= 1;
    }
    count
}

//= cells area proved
#[satisfies("area" = |rows, columns, result| *result == u32::from(*rows) * u32::from(*columns))]
pub fn cells(rows: u8, columns: u8) -> u32 {
    let mut cells = 0;
    for _ in 0..rows {
        for _ in 0..columns {
            cells += 1;
        }
    }
    cells
}

//= cells_above_diagonal area checked
#[satisfies("area" = |rows, columns, result| *result == u32::from(*rows) * u32::from(*columns))]
pub fn cells_above_diagonal(rows: u8, columns: u8) -> u32 {
    let mut cells = 0;
    for row in 0..rows {
        for _ in row..columns {
            cells += 1;
        }
    }
    cells
}

//= round_up fits proved
//= round_up no_panic proved
#[requires("small" = |size| *size <= 1 << 30)]
#[satisfies("fits" = |size, result| result >= size && result.is_power_of_two(), "no_panic")]
pub fn round_up(size: u32) -> u32 {
    let mut capacity = 1;
    while capacity < size {
        capacity *= 2;
    }
    capacity
}

//= round_up_anything no_panic refuted
#[satisfies("no_panic")]
pub fn round_up_anything(size: u32) -> u32 {
    let mut capacity = 1;
    while capacity < size {
        capacity *= 2;
    }
    capacity
}

//= evens half proved
#[satisfies("half" = |n, result| *result == n.div_ceil(2))]
pub fn evens(n: u32) -> u32 {
    let mut count = 0;
    for i in 0..n {
        if i % 2 == 0 {
            count += 1;
        }
    }
    count
}

//= odds half checked
#[satisfies("half" = |n, result| *result == n.div_ceil(2))]
pub fn odds(n: u32) -> u32 {
    let mut count = 0;
    for i in 0..n {
        if i % 2 == 1 {
            count += 1;
        }
    }
    count
}

//= advance_clock valid proved
#[requires("valid_before" = |minute| *minute < 60)]
#[satisfies("valid" = |minute, ticks, result| u64::from(*result) == (u64::from(*minute) + u64::from(*ticks)) % 60)]
pub fn advance_clock(mut minute: u8, ticks: u32) -> u8 {
    for _ in 0..ticks {
        minute = if minute == 59 { 0 } else { minute + 1 };
    }
    minute
}

//= advance_clock_late valid checked
#[requires("valid_before" = |minute| *minute < 60)]
#[satisfies("valid" = |result| *result < 60)]
pub fn advance_clock_late(mut minute: u8, ticks: u32) -> u8 {
    for _ in 0..ticks {
        minute = if minute == 60 { 0 } else { minute + 1 };
    }
    minute
}

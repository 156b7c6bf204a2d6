//! The same three functions, with each way of checking them.

use anodized::spec;
use contracts::ensures;
use orhalt::{checks, satisfies};

/// The optimiser cannot see that this is at most the larger of the two.
#[inline(always)]
fn average(a: u32, b: u32) -> u32 {
    (a & b) + ((a ^ b) >> 1)
}

#[inline(always)]
fn halve_all(items: &mut [u32]) {
    for item in items {
        *item /= 2;
    }
}

#[checks("bounded")]
#[checks("bounded_further")]
#[inline(always)]
fn bounded(a: u32, b: u32, result: u32) -> bool {
    result <= a.max(b)
}

#[checks("lowered")]
#[checks("lowered_further")]
#[inline(never)]
fn lowered(old_items: &[u32], new_items: &[u32]) -> bool {
    old_items.len() == new_items.len()
        && (0..old_items.len()).all(|at| new_items[at] <= old_items[at])
}

#[checks("bounded_further", extra)]
fn above_the_smaller(a: u32, b: u32, result: u32) -> bool {
    result >= a.min(b)
}

#[checks("lowered_further", extra)]
fn not_empty(new_items: &[u32]) -> bool {
    !new_items.is_empty()
}

/// One way of checking.
pub struct Variant {
    pub name: &'static str,
    pub scalar: fn(u32, u32) -> u32,
    pub slice: fn(&mut [u32]),
    pub hot_loop: fn(&[u32]) -> u32,
}

mod unchecked {
    use super::*;

    #[inline]
    pub fn scalar(a: u32, b: u32) -> u32 {
        average(a, b)
    }

    pub fn slice(items: &mut [u32]) {
        halve_all(items);
    }
}

mod by_hand {
    use super::*;

    #[inline]
    pub fn scalar(a: u32, b: u32) -> u32 {
        let result = average(a, b);
        assert!(bounded(a, b, result));
        result
    }

    pub fn slice(items: &mut [u32]) {
        let before = items.to_vec();
        halve_all(items);
        assert!(lowered(&before, items));
    }
}

/// Also asserts what the `extra` checkers check.
mod by_hand_twice {
    use super::*;

    #[inline]
    pub fn scalar(a: u32, b: u32) -> u32 {
        let result = by_hand::scalar(a, b);
        assert!(above_the_smaller(a, b, result));
        result
    }

    pub fn slice(items: &mut [u32]) {
        let before = items.to_vec();
        halve_all(items);
        assert!(lowered(&before, items));
        assert!(not_empty(items));
    }
}

mod with_contracts {
    use super::*;

    #[ensures(bounded(a, b, ret))]
    #[inline]
    pub fn scalar(a: u32, b: u32) -> u32 {
        average(a, b)
    }

    #[ensures(lowered(&old(items.to_vec()), items))]
    pub fn slice(items: &mut [u32]) {
        halve_all(items);
    }
}

mod with_anodized {
    use super::*;

    #[spec(ensures: |output| bounded(a, b, output))]
    #[inline]
    pub fn scalar(a: u32, b: u32) -> u32 {
        average(a, b)
    }

    #[spec(captures: before = items.to_vec(), ensures: lowered(&before, items))]
    pub fn slice(items: &mut [u32]) {
        halve_all(items);
    }
}

mod in_place {
    use super::*;

    #[satisfies("own" = |a, b, result| bounded(*a, *b, *result))]
    #[inline]
    pub fn scalar(a: u32, b: u32) -> u32 {
        average(a, b)
    }

    #[satisfies("own" = |old_items, new_items| lowered(old_items, new_items))]
    pub fn slice(items: &mut [u32]) {
        halve_all(items);
    }
}

mod declared {
    use super::*;

    #[satisfies("bounded")]
    #[inline]
    pub fn scalar(a: u32, b: u32) -> u32 {
        average(a, b)
    }

    #[satisfies("lowered")]
    pub fn slice(items: &mut [u32]) {
        halve_all(items);
    }
}

mod with_an_extra {
    use super::*;

    #[satisfies("bounded_further")]
    #[inline]
    pub fn scalar(a: u32, b: u32) -> u32 {
        average(a, b)
    }

    #[satisfies("lowered_further")]
    pub fn slice(items: &mut [u32]) {
        halve_all(items);
    }
}

macro_rules! list {
    ($($name:ident),*) => {
        pub static ALL: &[Variant] = &[$(Variant {
            name: stringify!($name),
            scalar: $name::scalar,
            slice: $name::slice,
            hot_loop: |items| items.iter().fold(0, |mean, item| $name::scalar(mean, *item)),
        }),*];
    };
}

list!(
    unchecked,
    by_hand,
    by_hand_twice,
    with_contracts,
    with_anodized,
    in_place,
    declared,
    with_an_extra
);

//! Adaptors and recursion over users' types, each claim beside a twin that is false.

use std::cmp::Ordering;

use orhalt::{defines, requires, satisfies};

#[derive(Clone, Copy, PartialEq)]
pub enum Door {
    Locked,
    Closed,
    Open,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Badge,
    Push,
    Timeout,
}

//= drive needs_badge proved
#[satisfies("needs_badge")]
pub fn drive(events: &[Event]) -> Door {
    events
        .iter()
        .fold(Door::Locked, |door, event| match (door, event) {
            (Door::Locked, Event::Badge) | (Door::Open, Event::Timeout) => Door::Closed,
            (Door::Closed, Event::Push) => Door::Open,
            (Door::Closed, Event::Timeout) => Door::Locked,
            _ => door,
        })
}

//= drive_loosely needs_badge refuted
#[satisfies("needs_badge")]
pub fn drive_loosely(events: &[Event]) -> Door {
    events
        .iter()
        .fold(Door::Locked, |door, event| match (door, event) {
            (_, Event::Badge | Event::Timeout) => Door::Closed,
            (Door::Closed, Event::Push) => Door::Open,
            _ => door,
        })
}

#[defines("needs_badge")]
fn needs_badge(events: &[Event], result: Door) -> bool {
    result == Door::Locked || events.contains(&Event::Badge)
}

#[derive(Clone)]
pub struct Account {
    pub id: u32,
    pub balance: i64,
}

//= withdraw solvent proved
#[requires("solvent_before" = |accounts| accounts.iter().all(|it| it.balance >= 0))]
#[satisfies("solvent" = |new_accounts| new_accounts.iter().all(|it| it.balance >= 0))]
pub fn withdraw(accounts: &mut [Account], id: u32, amount: u32) -> bool {
    match accounts.iter_mut().find(|it| it.id == id) {
        Some(account) if account.balance >= i64::from(amount) => {
            account.balance -= i64::from(amount);
            true
        }
        _ => false,
    }
}

//= overdraw solvent checked
#[requires("solvent_before" = |accounts| accounts.iter().all(|it| it.balance >= 0))]
#[satisfies("solvent" = |new_accounts| new_accounts.iter().all(|it| it.balance >= 0))]
pub fn overdraw(accounts: &mut [Account], id: u32, amount: u32) -> bool {
    match accounts.iter_mut().find(|it| it.id == id) {
        Some(account) if account.balance >= 0 => {
            account.balance -= i64::from(amount);
            true
        }
        _ => false,
    }
}

//= close_empty all_funded proved
#[satisfies("all_funded" = |new_accounts| new_accounts.iter().all(|it| it.balance != 0))]
pub fn close_empty(accounts: &mut Vec<Account>) {
    accounts.retain(|it| it.balance != 0);
}

//= close_overdrawn all_funded checked
#[satisfies("all_funded" = |new_accounts| new_accounts.iter().all(|it| it.balance != 0))]
pub fn close_overdrawn(accounts: &mut Vec<Account>) {
    accounts.retain(|it| it.balance >= 0);
}

//= richest richest proved
#[satisfies("richest" = |accounts, result| result.is_none_or(|best| accounts.iter().all(|it| it.balance <= best.balance)))]
pub fn richest(accounts: &[Account]) -> Option<&Account> {
    accounts.iter().max_by_key(|it| it.balance)
}

//= poorest richest checked
#[satisfies("richest" = |accounts, result| result.is_none_or(|best| accounts.iter().all(|it| it.balance <= best.balance)))]
pub fn poorest(accounts: &[Account]) -> Option<&Account> {
    accounts.iter().min_by_key(|it| it.balance)
}

//= positives all_positive proved
#[satisfies("all_positive" = |result| result.iter().all(|it| *it > 0))]
pub fn positives(accounts: &[Account]) -> Vec<i64> {
    accounts
        .iter()
        .map(|it| it.balance)
        .filter(|it| *it > 0)
        .collect()
}

//= naturals all_positive checked
#[satisfies("all_positive" = |result| result.iter().all(|it| *it > 0))]
pub fn naturals(accounts: &[Account]) -> Vec<i64> {
    accounts
        .iter()
        .map(|it| it.balance)
        .filter(|it| *it >= 0)
        .collect()
}

//= split_bill fair proved
#[requires("someone" = |people| *people > 0)]
#[satisfies("fair" = |total, people, result| result.len() == usize::from(*people) && result.iter().all(|it| *it >= total / u32::from(*people)))]
pub fn split_bill(total: u32, people: u8) -> Vec<u32> {
    let (share, rest) = (total / u32::from(people), total % u32::from(people));
    (0..u32::from(people))
        .map(|it| share + u32::from(it < rest))
        .collect()
}

//= split_among_fewer fair checked
#[requires("someone" = |people| *people > 0)]
#[satisfies("fair" = |total, people, result| result.len() == usize::from(*people) && result.iter().all(|it| *it >= total / u32::from(*people)))]
pub fn split_among_fewer(total: u32, people: u8) -> Vec<u32> {
    let (share, rest) = (total / u32::from(people), total % u32::from(people));
    (1..u32::from(people))
        .map(|it| share + u32::from(it < rest))
        .collect()
}

//= search found proved
#[satisfies("found" = |items, key, result| result.is_none_or(|at| items.get(at) == Some(key)))]
pub fn search(items: &[u32], key: u32) -> Option<usize> {
    let (mut low, mut high) = (0, items.len());
    while low < high {
        let middle = low.midpoint(high);
        match items[middle].cmp(&key) {
            Ordering::Less => low = middle + 1,
            Ordering::Greater => high = middle,
            Ordering::Equal => return Some(middle),
        }
    }
    None
}

//= search_off_by_one found checked
#[satisfies("found" = |items, key, result| result.is_none_or(|at| items.get(at) == Some(key)))]
pub fn search_off_by_one(items: &[u32], key: u32) -> Option<usize> {
    let (mut low, mut high) = (0, items.len());
    while low < high {
        let middle = low.midpoint(high);
        match items[middle].cmp(&key) {
            Ordering::Less => low = middle + 1,
            Ordering::Greater => high = middle,
            Ordering::Equal => return Some(low),
        }
    }
    None
}

//= sorted_copy same proved
#[satisfies("same" = |items, result| result.is_sorted() && orhalt::spec::permutation(items, result))]
pub fn sorted_copy(items: &[u8]) -> Vec<u8> {
    let mut copy = items.to_vec();
    copy.sort();
    copy
}

//= sorted_without_least same checked
#[satisfies("same" = |items, result| result.is_sorted() && orhalt::spec::permutation(items, result))]
pub fn sorted_without_least(items: &[u8]) -> Vec<u8> {
    let mut copy = items.to_vec();
    copy.sort();
    copy.pop();
    copy
}

pub enum Tree {
    Leaf(u8),
    Fork(Box<Tree>, Box<Tree>),
}

//= depth positive proved
#[satisfies("positive" = |result| *result >= 1)]
pub fn depth(tree: &Tree) -> u32 {
    match tree {
        Tree::Leaf(_) => 1,
        Tree::Fork(left, right) => depth(left).max(depth(right)).saturating_add(1),
    }
}

//= depth_from_zero positive checked
#[satisfies("positive" = |result| *result >= 1)]
pub fn depth_from_zero(tree: &Tree) -> u32 {
    match tree {
        Tree::Leaf(_) => 0,
        Tree::Fork(left, right) => depth_from_zero(left)
            .max(depth_from_zero(right))
            .saturating_add(1),
    }
}

//= largest upper proved
#[satisfies("upper" = |items, result| items.iter().all(|it| it <= result))]
pub fn largest(items: &[u8]) -> u8 {
    match items {
        [] => 0,
        [first, rest @ ..] => largest(rest).max(*first),
    }
}

//= least upper checked
#[satisfies("upper" = |items, result| items.iter().all(|it| it <= result))]
pub fn least(items: &[u8]) -> u8 {
    match items {
        [] => 0,
        [first, rest @ ..] => least(rest).min(*first),
    }
}

fn digits(n: u32) -> u32 {
    if n < 10 { 1 } else { 1 + digits(n / 10) }
}

//= width narrow proved
#[satisfies("narrow" = |result| *result <= 10)]
pub fn width(n: u32) -> u32 {
    digits(n)
}

//= padded_width narrow checked
#[satisfies("narrow" = |result| *result <= 10)]
pub fn padded_width(n: u32) -> u32 {
    digits(n) + 1
}

//= average between proved
#[requires("some" = |samples| !samples.is_empty() && samples.len() <= 1024)]
#[satisfies("between" = |result| *result <= 255)]
pub fn average(samples: &[u8]) -> usize {
    let mut total = 0;
    for &sample in samples {
        total += usize::from(sample);
    }
    total / samples.len()
}

//= average_rounded_up between checked
#[requires("some" = |samples| !samples.is_empty() && samples.len() <= 1024)]
#[satisfies("between" = |result| *result <= 255)]
pub fn average_rounded_up(samples: &[u8]) -> usize {
    let mut total = 0;
    for &sample in samples {
        total += usize::from(sample);
    }
    total / samples.len() + 1
}

//= total on_two proved
#[satisfies("on_two" = |bytes, result| *bytes != [3, 126] || *result == 129)]
pub fn total(bytes: &[u8]) -> u32 {
    bytes.iter().map(|it| u32::from(*it)).sum()
}

//= total_of_rest on_two checked
#[satisfies("on_two" = |bytes, result| *bytes != [3, 126] || *result == 129)]
pub fn total_of_rest(bytes: &[u8]) -> u32 {
    bytes.iter().skip(1).map(|it| u32::from(*it)).sum()
}

//= reset_each stays_large proved
#[satisfies("stays_large" = |old_level, new_level| *old_level < 4 || *new_level >= 4)]
pub fn reset_each(level: &mut u32, turns: u32) {
    for _ in 0..turns {
        *level = 100;
    }
}

//= lower_each stays_large checked
#[satisfies("stays_large" = |old_level, new_level| *old_level < 4 || *new_level >= 4)]
pub fn lower_each(level: &mut u32, turns: u32) {
    for _ in 0..turns {
        *level = 3;
    }
}

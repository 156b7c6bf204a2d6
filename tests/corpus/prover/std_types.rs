//! Queues, maps, durations and addresses, each claim beside a twin that is false.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::net::Ipv4Addr;
use std::time::Duration;

use orhalt::{defines, requires, satisfies};

#[derive(Clone)]
pub struct History {
    pub events: VecDeque<u32>,
    pub limit: usize,
}

impl History {
    //= record bounded proved
    #[requires("roomy" = |old_self| old_self.limit > 0)]
    #[satisfies("bounded" = |new_self, event| new_self.events.len() <= new_self.limit && new_self.events.back() == Some(event))]
    pub fn record(&mut self, event: u32) {
        while self.events.len() >= self.limit {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    //= record_once bounded checked
    #[requires("roomy" = |old_self| old_self.limit > 0)]
    #[satisfies("bounded" = |new_self| new_self.events.len() <= new_self.limit)]
    pub fn record_once(&mut self, event: u32) {
        if self.events.len() >= self.limit {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    //= expire fresh proved
    #[satisfies("fresh" = |new_self, now| new_self.events.front().is_none_or(|it| it >= now))]
    pub fn expire(&mut self, now: u32) {
        while let Some(&oldest) = self.events.front() {
            if oldest >= now {
                break;
            }
            self.events.pop_front();
        }
    }

    //= expire_one fresh checked
    #[satisfies("fresh" = |new_self, now| new_self.events.front().is_none_or(|it| it >= now))]
    pub fn expire_one(&mut self, now: u32) {
        if self.events.front().is_some_and(|it| *it < now) {
            self.events.pop_front();
        }
    }
}

//= deposit credited proved
#[satisfies("credited")]
pub fn deposit(balances: &mut HashMap<u32, u64>, id: u32, amount: u64) {
    let balance = balances.entry(id).or_insert(0);
    *balance = balance.saturating_add(amount);
}

//= deposit_wrapping credited refuted
#[satisfies("credited")]
pub fn deposit_wrapping(balances: &mut HashMap<u32, u64>, id: u32, amount: u64) {
    *balances.entry(id).or_default() += amount;
}

#[defines("credited")]
fn credited(new_balances: &HashMap<u32, u64>, id: u32, amount: u64) -> bool {
    new_balances.get(&id).is_some_and(|it| *it >= amount)
}

//= redeem once proved
#[satisfies("once")]
pub fn redeem(used: &mut HashSet<u64>, code: u64) -> bool {
    used.insert(code)
}

//= redeem_without_noting once refuted
#[satisfies("once")]
pub fn redeem_without_noting(used: &mut HashSet<u64>, code: u64) -> bool {
    !used.contains(&code)
}

#[defines("once")]
fn once(old_used: &HashSet<u64>, new_used: &HashSet<u64>, code: u64, result: bool) -> bool {
    new_used.contains(&code) && result != old_used.contains(&code)
}

//= price no_panic proved
#[satisfies("no_panic")]
pub fn price(prices: &BTreeMap<u16, u32>, item: u16) -> u32 {
    if prices.contains_key(&item) {
        prices[&item]
    } else {
        0
    }
}

//= price_blindly no_panic refuted
#[satisfies("no_panic")]
pub fn price_blindly(prices: &BTreeMap<u16, u32>, item: u16) -> u32 {
    prices[&item]
}

//= backoff capped proved
//= backoff no_panic proved
#[satisfies("capped" = |result| *result <= Duration::from_secs(30), "no_panic")]
pub fn backoff(attempt: u32) -> Duration {
    Duration::from_millis(100)
        .saturating_mul(1 << attempt.min(20))
        .min(Duration::from_secs(30))
}

//= backoff_by_power no_panic refuted
#[satisfies("no_panic")]
pub fn backoff_by_power(attempt: u32) -> Duration {
    Duration::from_millis(100 * 2u64.pow(attempt))
}

//= network inside proved
#[requires("valid" = |prefix| *prefix <= 32)]
#[satisfies("inside" = |address, result| result <= address)]
pub fn network(address: Ipv4Addr, prefix: u32) -> Ipv4Addr {
    Ipv4Addr::from(u32::from(address) & u32::MAX.checked_shl(32 - prefix).unwrap_or(0))
}

//= network_by_or inside checked
#[requires("valid" = |prefix| *prefix <= 32)]
#[satisfies("inside" = |address, result| result <= address)]
pub fn network_by_or(address: Ipv4Addr, prefix: u32) -> Ipv4Addr {
    Ipv4Addr::from(u32::from(address) | u32::MAX.checked_shl(32 - prefix).unwrap_or(0))
}

//! A balance that is read and then written, like a row of a database. Rust's types do not stop two
//! threads from doing that at once.

use std::sync::atomic::{AtomicU64, Ordering};

pub struct Account {
    balance: AtomicU64,
}

impl Account {
    pub fn new(balance: u64) -> Self {
        Self {
            balance: AtomicU64::new(balance),
        }
    }

    pub fn balance(&self) -> u64 {
        self.balance.load(Ordering::SeqCst)
    }

    pub fn credit(&self, amount: u64) {
        let balance = self.balance().saturating_add(amount);
        self.balance.store(balance, Ordering::SeqCst);
    }

    /// Whether there was enough.
    pub fn debit(&self, amount: u64) -> bool {
        let Some(rest) = self.balance().checked_sub(amount) else {
            return false;
        };
        self.balance.store(rest, Ordering::SeqCst);
        true
    }
}

//! Four tellers pay into and out of one account at once.

mod account;

use std::sync::Mutex;
use std::thread;

use account::Account;

/// Held during each change of the account.
static LEDGER: Mutex<()> = Mutex::new(());

fn deposit(account: &Account, amount: u64) {
    let _ledger = LEDGER.lock().unwrap();
    account.credit(amount);
}

fn withdraw(account: &Account, amount: u64) -> bool {
    let _ledger = LEDGER.lock().unwrap();
    account.debit(amount)
}

fn teller(account: &Account, amount: u64) {
    for _ in 0..10_000 {
        if withdraw(account, amount) {
            deposit(account, amount);
        }
    }
}

fn main() {
    let account = &Account::new(110);
    thread::scope(|scope| {
        for amount in [100, 20, 50, 5] {
            scope.spawn(move || teller(account, amount));
        }
    });
    println!("the balance is {}", account.balance());
}

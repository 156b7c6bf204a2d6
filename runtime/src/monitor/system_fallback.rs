//! Stands in for `system` where there is no Unix: all is judged when `main` returns.

use super::ending;

pub fn call_at_exit() -> bool {
    true
}

pub fn call_at_thread_end() {
    let _never = ending::thread_ended;
}

pub fn main_ended() {
    ending::exited();
}

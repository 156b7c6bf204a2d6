//! Learns from Unix that a thread or the program ends.

use std::ffi::c_void;
use std::ptr;
use std::sync::LazyLock;

use super::ending;

/// A key's destructor runs again if it sets its value again, at least four times in all. Waiting
/// for a late round lets the destructors of the program's thread-locals have their events first.
const ROUNDS: usize = 3;

static KEY: LazyLock<Option<libc::pthread_key_t>> = LazyLock::new(|| {
    let mut key = 0;
    // SAFETY: the pointer is to a key, and the destructor takes any value.
    (unsafe { libc::pthread_key_create(&mut key, Some(thread_ends)) } == 0).then_some(key)
});

pub fn call_at_exit() -> bool {
    extern "C" fn exits() {
        ending::exited();
    }
    // SAFETY: the handler is a safe function.
    unsafe { libc::atexit(exits) == 0 }
}

pub fn call_at_thread_end() {
    set_rounds(ROUNDS);
}

pub fn main_ended() {}

fn set_rounds(rounds: usize) {
    if let Some(key) = *KEY {
        // SAFETY: the key exists, and its value is only a number.
        unsafe { libc::pthread_setspecific(key, ptr::without_provenance(rounds)) };
    }
}

extern "C" fn thread_ends(rounds: *mut c_void) {
    match rounds.addr() - 1 {
        0 => ending::thread_ended(),
        left => set_rounds(left),
    }
}

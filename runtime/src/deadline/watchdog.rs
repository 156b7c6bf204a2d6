//! The one thread that fires the deadlines of the real clock.

use std::panic::catch_unwind;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use parking_lot::{Condvar, Mutex};

use super::queue::{Queue, Timer};

pub static QUEUE: Mutex<Queue> = Mutex::new(Queue::new());

static CHANGED: Condvar = Condvar::new();

pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Starts the thread, unless it is running.
pub fn start() -> io::Result<()> {
    static IS_RUNNING: AtomicBool = AtomicBool::new(false);
    if !IS_RUNNING.load(Ordering::Relaxed) {
        let _only_starter = QUEUE.lock();
        if !IS_RUNNING.load(Ordering::Relaxed) {
            let builder = thread::Builder::new().name("orhalt-watchdog".to_owned());
            builder.spawn(watch)?;
            IS_RUNNING.store(true, Ordering::Relaxed);
        }
    }
    Ok(())
}

/// Wakes the thread only if it would oversleep, so that a heartbeat costs no system call.
pub fn notice(queue: &mut Queue) {
    if let Some(earliest) = queue.earliest()
        && queue.next_look.is_none_or(|look| earliest < look)
    {
        queue.next_look = Some(earliest);
        CHANGED.notify_one();
    }
}

fn watch() {
    loop {
        let timer = next_due();
        // Where violations panic, the other deadlines still need their watchdog.
        let _ = catch_unwind(|| timer.fire());
    }
}

fn next_due() -> Timer {
    let mut queue = QUEUE.lock();
    loop {
        let now = now();
        if let Some(timer) = queue.take_due(now) {
            return timer;
        }
        // Keeping to a look whose timer was cancelled spares the next `arm` from waking this.
        let planned = queue.next_look.filter(|look| *look > now);
        queue.next_look = queue.earliest().into_iter().chain(planned).min();
        match queue.next_look {
            Some(look) => _ = CHANGED.wait_for(&mut queue, look - now),
            None => CHANGED.wait(&mut queue),
        }
    }
}

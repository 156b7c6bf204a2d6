//! Starts a policy's monitors, once, in `main` or at an event that comes sooner.

use core::sync::atomic::{AtomicBool, Ordering};

use super::Outcome;

#[cfg_attr(not(feature = "std"), expect(dead_code))]
pub struct Policy {
    on_start: fn() -> Outcome,
    pub(super) on_exit: fn() -> Outcome,
    pub(super) finish: fn() -> Outcome,
    is_claimed: AtomicBool,
    is_started: AtomicBool,
    /// Other threads' events wait here for the start's. Those that its guards cause pass.
    #[cfg(feature = "std")]
    starting: parking_lot::ReentrantMutex<()>,
}

impl Policy {
    /// The functions fire the triggers of the start and of the exit, and finish the monitors.
    pub const fn new(
        on_start: fn() -> Outcome,
        on_exit: fn() -> Outcome,
        finish: fn() -> Outcome,
    ) -> Self {
        Self {
            on_start,
            on_exit,
            finish,
            is_claimed: AtomicBool::new(false),
            is_started: AtomicBool::new(false),
            #[cfg(feature = "std")]
            starting: parking_lot::ReentrantMutex::new(()),
        }
    }

    #[inline(always)]
    pub fn start(&'static self) -> Outcome {
        match self.is_started() {
            true => Ok(()),
            false => self.start_once(),
        }
    }

    #[inline(always)]
    pub(super) fn is_started(&self) -> bool {
        self.is_started.load(Ordering::Acquire)
    }

    #[cold]
    #[inline(never)]
    fn start_once(&'static self) -> Outcome {
        #[cfg(feature = "std")]
        let _turn = self.starting.lock();
        if self.is_claimed.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        #[cfg(feature = "std")]
        super::ending::watch_exit(self);
        let outcome = (self.on_start)();
        self.is_started.store(true, Ordering::Release);
        outcome
    }
}

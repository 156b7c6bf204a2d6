//! A monitor for the whole program that takes no lock.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use super::breach::Cause;
use super::machine::{MOST_STATES, Place};
use super::{Checked, Machine, NO, Outcome};

/// Added to the state until the policy is known to have started. No table has such a state, so one
/// test sends a step to the slow path.
const EARLY: usize = MOST_STATES;

pub struct Global<const LETTERS: usize> {
    machine: Machine,
    /// Each letter's part of the machine's table, at an address that the compiler knows.
    next: [&'static [u16]; LETTERS],
    /// Relaxed accesses do: all threads agree on the order of one atomic's changes.
    place: AtomicUsize,
}

impl<const LETTERS: usize> Global<LETTERS> {
    pub const fn new(machine: Machine) -> Self {
        assert!(machine.letters.len() == LETTERS);
        let (mut next, mut letter) = ([[].as_slice(); LETTERS], 0);
        while letter < LETTERS {
            next[letter] = machine.letters[letter].2;
            letter += 1;
        }
        Self {
            next,
            machine,
            place: AtomicUsize::new(EARLY),
        }
    }

    #[inline(always)]
    pub fn step(&'static self, letter: usize, checks: impl FnOnce(&mut ()) -> Checked) -> Outcome {
        if let Err(check) = checks(&mut ()) {
            return self.fail(letter, check);
        }
        let place = Place(self.place.load(Relaxed));
        if let Some(&state) = self.next[letter].get(place.state())
            && state != NO
        {
            let next = place.moved(state, letter, LETTERS);
            if (self
                .place
                .compare_exchange_weak(place.0, next.0, Relaxed, Relaxed))
            .is_ok()
            {
                return Ok(());
            }
        }
        self.step_slowly(letter)
    }

    /// Judges the events so far as all that there will be.
    pub fn finish(&'static self) -> Outcome {
        let place = self.place();
        match self.machine.may_end(place) {
            true => Ok(()),
            false => self.machine.breach(place, Cause::Exit),
        }
    }

    pub fn holds(&self) -> bool {
        self.machine.holds()
    }

    /// For the first event, a forbidden one, or one that another thread's has overtaken.
    #[cold]
    #[inline(never)]
    fn step_slowly(&'static self, letter: usize) -> Outcome {
        let early = if self.machine.start()? { 0 } else { EARLY };
        let step = |word: usize| {
            let next = self.machine.after(Place(word & !EARLY), letter)?;
            Some(next.0 | (word & early))
        };
        match self.place.fetch_update(Relaxed, Relaxed, step) {
            Ok(_) => Ok(()),
            Err(word) => (self.machine).breach(Place(word & !EARLY), Cause::Forbidden(letter)),
        }
    }

    #[cold]
    #[inline(never)]
    fn fail(&'static self, letter: usize, check: &'static str) -> Outcome {
        (self.machine).breach(self.place(), Cause::FailedCheck(letter, check))
    }

    fn place(&self) -> Place {
        Place(self.place.load(Relaxed) & !EARLY)
    }
}

//! A monitor for the whole program that takes no lock.

use core::sync::atomic::{AtomicUsize, Ordering};

use super::breach::Cause;
use super::machine::Place;
use super::{Checked, Machine, Monitor, Outcome};

pub struct Global<const LETTERS: usize> {
    machine: Machine,
    /// Its accesses are relaxed: all threads agree on the order of one atomic's changes.
    place: AtomicUsize,
}

impl<const LETTERS: usize> Global<LETTERS> {
    pub const fn new(machine: Machine) -> Self {
        assert!(machine.letters.len() == LETTERS);
        Self {
            machine,
            place: AtomicUsize::new(0),
        }
    }

    #[inline(always)]
    pub fn step(&'static self, letter: usize, checks: impl FnOnce(&mut ()) -> Checked) -> Outcome {
        if let Err(check) = checks(&mut ()) {
            return (self.machine).breach(self.place(), Cause::FailedCheck(letter, check));
        }
        let mut place = self.place();
        loop {
            let Some(next) = place.after(self.machine.next, LETTERS, letter) else {
                return self.forbidden(place, letter);
            };
            let order = Ordering::Relaxed;
            match (self.place).compare_exchange_weak(place.0, next.0, order, order) {
                Ok(_) => return Ok(()),
                Err(newer) => place = Place(newer),
            }
        }
    }

    pub fn holds(&self) -> bool {
        self.machine.holds()
    }

    #[inline(always)]
    fn place(&self) -> Place {
        Place(self.place.load(Ordering::Relaxed))
    }

    #[cold]
    #[inline(never)]
    fn forbidden(&'static self, place: Place, letter: usize) -> Outcome {
        self.machine.breach(place, Cause::Forbidden(letter))
    }
}

impl<const LETTERS: usize> Monitor for Global<LETTERS> {
    fn finish(&'static self) -> Outcome {
        let place = self.place();
        match self.machine.may_end(place) {
            true => Ok(()),
            false => self.machine.breach(place, Cause::Exit),
        }
    }
}

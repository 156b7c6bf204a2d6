//! A monitor's table, and a place in it.

use core::panic::Location;
use core::sync::atomic::{AtomicBool, Ordering};

use super::breach::{Breach, Cause, Outcome};

/// In a table: the letter is forbidden in this state.
pub const NO: u16 = u16::MAX;

/// The deterministic automaton of a policy. It starts in state 0.
#[cfg_attr(not(feature = "std"), expect(dead_code))]
pub struct Machine {
    pub(super) obligation: &'static str,
    pub(super) location: &'static Location<'static>,
    pub(super) policy: &'static str,
    /// What each is called where it is allowed, and where it is forbidden.
    pub(super) letters: &'static [(&'static str, &'static str)],
    /// A row for each state, with a column for each letter.
    pub(super) next: &'static [u16],
    may_end: &'static [bool],
    pub(super) excuse: Option<fn() -> bool>,
    is_broken: AtomicBool,
    is_excused: AtomicBool,
}

impl Machine {
    /// `obligation` is what a halt is reported as at the end of a thread or of the program.
    #[track_caller]
    pub const fn new<const LETTERS: usize>(
        obligation: &'static str,
        policy: &'static str,
        letters: &'static [(&'static str, &'static str); LETTERS],
        next: &'static [[u16; LETTERS]],
        may_end: &'static [bool],
    ) -> Self {
        assert!(!next.is_empty() && next.len() == may_end.len());
        Self {
            obligation,
            location: Location::caller(),
            policy,
            letters,
            next: next.as_flattened(),
            may_end,
            excuse: None,
            is_broken: AtomicBool::new(false),
            is_excused: AtomicBool::new(false),
        }
    }

    /// Makes it a branch of an `EITHER`: if `excuse` holds when it breaks, the program goes on.
    #[must_use]
    pub const fn unless(mut self, excuse: fn() -> bool) -> Self {
        self.excuse = Some(excuse);
        self
    }

    pub(super) fn holds(&self) -> bool {
        !self.is_broken.load(Ordering::SeqCst)
    }

    /// Whether it has left the policy to the other branches.
    #[cfg(feature = "std")]
    pub(super) fn is_excused(&self) -> bool {
        self.is_excused.load(Ordering::Relaxed)
    }

    pub(super) fn may_end(&self, place: Place) -> bool {
        self.may_end[place.state()]
    }

    pub(super) fn after(&self, place: Place, letter: usize) -> Option<Place> {
        place.after(self.next, self.letters.len(), letter)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn breach(&'static self, place: Place, cause: Cause) -> Outcome {
        if let Some(excuse) = self.excuse {
            // Of two branches that break at once, at least one sees that the other has.
            self.is_broken.store(true, Ordering::SeqCst);
            if excuse() {
                self.is_excused.store(true, Ordering::Relaxed);
                return Ok(());
            }
        }
        Err(Breach::new(self, place, cause))
    }
}

/// A state in the low 16 bits, and above it the last letters, each plus one, newest first.
#[derive(Clone, Copy, Default)]
pub(super) struct Place(pub usize);

const STATE_BITS: u32 = 16;
const STATE: usize = u16::MAX as usize;
const MOST_REMEMBERED: u32 = 8;

impl Place {
    #[inline(always)]
    pub fn state(self) -> usize {
        self.0 & STATE
    }

    #[inline(always)]
    pub fn after(self, table: &[u16], letters: usize, letter: usize) -> Option<Self> {
        let next = *table.get(self.state() * letters + letter)?;
        let history = ((self.0 & !STATE) << width(letters)) + ((letter + 1) << STATE_BITS);
        (next != NO).then_some(Self(history + usize::from(next)))
    }

    #[cfg(feature = "std")]
    pub fn without_history(self) -> Self {
        Self(self.state())
    }

    /// Oldest first.
    pub fn history(self, letters: usize) -> impl Iterator<Item = usize> {
        let width = width(letters).max(1);
        let room = MOST_REMEMBERED.min((usize::BITS - STATE_BITS) / width);
        (0..room).rev().filter_map(move |age| {
            ((self.0 >> (STATE_BITS + age * width)) & ((1 << width) - 1)).checked_sub(1)
        })
    }
}

/// The bits of one remembered letter.
#[inline(always)]
fn width(letters: usize) -> u32 {
    usize::BITS - letters.leading_zeros()
}

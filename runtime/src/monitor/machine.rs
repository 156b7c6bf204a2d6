//! A monitor's table, and a place in it.

use core::panic::Location;
use core::sync::atomic::{AtomicBool, Ordering};

use super::Policy;
use super::breach::{Breach, Cause, Outcome};

/// In a table: the letter is forbidden in this state.
pub const NO: u16 = u16::MAX;

pub(super) const MOST_STATES: usize = 1 << 15;

/// An event: what it is called where it is allowed and where it is forbidden, and the state that it
/// leads to from each.
pub type Letter = (&'static str, &'static str, &'static [u16]);

/// Part of a large table, from two bytes for each state, the low one first.
pub const fn packed<const STATES: usize>(bytes: &[u8]) -> [u16; STATES] {
    assert!(bytes.len() == 2 * STATES);
    // SAFETY: there are that many bytes, and any two are a `u16`. A loop would take the compiler long.
    let mut next: [u16; STATES] =
        unsafe { bytes.as_ptr().cast::<[u16; STATES]>().read_unaligned() };
    let mut state = 0;
    while cfg!(target_endian = "big") && state < STATES {
        next[state] = next[state].swap_bytes();
        state += 1;
    }
    next
}

/// The deterministic automaton of a policy. It starts in state 0.
#[cfg_attr(not(feature = "std"), expect(dead_code))]
pub struct Machine {
    pub(super) obligation: &'static str,
    pub(super) location: &'static Location<'static>,
    pub(super) policy: &'static str,
    pub(super) letters: &'static [Letter],
    may_end: &'static str,
    pub(super) excuse: Option<fn() -> bool>,
    owner: Option<&'static Policy>,
    is_broken: AtomicBool,
    is_excused: AtomicBool,
}

impl Machine {
    /// `obligation` is what a halt is reported as at the end of a thread or of the program.
    /// `may_end` has a `y` or an `n` for each state.
    #[track_caller]
    pub const fn new(
        obligation: &'static str,
        policy: &'static str,
        letters: &'static [Letter],
        may_end: &'static str,
    ) -> Self {
        assert!(!may_end.is_empty() && may_end.len() <= MOST_STATES);
        Self {
            obligation,
            location: Location::caller(),
            policy,
            letters,
            may_end,
            excuse: None,
            owner: None,
            is_broken: AtomicBool::new(false),
            is_excused: AtomicBool::new(false),
        }
    }

    /// Has the policy started before any step.
    #[must_use]
    pub const fn of(mut self, policy: &'static Policy) -> Self {
        self.owner = Some(policy);
        self
    }

    /// Makes it a branch of an `EITHER`: if `excuse` holds when it breaks, the program goes on.
    #[must_use]
    pub const fn unless(mut self, excuse: fn() -> bool) -> Self {
        self.excuse = Some(excuse);
        self
    }

    /// False if this thread is firing the triggers of the start.
    #[inline]
    pub(super) fn start(&self) -> Result<bool, Breach> {
        let Some(policy) = self.owner else {
            return Ok(true);
        };
        policy.start().map(|()| policy.is_started())
    }

    pub(super) fn holds(&self) -> bool {
        !self.is_broken.load(Ordering::SeqCst)
    }

    /// Whether it has left the policy to the other branches.
    #[cfg(feature = "std")]
    #[inline]
    pub(super) fn is_excused(&self) -> bool {
        self.is_excused.load(Ordering::Relaxed)
    }

    pub(super) fn may_end(&self, place: Place) -> bool {
        self.may_end.as_bytes()[place.state()] == b'y'
    }

    #[inline]
    pub(super) fn after(&self, place: Place, letter: usize) -> Option<Place> {
        let next = self.letters[letter].2[place.state()];
        (next != NO).then(|| place.moved(next, letter, self.letters.len()))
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
    pub fn moved(self, next: u16, letter: usize, letters: usize) -> Self {
        let history = ((self.0 & !STATE) << width(letters)) + ((letter + 1) << STATE_BITS);
        Self(history + usize::from(next))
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

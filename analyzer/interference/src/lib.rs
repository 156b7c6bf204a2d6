//! Non-interference of small concurrent programs, after Blondeel's "Security by logic".
//!
//! ```text
//! text ─ parse ─▶ Program ─ step ─▶ Runs ─┬─ determinism, invariance ─▶ a witness, or none
//!                    │                    └─ formulas, mu ─▶ true or false
//!                    └─ bisimulation ─▶ a witness, or none
//! ```
//!
//! This crate is internal to `cargo obligations` and has no stable interface.

mod bisimulation;
mod determinism;
pub mod formulas;
mod histories;
mod invariance;
pub mod mu;
mod parse;
mod program;
mod runs;
mod step;

pub use parse::parse;
pub use program::Program;

use histories::Histories;
use runs::Runs;

/// How many states one search may have, unless the caller says otherwise.
pub const DEFAULT_STATES: usize = 2_000_000;

/// A search came to more states than it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

pub type Bounded<T> = Result<T, TooLarge>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Determinism,
    Invariance(Observer),
    Bisimulation,
}

/// What someone who sees the low actions makes of the high ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observer {
    /// They are hidden.
    Eager,
    /// They are seen, but any of them may be someone else's.
    Lazy,
}

/// Why a property fails: a sentence, and the runs or steps that it speaks of.
#[derive(Clone, Debug)]
pub struct Witness {
    pub summary: String,
    /// Each with its name.
    pub parts: Vec<(&'static str, String)>,
}

/// Decides a property by its definition. Gives a witness if it fails.
pub fn decide(program: &Program, property: Property, most: usize) -> Bounded<Option<Witness>> {
    match property {
        Property::Determinism => determinism::refute(&Runs::of(program, most)?, most),
        Property::Invariance(observer) => {
            let histories = Histories::of(&Runs::of(program, most)?, most)?;
            invariance::refute(program, &histories, observer, most)
        }
        Property::Bisimulation => bisimulation::refute(program, most),
    }
}

fn within(count: usize, most: usize) -> Bounded<()> {
    if count > most { Err(TooLarge) } else { Ok(()) }
}

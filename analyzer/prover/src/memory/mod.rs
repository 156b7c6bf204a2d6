//! Symbolic values, and the states that hold them.
//!
//! Two facts about safe Rust keep this small. Nothing changes behind a shared reference, so one is
//! a copy of its target; what has interior mutability is [`Value::Unknown`] anyway. And a mutable
//! reference is the only way to its target while it lives, so it is the name of a place.

pub mod float;
mod inequalities;
mod merge;
mod path;
mod pointer;
mod sequence;
mod state;
mod value;
mod widen;

pub use merge::merge;
pub use path::Path;
pub use pointer::{Pointer, Step, Target};
pub use sequence::Sequence;
pub use state::{Cell, Lifetime, State};
pub use value::{Kind, Value, select};
pub use widen::{Hole, Widening};

/// Why an operation on values has no result.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// No real execution comes here.
    Infeasible,
    /// The values are beyond this representation. The text is a lowercase noun phrase.
    Beyond(&'static str),
}

const MISMATCH: Fault = Fault::Beyond("a value whose structure is not understood");

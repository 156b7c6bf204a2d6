//! Composes an execution with itself, to compare two runs that differ only in secrets.
//!
//! The function is executed once. The second run is the first with new symbols for all that two
//! runs need not share (`sharing`, `twin`), so that what no secret reaches is one term in both.
//! `view` says what an observer has of one run, in the scalars that `sight` finds in values.
//! `difference` lists the ways in which two runs can look unlike, and `relation` is what is known
//! of the two together: that their releases agree, and the invariants that join their loops.

mod difference;
mod marks;
mod relation;
mod sharing;
mod sight;
mod twin;
mod view;

pub use difference::{Difference, Sign, differences};
pub use marks::Marks;
pub use relation::Relation;
pub use sharing::twin;
pub use sight::{Leaf, Sight};
pub use twin::Twin;
pub use view::View;

//! Rows of obligations, and the rules that decide their statuses and which checks may go.
//!
//! This crate is internal to `cargo obligations` and has no stable interface.

mod case;
mod decide;
mod finding;
mod invariants;
mod policy;
mod proofs;
mod removal;
mod row;
mod signoff;

pub use case::{Assumption, Case, Owed, Requirement, Split};
pub use decide::decide;
pub use finding::{
    Basis, Counterexample, Execution, Finding, Kind, Lemma, Location, Meaning, Outcome, Release,
    Remark, RowId,
};
pub use invariants::Seal;
pub use policy::{Answer, Happening, Policy, Verdict};
pub use removal::{Code, Kept};
pub use row::{Row, Rows, Status};
pub use signoff::Signoff;

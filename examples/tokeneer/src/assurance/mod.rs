//! What each obligation means. `obligations.toml` says which requirement it serves.
//!
//! The predicates read the station's fields and call none of its logic, so a fault there cannot
//! change what is asked of it. A `#[checks]` predicate also runs, unless `cargo obligations build`
//! has proved it. A `#[defines]` one is too costly for that, or is only ever proved.

mod admin;
mod alarm;
mod audit;
mod cards;
mod entry;
mod outside;
mod timing;

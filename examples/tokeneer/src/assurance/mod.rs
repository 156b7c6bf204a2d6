//! What each obligation means. `obligations.toml` says which requirement it serves.
//!
//! The predicates read the station's fields and call none of its decisions. They do use its derived
//! `PartialEq` and `Ord`, so an impl of those that is written by hand changes what they mean.
//!
//! A `#[checks]` predicate also runs, unless `cargo obligations build`
//! has proved it. A `#[defines]` one is too costly for that, or is only ever proved.

mod admin;
mod alarm;
mod audit;
mod cards;
mod entry;
mod outside;
mod timing;

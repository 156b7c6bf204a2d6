//! What each obligation means. `obligations.toml` says which requirement it serves.
//!
//! The predicates read the station's fields and call none of its decisions. They do use its derived
//! `PartialEq` and `Ord`, so an impl of those that is written by hand changes what they mean.
//!
//! A `#[checks]` predicate also runs, unless `cargo obligations build`
//! has proved it. A `#[defines]` one is too costly for that, or is only ever proved.
//!
//! `door_tables` and `door_tests` are generated from `door.machine`.

mod admin;
mod alarm;
mod audit;
mod cards;
mod door;
mod door_tables;
#[cfg(test)]
mod door_tests;
mod entry;
mod outside;
mod timing;

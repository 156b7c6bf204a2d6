//! Rows of obligations, and the rules that decide their statuses.
//!
//! This crate is internal to `cargo obligations` and has no stable interface.

mod finding;

pub use finding::*;

//! Finds the order of a program's events, and judges it against a policy's machine.
//!
//! This crate is internal to `cargo obligations` and has no stable interface.

mod answer;
pub mod extract;
mod graph;
mod model;
pub mod spin;
pub mod structure;

pub use answer::*;
pub use graph::*;

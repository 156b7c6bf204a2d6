//! The typed program that `cargo obligations` analyses.
//!
//! The front end builds it and the prover reads it; neither sees the other. It holds no compiler
//! text that anything parses again. What the front end could not read is kept as an explicit
//! unknown with its cause, and is never left out.
//!
//! This crate is internal to `cargo obligations` and has no stable interface.

mod access;
mod body;
mod contract;
mod display_body;
mod display_item;
mod display_type;
mod item;
mod name;
mod types;

pub use access::*;
pub use body::*;
pub use contract::*;
pub use item::*;
pub use name::*;
pub use types::*;

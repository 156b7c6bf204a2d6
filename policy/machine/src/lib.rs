//! State-machine specifications: SCR tables and flat statecharts.
//!
//! ```text
//! text ─ syntax ─▶ tree ─ resolve ─▶ Machine ─ System::new ─▶ circuit ─ search ─▶ check, cases
//!                                       └─ generate ─▶ Rust
//! ```
//!
//! This crate is internal to `cargo obligations` and has no stable interface. It does no I/O: its
//! caller reads the files and runs the solver.

pub mod cases;
pub mod check;
mod circuit;
mod expression;
mod finding;
pub mod generate;
pub mod graph;
pub mod interface;
pub mod mapping;
mod model;
mod print;
mod resolve;
pub mod scenario;
mod search;
mod syntax;
mod system;
pub mod transition;
mod value;

pub use finding::{Finding, Severity, Witness};
pub use model::{Machine, Role, Variable, VariableId};
pub use resolve::resolve;
pub use search::{DEFAULT_DEPTH, Solver};
pub use syntax::parse;
pub use value::Type;

/// The latest `format` that can be read.
pub const FORMAT: u64 = 1;
/// Of one file.
pub const MOST_BYTES: u64 = 1 << 20;

//! Policies, the configurations that refine them, and the Rust that enforces them.
//!
//! ```text
//! files ─ syntax ─▶ Library ─ refine ─▶ levels ─ bind ─▶ Enforcement ─ generate, apply ─▶ source
//! ```
//!
//! This crate is internal to `cargo obligations` and has no stable interface.

pub mod apply;
pub mod bind;
mod diagnostic;
pub mod explain;
pub mod generate;
pub mod language;
mod link;
pub mod ltl;
pub mod refine;
pub mod syntax;

pub use diagnostic::{Diagnostic, FileId, Source, Sources, Span};
pub use link::{Link, Operator, Truth};

/// Refines and binds each policy that the files enforce.
pub fn enforcements(library: &syntax::Library) -> Result<Vec<bind::Enforcement>, Diagnostic> {
    let each = |it| bind::lower(refine::refine(library, it)?);
    library.enforces.iter().map(each).collect()
}

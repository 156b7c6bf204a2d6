//! Reads cargo workspaces into the IR of cargo-obligations.
//!
//! Cargo checks the workspace with this program as its compiler wrapper. For each crate the wrapper
//! has the stock compiler print its HIR (the items), its THIR (what each name in a body means) and
//! its MIR (the bodies), and joins the three. Those formats are unstable and stay in this crate.
//!
//! This crate is internal to `cargo obligations` and has no stable interface.

mod building;
mod compilation;
mod compiler;
mod descriptors;
pub mod digest;
mod error;
mod functions;
#[cfg(test)]
mod fuzz;
mod graph;
mod guard;
mod hir;
mod inherit;
mod members;
mod mir;
mod models;
mod names;
mod notes;
mod printed;
mod printouts;
mod read;
mod record;
mod removal;
mod request;
mod scratch;
mod sites;
mod sources;
mod survey;
mod text;
mod thir;
mod unit;
mod version;
mod workspace;
mod wrapper;

pub use building::{Build, Product, build, default_binary};
pub use error::Error;
pub use graph::{Graph, Node};
pub use members::{Member, Root};
pub use notes::{Note, NoteKind};
pub use record::Record;
pub use removal::Removals;
pub use request::Request;
pub use scratch::{Built, Scratch};
pub use survey::{Inputs, Inventory, Library, Mention, Owner, OwnerKind, Survey, Target};
pub use version::CompilerVersion;
pub use workspace::{Loaded, list_members, load};
pub use wrapper::wrapper_main;

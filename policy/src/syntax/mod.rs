//! Reads policy files.
#![allow(unused_variables)]

mod binding;
mod tree;

use std::path::PathBuf;

pub use binding::*;
pub use tree::*;

use crate::{Diagnostic, Sources};

/// Reads the files and all that they import, each once. Their texts are added to `sources`.
pub fn read(files: &[PathBuf], sources: &mut Sources) -> Result<Library, Diagnostic> {
    todo!()
}

/// Reads a text that imports nothing.
pub fn parse(name: &str, text: &str, sources: &mut Sources) -> Result<Library, Diagnostic> {
    todo!()
}

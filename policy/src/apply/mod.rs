//! Brings a package's source into line with its policies.
#![allow(unused_variables)]

use std::io;
use std::path::PathBuf;

use crate::bind::Enforcement;
use crate::syntax::Functions;
use crate::{Diagnostic, Sources};

/// The crates of a package that a policy can bind.
#[derive(Clone, Debug)]
pub struct Package {
    pub library: Option<Crate>,
    pub binaries: Vec<Crate>,
    /// The name under which it depends on `orhalt`, if it does.
    pub runtime: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Crate {
    pub name: String,
    pub root: PathBuf,
}

/// A file that is not as the policies ask. `None` is a file that is not there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Reads the source and writes nothing. Rust files that an error points into are added to `sources`.
pub fn plan(
    package: &Package,
    enforcements: &[Enforcement],
    sources: &mut Sources,
) -> Result<Vec<Edit>, Diagnostic> {
    todo!()
}

/// Makes all the edits, or none.
pub fn commit(edits: &[Edit]) -> io::Result<()> {
    todo!()
}

impl Functions {
    /// Whether the pattern covers a path as the IR prints it, less the crate's name:
    /// `stock::Stock<T>::reserve`, or `pool::<Fixed as Pool>::workers`.
    pub fn matches(&self, path: &str) -> bool {
        todo!()
    }
}

//! Brings a package's source into line with its policies.
//!
//! `tree` finds the files of each crate, and `outline` the functions in one. `select` works out what
//! each function must carry, `annotate` writes that into a text, and `module` adds the checkers.
//!
//! Nothing records what was written earlier. It is known by its form, which `attributes` describes.

mod annotate;
mod attributes;
mod commit;
mod diff;
mod exports;
mod function;
mod module;
mod outline;
mod pattern;
mod scope;
mod select;
mod suitability;
mod text;
mod tree;
mod variables;

use std::path::PathBuf;
use std::{panic, thread};

pub use commit::commit;

use crate::bind::Enforcement;
use crate::{Diagnostic, Sources};
use tree::Tree;

/// syn recurses, and this leaves room for the nesting that `outline` allows.
const STACK: usize = 256 << 20;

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
///
/// The edits are in the order of their paths.
pub fn plan(
    package: &Package,
    enforcements: &[Enforcement],
    sources: &mut Sources,
) -> Result<Vec<Edit>, Diagnostic> {
    let runtime = match (&package.runtime, enforcements.first()) {
        (Some(name), _) => name.replace('-', "_"),
        (None, None) => String::new(),
        (None, Some(first)) => {
            let message = "the package does not depend on `orhalt`, which runs a policy's checks";
            let error = Diagnostic::new(first.refinement.policy.span, message);
            return Err(error.help("run `cargo add orhalt`"));
        }
    };
    let tree = thread::scope(|scope| {
        let reader = thread::Builder::new().stack_size(STACK);
        let reader = reader.spawn_scoped(scope, || Tree::read(package, sources));
        let reader =
            reader.map_err(|it| Diagnostic::new(None, format!("cannot start a thread: {it}")))?;
        reader.join().unwrap_or_else(|it| panic::resume_unwind(it))
    })?;

    let wanted = select::annotations(&tree, enforcements, sources)?;
    let (mut edits, mut splices) = module::place(&tree, enforcements, &runtime, sources)?;
    let nothing = select::Annotations::default();
    for (position, file) in tree.files.iter().enumerate() {
        let mut splices = splices.remove(&position).unwrap_or_default();
        for (index, function) in file.outline.functions.iter().enumerate() {
            let wanted = wanted.get(&(position, index)).unwrap_or(&nothing);
            splices.extend(annotate::function(&file.text, function, wanted, &runtime));
        }
        let after = text::spliced(&file.text, splices);
        if after != file.text {
            edits.push(Edit {
                path: file.path.clone(),
                before: Some(file.text.clone()),
                after: Some(after),
            });
        }
    }
    edits.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(edits)
}

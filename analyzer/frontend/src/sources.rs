//! Tells the crate's own source files from those of the macros that it uses.

use std::path::{Path, PathBuf};

use orhalt_ir::Span;
use rustc_hash::FxHashSet;

/// The files of one crate.
#[derive(Debug)]
pub(crate) struct Sources {
    own: FxHashSet<PathBuf>,
    /// Where std's source is, if it is installed.
    std_directory: Option<PathBuf>,
}

/// Whether `inner` lies within `outer`.
pub(crate) fn encloses(outer: &Span, inner: &Span) -> bool {
    outer.file == inner.file
        && (outer.line, outer.column) <= (inner.line, inner.column)
        && (inner.end_line, inner.end_column) <= (outer.end_line, outer.end_column)
}

impl Sources {
    /// `core` is the file of that crate, in `lib/rustlib/TARGET/lib`.
    pub fn new(inputs: &[PathBuf], core: &Path) -> Self {
        Self {
            own: inputs.iter().cloned().collect(),
            std_directory: core.ancestors().nth(3).map(|rustlib| rustlib.join("src")),
        }
    }

    /// Whether the span is in one of the crate's own files.
    pub fn is_own(&self, span: &Span) -> bool {
        self.own.contains(Path::new(&*span.file))
    }

    /// Whether the span is in std's source.
    pub fn is_std(&self, span: &Span) -> bool {
        let file = Path::new(&*span.file);
        let installed = self.std_directory.as_ref();
        !self.is_own(span)
            && (file.starts_with("/rustc") || installed.is_some_and(|it| file.starts_with(it)))
    }
}

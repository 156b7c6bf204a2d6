//! What the wrapper keeps of each compilation: how the crate was configured, and what it links.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::compilation::Compilation;
use crate::compiler::{Compiler, inputs};
use crate::notes::{Note, NoteKind};
use crate::{Error, unit};

/// One compilation of a crate. Crates are named by the stems of their files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The name that Rust paths use.
    pub name: String,
    pub stem: String,
    pub overflow_checks: bool,
    /// Whether the linker makes a whole program of it, or a library for another language.
    pub is_program: bool,
    /// Each direct dependency, after the name that this crate has for it.
    pub dependencies: Vec<(String, String)>,
    /// The crates that the compiler loads with it, and so links. Known for a crate of the workspace
    /// among whose dependencies, direct or not, there is an `extra` checker.
    pub loaded: Option<Vec<String>>,
    pub notes: Vec<Note>,
    /// Whether it or a dependency has an `extra` checker.
    reaches_extra: bool,
    pub(crate) configuration: String,
    /// The files that a crate of the workspace was compiled from, and a hash of their contents.
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) digest: String,
}

fn beside(library: &Path) -> PathBuf {
    library.with_extension("orhalt-record")
}

fn stem(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

/// A hash of the files' contents, or of their absence.
pub(crate) fn digest(files: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    let mut hasher = blake3::Hasher::new();
    for file in files {
        let content = fs::read(file).map(|it| *blake3::hash(&it).as_bytes());
        hasher.update(&content.unwrap_or_default());
    }
    hasher.finalize().to_string()
}

impl Record {
    /// Describes a compilation that has just succeeded.
    pub(crate) fn new(
        compilation: &Compilation<'_>,
        compiler: &Compiler,
        notes: Vec<Note>,
        is_read: bool,
    ) -> Result<Self, Error> {
        let mut below = compiler.dependencies().filter_map(|it| Self::load(it.1));
        let depends_on_extra = below.any(|it| it.reaches_extra);
        let sources = match is_read {
            true => inputs(&fs::read_to_string(compilation.dependency_list())?),
            false => Vec::new(),
        };
        let loaded = (is_read && depends_on_extra).then(|| compiler.loaded());
        let dependencies = compiler.dependencies();
        Ok(Self {
            name: compilation.name.to_owned(),
            stem: stem(&compilation.metadata()),
            overflow_checks: compilation.has_overflow_checks(),
            is_program: compilation.is_program(),
            dependencies: (dependencies.map(|(name, file)| (name.to_owned(), stem(file))))
                .collect(),
            loaded: (loaded.transpose()?).map(|files| files.iter().map(|it| stem(it)).collect()),
            reaches_extra: depends_on_extra || notes.iter().any(|it| it.kind == NoteKind::Extra),
            notes,
            configuration: compilation.configuration(),
            digest: digest(&sources),
            sources,
        })
    }

    pub(crate) fn store(&self, library: &Path) -> io::Result<()> {
        let bytes = postcard::to_stdvec(self).map_err(io::Error::other)?;
        unit::replace(&beside(library), &bytes)
    }

    pub(crate) fn load(library: &Path) -> Option<Self> {
        postcard::from_bytes(&fs::read(beside(library)).ok()?).ok()
    }
}

//! What is kept on disk for one compiled crate.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use orhalt_ir::{Crate, Target};
use serde::{Deserialize, Serialize};

use crate::hir::Outline;
use crate::survey::Survey;

/// A hash of the front end's and the IR's sources, so that no unit of another version is used.
pub(crate) const READER: &str = env!("ORHALT_READER");

/// One crate as it was read.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Unit {
    /// Comes first, so that the crates that depend on this one need not decode the rest.
    pub outline: Outline,
    pub target: Target,
    pub toolchain: Toolchain,
    /// The file stem of each of its direct dependencies, whether or not it uses them.
    pub libraries: Vec<String>,
    pub content: Crate,
    /// Stored apart.
    #[serde(skip)]
    pub survey: Survey,
}

/// What it takes to compile another crate, such as the models, for the same machine.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Toolchain {
    pub compiler: PathBuf,
    pub rustup_name: Option<String>,
    /// `--target` and `--sysroot`.
    pub arguments: Vec<String>,
    /// What `--version` prints, which includes the commit.
    pub version: String,
}

/// Where the unit of the crate with this metadata file is kept.
pub(crate) fn beside(metadata: &Path) -> PathBuf {
    metadata.with_extension("orhalt")
}

/// Replaces the file in one step, so that no reader sees half of it.
pub(crate) fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let directory = path.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(directory)?;
    let mut file = tempfile::NamedTempFile::new_in(directory)?;
    file.write_all(content)?;
    file.persist(path)?;
    Ok(())
}

impl Unit {
    pub fn store(&self, path: &Path) -> io::Result<()> {
        replace(path, &postcard::to_stdvec(self).map_err(io::Error::other)?)
    }

    pub fn load(path: &Path) -> Option<Self> {
        postcard::from_bytes(&std::fs::read(path).ok()?).ok()
    }

    pub fn load_outline(path: &Path) -> Option<Outline> {
        postcard::from_bytes(&std::fs::read(path).ok()?).ok()
    }
}

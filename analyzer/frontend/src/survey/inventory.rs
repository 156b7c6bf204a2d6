//! Where each compiled crate comes from, macros and dependencies too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use cargo_metadata::Artifact;

use super::Survey;
use crate::record::{self, Record};
use crate::{compiler, names};

/// All that cargo compiled or found fresh.
#[derive(Debug, Default)]
pub struct Inventory {
    /// By the stems of their files. The runtime is left out.
    pub libraries: BTreeMap<String, Library>,
}

/// One compiled crate.
#[derive(Debug)]
pub struct Library {
    /// The name that it has for itself.
    pub name: String,
    /// Cargo's id, such as `registry+https://..#semver@1.0.27`.
    pub package: String,
    pub features: Vec<String>,
    pub is_macro: bool,
    /// Where its package's manifest is.
    pub directory: PathBuf,
    file: PathBuf,
}

/// What a compilation read.
#[derive(Debug)]
pub struct Inputs {
    /// Relative to the workspace root, or absolute.
    pub files: Vec<PathBuf>,
    /// Each variable of the environment, with its value if it had one.
    pub variables: BTreeMap<String, Option<String>>,
}

impl Inventory {
    pub(crate) fn new(artifacts: &[Artifact]) -> Self {
        let library = |artifact: &Artifact| {
            let file = artifact.filenames.first()?;
            let library = Library {
                name: artifact.target.name.replace('-', "_"),
                package: artifact.package_id.repr.clone(),
                features: artifact.features.clone(),
                is_macro: artifact.target.is_proc_macro(),
                directory: artifact.manifest_path.with_file_name("").into(),
                file: file.into(),
            };
            (library.name != names::RUNTIME).then_some((file.file_stem()?.to_owned(), library))
        };

        Self {
            libraries: artifacts.iter().filter_map(library).collect(),
        }
    }
}

impl Library {
    /// `None` unless the crate was read.
    pub fn survey(&self) -> Option<Survey> {
        Survey::load(&self.file)
    }

    /// The stem of each direct dependency, after the name that this crate has for it. Unknown, and
    /// so empty, for a procedural macro from outside the workspace.
    pub fn dependencies(&self) -> Vec<(String, String)> {
        Record::load(&self.file).map_or(Vec::new(), |it| it.dependencies)
    }

    /// Whether the files of a crate that was read are still what the compiler saw.
    pub fn is_unchanged(&self, root: &Path) -> bool {
        Record::load(&self.file).is_some_and(|it| {
            it.digest == record::digest(it.sources.iter().map(|file| root.join(file)))
        })
    }

    pub fn inputs(&self) -> io::Result<Inputs> {
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        // A procedural macro has no prefix on Windows.
        let read = |stem: &str| fs::read_to_string(self.file.with_file_name(format!("{stem}.d")));
        let rules = read(stem.strip_prefix("lib").unwrap_or(&stem)).or_else(|_| read(&stem))?;
        let variables = rules.lines().filter_map(|it| it.strip_prefix("# env-dep:"));
        let variables = variables.map(|line| match line.split_once('=') {
            Some((name, value)) => (name.to_owned(), Some(value.to_owned())),
            None => (line.to_owned(), None),
        });
        Ok(Inputs {
            files: compiler::inputs(&rules),
            variables: variables.collect(),
        })
    }
}

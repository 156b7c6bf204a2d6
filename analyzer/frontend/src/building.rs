//! Has cargo build the configuration that was read.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::removal::{self, Removals};
use crate::{Error, Loaded, Request, workspace};

/// A library or a program that cargo has put in the profile's directory.
#[derive(Debug)]
pub struct Product {
    pub file: PathBuf,
    pub is_executable: bool,
    /// The directory of its package's manifest.
    pub package_directory: PathBuf,
}

/// How a build ended. One that failed may still have made something.
#[derive(Debug)]
pub struct Build {
    pub has_passed: bool,
    pub products: Vec<Product>,
}

/// Builds what `loaded` was read from, without the checks at these sites.
///
/// It shares the analysis's directory, so both see the same runs of build scripts.
pub fn build(request: &Request, loaded: &Loaded, removals: &Removals) -> Result<Build, Error> {
    let mut cargo = workspace::wrapped("build", request, &loaded.target_directory)?;
    let _lists = removal::offer(&mut cargo, &loaded.graph, removals)?;
    let (artifacts, has_passed) = workspace::artifacts(cargo)?;
    let mut products = Vec::new();
    for artifact in artifacts.iter().filter(|it| !it.target.is_custom_build()) {
        for file in &artifact.filenames {
            let directory = file.parent().and_then(|it| it.file_name());
            if directory != Some("deps") && file.extension() != Some("rmeta") {
                products.push(Product {
                    file: file.into(),
                    is_executable: artifact.executable.as_ref() == Some(file),
                    package_directory: artifact.manifest_path.parent().unwrap_or(file).into(),
                });
            }
        }
    }
    products.sort_by(|a, b| a.file.cmp(&b.file));
    Ok(Build {
        has_passed,
        products,
    })
}

/// The binary that `cargo run` would choose when none is named.
pub fn default_binary(request: &Request) -> Result<String, Error> {
    let metadata = workspace::metadata(request)?;
    let selected = workspace::selected_packages(request, &metadata)?;
    let packages = (metadata.packages.iter()).filter(|it| selected.contains(it.name.as_str()));
    let defaults = Vec::from_iter(packages.clone().filter_map(|it| it.default_run.as_deref()));
    let binaries = packages.flat_map(|it| &it.targets).filter(|it| it.is_bin());
    let binaries = Vec::from_iter(binaries.map(|it| it.name.as_str()));
    match (&defaults[..], &binaries[..]) {
        ([name], _) | (_, [name]) => Ok((*name).to_owned()),
        (_, []) => Err(Error::NoBinary),
        _ => Err(Error::SeveralBinaries(binaries.join(", "))),
    }
}

impl Loaded {
    /// The sources of the crates that were checked, but for generated ones.
    pub fn sources(&self) -> impl Iterator<Item = PathBuf> {
        let sources = self.graph.nodes().flat_map(|it| &it.record.sources);
        (sources.map(|file| self.workspace_root.join(file)))
            .filter(|file| !file.starts_with(&self.target_directory))
    }

    /// When each of those was last written.
    pub fn modification_times(&self) -> Vec<Option<SystemTime>> {
        (self.sources())
            .map(|file| file.metadata().and_then(|it| it.modified()).ok())
            .collect()
    }
}

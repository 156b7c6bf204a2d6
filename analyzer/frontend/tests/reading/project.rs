//! Workspaces in temporary directories.

use std::fs;
use std::path::{Path, PathBuf};

use orhalt_frontend::{Error, Loaded, Request};
use orhalt_ir::{Crate, Function};
use tempfile::TempDir;
use walkdir::WalkDir;

fn repository() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).unwrap()
}

/// The directory of the fixture workspace.
pub fn fixture() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/workspace")
}

/// The path and the text of each file of the fixture workspace.
pub fn fixture_files() -> Vec<(String, String)> {
    let entries = WalkDir::new(fixture()).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        let name = path.strip_prefix(fixture()).unwrap().to_str().unwrap();
        (name.replace('\\', "/"), fs::read_to_string(&path).unwrap())
    };
    paths.filter(|path| path.is_file()).map(read).collect()
}

/// A workspace whose path has a space and a letter outside ASCII.
///
/// All share one target directory, so no two tests may give a package the same name.
pub struct Project(TempDir);

impl Project {
    /// A workspace of the packages in `crates/`. `manifest` is added to its root manifest.
    pub fn new(manifest: &str) -> Self {
        let project = Self(TempDir::with_prefix("orhalt tëst ").unwrap());
        let root = format!("[workspace]\nresolver = \"3\"\nmembers = [\"crates/*\"]\n{manifest}");
        project.write("Cargo.toml", &root);
        // The versions that this repository is tested with.
        fs::copy(repository().join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
        project
    }

    /// A copy of the fixture workspace.
    pub fn of_fixture() -> Self {
        let project = Self::new("");
        for (name, text) in fixture_files() {
            project.write(name.trim_end_matches(".in"), &text);
        }
        project
    }

    /// Adds a library. `manifest` follows its `[package]` table.
    pub fn package(&self, name: &str, manifest: &str, source: &str) -> &Self {
        let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{manifest}");
        self.write(&format!("crates/{name}/Cargo.toml"), &manifest)
            .write(&format!("crates/{name}/src/lib.rs"), source)
    }

    /// Writes a file, with the runtime's directory in place of `"RUNTIME"`.
    pub fn write(&self, file: &str, text: &str) -> &Self {
        let runtime = format!("'{}'", repository().join("runtime").display());
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace("\"RUNTIME\"", &runtime)).unwrap();
        self
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    /// Reads the workspace, after `change` has had its say on the request.
    pub fn try_load(&self, change: impl FnOnce(&mut Request)) -> Result<Loaded, Error> {
        let mut request = Request {
            manifest_path: Some(self.path("Cargo.toml")),
            quiet: true,
            ..Request::default()
        };
        change(&mut request);
        orhalt_frontend::load(&request)
    }

    pub fn load(&self, change: impl FnOnce(&mut Request)) -> Vec<Crate> {
        let loaded = self.try_load(change);
        loaded.unwrap_or_else(|it| panic!("{it}")).program.crates
    }
}

/// The function with this path for users.
pub fn function<'a>(crates: &'a [Crate], path: &str) -> Option<&'a Function> {
    let mut functions = crates.iter().flat_map(|it| &it.functions);
    functions.find(|it| it.path == path)
}

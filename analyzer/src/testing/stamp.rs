//! A hash of the files on which a package's tests depend.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::cargo::Member;
use crate::watch::is_searched;

/// Covers the package, the path dependencies that it reaches, and the workspace's manifest.
///
/// Of a package it takes the sources, which it knows by their names, and all that is in `src`. So a
/// report that is saved beside the manifest leaves the hash as it is.
pub fn of_package(root: &Path, members: &[Member], package: &Member) -> String {
    let (mut pending, mut directories) = (Vec::from_iter(package.directories()), BTreeSet::new());
    while let Some(directory) = pending.pop() {
        if directories.insert(directory.clone()) {
            let is_there = |it: &&Member| it.manifest_path.parent() == Some(&directory);
            pending.extend(
                members
                    .iter()
                    .filter(is_there)
                    .flat_map(Member::directories),
            );
        }
    }
    let shared = ["Cargo.toml", ".cargo/config.toml"].map(|it| root.join(it));
    let own = directories.iter().flat_map(|it| sources(it));
    of_files(root, &BTreeSet::from_iter(own.chain(shared)))
}

/// A file that cannot be read counts by its name alone.
pub fn of_files<'a>(root: &Path, files: impl IntoIterator<Item = &'a PathBuf>) -> String {
    let mut hasher = blake3::Hasher::new();
    for file in files {
        let name = file.strip_prefix(root).unwrap_or(file).as_os_str();
        hasher.update(blake3::hash(name.as_encoded_bytes()).as_bytes());
        let contents = fs::read(root.join(file)).map(|it| blake3::hash(&it));
        hasher.update(&contents.map_or([0; 32], Into::into));
    }
    hasher.finalize().to_string()
}

fn sources(directory: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own = |it: &DirEntry| it.depth() == 0 || !it.path().join("Cargo.toml").exists();
    let is_source = |file: &PathBuf| {
        let extension = file.extension().and_then(|it| it.to_str());
        matches!(extension, Some("rs" | "machine" | "policy"))
            || file.ends_with("Cargo.toml")
            || file.starts_with(directory.join("src"))
    };
    (WalkDir::new(directory).follow_links(true).into_iter())
        .filter_entry(move |it| is_searched(it) && is_own(it))
        .flatten()
        .filter(|it| it.file_type().is_file())
        .map(DirEntry::into_path)
        .filter(is_source)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_sources_of_a_package_and_its_dependencies_count() {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path();
        let write = |file: &str| {
            fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            fs::write(root.join(file), "changed").unwrap();
        };
        let member = |name: &str, uses: &[&str]| {
            let manifest = root.join(name).join("Cargo.toml");
            let uses = Vec::from_iter(uses.iter().map(|it| json!({"path": root.join(it)})));
            let member = json!({"name": name, "id": name, "manifest_path": manifest, "targets": [], "dependencies": uses});
            serde_json::from_value::<Member>(member).unwrap()
        };
        let members = [member("a", &["b"]), member("b", &["c"]), member("c", &[])];
        let mut last = of_package(root, &members, &members[0]);
        for (file, counts) in [
            ("a/src/lib.rs", true),
            ("a/src/table.txt", true),
            ("a/specs/door.machine", true),
            ("c/src/lib.rs", true),
            ("Cargo.toml", true),
            ("a/report.html", false),
            ("a/signoffs.toml", false),
            ("a/inner/Cargo.toml", false),
            ("a/inner/src/lib.rs", false),
            ("d/src/lib.rs", false),
        ] {
            write(file);
            let now = of_package(root, &members, &members[0]);
            assert_eq!(now != last, counts, "{file}");
            last = now;
        }
    }
}

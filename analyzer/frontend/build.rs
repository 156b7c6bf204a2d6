//! Hashes the sources that decide what a stored crate holds: this crate's and the IR's.

use std::error::Error;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = DefaultHasher::new();
    // A published package has no IR beside it. There the version pins the IR.
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for directory in ["src", "../ir/src"] {
        if !Path::new(directory).is_dir() {
            continue;
        }
        println!("cargo::rerun-if-changed={directory}");
        for entry in WalkDir::new(directory).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "rs") {
                (&path, fs::read(&path)?).hash(&mut hasher);
            }
        }
    }
    println!("cargo::rustc-env=ORHALT_READER={:016x}", hasher.finish());
    Ok(())
}

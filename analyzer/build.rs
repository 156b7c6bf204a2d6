//! Names this build by its sources, and lets the binary find a Z3 that is not in a system directory.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

/// All that decides a finding. A published package has no others beside it: its version pins them.
const SOURCES: &[&str] = &[
    "src",
    "flow/src",
    "frontend/src",
    "ir/src",
    "models/src",
    "prover/src",
    "../obligations/src",
    "../policy/src",
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = blake3::Hasher::new();
    for directory in SOURCES.iter().filter(|it| Path::new(it).is_dir()) {
        println!("cargo::rerun-if-changed={directory}");
        for entry in WalkDir::new(directory).sort_by_file_name() {
            let entry = entry?;
            if entry.path().extension().is_some_and(|it| it == "rs") {
                hasher.update(entry.file_name().as_encoded_bytes());
                hasher.update(blake3::hash(&fs::read(entry.path())?).as_bytes());
            }
        }
    }
    let build = hasher.finalize().to_hex();
    println!("cargo::rustc-env=ORHALT_BUILD={}", &build[..32]);
    println!("cargo::rustc-env=ORHALT_HOST={}", env::var("TARGET")?);

    println!("cargo::rerun-if-env-changed=Z3_LIBRARY_PATH_OVERRIDE");
    if let Ok(directory) = env::var("Z3_LIBRARY_PATH_OVERRIDE")
        && env::var_os("CARGO_CFG_UNIX").is_some()
    {
        // Unlike `-Wl,`, this form does not split the path at its commas.
        for argument in ["-Xlinker", "-rpath", "-Xlinker", &directory] {
            println!("cargo::rustc-link-arg={argument}");
        }
    }
    Ok(())
}

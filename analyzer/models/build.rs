//! Embeds every file of `src`, so that an installed command carries the models' text.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-check-cfg=cfg(embedded)");
    println!("cargo::rustc-cfg=embedded");

    let mut list = String::from("&[\n");
    for entry in WalkDir::new("src").sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let name = path.strip_prefix("src")?.to_string_lossy();
            let name = name.replace('\\', "/");
            writeln!(list, "({name:?}, {:?}),", fs::read_to_string(&path)?)?;
        }
    }
    list.push(']');
    fs::write(Path::new(&env::var("OUT_DIR")?).join("sources.rs"), list)?;
    Ok(())
}

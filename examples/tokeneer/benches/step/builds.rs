//! The three release builds of the workload. Each gives the path of its program.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use toml::{Table, toml};

use crate::{run, scratch};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
const WORKLOAD: [&str; 5] = ["build", "--package", "tokeneer", "--example", "workload"];

fn root() -> PathBuf {
    Path::new(PACKAGE).join("../..")
}

fn target() -> PathBuf {
    scratch().join("target")
}

fn command(program: impl AsRef<OsStr>, workspace: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(workspace)
        .env("CARGO_TARGET_DIR", target());
    command
}

pub fn checked() -> Result<PathBuf> {
    run(command(env!("CARGO"), &root())
        .args(WORKLOAD)
        .args(["--release", "--locked"]))?;
    Ok(target().join("release/examples/workload"))
}

pub fn proved() -> Result<PathBuf> {
    let program = match env::var_os("CARGO_OBLIGATIONS") {
        Some(program) => program.into(),
        None => {
            let arguments = [
                "build",
                "--release",
                "--locked",
                "--package",
                "cargo-obligations",
            ];
            run(command(env!("CARGO"), &root()).args(arguments))?;
            target().join("release/cargo-obligations")
        }
    };
    run(command(program, &root()).args(WORKLOAD).arg("--locked"))?;
    Ok(target().join("obligations/release/examples/workload"))
}

/// The same sources, dependencies and profile, in a workspace where `orhalt` names a crate whose
/// attributes add nothing.
pub fn unchecked() -> Result<PathBuf> {
    let workspace = scratch().join("unchecked");
    let write = |folder: &str, manifest: Table| {
        fs::create_dir_all(workspace.join(folder))?;
        fs::write(
            workspace.join(folder).join("Cargo.toml"),
            manifest.to_string(),
        )
    };
    let read = |folder: &Path| {
        anyhow::Ok(fs::read_to_string(folder.join("Cargo.toml"))?.parse::<Table>()?)
    };
    let source = |path: &str| format!("{PACKAGE}/{path}");

    let mut manifest = read(&root())?;
    manifest["workspace"]["members"] = vec!["tokeneer"].into();
    manifest["workspace"]["dependencies"]["orhalt"] = toml! {
        package = "unchecked"
        path = "runtime"
    }
    .into();
    write("", manifest)?;
    fs::copy(root().join("Cargo.lock"), workspace.join("Cargo.lock"))?;

    let mut manifest = toml! {
        [lib]
        path = (source("src/lib.rs"))
        [[example]]
        name = "workload"
        path = (source("benches/step/workload.rs"))
    };
    let mut original = read(Path::new(PACKAGE))?;
    for key in ["package", "dependencies"] {
        manifest.insert(key.to_owned(), original.remove(key).context(key)?);
    }
    write("tokeneer", manifest)?;
    write(
        "runtime",
        toml! {
            package = { name = "unchecked", edition = "2024" }
            lib = { path = (source("benches/step/unchecked/runtime.rs")) }
            [dependencies]
            orhalt = { path = (source("../../runtime")) }
            attributes = { path = "../attributes" }
        },
    )?;
    write(
        "attributes",
        toml! {
            package = { name = "attributes", edition = "2024" }
            lib = { proc-macro = true, path = (source("benches/step/unchecked/attributes.rs")) }
        },
    )?;

    run(command(env!("CARGO"), &workspace)
        .args(WORKLOAD)
        .arg("--release"))?;
    // The checked build has the same path.
    let program = workspace.join("workload");
    fs::copy(target().join("release/examples/workload"), &program)?;
    Ok(program)
}

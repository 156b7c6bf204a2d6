//! Builds a program with settings that the tests' own build cannot have.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

use crate::shared::{host, target};

pub const RUNTIME: &str = env!("CARGO_MANIFEST_DIR");

pub struct Package {
    name: &'static str,
    folder: PathBuf,
}

impl Package {
    pub fn new(name: &'static str, manifest: &str) -> Self {
        let folder = scratch().join(name);
        let package = Self { name, folder };
        package.write("Cargo.toml", manifest);
        // The same versions as this build's, which are therefore there offline.
        let lock = fs::read_to_string(format!("{RUNTIME}/../Cargo.lock"));
        package.write("Cargo.lock", &lock.unwrap());
        package
    }

    /// A package whose one program is a file in `programs`.
    pub fn of_program(name: &'static str, file: &str, dependency: &str, profile: &str) -> Self {
        let source = format!("{RUNTIME}/tests/halt/programs/{file}");
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n\
             [[bin]]\nname = '{name}'\npath = {source:?}\n\
             [dependencies.orhalt]\npath = {RUNTIME:?}\n{dependency}\n\
             [profile.dev]\n{profile}"
        );
        Self::new(name, &manifest)
    }

    /// Changes the file at one stroke, if at all, since a test in another process may be using it.
    pub fn write(&self, file: &str, text: &str) {
        let path = self.folder.join(file);
        if !fs::read_to_string(&path).is_ok_and(|it| it == text) {
            let draft = path.with_extension(process::id().to_string());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&draft, text).unwrap();
            fs::rename(draft, path).unwrap();
        }
    }

    /// With `--target` flags do not reach the macros, so every package shares one build of them.
    pub fn cargo(&self, subcommand: &str, flags: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([subcommand, "--offline", "--quiet", "--target", &host()]);
        cargo.env("CARGO_TARGET_DIR", target());
        cargo.env_remove("CARGO_ENCODED_RUSTFLAGS");
        cargo.env("RUSTFLAGS", flags).current_dir(&self.folder);
        cargo
    }

    #[track_caller]
    pub fn build(&self, flags: &str) -> PathBuf {
        let output = self.cargo("build", flags).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && errors.is_empty(), "{errors}");
        target().join(format!("{}/debug/{}", host(), self.name))
    }
}

#[track_caller]
pub fn assert_refused(cargo: &mut Command, messages: &[&str]) {
    let output = cargo.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success());
    for message in messages {
        assert!(errors.contains(message), "no {message:?} in {errors}");
    }
}

fn scratch() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("orhalt halting")
}

//! Builds a program with settings that the tests' own build cannot have.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

pub const RUNTIME: &str = env!("CARGO_MANIFEST_DIR");

pub struct Package {
    name: &'static str,
    folder: PathBuf,
}

impl Package {
    /// `rest` is the manifest after its `[package]` table.
    pub fn new(name: &'static str, rest: &str) -> Self {
        let folder = scratch().join(name);
        fs::create_dir_all(&folder).unwrap();
        let package = Self { name, folder };
        let manifest = format!("[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n{rest}");
        package.write("Cargo.toml", &manifest);
        // The same versions as this build's, which are therefore there offline.
        let lock = fs::read_to_string(format!("{RUNTIME}/../Cargo.lock"));
        package.write("Cargo.lock", &lock.unwrap());
        package
    }

    /// A package whose one program is a file in `programs`.
    pub fn of_program(name: &'static str, file: &str, dependency: &str, profile: &str) -> Self {
        let source = format!("{RUNTIME}/tests/halt/programs/{file}");
        let rest = format!(
            "[[bin]]\nname = '{name}'\npath = {source:?}\n\
             [dependencies]\norhalt = {{ path = {RUNTIME:?}, {dependency} }}\n\
             [profile.dev]\ndebug = false\n{profile}"
        );
        Self::new(name, &rest)
    }

    /// Replaces the file at one stroke, since a test in another process may be reading it.
    fn write(&self, file: &str, text: &str) {
        let draft = self.folder.join(format!("{file}.{}", process::id()));
        fs::write(&draft, text).unwrap();
        fs::rename(draft, self.folder.join(file)).unwrap();
    }

    pub fn cargo(&self, subcommand: &str, flags: &str) -> Command {
        cargo(&self.folder, subcommand, flags)
    }

    #[track_caller]
    pub fn build(&self, flags: &str) -> PathBuf {
        assert_silent(&mut self.cargo("build", flags));
        built("debug", self.name)
    }
}

/// With `--target`, flags do not reach the macros, so every build here shares one copy of them.
pub fn cargo(folder: &Path, subcommand: &str, flags: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([subcommand, "--offline", "--quiet", "--target", &host()]);
    cargo.env("CARGO_TARGET_DIR", scratch().join("target"));
    cargo.env_remove("CARGO_ENCODED_RUSTFLAGS");
    cargo.env("RUSTFLAGS", flags).current_dir(folder);
    cargo
}

pub fn built(profile: &str, name: &str) -> PathBuf {
    scratch().join(format!("target/{}/{profile}/{name}", host()))
}

#[track_caller]
pub fn assert_silent(cargo: &mut Command) {
    let output = cargo.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && errors.is_empty(), "{errors}");
}

#[track_caller]
pub fn assert_refused(cargo: &mut Command, message: &str) {
    let output = cargo.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        !output.status.success() && errors.contains(message),
        "{errors}"
    );
}

fn scratch() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("orhalt halting")
}

fn host() -> String {
    let version = Command::new(env!("CARGO")).arg("-vV").output().unwrap();
    let version = String::from_utf8(version.stdout).unwrap();
    let host = version.lines().find_map(|it| it.strip_prefix("host: "));
    host.unwrap().to_owned()
}

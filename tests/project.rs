//! Generated workspaces, and runs of the command on them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const COMMAND: &str = env!("CARGO_BIN_EXE_cargo-obligations");

/// The tests of the other packages build here too, so that the macros are compiled once for each
/// profile. Cargo compiles them again for a profile of another name, and for other `RUSTFLAGS`.
const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/shared target");

const LOG: &str = "orhalt_prover::solver=debug,orhalt_prover::schedule=info";

/// A library with rows of every status, lemmas, a loop, recursion and a warning.
pub const STOCK: &str = include_str!("samples/stock.rs");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A workspace in a temporary directory, whose path has a space and a letter outside ASCII.
pub struct Project {
    directory: TempDir,
}

impl Project {
    pub fn empty() -> Self {
        let directory = TempDir::with_prefix("orhalt tëst ").unwrap();
        Self { directory }
    }

    /// A workspace of every package in `crates/`. `manifest` is added to its root manifest.
    pub fn workspace(manifest: &str) -> Self {
        let project = Self::empty();
        let root = format!("[workspace]\nresolver = \"3\"\nmembers = [\"crates/*\"]\n{manifest}");
        project.write("Cargo.toml", &root);
        // The versions that this repository is tested with, which are downloaded already.
        fs::copy(repository().join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
        project
    }

    /// A workspace of one library.
    pub fn library(name: &str, source: &str) -> Self {
        let project = Self::workspace("");
        project.package(name, "", source);
        project
    }

    /// Adds a library. `manifest` continues its `[dependencies]`.
    ///
    /// The target directory is shared, so no two tests may use one name.
    pub fn package(&self, name: &str, manifest: &str, source: &str) -> &Self {
        self.manifest(&format!("crates/{name}"), manifest)
            .write(&format!("crates/{name}/src/lib.rs"), source)
    }

    /// Adds a package with a binary alone.
    pub fn binary(&self, name: &str, manifest: &str, source: &str) -> &Self {
        self.manifest(&format!("crates/{name}"), manifest)
            .write(&format!("crates/{name}/src/main.rs"), source)
    }

    /// Adds the manifest of a package that is named after its directory.
    pub fn manifest(&self, directory: &str, manifest: &str) -> &Self {
        let name = directory.rsplit('/').next().unwrap();
        let runtime = Value::from(repository().join("runtime").to_str().unwrap());
        let manifest = format!(
            "[package]\nname = \"{name}\"\nversion = \"0.0.0\"\nedition = \"2024\"\n\
             [dependencies]\norhalt = {{ path = {runtime} }}\n{manifest}"
        );
        self.write(&format!("{directory}/Cargo.toml"), &manifest)
    }

    pub fn write(&self, file: &str, text: &str) -> &Self {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    /// Adds a shell script, and gives its path.
    #[cfg(unix)]
    pub fn script(&self, file: &str, text: &str) -> String {
        // Another process writes it. A test that forks meanwhile would keep it open, and so busy.
        let mut writer = Command::new("sh");
        let write = r#"printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1""#;
        Run::of(
            writer
                .args(["-c", write, "sh"])
                .arg(self.path(file))
                .arg(text),
        )
        .exits(0);
        self.path(file).to_str().unwrap().to_owned()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.directory.path().join(file)
    }

    /// The command as cargo starts it.
    pub fn command(&self, arguments: &[&str]) -> Command {
        self.command_at(COMMAND.as_ref(), arguments)
    }

    pub fn command_at(&self, program: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .arg("obligations")
            .args(arguments)
            .current_dir(self.directory.path())
            .env("CARGO_TARGET_DIR", TARGET);
        // Replay and some manifests turn them on, which need not compile the macros again.
        command.env(
            "CARGO_PROFILE_RELEASE_BUILD_OVERRIDE_OVERFLOW_CHECKS",
            "false",
        );
        for variable in ["CARGO_TERM_COLOR", "CLICOLOR_FORCE", "RUSTFLAGS"] {
            command.env_remove(variable);
        }
        command
    }

    /// Plain cargo, for the release profile. It uses the command's own directory, where the macros
    /// are compiled already.
    pub fn cargo(&self, arguments: &[&str]) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).args(["--release", "--target-dir"]);
        cargo.arg(Self::own_directory()).current_dir(self.path(""));
        cargo.env_remove("RUSTFLAGS");
        cargo
    }

    pub fn own_directory() -> PathBuf {
        Path::new(TARGET).join("obligations")
    }

    /// The binary of this name that was built last.
    pub fn built(name: &str) -> PathBuf {
        let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
        Self::own_directory().join("release").join(file)
    }

    /// Runs plain `cargo build`, and gives the binary.
    pub fn build_plainly(&self, name: &str) -> PathBuf {
        Run::of(&mut self.cargo(&["build", "--bin", name])).exits(0);
        Self::built(name)
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs with the log that [`Run::solved`] and [`Run::examined`] read.
    pub fn logged(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments).env("ORHALT_LOG", LOG))
    }

    /// Runs as on another machine, where the command and the user's cache have other paths.
    pub fn logged_elsewhere(&self, arguments: &[&str]) -> Run {
        let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("elsewhere");
        fs::create_dir_all(&home).unwrap();
        let installed = TempDir::new_in(&home).unwrap();
        let program = installed
            .path()
            .join(Path::new(COMMAND).file_name().unwrap());
        fs::hard_link(COMMAND, &program).unwrap();
        let mut command = self.command_at(&program, arguments);
        Run::of(command.env("XDG_CACHE_HOME", home).env("ORHALT_LOG", LOG))
    }

    /// Runs with `--format json`, on a build in which a violation panics.
    pub fn without_fail_stop(&self, arguments: &[&str]) -> Run {
        let mut command = self.command(arguments);
        // With `--target` flags do not reach the macros.
        command.args(["--format=json", "--target", env!("ORHALT_HOST")]);
        Run::of(command.env("RUSTFLAGS", "--cfg orhalt_on_violation=\"panic\""))
    }

    /// Runs with `--format json`.
    pub fn json(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments).args(["--format", "json"]))
    }
}

/// A finished run.
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let run = Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        };
        // The harness shows this when a test fails.
        eprintln!("{:?}\n{}", command.get_args(), run.stderr);
        run
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in:\n{}",
            self.stdout
        );
        self
    }

    /// The analysis could not run, says why, and gives no report.
    #[track_caller]
    pub fn refuses(self, cause: &str) {
        assert!(self.stderr.contains(cause), "no {cause:?} in the error");
        assert!(!self.stderr.contains("panicked"));
        assert_eq!((self.code, self.stdout.as_str()), (Some(2), ""));
    }

    /// The own names of the functions for which a solver ran.
    pub fn solved(&self) -> BTreeSet<&str> {
        self.logged(": solved in ")
    }

    /// The own names of the functions at which the prover looked.
    pub fn examined(&self) -> BTreeSet<&str> {
        self.logged(": settled in ")
    }

    fn logged(&self, event: &str) -> BTreeSet<&str> {
        let lines = self.stderr.lines();
        let labels = lines.filter_map(|line| line.split_once(event)?.0.split_once("] "));
        labels
            .filter_map(|(_, label)| label.split(' ').next()?.rsplit("::").next())
            .collect()
    }

    /// The two runs gave the same report and exit code.
    #[track_caller]
    pub fn equals(self, other: &Self) -> Self {
        assert!(matches!(self.code, Some(0 | 1)), "exit {:?}", self.code);
        assert_eq!((self.code, &self.stdout), (other.code, &other.stdout));
        self
    }

    /// The whole of standard output, which must be one JSON value.
    #[track_caller]
    pub fn document(&self) -> Value {
        assert!(matches!(self.code, Some(0 | 1)), "exit {:?}", self.code);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn rows(&self) -> Vec<Value> {
        self.document()["obligations"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn row(&self, function: &str, obligation: &str) -> Value {
        let mut rows = self.rows();
        rows.retain(|row| own_name(row) == function && row["obligation"] == obligation);
        assert_eq!(rows.len(), 1, "{function} {obligation} in {}", self.stdout);
        rows.remove(0)
    }

    /// Each row as its function's own name, its obligation and its status, in alphabetical order.
    #[track_caller]
    pub fn statuses(&self) -> Vec<String> {
        let mut statuses: Vec<String> = self.rows().iter().map(status_line).collect();
        statuses.sort();
        statuses
    }
}

pub fn own_name(row: &Value) -> &str {
    row["function"]
        .as_str()
        .unwrap()
        .rsplit("::")
        .next()
        .unwrap()
}

/// Takes a row, or an entry of its `relies_on`.
pub fn status_line(row: &Value) -> String {
    let [obligation, status] = ["obligation", "status"].map(|field| row[field].as_str().unwrap());
    format!("{} {obligation} {status}", own_name(row))
}

/// The rows that a row's proof used.
pub fn lemmas(row: &Value) -> Vec<String> {
    row["relies_on"]
        .as_array()
        .unwrap()
        .iter()
        .map(status_line)
        .collect()
}

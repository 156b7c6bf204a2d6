//! Keeps suites under the target directory, each with a hash of the sources that were tested.
//!
//! A subject has a file of its own, so runs on different subjects never overwrite each other.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use orhalt_frontend::{Loaded, Request};
use orhalt_obligations::Remark;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::evidence::{Outcome, Recorded, Subject, SubjectKind, Suite};
use super::stamp;
use crate::cargo::{self, Workspace};
use crate::report::{self, Report};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Document {
    format: u64,
    /// The hash of the package's sources.
    sources: String,
    /// Further inputs of the tests, relative to the workspace root if they are inside it.
    inputs: Vec<PathBuf>,
    inputs_hash: String,
    lock_hash: String,
    /// More than one only if functions share a path and a file.
    suites: Vec<Suite>,
}

/// A package's sources as they were before its tests ran. An edit during the run outdates its record.
pub struct Recorder {
    root: PathBuf,
    directory: PathBuf,
    sources: String,
    inputs: Vec<PathBuf>,
    inputs_hash: String,
}

impl Recorder {
    /// `inputs` are files that the tests depend on, and that may lie outside the package.
    pub fn before_tests(
        request: &Request,
        package: &str,
        inputs: &[PathBuf],
    ) -> anyhow::Result<Self> {
        let workspace = cargo::workspace(request)?;
        let root = &workspace.root;
        let relative = |file: &PathBuf| {
            let file = std::path::absolute(file).unwrap_or_else(|_| file.clone());
            file.strip_prefix(root).unwrap_or(&file).to_owned()
        };
        let inputs = Vec::from_iter(inputs.iter().map(relative));
        Ok(Self {
            directory: directory(&workspace.target.join("obligations"), root, package),
            sources: sources(&workspace, package)
                .with_context(|| format!("`{package}` is no package of the workspace"))?,
            inputs_hash: stamp::of_files(root, &inputs),
            inputs,
            root: workspace.root,
        })
    }

    /// Replaces the earlier suite of each subject.
    pub fn record(&self, suites: &[Suite]) -> anyhow::Result<()> {
        let mut files = BTreeMap::<_, Vec<Suite>>::new();
        for suite in suites {
            let own = files.entry(file_name(&suite.subject)).or_default();
            own.push(suite.clone());
        }
        for (name, suites) in files {
            let document = Document {
                format: FORMAT,
                sources: self.sources.clone(),
                inputs: self.inputs.clone(),
                inputs_hash: self.inputs_hash.clone(),
                // Building the tests may itself have brought the lock file up to date.
                lock_hash: lock_hash(&self.root),
                suites,
            };
            let write = || {
                fs::create_dir_all(&self.directory)?;
                let mut file = tempfile::NamedTempFile::new_in(&self.directory)?;
                file.write_all(&serde_json::to_vec_pretty(&document)?)?;
                anyhow::Ok(file.persist(self.directory.join(&name))?)
            };
            write().with_context(|| self.context())?;
        }
        Ok(())
    }

    /// Drops the package's suites of one kind, whose subjects may be gone.
    pub fn forget(&self, kind: SubjectKind) -> anyhow::Result<()> {
        let is_of_kind = |it: &PathBuf| {
            (it.file_name()).is_some_and(|it| it.to_string_lossy().starts_with(prefix(kind)))
        };
        (files(&self.directory).into_iter().filter(is_of_kind))
            .try_for_each(fs::remove_file)
            .with_context(|| self.context())
    }

    fn context(&self) -> String {
        format!(
            "cannot record the results in `{}`",
            self.directory.display()
        )
    }
}

/// Adds what is recorded for the selected packages to a report, and the files that hold it to `read`.
pub fn add_to(report: &mut Report, loaded: &Loaded, request: &Request, read: &mut Vec<PathBuf>) {
    let root = &loaded.workspace_root;
    // Cargo is asked only if there is a record.
    let mut workspace = None;
    for member in loaded.members.iter().filter(|it| it.is_selected) {
        let files = files(&directory(&loaded.target_directory, root, &member.name));
        if files.is_empty() {
            continue;
        }
        let workspace = workspace.get_or_insert_with(|| cargo::workspace(request).ok());
        let now = workspace.as_ref().and_then(|it| sources(it, &member.name));
        let lock = lock_hash(root);
        for file in &files {
            let document = match parse(file) {
                Ok(document) => document,
                Err(error) => {
                    report.warnings.push(unreadable(&member.name, file, &error));
                    continue;
                }
            };
            let is_current = now.as_ref() == Some(&document.sources)
                && document.lock_hash == lock
                && document.inputs_hash == stamp::of_files(root, &document.inputs);
            report
                .tests
                .extend(document.suites.into_iter().map(|suite| {
                    let outcome = match is_current {
                        true => suite.outcome(),
                        false => Outcome::OutOfDate,
                    };
                    Recorded { suite, outcome }
                }));
        }
        read.extend(files);
    }
    report.tests.sort_by_cached_key(|it| {
        let (package, subject) = (it.suite.package.clone(), &it.suite.subject);
        (package, subject.kind, subject.file.clone(), subject.line)
    });
    let failed = (report.tests.iter()).filter(|it| it.outcome == Outcome::Failed);
    report.warnings.extend(failed.map(|it| failure(&it.suite)));
}

fn parse(file: &Path) -> anyhow::Result<Document> {
    let value: Value = serde_json::from_slice(&fs::read(file)?)?;
    let format = value["format"].as_u64().context("it has no format")?;
    ensure!(
        format == FORMAT,
        "it has format {format}, and this version reads format {FORMAT}"
    );
    Ok(serde_json::from_value(value)?)
}

fn unreadable(package: &str, file: &Path, error: &anyhow::Error) -> Remark {
    Remark {
        code: "unreadable-test-record".to_owned(),
        message: format!("a record of the tests of `{package}` cannot be read: {error:#}"),
        location: report::manifest(),
        help: Some(format!(
            "run `cargo obligations tests --run` again, or delete `{}`",
            file.display()
        )),
    }
}

fn failure(suite: &Suite) -> Remark {
    let noun = if suite.failed == 1 { "test" } else { "tests" };
    let first = suite.failures.first();
    Remark {
        code: "failed-test".to_owned(),
        message: format!(
            "{} generated {noun} of `{}` failed",
            suite.failed, suite.subject.name
        ),
        location: suite.subject.location(),
        help: first.map(|it| format!("start with `{}`: {}", it.test, it.message)),
    }
}

fn sources(workspace: &Workspace, package: &str) -> Option<String> {
    let Workspace { root, members, .. } = workspace;
    let package = members.iter().find(|it| it.name == package)?;
    Some(stamp::of_package(root, members, package))
}

fn lock_hash(root: &Path) -> String {
    stamp::of_files(root, [&root.join("Cargo.lock")])
}

/// Workspaces may share a target directory, and the names of their packages.
fn directory(own_target: &Path, root: &Path, package: &str) -> PathBuf {
    let workspace = short_hash(root.as_os_str().as_encoded_bytes());
    own_target.join(format!("tests/{package}-{workspace}"))
}

fn files(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let mut files = Vec::from_iter(entries.map(|it| it.path()));
    files.retain(|it| it.extension().is_some_and(|it| it == "json"));
    files.sort();
    files
}

fn file_name(subject: &Subject) -> String {
    let identity = match subject.kind {
        SubjectKind::Machine => subject.file.clone(),
        SubjectKind::Function => format!("{}\n{}", subject.file, subject.name),
    };
    let hash = short_hash(identity.as_bytes());
    format!("{}{hash}.json", prefix(subject.kind))
}

fn prefix(kind: SubjectKind) -> &'static str {
    match kind {
        SubjectKind::Machine => "machine-",
        SubjectKind::Function => "function-",
    }
}

fn short_hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..16].to_owned()
}

//! Builds a workspace's unit tests from an edited copy of its sources.
//!
//! Cargo sees the real workspace, so paths in manifests keep their meaning. It names each member's
//! sources relative to the workspace root, so the wrapper need only start rustc in the copy.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::compilation::Compilation;
use crate::{Error, Request, workspace, wrapper};

/// Marks a process as the wrapper, and names the copy.
const VARIABLE: &str = "ORHALT_SCRATCH";

/// A copy of a workspace's files, which is deleted with this value.
#[derive(Debug)]
pub struct Scratch {
    copy: TempDir,
    target_directory: PathBuf,
    /// `--lib` and `--bins`, as far as the workspace has such targets.
    targets: Vec<&'static str>,
}

/// How a build ended.
#[derive(Debug)]
pub enum Built {
    /// The test programs.
    Programs(Vec<PathBuf>),
    /// The file and the message of each compile error, and what else cargo said.
    Errors(Vec<(PathBuf, String)>, String),
}

impl Scratch {
    /// Copies all but hidden directories and those of build products.
    pub fn new(request: &Request) -> Result<Self, Error> {
        let metadata = workspace::metadata(request)?;
        let (root, copy) = (
            metadata.workspace_root.as_std_path(),
            TempDir::with_prefix("orhalt-replay")?,
        );
        let is_source = |entry: &walkdir::DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_built = entry.path() == metadata.target_directory
                || entry.path().join("CACHEDIR.TAG").exists();
            entry.depth() == 0
                || !(entry.file_type().is_dir()
                    && (is_hidden || is_built || entry.path() == copy.path()))
        };
        // What cannot be read, such as a broken link, is missed by the compiler if it matters.
        for entry in WalkDir::new(root)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_source)
            .flatten()
        {
            let target = copy.path().join(
                entry
                    .path()
                    .strip_prefix(root)
                    .expect("the walk stays inside"),
            );
            if entry.file_type().is_dir() {
                fs::create_dir_all(target)?;
            } else if entry.file_type().is_file() {
                io::copy(
                    &mut fs::File::open(entry.path())?,
                    &mut fs::File::create(target)?,
                )?;
            }
        }
        let selected = workspace::selected_packages(request, &metadata)?;
        let packages = metadata
            .packages
            .iter()
            .filter(|it| selected.contains(it.name.as_str()));
        let is_library = |it: &cargo_metadata::Target| {
            !(it.is_bin()
                || it.is_test()
                || it.is_bench()
                || it.is_example()
                || it.is_custom_build())
        };
        let has_library = packages.flat_map(|it| &it.targets).any(is_library);
        Ok(Self {
            copy,
            target_directory: metadata.target_directory.join("obligations").into(),
            targets: ["--bins", "--lib"][..1 + usize::from(has_library)].to_vec(),
        })
    }

    /// The copy of the workspace root.
    pub fn root(&self) -> &Path {
        self.copy.path()
    }

    pub fn build_tests(
        &self,
        request: &Request,
        force_overflow_checks: bool,
    ) -> Result<Built, Error> {
        let mut command = workspace::cargo("test", request);
        workspace::select(&mut command, request);
        let overflow = format!("--config=profile.{}.overflow-checks=true", request.profile);
        command
            .args([
                "--no-run",
                "--quiet",
                "--color=never",
                "--message-format=json",
            ])
            .args(&self.targets)
            .arg(format!("--profile={}", request.profile))
            .args(force_overflow_checks.then_some(overflow))
            .args(request.jobs.map(|jobs| format!("--jobs={jobs}")))
            .arg("--target-dir")
            .arg(&self.target_directory)
            .env(wrapper::FOR_MEMBERS, env::current_exe()?)
            .env("RUSTC_WRAPPER", "")
            .env(VARIABLE, self.root());
        let output = command
            .output()
            .map_err(|cause| Error::start(&command, cause))?;
        let (mut programs, mut errors) = (Vec::new(), Vec::new());
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(it) if it.profile.test => {
                    programs.extend(it.executable.map(PathBuf::from))
                }
                Message::CompilerMessage(it) if it.message.level == DiagnosticLevel::Error => {
                    let mut spans: Vec<_> = it.message.spans.iter().collect();
                    while let Some(span) = spans.pop() {
                        errors.push((PathBuf::from(&span.file_name), it.message.message.clone()));
                        spans.extend(span.expansion.as_ref().map(|it| &it.span));
                    }
                }
                _ => {}
            }
        }
        Ok(match output.status.success() {
            true => Built::Programs(programs),
            false => Built::Errors(errors, String::from_utf8_lossy(&output.stderr).into_owned()),
        })
    }
}

/// Does the work of the compiler wrapper, if this process was started as that.
pub(crate) fn wrapper_main() -> Option<ExitCode> {
    let copy = PathBuf::from(env::var_os(VARIABLE)?);
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let (program, arguments) = arguments.split_first()?;
    Some(match compile(&copy, program, arguments) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    })
}

fn compile(copy: &Path, program: &OsString, arguments: &[OsString]) -> io::Result<bool> {
    let mut compiler = Command::new(program);
    compiler.args(arguments);
    let arguments = wrapper::expand(arguments)?;
    let Some(compilation) = Compilation::recognise(&arguments) else {
        return Ok(compiler.status()?.success());
    };
    if !compilation.is_test() {
        let has_passed = compiler.status()?.success();
        if has_passed {
            // The other wrapper shares this directory, and must see each crate that it builds.
            compilation.depend_on(wrapper::VARIABLE)?;
        }
        return Ok(has_passed);
    }
    let has_passed = compiler
        .arg("--cap-lints=allow")
        .current_dir(copy)
        .status()?
        .success();
    if has_passed {
        // Cargo looks at the real files, and would take the next copy's tests for these.
        let mut list = fs::File::options()
            .append(true)
            .open(compilation.dependency_list())?;
        writeln!(list, "\n# env-dep:{VARIABLE}=changed")?;
    }
    Ok(has_passed)
}

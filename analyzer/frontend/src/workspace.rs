//! Has cargo check a workspace, and collects the crates of that very build.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand};
use orhalt_ir::{Program, Role};

use crate::graph::Graph;
use crate::survey::Inventory;
use crate::unit::{self, Unit};
use crate::{
    CompilerVersion, Error, Member, Request, guard, inherit, members, models, names, wrapper,
};

/// A workspace that was read.
#[derive(Debug)]
pub struct Loaded {
    pub program: Program,
    pub graph: Graph,
    pub members: Vec<Member>,
    pub inventory: Inventory,
    pub workspace_root: PathBuf,
    /// The analysis's own directory, `obligations` under the workspace's target directory.
    pub target_directory: PathBuf,
    /// The compiler that printed it.
    pub compiler: CompilerVersion,
}

/// Checks the workspace with cargo and reads it.
///
/// Cargo starts the running program again for each crate, so its `main` must begin by calling
/// [`wrapper_main`](crate::wrapper_main).
pub fn load(request: &Request) -> Result<Loaded, Error> {
    let metadata = metadata(request)?;
    let target_directory = PathBuf::from(metadata.target_directory.join("obligations"));
    let selected = selected_packages(request, &metadata)?;

    let (artifacts, mut graph) = check(request, &metadata, &target_directory)?;
    let inventory = Inventory::new(&artifacts);
    let mut checked = Vec::new();
    for artifact in artifacts {
        let mut members = metadata.packages.iter();
        let Some(package) = members.find(|package| package.id == artifact.package_id) else {
            continue;
        };
        // What is built for the host has a library or an executable among its files.
        let [file] = &artifact.filenames[..] else {
            continue;
        };
        if file.extension() != Some("rmeta") || package.name.as_str() == names::RUNTIME {
            continue;
        }
        let mut unit = Unit::load(&unit::beside(file.as_ref())).ok_or_else(|| Error::Damaged {
            name: artifact.target.name.clone(),
            directory: target_directory.clone(),
        })?;
        if selected.contains(package.name.as_str()) {
            unit.content.role = Role::Selected;
        }
        graph.identify(&artifact, &unit.content.id);
        checked.push((artifact, unit));
    }
    let mut units = without_host_copies(checked);
    // Cargo reports crates in the order in which they happen to finish.
    units.sort_by(|a, b| a.content.id.cmp(&b.content.id));
    if let Some([twin, _]) = units
        .windows(2)
        .find(|w| w[0].content.id == w[1].content.id)
    {
        return Err(Error::Namesakes(twin.content.id.to_string()));
    }

    let first = units.first().ok_or(Error::NothingSelected)?;
    let target = first.target;
    let compiler = CompilerVersion(first.toolchain.version.clone());
    if !request.models.is_empty() {
        units.push(models::load(
            request.models,
            &first.toolchain,
            &target_directory,
        )?);
    }
    let mut crates: Vec<_> = units.into_iter().map(|unit| unit.content).collect();
    inherit::link(&mut crates);
    guard::link(&mut crates);
    Ok(Loaded {
        program: Program { target, crates },
        graph,
        members: members::all(&metadata, &selected),
        inventory,
        workspace_root: metadata.workspace_root.into(),
        target_directory,
        compiler,
    })
}

/// Cargo checks a procedural macro for the host, and with it a second copy of what it depends on.
/// Such a copy would repeat its crate's rows, and may be for another machine than the target.
fn without_host_copies(mut checked: Vec<(Artifact, Unit)>) -> Vec<Unit> {
    let is_cross = |unit: &Unit| unit.toolchain.arguments.iter().any(|it| it == "--target");
    if checked.iter().any(|(_, unit)| is_cross(unit)) {
        checked.retain(|(_, unit)| is_cross(unit));
    }
    let stem = |it: &Artifact| it.filenames[0].file_stem().unwrap_or_default().to_owned();
    let macros = checked.iter().filter(|(it, _)| it.target.is_proc_macro());
    let mut pending: Vec<_> = macros.flat_map(|(_, it)| &it.libraries).collect();
    let mut for_macros = BTreeSet::new();
    while let Some(library) = pending.pop() {
        if for_macros.insert(library.clone()) {
            let found = checked.iter().filter(|(it, _)| stem(it) == *library);
            pending.extend(found.flat_map(|(_, it)| &it.libraries));
        }
    }
    let serves_macro = |it: &Artifact| for_macros.contains(&stem(it));
    let (artifacts, mut units): (Vec<_>, Vec<_>) = checked.into_iter().unzip();
    for (copy, unit) in artifacts.iter().zip(&mut units) {
        let is_original = |it: &Artifact| {
            it.package_id == copy.package_id && it.target == copy.target && !serves_macro(it)
        };
        if serves_macro(copy) && artifacts.iter().any(is_original) {
            unit.content.role = Role::Dependency;
        }
    }
    units
}

fn flags(command: &mut Command, flags: &[(&str, bool)]) {
    command.args(flags.iter().filter(|(_, on)| *on).map(|(flag, _)| flag));
}

fn values(command: &mut Command, option: &str, values: &[String]) {
    command.args(values.iter().map(|value| format!("{option}={value}")));
}

pub(crate) fn cargo(subcommand: &str, request: &Request) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand).stdin(Stdio::null());
    if let Some(path) = &request.manifest_path {
        command.arg("--manifest-path").arg(path);
    }
    let common = [
        ("--locked", request.locked),
        ("--offline", request.offline),
        ("--frozen", request.frozen),
    ];
    flags(&mut command, &common);
    command
}

pub(crate) fn select(command: &mut Command, request: &Request) {
    values(command, "--package", &request.packages);
    values(command, "--exclude", &request.exclude);
    values(command, "--features", &request.features);
    values(command, "--target", request.target.as_slice());
    let selection = [
        ("--workspace", request.workspace),
        ("--all-features", request.all_features),
        ("--no-default-features", request.no_default_features),
    ];
    flags(command, &selection);
}

/// What a query prints, or cargo's own words for why it failed.
fn answer(mut command: Command) -> Result<String, Error> {
    let output = command.arg("--color=never").output();
    let output = output.map_err(|cause| Error::start(&command, cause))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let messages = String::from_utf8_lossy(&output.stderr);
    let error = messages.split_once("error: ");
    let error = error.map_or(&*messages, |(_, error)| error);
    Err(Error::Cargo(error.trim_end().to_owned()))
}

/// The workspace's root and its members, without compiling anything.
pub fn list_members(request: &Request) -> Result<(PathBuf, Vec<Member>), Error> {
    let metadata = metadata(request)?;
    let members = members::all(&metadata, &selected_packages(request, &metadata)?);
    Ok((metadata.workspace_root.into(), members))
}

pub(crate) fn metadata(request: &Request) -> Result<Metadata, Error> {
    let mut command = cargo("metadata", request);
    command.args(["--no-deps", "--format-version=1"]);
    MetadataCommand::parse(answer(command)?).map_err(|error| Error::Cargo(error.to_string()))
}

/// The names of the members that the request selects.
pub(crate) fn selected_packages(
    request: &Request,
    metadata: &Metadata,
) -> Result<BTreeSet<String>, Error> {
    if request.packages.is_empty() && request.exclude.is_empty() {
        let members = if request.workspace {
            metadata.workspace_packages()
        } else {
            metadata.workspace_default_packages()
        };
        return Ok(members.iter().map(|it| it.name.to_string()).collect());
    }
    // A package can be named by a pattern or a URL, so cargo is asked what is meant.
    let mut command = cargo("tree", request);
    select(&mut command, request);
    command.args(["--depth=0", "--prefix=none", "--edges=normal"]);
    let roots = answer(command)?;
    let names = roots.lines().filter_map(|line| line.split(' ').next());
    Ok(names.map(str::to_owned).collect())
}

fn check(
    request: &Request,
    metadata: &Metadata,
    directory: &Path,
) -> Result<(Vec<Artifact>, Graph), Error> {
    let mut is_retry = false;
    loop {
        let (artifacts, true) = artifacts(wrapped("check", request, directory)?)? else {
            return Err(Error::Build);
        };
        let outdated = match Graph::new(&artifacts, metadata) {
            Ok(graph) => return Ok((artifacts, graph)),
            Err(outdated) => outdated,
        };
        if std::mem::replace(&mut is_retry, true) {
            return Err(Error::Damaged {
                name: outdated[0].target.name.clone(),
                directory: directory.to_owned(),
            });
        }
        // Cargo compiles a crate again when its output is missing.
        for file in outdated.iter().flat_map(|it| &it.filenames) {
            fs::remove_file(file).ok();
        }
    }
}

/// `cargo check` or `cargo build`, with this program as the compiler's wrapper.
pub(crate) fn wrapped(verb: &str, request: &Request, directory: &Path) -> Result<Command, Error> {
    let program = std::env::current_exe()?;
    let mut command = cargo(verb, request);
    select(&mut command, request);
    command.args(&request.targets);
    let output = [
        ("--quiet", request.quiet),
        ("--color=always", request.color == Some(true)),
        ("--color=never", request.color == Some(false)),
    ];
    flags(&mut command, &output);
    command
        .arg(match request.forwards_messages {
            true => "--message-format=json",
            false => "--message-format=json-render-diagnostics",
        })
        .arg(format!("--profile={}", request.profile))
        .args(request.jobs.map(|jobs| format!("--jobs={jobs}")))
        .arg("--target-dir")
        .arg(directory)
        .env(wrapper::FOR_MEMBERS, &program)
        // A caching wrapper would skip ours, or replay its outputs without the unit. With an empty
        // value here cargo would query the compiler anew on every run.
        .env("RUSTC_WRAPPER", &program)
        .env(wrapper::VARIABLE, unit::READER)
        .env_remove("ORHALT_ANALYSIS")
        .stdout(Stdio::piped());
    Ok(command)
}

/// What cargo made or found fresh, and whether it succeeded.
pub(crate) fn artifacts(mut command: Command) -> Result<(Vec<Artifact>, bool), Error> {
    let mut child = command
        .spawn()
        .map_err(|cause| Error::start(&command, cause))?;
    let mut artifacts = Vec::new();
    if let Some(output) = child.stdout.take() {
        for line in BufReader::new(output).lines() {
            let line = line?;
            match Message::parse_stream(line.as_bytes()).next().transpose()? {
                Some(Message::CompilerArtifact(artifact)) => artifacts.push(artifact),
                // Cargo sends one only if it was not asked to render it. The reader may have left.
                Some(Message::CompilerMessage(_)) => _ = writeln!(io::stdout(), "{line}"),
                _ => {}
            }
        }
    }
    Ok((artifacts, child.wait()?.success()))
}

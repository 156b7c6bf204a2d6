//! The few things that the command itself asks cargo.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use orhalt_frontend::Request;
use serde::Deserialize;
use serde_json::Value;

/// A package of the workspace, as cargo describes it.
#[derive(Deserialize)]
pub struct Member {
    pub name: String,
    pub id: String,
    pub manifest_path: PathBuf,
    pub targets: Vec<Value>,
    dependencies: Vec<Value>,
}

impl Member {
    /// Its own directory, and those of its path dependencies.
    pub fn directories(&self) -> impl Iterator<Item = PathBuf> {
        let paths = self
            .dependencies
            .iter()
            .filter_map(|it| it["path"].as_str());
        (paths.map(PathBuf::from)).chain(self.manifest_path.parent().map(PathBuf::from))
    }
}

/// A workspace, as cargo describes it without resolving its dependencies.
#[derive(Deserialize)]
pub struct Workspace {
    #[serde(rename = "workspace_root")]
    pub root: PathBuf,
    #[serde(rename = "target_directory")]
    pub target: PathBuf,
    #[serde(rename = "packages")]
    pub members: Vec<Member>,
}

pub fn workspace(request: &Request) -> anyhow::Result<Workspace> {
    let metadata = ask(cargo("metadata", request).args(["--format-version=1", "--no-deps"]))?;
    serde_json::from_value(metadata).context("cannot read cargo's answer")
}

/// Empty where there is no workspace that cargo can read.
pub fn members(request: &Request) -> Vec<Member> {
    workspace(request).map_or(Vec::new(), |it| it.members)
}

/// The directory to which the report's paths are relative.
pub fn workspace_root(request: &Request) -> anyhow::Result<PathBuf> {
    let project = ask(cargo("locate-project", request).arg("--workspace"))?;
    directory_of(&project["root"]).context("cargo named no manifest")
}

/// The directory of the `orhalt` package that the workspace uses, if it uses one.
pub fn runtime(request: &Request) -> anyhow::Result<Option<PathBuf>> {
    let mut command = cargo("metadata", request);
    // Without a platform cargo would download the dependencies of every platform.
    let platform = request.target.as_deref().unwrap_or(env!("ORHALT_HOST"));
    command.args(["--format-version=1", "--filter-platform", platform]);
    command.args(request.features.iter().map(|it| format!("--features={it}")));
    let flags = [
        ("--all-features", request.all_features),
        ("--locked", request.locked),
        ("--offline", request.offline),
        ("--frozen", request.frozen),
    ];
    command.args(flags.iter().filter(|(_, on)| *on).map(|(flag, _)| flag));
    let metadata = ask(&mut command)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let runtime = packages.find(|package| package["links"] == "orhalt");
    Ok(runtime.and_then(|package| directory_of(&package["manifest_path"])))
}

/// `cargo test` of one package, with the features that were asked for.
pub fn test(request: &Request, package: &str) -> Command {
    let mut command = cargo("test", request);
    command.args(["--no-fail-fast", "--package", package]);
    command.args(request.features.iter().map(|it| format!("--features={it}")));
    command.args(request.target.iter().map(|it| format!("--target={it}")));
    command.args(request.jobs.map(|it| format!("--jobs={it}")));
    let flags = [
        ("--all-features", request.all_features),
        ("--no-default-features", request.no_default_features),
        ("--locked", request.locked),
        ("--offline", request.offline),
        ("--frozen", request.frozen),
    ];
    command.args(flags.iter().filter(|(_, on)| *on).map(|(flag, _)| flag));
    command
}

fn directory_of(manifest: &Value) -> Option<PathBuf> {
    Some(PathBuf::from(manifest.as_str()?).parent()?.to_owned())
}

fn cargo(subcommand: &str, request: &Request) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([subcommand, "--color=never"]);
    if let Some(path) = &request.manifest_path {
        command.arg("--manifest-path").arg(path);
    }
    command
}

fn ask(command: &mut Command) -> anyhow::Result<Value> {
    let output = command.stdin(Stdio::null()).output();
    let output = output.context("cannot start cargo")?;
    let messages = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", messages.trim_end());
    serde_json::from_slice(&output.stdout).context("cannot read cargo's answer")
}

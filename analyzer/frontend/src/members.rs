//! The packages of the workspace, whether or not the run reads them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use cargo_metadata::{DependencyKind, Metadata, Package, Target, TargetKind};

/// One package of the workspace.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    /// Where its manifest is, relative to the workspace root if it is inside that.
    pub directory: String,
    /// The packages that its library and binaries may depend on directly, members or not.
    pub dependencies: Vec<String>,
    /// The names of its library and binaries, as Rust paths have them.
    pub crates: Vec<String>,
    pub is_selected: bool,
    pub roots: Vec<Root>,
    /// The name under which it depends on `orhalt`.
    pub runtime: Option<String>,
}

/// Where a library or a binary starts.
#[derive(Clone, Debug)]
pub struct Root {
    /// As Rust paths have it.
    pub name: String,
    pub file: PathBuf,
    pub is_binary: bool,
    /// Whether it is a library for other programs than cargo's.
    pub is_exported: bool,
    /// Whether it is a library that Rust code can link.
    pub is_linkable: bool,
}

pub(crate) fn all(metadata: &Metadata, selected: &BTreeSet<String>) -> Vec<Member> {
    use TargetKind::{Bench, Bin, CustomBuild, DyLib, Example, Lib, RLib, Test};
    let member = |package: &Package| {
        let directory = package.manifest_path.with_file_name("");
        let directory = (directory.strip_prefix(&metadata.workspace_root)).unwrap_or(&directory);
        let dependencies = package.dependencies.iter();
        let is_aside = |kind: &TargetKind| matches!(kind, Bench | CustomBuild | Example | Test);
        let targets = (package.targets.iter()).filter(|it| !it.kind.iter().any(is_aside));
        let root = |target: &Target| Root {
            name: target.name.replace('-', "_"),
            file: target.src_path.clone().into(),
            is_binary: target.is_bin(),
            is_linkable: (target.kind.iter()).any(|it| matches!(it, DyLib | Lib | RLib)),
            is_exported: (target.kind.iter()).any(|it| !matches!(it, Bin | Lib | RLib)),
        };
        let runtime = (dependencies.clone())
            .find(|it| it.name == "orhalt" && it.kind == DependencyKind::Normal)
            .map(|it| it.rename.as_ref().unwrap_or(&it.name).replace('-', "_"));
        Member {
            name: package.name.to_string(),
            directory: (directory.as_str().replace(std::path::MAIN_SEPARATOR, "/"))
                .trim_end_matches('/')
                .to_owned(),
            dependencies: dependencies
                .filter(|it| it.kind == DependencyKind::Normal)
                .map(|it| it.name.clone())
                .collect(),
            crates: targets.clone().map(|it| root(it).name).collect(),
            roots: targets.map(root).collect(),
            runtime,
            is_selected: selected.contains(package.name.as_str()),
        }
    };
    let mut members = Vec::from_iter(metadata.workspace_packages().into_iter().map(member));
    members.sort_by(|a, b| a.name.cmp(&b.name));
    members
}

//! The packages of the workspace, whether or not the run reads them.

use std::collections::BTreeSet;

use cargo_metadata::{DependencyKind, Metadata, Package, TargetKind};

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
}

pub(crate) fn all(metadata: &Metadata, selected: &BTreeSet<String>) -> Vec<Member> {
    use TargetKind::{Bench, CustomBuild, Example, Test};
    let member = |package: &Package| {
        let directory = package.manifest_path.with_file_name("");
        let directory = (directory.strip_prefix(&metadata.workspace_root)).unwrap_or(&directory);
        let dependencies = package.dependencies.iter();
        let is_aside = |kind: &TargetKind| matches!(kind, Bench | CustomBuild | Example | Test);
        let targets = package.targets.iter();
        Member {
            name: package.name.to_string(),
            directory: (directory.as_str().replace(std::path::MAIN_SEPARATOR, "/"))
                .trim_end_matches('/')
                .to_owned(),
            dependencies: dependencies
                .filter(|it| it.kind == DependencyKind::Normal)
                .map(|it| it.name.clone())
                .collect(),
            crates: targets
                .filter(|it| !it.kind.iter().any(is_aside))
                .map(|it| it.name.replace('-', "_"))
                .collect(),
            is_selected: selected.contains(package.name.as_str()),
        }
    };
    let mut members = Vec::from_iter(metadata.workspace_packages().into_iter().map(member));
    members.sort_by(|a, b| a.name.cmp(&b.name));
    members
}

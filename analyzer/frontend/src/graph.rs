//! Every crate that cargo checked, inside the workspace or not, and how they depend on each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use cargo_metadata::{Artifact, Metadata};
use orhalt_ir::Name;

use crate::record::{self, Record};

/// The crates of one `cargo check`, by the stems of their files.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Graph(BTreeMap<String, Node>);

/// One checked crate.
#[derive(Debug, PartialEq, Eq)]
pub struct Node {
    pub record: Record,
    /// Its crate in the program, if it was read.
    pub id: Option<Name>,
    /// Whether a build script or a macro uses it, or a copy that cannot be told from it.
    pub serves_host: bool,
}

impl Graph {
    /// Fails with the artifacts that have no record, or whose sources have changed in a way that
    /// cargo missed, as when a copy keeps an old modification time.
    pub(crate) fn new<'a>(
        artifacts: &'a [Artifact],
        metadata: &Metadata,
    ) -> Result<Self, Vec<&'a Artifact>> {
        let (mut graph, mut outdated) = (Self::default(), Vec::new());
        let (mut for_host, mut macros) = (BTreeSet::new(), Vec::new());
        let root: &Path = metadata.workspace_root.as_ref();
        for artifact in artifacts {
            let file = |kind| (artifact.filenames.iter()).find(|it| it.extension() == Some(kind));
            let checked = file("rmeta").filter(|_| artifact.filenames.len() == 1);
            let is_member = metadata.workspace_members.contains(&artifact.package_id);
            let Some(file) = checked.or(file("rlib").filter(|_| is_member)) else {
                continue;
            };
            let is_current = |it: &Record| {
                it.digest == record::digest(it.sources.iter().map(|file| root.join(file)))
            };
            match Record::load(file.as_ref()).filter(is_current) {
                None => outdated.push(artifact),
                Some(record) if checked.is_none() => {
                    for_host.insert(record.configuration);
                }
                Some(record) => {
                    macros.extend(artifact.target.is_proc_macro().then(|| record.stem.clone()));
                    let node = Node {
                        record,
                        id: None,
                        serves_host: false,
                    };
                    graph.0.insert(node.record.stem.clone(), node);
                }
            }
        }
        let below_macros = macros.iter().flat_map(|it| graph.closure(&graph.0[it]));
        for_host.extend(below_macros.map(|it| it.record.configuration.clone()));
        for node in graph.0.values_mut() {
            node.serves_host = for_host.contains(&node.record.configuration);
        }
        if outdated.is_empty() {
            Ok(graph)
        } else {
            Err(outdated)
        }
    }

    pub(crate) fn identify(&mut self, artifact: &Artifact, id: &Name) {
        let stem = artifact.filenames[0].file_stem().unwrap_or_default();
        if let Some(node) = self.0.get_mut(stem) {
            node.id = Some(id.clone());
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.0.values()
    }

    /// The direct dependencies, each after the name that the crate has for it.
    pub fn dependencies<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = (&'a str, &'a Node)> {
        let all = node.record.dependencies.iter();
        all.filter_map(|(name, stem)| Some((name.as_str(), self.0.get(stem)?)))
    }

    /// The crate and all that it depends on, the nearest first.
    pub fn closure<'a>(&'a self, node: &'a Node) -> Vec<&'a Node> {
        let (mut found, mut seen) = (vec![node], BTreeSet::new());
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            let below = self.dependencies(node).map(|(_, it)| it);
            found.extend(below.filter(|it| seen.insert(&it.record.stem)));
            next += 1;
        }
        found
    }
}

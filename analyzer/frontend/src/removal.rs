//! Carries the list of checks to remove from the command, through cargo, to the macros.
//!
//! Each crate that was read has a variable, named after its configuration. The value is a hash of
//! its sources and its list, and cargo compiles the crate again when that changes. The lists are
//! temporary files. A compilation with any other configuration finds no variable, and keeps every
//! check.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

use orhalt_ir::Name;
use tempfile::TempDir;

use crate::compilation::Compilation;
use crate::graph::Graph;

/// Names the directory of the lists.
const LISTS: &str = "ORHALT_LISTS";

/// Names one list, for the macros.
pub(crate) const FOR_MACROS: &str = "ORHALT_REMOVE";

/// The sites of the clauses to remove, by the id of their crate.
pub type Removals = BTreeMap<Name, BTreeSet<String>>;

pub(crate) fn variable(configuration: &str) -> String {
    format!("ORHALT_CRATE_{configuration}")
}

/// Sets up cargo's environment. The lists last as long as the result.
pub(crate) fn offer(cargo: &mut Command, graph: &Graph, all: &Removals) -> io::Result<TempDir> {
    let lists = TempDir::with_prefix("orhalt-build-")?;
    cargo.env(LISTS, std::path::absolute(lists.path())?);
    for node in graph.nodes().filter(|it| !it.serves_host) {
        let Some(id) = &node.id else {
            continue;
        };
        let sites = all.get(id).into_iter().flatten();
        let list: String = sites.flat_map(|it| [it, "\n"]).collect();
        let value = blake3::hash(format!("{}{list}", node.record.digest).as_bytes()).to_string();
        if !list.is_empty() {
            fs::write(lists.path().join(&value), list)?;
        }
        cargo.env(variable(&node.record.configuration), value);
    }
    Ok(lists)
}

/// Sets up the compiler, if the crate has a list. Must come before its other arguments.
pub(crate) fn apply(compiler: &mut Command, compilation: &Compilation<'_>) {
    let list = env::var_os(LISTS).zip(env::var_os(variable(&compilation.configuration())));
    let list = list.map(|(directory, name)| PathBuf::from(directory).join(name));
    if let Some(list) = list.filter(|it| it.exists()) {
        // The check before the proof has linted the code as it is written. What only a removed
        // checker used would now be called unused.
        compiler.args(["--cfg=orhalt_remove", "--cap-lints=allow"]);
        compiler.env(FOR_MACROS, list);
    }
}

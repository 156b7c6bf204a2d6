//! Writes a starter file, with one requirement for each obligation.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::path::Path;

use anyhow::{Context, ensure};
use clap::Args;
use orhalt_frontend::Loaded;
use orhalt_ir::{ClauseKind, DeclarationKind, Program};
use toml_edit::Value;

use super::Requirements;
use super::names::{Names, Site};
use super::packages::{Packages, Scope};
use crate::console::Console;

const HEADER: &str = r#"# What the program must do, and which obligations see to it. Rewrite and regroup these:
#
#   [[requirement]]
#   id = "door"                 # a #[defines("door")] has the split proved
#   text = "The door opens only for a valid card."
#   source = "Specification 4.2"
#   parts = ["door.card"]       # the ids of its sub-requirements
#   obligations = ["latched", { name = "no_panic", functions = ["Door::open"] }]

format = 1
"#;

#[derive(Debug, Args)]
pub struct Init {}

/// Writes the workspace's file, or if the run has only some packages, one beside each of those.
pub fn init(requirements: &Requirements, loaded: &Loaded, console: &Console) -> anyhow::Result<()> {
    let packages = &requirements.packages;
    let (selected, mut scopes) = (packages.selected(), packages.scopes());
    match packages.left_out().is_empty() {
        true => scopes.truncate(1),
        false => scopes.retain(|it| it.home.as_ref().is_some_and(|it| selected.contains(it))),
    }
    for Scope { file, .. } in &scopes {
        let exists = fs::symlink_metadata(loaded.workspace_root.join(file)).is_ok();
        ensure!(
            !exists,
            "`{file}` already exists\nhelp: edit it, or move it away to start again"
        );
    }
    for scope in &scopes {
        let text = starter(&loaded.program, packages, scope);
        create(&loaded.workspace_root.join(&scope.file), &text)
            .with_context(|| format!("cannot write `{}`", scope.file))?;
        console.status("Created", &scope.file);
    }
    Ok(())
}

/// The file appears whole or not at all, and never in place of another.
fn create(path: &Path, text: &str) -> anyhow::Result<()> {
    let directory = path.parent().context("it has no directory")?;
    // Unlike a temporary file's, these permissions are those of any new file.
    let open = |path: &Path| fs::File::create_new(path);
    let mut draft = tempfile::Builder::new().make_in(directory, open)?;
    draft.write_all(text.as_bytes())?;
    draft.persist_noclobber(path)?;
    Ok(())
}

fn starter(program: &Program, packages: &Packages, scope: &Scope) -> String {
    let names = Names::new(program, packages, scope);
    let mut sites = Vec::from_iter(names.sites.values().flatten());
    sites.retain(|it| {
        it.clause.kind == ClauseKind::Satisfies && scope.governed.contains(&it.owner.package)
    });
    let mut groups = BTreeMap::<String, Vec<&Site<'_>>>::new();
    for site in sites {
        let group = groups.entry(names.spelling(&site.clause.obligation));
        group.or_default().push(site);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, sites)| {
        let spans = sites.iter().map(|it| &it.clause.span);
        spans.map(|it| (&it.file, it.line, it.column)).min()
    });
    // An id that the program defines would bring a split to prove.
    let declarations = program.crates.iter().flat_map(|it| &it.declarations);
    let is_free = |id: &String| declarations.clone().all(|it| it.obligation.name != *id);
    let ids = (1..).map(|number| format!("R{number}")).filter(is_free);
    let mut file = HEADER.to_owned();
    for ((name, sites), id) in groups.into_iter().zip(ids) {
        let [id, text, name] = [id, text(&names, &name, &sites), name].map(Value::from);
        let _ = write!(
            file,
            "\n[[requirement]]\nid = {id}\ntext = {text}\nobligations = [{name}]\n"
        );
    }
    file
}

/// A text that adds nothing to its obligation, and so is nothing for a sign-off to depend on.
pub fn placeholder(name: &str) -> String {
    format!("Each function that owes `{name}` meets it.")
}

/// The obligation's own text, unless it has none or that would make a sign-off stale.
fn text(names: &Names<'_>, name: &str, sites: &[&Site<'_>]) -> String {
    let obligation = &sites[0].clause.obligation;
    let declared = (names.declarations_of(obligation)).filter(|it| !it.text.trim().is_empty());
    let best = declared.min_by_key(|it| match it.kind {
        DeclarationKind::Definition(_) | DeclarationKind::Prose => 0,
        DeclarationKind::Checker(_) => 1,
        DeclarationKind::Extra(_) => 2,
    });
    let mut all = names.sites[&*obligation.name].iter();
    match best.filter(|_| !all.any(|it| it.clause.is_signed)) {
        Some(declaration) => declaration.text.trim().to_owned(),
        None => placeholder(name),
    }
}

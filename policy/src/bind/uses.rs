//! Merges the `use`s of all the bindings of an enforcement, which share one module.

use std::collections::{BTreeMap, BTreeSet};

use syn::UseTree;

use crate::Diagnostic;
use crate::refine::Refinement;
use crate::syntax::Rust;

/// Each as it is written, unless it repeats part of an earlier one: Rust would refuse that.
pub fn merged(refinement: &Refinement) -> Result<Vec<Rust>, Diagnostic> {
    let (mut merged, mut seen) = (Vec::new(), BTreeSet::new());
    let mut names: BTreeMap<String, (String, &Rust)> = BTreeMap::new();
    let leaves = refinement.leaves.leaves();
    let written = leaves.into_iter().flat_map(|it| &it.binding.uses);
    for rust in written.filter(|it| seen.insert(&it.text)) {
        let item: syn::ItemUse = syn::parse_str(&rust.text).expect("it was read before");
        let mut paths = Vec::new();
        flatten(
            &item.tree,
            item.leading_colon.map_or("", |_| "::"),
            &mut paths,
        );
        let (count, mut new) = (paths.len(), Vec::new());
        for (name, path) in paths {
            match names.get(&name) {
                Some((known, _)) if *known == path => {}
                Some((_, other)) => {
                    let error =
                        Diagnostic::new(rust.span, format!("`{name}` is imported as two things"));
                    let error = error.note(other.span, "this is the other");
                    return Err(error.help("rename one with `as`, or write its whole path"));
                }
                None => {
                    let (text, span) = (format!("use {path};"), rust.span);
                    new.push(Rust { text, span });
                    names.insert(name, (path, rust));
                }
            }
        }
        merged.extend(if new.len() == count {
            vec![rust.clone()]
        } else {
            new
        });
    }
    Ok(merged)
}

/// Each path, with the name that it gives. One that gives none stands for itself.
fn flatten(tree: &UseTree, prefix: &str, paths: &mut Vec<(String, String)>) {
    let whole = |last: &syn::Ident| match prefix.strip_suffix("::") {
        Some(module) if last == "self" => module.to_owned(),
        _ => format!("{prefix}{last}"),
    };
    let (name, path) = match tree {
        UseTree::Path(it) => return flatten(&it.tree, &format!("{prefix}{}::", it.ident), paths),
        UseTree::Group(it) => return it.items.iter().for_each(|it| flatten(it, prefix, paths)),
        UseTree::Glob(_) => (None, format!("{prefix}*")),
        UseTree::Name(it) => {
            let path = whole(&it.ident);
            (path.rsplit("::").next().map(str::to_owned), path)
        }
        UseTree::Rename(it) => {
            let name = Some(it.rename.to_string()).filter(|it| it != "_");
            (name, format!("{} as {}", whole(&it.ident), it.rename))
        }
    };
    paths.push((name.unwrap_or_else(|| path.clone()), path));
}

//! Follows `pub use`, so that a pattern does not miss a function that its module only passes on.

use std::collections::{HashMap, HashSet};

use syn::UseTree;
use syn::ext::IdentExt;

use super::pattern::{self, Part};
use super::tree::Tree;
use crate::syntax::Functions;
use crate::{Diagnostic, Sources};

/// The longest chain of `pub use` that is followed. Globs can make one endless.
const MOST_LINKS: usize = 4;

/// One name of a `pub use`.
#[derive(Clone)]
pub struct Export {
    /// As it is written.
    target: Vec<String>,
    /// A glob has none.
    name: Option<String>,
}

impl Export {
    pub fn all(tree: &UseTree, prefix: &[String]) -> Vec<Self> {
        let longer = |last: &syn::Ident| [prefix, &[last.unraw().to_string()]].concat();
        let (target, name) = match tree {
            UseTree::Path(it) => return Self::all(&it.tree, &longer(&it.ident)),
            UseTree::Group(it) => {
                return Vec::from_iter(it.items.iter().flat_map(|it| Self::all(it, prefix)));
            }
            UseTree::Name(it) if it.ident == "self" => (prefix.to_vec(), prefix.last().cloned()),
            UseTree::Name(it) => (longer(&it.ident), Some(it.ident.unraw().to_string())),
            UseTree::Rename(it) => (longer(&it.ident), Some(it.rename.unraw().to_string())),
            UseTree::Glob(_) => (prefix.to_vec(), None),
        };
        vec![Self { target, name }]
    }

    /// From the root of the crate.
    fn resolved<'a>(&'a self, module: &'a [Part]) -> Vec<&'a str> {
        let mut path = names(module);
        for segment in &self.target {
            match segment.as_str() {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                name => path.push(name),
            }
        }
        path
    }
}

fn names(path: &[Part]) -> Vec<&str> {
    path.iter().map(Part::name).collect()
}

/// Refuses a pattern that covers a function only under a name that a `pub use` gives it.
/// `of_event` has each pattern of the same event.
pub fn require_originals(
    tree: &Tree,
    pattern: &Functions,
    of_event: &[&Functions],
    sources: &mut Sources,
) -> Result<(), Diagnostic> {
    let mut by_target = HashMap::<_, Vec<_>>::new();
    for site in &tree.exports {
        let export = &tree.files[site.file].outline.exports[site.index].1;
        let target = (site.in_crate, export.resolved(&site.path));
        by_target.entry(target).or_default().push((site, export));
    }
    let defined = tree.functions.iter().map(|it| (it.in_crate, &it.path));
    let defined = HashSet::<_>::from_iter(defined);
    for site in &tree.functions {
        if tree.function(site).is_private || of_event.iter().any(|it| it.covers(&site.path)) {
            continue;
        }
        let (mut seen, mut pending) = (HashSet::new(), vec![(site.path.clone(), 1)]);
        while let Some((path, links)) = pending.pop() {
            for (target, rest) in (0..=path.len()).map(|it| path.split_at(it)) {
                let found = by_target.get(&(site.in_crate, names(target)));
                for (place, export) in found.into_iter().flatten() {
                    let name = export.name.clone().map(|name| match target.last() {
                        Some(Part::Impl(_, implemented)) => Part::Impl(name, implemented.clone()),
                        _ => Part::Name(name),
                    });
                    let alias = [&place.path[..], name.as_slice(), rest].concat();
                    if defined.contains(&(site.in_crate, &alias)) || !seen.insert(alias.clone()) {
                        continue;
                    }
                    if pattern.covers(&alias) {
                        let [original, alias] = [&site.path, &alias].map(|it| pattern::shown(it));
                        let message = format!(
                            "the pattern misses `{original}`, which a `use` also names `{alias}`"
                        );
                        let help = "a pattern follows no `use`; bind the function where it is \
                                    defined, or narrow the pattern";
                        let at = &tree.files[place.file].outline.exports[place.index].0.name;
                        let at = tree.span(place.file, at, sources);
                        let error = Diagnostic::new(pattern.span, message);
                        return Err(error.note(at, "it is named here").help(help));
                    }
                    pending.extend((links < MOST_LINKS).then_some((alias, links + 1)));
                }
            }
        }
    }
    Ok(())
}

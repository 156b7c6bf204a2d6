//! The names that `use` and `extern crate` bring in, one by one.

use syn::ext::IdentExt;
use syn::{ItemExternCrate, ItemUse, UseTree};

/// The name of a glob import.
pub const GLOB: &str = "*";

/// The name of `#[macro_use] extern crate`, which unlike a glob can replace std's macros.
pub const MACRO_USE: &str = "#";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub name: String,
    pub path: Vec<String>,
}

pub fn of(item: &ItemUse) -> Vec<Import> {
    let mut found = Vec::new();
    let start = Vec::from_iter(item.leading_colon.map(|_| String::new()));
    add(&item.tree, start, &mut found);
    found
}

pub fn of_crate(item: &ItemExternCrate) -> Vec<Import> {
    let renamed = item.rename.iter().map(|(_, name)| name.unraw().to_string());
    let has_macros = item.attrs.iter().any(|it| it.path().is_ident("macro_use"));
    let path = vec![item.ident.unraw().to_string()];
    (renamed.chain(has_macros.then(|| MACRO_USE.to_owned())))
        .map(|name| Import {
            name,
            path: path.clone(),
        })
        .collect()
}

fn add(tree: &UseTree, mut path: Vec<String>, found: &mut Vec<Import>) {
    let (last, name) = match tree {
        UseTree::Path(it) => {
            path.push(it.ident.unraw().to_string());
            return add(&it.tree, path, found);
        }
        UseTree::Group(it) => return it.items.iter().for_each(|it| add(it, path.clone(), found)),
        UseTree::Name(it) => (Some(&it.ident), None),
        UseTree::Rename(it) => (Some(&it.ident), Some(it.rename.unraw().to_string())),
        UseTree::Glob(_) => (None, Some(GLOB.to_owned())),
    };
    path.extend(
        last.filter(|it| *it != "self")
            .map(|it| it.unraw().to_string()),
    );
    let name = name.or(path.last().cloned()).unwrap_or_default();
    found.push(Import { name, path });
}

//! The names that `use` and `extern crate` bring in, one by one.

use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::{Item, ItemExternCrate, ItemUse, UseTree};

use super::tokens::is_punct;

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

fn of_crate(item: &ItemExternCrate) -> Vec<Import> {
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

/// The imports within an item, those in the bodies of functions too.
pub fn within(item: &Item) -> Vec<Import> {
    let mut found = Imports(Vec::new());
    found.visit_item(item);
    found.0
}

struct Imports(Vec<Import>);

impl Visit<'_> for Imports {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.0.extend(of(item));
    }

    fn visit_item_extern_crate(&mut self, item: &ItemExternCrate) {
        self.0.extend(of_crate(item));
    }

    // Such as those that `cfg_if!` chooses from.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let mut pending = vec![call.tokens.clone()];
        while let Some(tokens) = pending.pop() {
            let tokens = Vec::from_iter(tokens);
            for (at, token) in tokens.iter().enumerate() {
                match token {
                    TokenTree::Group(group) => pending.push(group.stream()),
                    TokenTree::Ident(word) if word == "use" => {
                        let rest = tokens[at..].split_inclusive(|it| is_punct(it, ';'));
                        let item = syn::parse2(rest.take(1).flatten().cloned().collect());
                        self.0.extend(item.iter().flat_map(of));
                    }
                    _ => {}
                }
            }
        }
    }
}

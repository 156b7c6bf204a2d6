//! Removes the items that one function does not need. Items are matched by their names alone.

use std::collections::BTreeSet;

use syn::{File, ImplItem, Item};

use crate::case::{is_named, words};

pub fn prune(file: &mut File, function: &str) {
    file.attrs.clear();
    let mut needed = BTreeSet::from([function.to_owned()]);
    loop {
        let kept: Vec<Item> = (file.items.iter())
            .filter_map(|it| part(it, &needed))
            .collect();
        let known = needed.len();
        needed.extend(kept.iter().flat_map(words));
        if needed.len() == known {
            file.items = kept;
            return;
        }
    }
}

/// As much of the item as the `needed` words call for.
fn part(item: &Item, needed: &BTreeSet<String>) -> Option<Item> {
    let has = |name: &syn::Ident| needed.contains(&name.to_string());
    let mentions = |words: BTreeSet<String>| {
        let is_name = |it: &String| it.contains(char::is_alphabetic) && it != "self";
        words.intersection(needed).any(is_name)
    };
    let is_needed = match item {
        Item::Fn(it) => {
            let mut roles = it
                .attrs
                .iter()
                .filter(|it| is_named(it, &["checks", "defines"]));
            let obligation =
                |role: &syn::Attribute| Some(words(&role.meta.require_list().ok()?.tokens));
            has(&it.sig.ident) || roles.any(|it| obligation(it).is_some_and(mentions))
        }
        Item::Impl(it) if it.trait_.is_none() => {
            let mut block = it.clone();
            (block.items)
                .retain(|it| !matches!(it, ImplItem::Fn(method) if !has(&method.sig.ident)));
            return (!block.items.is_empty()).then_some(Item::Impl(block));
        }
        Item::Impl(it) => mentions(words(&it.self_ty)),
        Item::Struct(it) => has(&it.ident),
        Item::Enum(it) => has(&it.ident) || it.variants.iter().any(|it| has(&it.ident)),
        Item::Const(it) => has(&it.ident),
        Item::Static(it) => has(&it.ident),
        Item::Trait(it) => {
            has(&it.ident)
                || it
                    .items
                    .iter()
                    .any(|it| matches!(it, syn::TraitItem::Fn(it) if has(&it.sig.ident)))
        }
        Item::Use(it) => mentions(words(&it.tree)) || words(&it.tree).contains("*"),
        _ => true,
    };
    is_needed.then(|| item.clone())
}

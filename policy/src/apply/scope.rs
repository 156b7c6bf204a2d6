//! The names that the items of one module declare.

use std::collections::HashMap;

use syn::ext::IdentExt;
use syn::{Ident, Item, UseTree};

use super::pattern::{TypeName, name_of_type};

#[derive(Default)]
pub struct Scope {
    /// Each with what it is another name for, unless that depends on `cfg`.
    names: HashMap<String, Option<TypeName>>,
    /// Whether a `*` or a macro may declare more.
    pub is_open: bool,
}

impl Scope {
    pub fn of(items: &[Item]) -> Self {
        let mut scope = Self::default();
        for item in items {
            match item {
                Item::Const(syn::ItemConst { ident, .. })
                | Item::Enum(syn::ItemEnum { ident, .. })
                | Item::Macro(syn::ItemMacro {
                    ident: Some(ident), ..
                })
                | Item::Mod(syn::ItemMod { ident, .. })
                | Item::Static(syn::ItemStatic { ident, .. })
                | Item::Struct(syn::ItemStruct { ident, .. })
                | Item::Trait(syn::ItemTrait { ident, .. })
                | Item::Union(syn::ItemUnion { ident, .. }) => scope.declare(ident, None),
                Item::Fn(it) => scope.declare(&it.sig.ident, None),
                Item::ExternCrate(it) => {
                    scope.declare(it.rename.as_ref().map_or(&it.ident, |it| &it.1), None)
                }
                Item::Type(it) => scope.declare(&it.ident, Some(name_of_type(&it.ty))),
                Item::Use(it) => scope.import(&it.tree, None),
                Item::Impl(_) => {}
                _ => scope.is_open = true,
            }
        }
        scope
    }

    fn declare(&mut self, name: &Ident, original: Option<TypeName>) {
        let known = self.names.entry(name.unraw().to_string());
        known
            .or_insert(original.clone())
            .take_if(|it| Some(&*it) != original.as_ref());
    }

    fn import(&mut self, tree: &UseTree, parent: Option<&Ident>) {
        match tree {
            UseTree::Path(it) => self.import(&it.tree, Some(&it.ident)),
            UseTree::Name(it) => self.declare(
                parent.filter(|_| it.ident == "self").unwrap_or(&it.ident),
                None,
            ),
            UseTree::Rename(it) => {
                let text = parent
                    .filter(|_| it.ident == "self")
                    .unwrap_or(&it.ident)
                    .unraw()
                    .to_string();
                self.declare(
                    &it.rename,
                    Some(TypeName {
                        text,
                        is_local: false,
                    }),
                );
            }
            UseTree::Glob(_) => self.is_open = true,
            UseTree::Group(it) => it.items.iter().for_each(|it| self.import(it, parent)),
        }
    }

    pub fn declares(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    /// Looks through this module's `type` and `use .. as`, as the IR looks through all.
    pub fn original(&self, name: TypeName) -> String {
        let next = |name: &TypeName| {
            self.names
                .get(&name.text)
                .filter(|_| name.is_local)?
                .clone()
        };
        let chain = std::iter::successors(Some(name), next).take(self.names.len() + 1);
        chain.last().map(|it| it.text).unwrap_or_default()
    }
}

//! Items, from `-Zunpretty=hir-tree`: types, traits, impls and generics.

mod generics;
mod items;
mod outline;
mod types;

use rustc_hash::FxHashMap;

pub(crate) use outline::{Outline, Shape, drop_std_defaults};
pub(crate) use types::Lowering;

use crate::Error;
use crate::compiler::{Compiler, each_line};
use crate::text::{Definition, Node, plain};

/// Prints the crate's items, without their bodies.
pub(crate) fn print(compiler: &Compiler) -> Result<String, Error> {
    let mut command = compiler.printing();
    command.arg("-Zunpretty=hir-tree");
    let mut kept = String::new();
    let mut is_wanted = true;
    each_line(command, |line| {
        // An owner's fields are indented once, and only `node` is needed.
        if !line.starts_with("     ") {
            is_wanted = !line.starts_with(' ') || line.starts_with("    node: ") || {
                is_wanted && line.starts_with("    }")
            };
        }
        let text = line.trim_ascii_start();
        if is_wanted && !text.starts_with("hir_id: ") {
            kept.push_str(text);
        }
    })?;
    Ok(kept)
}

/// An item, or a member of a trait or impl.
#[derive(Debug)]
pub(crate) struct Item<'a> {
    pub definition: Definition,
    /// Such as `Fn`, `Struct` or `Impl`, with the parts that belong to that kind.
    pub kind: &'a Node<'a>,
    pub node: &'a Node<'a>,
    /// The number of the trait or impl that it is a member of.
    pub parent: Option<u32>,
}

/// All items of a crate.
#[derive(Debug, Default)]
pub(crate) struct Items<'a> {
    pub crate_id: String,
    pub all: Vec<Item<'a>>,
    positions: FxHashMap<u32, usize>,
}

impl<'a> Item<'a> {
    /// Whether it is a struct, enum, union or trait.
    pub fn is_type(&self) -> bool {
        matches!(self.kind.head, "Struct" | "Enum" | "Union" | "Trait")
    }

    /// Its parameters and `where` clauses.
    pub fn generics(&self) -> &'a Node<'a> {
        let holders = [self.node, self.kind, self.kind.child("Impl")];
        let found = holders.map(|holder| holder.child("Generics"));
        let first = found.into_iter().find(|node| !node.is_missing());
        first.unwrap_or(found[0])
    }

    /// A function's header, inputs and span.
    pub fn signature(&self) -> &'a Node<'a> {
        self.kind.child("FnSig")
    }

    /// The path of the trait that an impl implements.
    pub fn implemented(&self) -> Option<&'a Node<'a>> {
        let header = self.kind.child("Impl").field("of_trait").some()?;
        let reference = match header.head {
            "TraitRef" => header,
            _ => header.field("trait_ref"),
        };
        Some(reference.field("path"))
    }

    /// The type that an impl is for.
    pub fn self_type(&self) -> &'a Node<'a> {
        self.kind.child("Impl").field("self_ty")
    }

    /// The numbers of the members of a trait or impl.
    fn member_numbers(&self) -> Vec<u32> {
        let list = match self.kind.head {
            "Impl" => Some(self.kind.at(0).field("items")),
            "Trait" => self.kind.children.last(),
            _ => None,
        };
        let members = list.into_iter().flat_map(|list| &list.children);
        members
            .filter_map(|member| Definition::find(member.text)?.local)
            .collect()
    }
}

impl<'a> Items<'a> {
    /// The items in the tree of what [`print`] gave.
    pub fn new(root: &'a Node<'a>) -> Self {
        let mut items = Self::default();
        for owner in &root.children {
            let Some(definition) = Definition::find(owner.head) else {
                continue;
            };
            let Some(number) = definition.local else {
                continue;
            };
            definition.crate_id().clone_into(&mut items.crate_id);
            let node = owner.field("node").field("node").at(0);
            items.positions.insert(number, items.all.len());
            items.all.push(Item {
                definition,
                kind: node.field("kind"),
                node,
                parent: None,
            });
        }
        for position in 0..items.all.len() {
            let parent = items.all[position].definition.local;
            for member in items.all[position].member_numbers() {
                if let Some(&member) = items.positions.get(&member) {
                    items.all[member].parent = parent;
                }
            }
        }
        items
    }

    /// The item with this number.
    pub fn get(&self, number: Option<u32>) -> Option<&Item<'a>> {
        self.all.get(*self.positions.get(&number?)?)
    }

    /// The members of a trait or impl.
    pub fn members(&self, item: &Item<'a>) -> impl Iterator<Item = &Item<'a>> {
        let numbers = item.member_numbers().into_iter();
        numbers.filter_map(|number| self.get(Some(number)))
    }

    /// The path of each `extern crate` item, and the crate that it names.
    pub fn extern_crates(&self) -> Vec<(Vec<String>, String)> {
        let declarations = self.all.iter().filter(|it| it.kind.head == "ExternCrate");
        declarations
            .map(|item| {
                let path = item.definition.shown_segments();
                let original = item.kind.at(0).some().map(|it| it.text.trim_matches('"'));
                let target = plain(original.unwrap_or(item.definition.name()));
                (
                    path.into_iter().map(str::to_owned).collect(),
                    target.to_owned(),
                )
            })
            .collect()
    }
}

//! Items, from `-Zunpretty=hir-tree`: types, traits, impls and generics.

mod generics;
mod items;
mod outline;
mod types;

use rustc_hash::FxHashMap;

pub(crate) use outline::{Outline, Shape, drop_std_defaults};
pub(crate) use types::Lowering;

use crate::text::{Definition, Node, plain};

/// Takes the printout line by line, and keeps the items without their bodies.
#[derive(Debug, Default)]
pub(crate) struct Collector {
    pub text: String,
    /// Whether the owners are nested in one value for the whole crate, as older compilers have it.
    is_nested: bool,
    is_beside_owner: bool,
    is_skipping: bool,
}

/// The indentation of an owner that is nested in the crate.
const NESTED: &str = "                ";

impl Collector {
    pub fn push(&mut self, line: &str) {
        self.is_nested |= self.text.is_empty() && line.starts_with("Crate {");
        if !self.is_nested {
            self.push_owner(line);
        } else if let Some(line) = line.strip_prefix(NESTED) {
            if line.starts_with(char::is_alphabetic) {
                self.is_beside_owner = !line.starts_with("nodes: ");
            }
            if !self.is_beside_owner {
                self.push_owner(line);
            }
        }
    }

    fn push_owner(&mut self, line: &str) {
        // An owner's fields are indented once, and only `node` is needed.
        if !line.starts_with("     ") && !line.starts_with("    }") {
            self.is_skipping = line.starts_with(' ') && !line.starts_with("    node: ");
        }
        if !self.is_skipping {
            let text = line.trim_ascii_start();
            if !text.starts_with("hir_id: ") {
                self.text.push_str(text);
            }
        }
    }
}

/// The definition and the node of each item in the tree of what a [`Collector`] kept.
pub(crate) fn owners<'a>(root: &'a Node<'a>) -> impl Iterator<Item = (Definition, &'a Node<'a>)> {
    root.children.iter().filter_map(|owner| {
        let node = owner.field("node").field("node").at(0);
        let named = [owner.head, node.field("owner_id").text];
        Some((named.into_iter().find_map(Definition::find)?, node))
    })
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

    /// Whether it is a function or constant that is more than declared.
    pub fn has_body(&self) -> bool {
        // The length of an array type is a body too.
        let is_type = |part: &Node<'_>| matches!(part.head, "FnSig" | "Ty" | "Generics");
        let mut parts = self.kind.children.iter().filter(|it| !is_type(it));
        matches!(self.kind.head, "Fn" | "Const") && parts.any(|it| it.text.contains("BodyId"))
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
    /// The items in the tree of what a [`Collector`] kept.
    pub fn new(root: &'a Node<'a>) -> Self {
        let mut items = Self::default();
        for (definition, node) in owners(root) {
            let Some(number) = definition.local else {
                continue;
            };
            definition.crate_id().clone_into(&mut items.crate_id);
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

//! Where each item of a crate is written, and what it names, whether or not its body can be read.
//!
//! Only sign-offs need this, so it has a file of its own that other runs never open.

mod inventory;
pub(crate) mod paths;

use std::path::{Path, PathBuf};
use std::{fs, io};

use orhalt_ir::Span;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use inventory::{Inputs, Inventory, Library};

use crate::compiler::{Compiler, options};
use crate::hir::{Item, Items};
use crate::inherit::{SIBLING, UNCHECKED};
use crate::names::{Names, RUNTIME};
use crate::printouts::Printouts;
use crate::sources::Sources;
use crate::text::{self, Definition, Node};
use crate::unit;

/// The items of one crate.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    /// The file that the compiler was given.
    pub root: String,
    pub edition: String,
    /// Each setting that `cfg` finds true, such as `unix` or `feature="std"`.
    pub settings: Vec<String>,
    /// Each module with a file of its own: its path within the crate, and that file.
    pub modules: Vec<(Vec<String>, String)>,
    pub owners: Vec<Owner>,
}

/// An item, or a member of a trait or impl, with its closures.
#[derive(Debug, Serialize, Deserialize)]
pub struct Owner {
    /// As an [`orhalt_ir::Name`] has it. Items of different namespaces can share one.
    pub path: String,
    /// Its own name, without what our macros add to that of a method.
    pub name: String,
    pub kind: OwnerKind,
    /// All of it but its attributes. What a macro wrote may be placed within that macro.
    pub span: Option<Span>,
    /// The position of the trait or impl that it is a member of.
    pub parent: Option<usize>,
    /// The trait of an impl.
    pub implements: Option<Target>,
    /// The items that an impl's type names, then those that its trait's arguments name.
    pub subjects: [Vec<Target>; 2],
    pub mentions: Vec<Mention>,
}

/// The kinds of item that are reached in different ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OwnerKind {
    Function,
    Constant,
    /// A struct, enum or union.
    Type,
    Alias,
    Trait,
    Impl,
    Macro,
    Assembly,
    Other,
}

/// What a name means.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    /// An item of std, by its public path.
    Std(String),
    /// Any other, by a path like [`Owner::path`].
    Item(String),
}

/// A use of a name.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mention {
    /// The segments of the path, or the name of the method.
    pub written: Vec<String>,
    pub target: Target,
    pub span: Option<Span>,
    /// Whether a macro or the compiler wrote it.
    pub is_expanded: bool,
    /// Whether it is within a `dyn` type.
    pub is_dynamic: bool,
}

fn beside(library: &Path) -> PathBuf {
    library.with_extension("orhalt-survey")
}

fn target(definition: &Definition, names: &Names) -> Target {
    match names.is_std(definition) {
        true => Target::Std(names.of(definition).to_string()),
        false => Target::Item(definition.path.clone()),
    }
}

fn resolution(path: &Node<'_>, names: &Names) -> Option<Target> {
    Definition::find(path.field("res").text).map(|it| target(&it, names))
}

/// Nothing, if the type is a projection: that can be had without the types that it names.
fn named_in(node: &Node<'_>, names: &Names) -> Vec<Target> {
    let (mut found, mut is_projected) = (Vec::new(), false);
    node.walk(&mut |node| match node.head {
        "Path" => found.extend(resolution(node, names)),
        "TypeRelative" => is_projected = true,
        "Resolved" => is_projected |= node.at(0).some().is_some(),
        _ => {}
    });
    found.retain(|_| !is_projected);
    found
}

impl Owner {
    fn new(item: &Item<'_>, names: &Names) -> Self {
        let mut owner = Self {
            path: item.definition.path.clone(),
            name: (item.definition.name().replace(UNCHECKED, "")).replace(SIBLING, ""),
            kind: match item.kind.head {
                "Fn" => OwnerKind::Function,
                "Const" => OwnerKind::Constant,
                "Struct" | "Enum" | "Union" => OwnerKind::Type,
                "TyAlias" => OwnerKind::Alias,
                "Trait" => OwnerKind::Trait,
                "Impl" => OwnerKind::Impl,
                "Macro" => OwnerKind::Macro,
                "GlobalAsm" => OwnerKind::Assembly,
                _ => OwnerKind::Other,
            },
            span: text::span(item.node.field("span").text),
            parent: None,
            implements: None,
            subjects: Default::default(),
            mentions: Vec::new(),
        };
        if let Some(path) = item.implemented() {
            owner.implements = resolution(path, names);
            owner.subjects =
                [item.self_type(), path.field("segments")].map(|it| named_in(it, names));
        }
        owner
    }
}

impl Survey {
    pub(crate) fn new(
        printouts: &Printouts,
        items: &Items<'_>,
        names: &Names,
        sources: &Sources,
    ) -> Self {
        let mut survey = Self {
            settings: printouts.settings.cfg.clone(),
            ..Self::default()
        };
        let (mut positions, mut parents) = (FxHashMap::default(), Vec::new());
        for item in &items.all {
            match item.kind.head {
                "Mod" => survey.add_module(item),
                // The first of these is the crate itself.
                "" | "Use" | "ExternCrate" | "ForeignMod" => {}
                _ => {
                    positions.insert(item.definition.local, survey.owners.len());
                    parents.push(item.parent);
                    survey.owners.push(Owner::new(item, names));
                }
            }
        }
        for (owner, parent) in survey.owners.iter_mut().zip(parents) {
            owner.parent = positions.get(&parent).copied();
        }

        let mut add = |owner, to: &Definition, written: &[String], span: &Option<Span>, how| {
            // What std's own macros name differs from one compiler to the next.
            let is_written = span.as_ref().is_some_and(|it| sources.is_own(it));
            let is_runtime = to.local.is_none() && to.crate_name() == RUNTIME;
            if let Some(&at) = positions.get(&owner)
                && !is_runtime
                && (is_written || !names.is_std(to))
            {
                let (is_expanded, is_dynamic) = how;
                survey.owners[at].mentions.push(Mention {
                    written: written.to_vec(),
                    target: target(to, names),
                    span: span.clone(),
                    is_expanded,
                    is_dynamic,
                });
            }
        };
        for path in &printouts.paths {
            if let Some(to) = &path.target {
                let how = (path.is_expanded, path.is_dynamic);
                add(path.owner, to, &path.segments, &path.span, how);
            }
        }
        // Methods and associated items are resolved only with types. Of std's, those of traits are
        // enough: its impls have no lasting names, and that one is meant shows in that no trait is.
        for body in &printouts.bodies {
            for it in &body.uses {
                let holder = it
                    .definition
                    .parent()
                    .rsplit("::")
                    .next()
                    .unwrap_or_default();
                if !names.is_std(&it.definition) || holder.starts_with(char::is_uppercase) {
                    let written = [it.definition.name().to_owned()];
                    add(
                        body.owner,
                        &it.definition,
                        &written,
                        &it.span,
                        (false, false),
                    );
                }
            }
        }
        survey
    }

    fn add_module(&mut self, item: &Item<'_>) {
        let content = item.kind.child("Mod").field("spans").field("inner_span");
        let [inner, outer] = [content, item.node.field("span")].map(|it| text::span(it.text));
        if let Some(inner) = inner.filter(|it| outer.is_none_or(|outer| outer.file != it.file)) {
            let path = item.definition.shown_segments().into_iter();
            (self.modules).push((path.map(str::to_owned).collect(), inner.file.to_string()));
        }
    }

    pub(crate) fn store(&mut self, compiler: &Compiler, library: &Path) -> io::Result<()> {
        for (option, value) in options(&compiler.arguments) {
            match value {
                Some(edition) if option == "--edition" => self.edition = edition.to_owned(),
                None if !option.starts_with('-') && Path::new(option).is_file() => {
                    self.root = option.to_owned();
                }
                _ => {}
            }
        }
        let bytes = postcard::to_stdvec(self).map_err(io::Error::other)?;
        unit::replace(&beside(library), &bytes)
    }

    fn load(library: &Path) -> Option<Self> {
        postcard::from_bytes(&fs::read(beside(library)).ok()?).ok()
    }
}

//! Types and paths as MIR and THIR print them, and what they mean.
//!
//! A printed path is a hint, since different items can print alike. It is matched against the items
//! that it could stand for, and unless exactly one is left the result is unknown.

mod aliases;
mod paths;
mod types;
mod values;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use orhalt_ir::Type;
use rustc_hash::FxHashMap;

use values::Form;

use crate::hir::Outline;
use crate::names::Names;
use crate::thir::{Facts, Use};

/// The printout that a type comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Rust syntax: `&T`, `[u8; 3]`.
    Mir,
    /// The compiler's own: `&'{erased} T/#0`, `[u8; 3_usize]`.
    Thir,
}

/// Reads the text of one item's bodies: its own, and those of its closures and inline constants.
pub(crate) struct Reader<'a> {
    pub names: &'a Names,
    pub outline: &'a Outline,
    pub pointer_bits: u16,
    parameters: &'a [Arc<str>],
    bodies: &'a [&'a Facts],
    /// What the bodies mention, by its last segment.
    uses: FxHashMap<&'a str, Vec<&'a Use>>,
    /// What MIR has shown about each function, by its definition.
    forms: RefCell<FxHashMap<&'a str, Form>>,
    /// How many types are being read, one inside the other.
    depth: Cell<u32>,
    /// Whether an `impl Trait` result is read as a placeholder, named by its definition.
    is_declaring: Cell<bool>,
    /// What MIR means by an `impl Trait` that is no parameter, once that is needed.
    sole_opaque_type: RefCell<Option<Type>>,
}

impl<'a> Reader<'a> {
    pub fn new(
        names: &'a Names,
        outline: &'a Outline,
        pointer_bits: u16,
        parameters: &'a [Arc<str>],
        bodies: &'a [&'a Facts],
    ) -> Self {
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for mention in bodies.iter().flat_map(|body| &body.uses) {
            let namesakes = uses.entry(mention.definition.name()).or_default();
            namesakes.push(mention);
        }
        Self {
            names,
            outline,
            pointer_bits,
            parameters,
            bodies,
            uses,
            forms: RefCell::default(),
            depth: Cell::new(0),
            is_declaring: Cell::new(false),
            sole_opaque_type: RefCell::default(),
        }
    }

    /// Each of the item's parameters, as a type.
    pub fn identity(&self) -> Vec<Type> {
        let numbered = (0..).zip(self.parameters);
        numbered
            .map(|(position, name)| Type::Parameter(position, name.clone()))
            .collect()
    }

    /// The parameter of this name; unknown if several share it, as `impl Trait` parameters can.
    fn parameter(&self, name: &str) -> Option<Type> {
        let mut matching = (0..).zip(self.parameters).filter(|(_, it)| ***it == *name);
        let (position, name) = matching.next()?;
        Some(match matching.next() {
            None => Type::Parameter(position, name.clone()),
            Some(_) => Type::Unknown(name.clone()),
        })
    }
}

/// The items, each once.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// The item, if there is exactly one.
fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

//! Gives each item its one [`Name`], whether it is met as a definition or as a printed path.

mod foreign;
mod std_paths;

use orhalt_ir::Name;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use foreign::{Foreign, Probe, library_name};

use crate::text::{Definition, plain};

/// The name of the runtime's package and crate.
pub(crate) const RUNTIME: &str = "orhalt";

/// The names of everything that one crate mentions.
#[derive(Debug)]
pub(crate) struct Names {
    /// The crate that is being read.
    pub crate_id: String,
    pub is_models: bool,
    pub foreign: Foreign,
    /// Its own types and traits, by their last segment.
    local_types: FxHashMap<String, Vec<Definition>>,
    /// The names that several of its items would have, as in `mod f` beside `fn f`.
    contested: FxHashSet<String>,
}

impl Names {
    /// `items` has every item and body of the crate, and whether it is a type or trait.
    pub fn new<'a>(
        crate_id: String,
        is_models: bool,
        foreign: Foreign,
        items: impl Iterator<Item = (&'a Definition, bool)>,
    ) -> Self {
        let mut names = Self {
            crate_id,
            is_models,
            foreign,
            local_types: FxHashMap::default(),
            contested: FxHashSet::default(),
        };
        let mut holders = FxHashMap::default();
        for (item, is_type) in items {
            if is_type {
                let namesakes = names.local_types.entry(item.name().to_owned());
                namesakes.or_default().push(item.clone());
            }
            let name = names.usual(item);
            if *holders.entry(name.clone()).or_insert(item.local) != item.local {
                names.contested.insert(name);
            }
        }
        names
    }

    /// Whether the item belongs to the real `core`, `alloc` or `std`.
    pub fn is_std(&self, item: &Definition) -> bool {
        let mut crates = self.foreign.std_crates.iter();
        crates.any(|id| id == item.crate_id())
    }

    fn usual(&self, item: &Definition) -> String {
        let segments: Vec<_> = item.segments().collect();
        let is_named = !item.path.contains('#') || !item.path.replace("r#", "").contains('#');
        if self.is_std(item) || (self.is_models && item.local.is_some() && is_named) {
            let segments: Vec<_> = segments
                .iter()
                .map(|segment| segment.strip_prefix("r#").unwrap_or(segment))
                .collect();
            return std_paths::public_path(&segments);
        }
        if item.local.is_some() || item.crate_name() != RUNTIME || !is_named {
            return item.path.clone();
        }
        let public = match &segments[..] {
            ["__private", "analysis", "invariant"] => &segments[2..],
            ["spec" | "__private", ..] | [] => &segments[..],
            [.., _] => &segments[segments.len() - 1..],
        };
        format!("{RUNTIME}::{}", public.join("::"))
    }

    /// The name of anything but an inherent item of std, whose definition does not show its type.
    pub fn of(&self, item: &Definition) -> Name {
        let name = self.usual(item);
        match item.local {
            Some(number) if self.contested.contains(&name) => {
                Name::new(format!("{}#item{number}", item.path))
            }
            _ => Name::new(name),
        }
    }

    /// Whether another item of the crate has the same path.
    pub fn is_contested(&self, item: &Definition) -> bool {
        self.contested.contains(&self.usual(item))
    }

    /// The name of the trait that declares this item.
    pub fn of_parent(&self, item: &Definition) -> Name {
        let parent = Definition {
            local: item.local,
            path: item.parent().to_owned(),
        };
        let mut same = self.local_types(parent.name()).iter();
        match (same.find(|it| it.path == parent.path), item.local) {
            (Some(local), Some(_)) => self.of(local),
            _ => self.of(&parent),
        }
    }

    /// The crate's own types and traits of this name.
    pub fn local_types(&self, name: &str) -> &[Definition] {
        self.local_types.get(plain(name)).map_or(&[], Vec::as_slice)
    }
}

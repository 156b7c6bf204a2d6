//! What one item adds to a sign-off that reaches it. Many rows reach the same items, so it is kept.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use orhalt_frontend::{Mention, OwnerKind, Target};

use super::atlas::{Atlas, Item, crate_name, lasting, start};
use super::cover::{Cover, Kind, hash_all};
use super::expansion::Expansion;

#[derive(Default)]
pub struct Description {
    pub cover: Cover,
    /// Every identifier in its source and in its macros.
    pub words: BTreeSet<String>,
}

pub struct Describer<'a> {
    pub atlas: Atlas<'a>,
    /// Each file of each crate that was read.
    files: BTreeSet<PathBuf>,
    items: RefCell<HashMap<usize, Rc<Description>>>,
    expansions: RefCell<HashMap<usize, Rc<Expansion>>>,
    dependencies: RefCell<HashMap<String, String>>,
}

impl<'a> Describer<'a> {
    pub fn new(atlas: Atlas<'a>) -> Self {
        let files = atlas.units.iter().flat_map(|it| it.inputs.files.clone());
        Self {
            files: files.collect(),
            atlas,
            items: RefCell::default(),
            expansions: RefCell::default(),
            dependencies: RefCell::default(),
        }
    }

    pub fn item(&self, at: usize) -> anyhow::Result<Rc<Description>> {
        if let Some(known) = self.items.borrow().get(&at) {
            return Ok(known.clone());
        }
        let description = Rc::new(self.describe(at)?);
        self.items.borrow_mut().insert(at, description.clone());
        Ok(description)
    }

    fn expansion(&self, unit: usize, piece: usize) -> anyhow::Result<Rc<Expansion>> {
        if let Some(known) = self.expansions.borrow().get(&piece) {
            return Ok(known.clone());
        }
        let expansion = Rc::new(Expansion::of(&self.atlas, unit, piece)?);
        self.expansions
            .borrow_mut()
            .insert(piece, expansion.clone());
        Ok(expansion)
    }

    fn describe(&self, at: usize) -> anyhow::Result<Description> {
        let (atlas, item) = (&self.atlas, &self.atlas.items[at]);
        let mut found = Description::default();
        // Each member has the header in its own hash, and it does not matter which block holds it.
        if item.owner.kind == OwnerKind::Impl && item.owner.implements.is_none() {
            return Ok(found);
        }
        for &piece in &item.pieces {
            let expansion = self.expansion(item.unit, piece)?;
            found.cover.extend(&expansion.cover);
            found.words.extend(expansion.words.iter().cloned());
            for stem in &expansion.libraries {
                self.add_library(&mut found.cover, stem)?;
            }
        }
        let (kind, name) = self.name(item);
        if item.pieces.is_empty() {
            let sources = atlas.sources(&atlas.units[item.unit].inputs.files)?;
            found.cover.add(kind, &name, hash_all(sources));
        }
        let header = item.owner.parent.map(|it| &atlas.items[it].owner.mentions);
        for mention in (item.owner.mentions.iter()).chain(header.into_iter().flatten()) {
            if let Target::Item(path) = &mention.target
                && atlas.enclosing(path).is_empty()
            {
                self.add_crate(&mut found.cover, item.unit, path)?;
            }
            // What a derive names follows from the type, and differs between compilers.
            if !atlas.is_derived(at)
                && self.is_written(item, mention, &found.words)
                && let Some(meaning) = self
                    .spelled_out(item, mention)
                    .or_else(|| self.meaning(at, &mention.target))
            {
                let fact = format!("{} is {meaning}", mention.written.join("::"));
                found.cover.add_meaning(kind, &name, fact);
            }
        }
        let unit = &atlas.units[item.unit];
        if item.is_extern() {
            for file in atlas.native(&atlas.loaded.inventory.libraries[unit.stem].directory)? {
                found.cover.add(Kind::Native, &unit.content.package, file);
            }
        }
        atlas.add_build(&mut found.cover, unit);
        Ok(found)
    }

    /// How a sign-off lists the item.
    pub fn name(&self, item: &Item<'_>) -> (Kind, String) {
        let pieces = item.pieces.iter().map(|it| &self.atlas.pieces[*it]);
        let first = pieces.map(|it| (it.kind, it.path())).min();
        first.unwrap_or_else(|| (Kind::Invocation, lasting(&item.owner.path)))
    }

    /// False for the names that the compiler adds, as for `?`, or that std's macros do. Those vary
    /// with its version.
    fn is_written(&self, item: &Item<'_>, mention: &Mention, words: &BTreeSet<String>) -> bool {
        let Some(span) = &mention.span else {
            return false;
        };
        if let Target::Item(_) = mention.target {
            return self.files.contains(Path::new(&*span.file));
        }
        let is_in_macro = || {
            let mut around = self.atlas.around(item.unit, span).into_iter();
            around.all(|it| self.atlas.pieces[it].reading.words.contains("macro_rules"))
        };
        let mut segments = mention
            .written
            .iter()
            .filter(|it| !it.starts_with(['{', '$']));
        segments.all(|it| words.contains(it)) && (!mention.is_expanded || is_in_macro())
    }

    /// The path into std as the source spells it out. Unlike the place where std defines the item,
    /// that lasts through upgrades. `None` if it may go through a glob, a `cfg` or a re-export.
    fn spelled_out(&self, item: &Item<'_>, mention: &Mention) -> Option<String> {
        let (Target::Std(defined), [piece]) = (&mention.target, &item.pieces[..]) else {
            return None;
        };
        let (unit, at) = (&self.atlas.units[item.unit], start(mention.span.as_ref()?));
        let mut path = Vec::from_iter(mention.written.iter().filter(|it| !it.starts_with('{')));
        let mut imports = unit.imports.iter().filter(|it| {
            path.first() == Some(&&it.import.name)
                && it.module == self.atlas.pieces[*piece].module
                && it.scope.is_none_or(|(from, to)| from <= at && at < to)
        });
        match (imports.next(), imports.next()) {
            (None, _) => {}
            (Some(only), None) if only.condition.1.is_empty() => {
                path.splice(..1, only.import.path.iter().filter(|it| !it.is_empty()));
            }
            _ => return None,
        }
        let (root, rest) = path.split_first()?;
        let mut modules = unit.files.iter().flat_map(|it| &it.modules);
        let is_std = ["alloc", "core", "std"].contains(&root.as_str())
            && !modules.any(|it| it.1 == **root)
            && defined.rsplit("::").next() == rest.last().map(|it| it.as_str());
        is_std.then(|| {
            rest.iter()
                .fold("std".to_owned(), |path, it| path + "::" + it)
        })
    }

    /// A name for what an item mentions that lasts when things move. `None` within the item itself.
    fn meaning(&self, user: usize, target: &Target) -> Option<String> {
        let (Target::Std(path) | Target::Item(path)) = target;
        let Some(&at) = self.atlas.targets(target).first() else {
            // A variant's constructor has no name of its own.
            return Some(lasting(path).replace("::{constructor#}", ""));
        };
        let item = &self.atlas.items[at];
        let is_own = at == user || Some(at) == self.atlas.items[user].owner.parent;
        match item.owner.parent {
            _ if is_own => None,
            Some(_) => Some(format!("{} {}", self.name(item).1, item.owner.name)),
            None => Some(lasting(path)),
        }
    }

    /// Adds the crate of a path, as a whole.
    pub fn add_crate(&self, cover: &mut Cover, user: usize, path: &str) -> anyhow::Result<()> {
        for stem in &self.atlas.units[user].closure {
            if self.atlas.loaded.inventory.libraries[stem].name == crate_name(path) {
                self.add_library(cover, stem)?;
            }
        }
        Ok(())
    }

    fn add_library(&self, cover: &mut Cover, stem: &str) -> anyhow::Result<()> {
        let mut known = self.dependencies.borrow_mut();
        if !known.contains_key(stem) {
            known.insert(stem.to_owned(), self.atlas.dependency(stem)?);
        }
        let name = &self.atlas.loaded.inventory.libraries[stem].name;
        cover.add(Kind::Dependency, name, &known[stem]);
        Ok(())
    }
}

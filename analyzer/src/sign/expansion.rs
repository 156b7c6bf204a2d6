//! All the text that may go into an item: its own, its macros', and that of the files it includes.
//!
//! The compiler does not print which macro a name meant, so every macro that it may mean counts.

use std::collections::BTreeSet;

use orhalt_frontend::OwnerKind;
use proc_macro2::LineColumn;

use super::atlas::{Atlas, File};
use super::cover::{Cover, Kind, hash_all};
use super::source::{GLOB, Imported, MACRO_USE, Reading, is_std_macro};

/// What goes into one piece.
#[derive(Default)]
pub struct Expansion {
    pub cover: Cover,
    /// Every identifier in any of it.
    pub words: BTreeSet<String>,
    /// The stems of the crates outside the program, or procedural, whose macros it may use.
    pub libraries: BTreeSet<String>,
}

struct Search<'s> {
    atlas: &'s Atlas<'s>,
    /// The piece that is expanded, and its crate.
    origin: usize,
    unit: usize,
    found: Expansion,
    /// The crates in which names are looked up.
    units: BTreeSet<usize>,
    /// The segments of the paths of macros, and of the imports that those may go through.
    segments: BTreeSet<String>,
    /// The last segments among them.
    invoked: BTreeSet<String>,
    invokes_argument: bool,
    pieces: BTreeSet<usize>,
    included: BTreeSet<String>,
}

impl Expansion {
    pub fn of(atlas: &Atlas<'_>, unit: usize, origin: usize) -> anyhow::Result<Self> {
        let mut search = Search {
            atlas,
            origin,
            unit,
            found: Self::default(),
            units: BTreeSet::from([unit]),
            segments: BTreeSet::new(),
            invoked: BTreeSet::new(),
            invokes_argument: false,
            pieces: BTreeSet::new(),
            included: BTreeSet::new(),
        };
        search.add_piece(unit, origin)?;
        let mut before = None;
        while before.replace(search.size()) != Some(search.size()) {
            search.follow_imports();
            search.add_macros()?;
        }
        search.add_choices();
        Ok(search.found)
    }
}

impl Search<'_> {
    fn size(&self) -> usize {
        self.units.len() + self.segments.len() + self.invoked.len() + self.pieces.len()
    }

    /// Adds a piece, with its namesakes.
    fn add_piece(&mut self, unit: usize, at: usize) -> anyhow::Result<()> {
        let Atlas { pieces, units, .. } = self.atlas;
        let (kind, path) = (pieces[at].kind, pieces[at].path());
        for &at in &units[unit].namesakes[&(kind, path.clone())] {
            if self.pieces.insert(at) {
                self.found.cover.add(kind, &path, &pieces[at].hash);
                if let Some(contract) = &pieces[at].contract {
                    self.found.cover.add(Kind::Contract, &path, contract);
                }
                self.add_reading(&pieces[at].reading)?;
            }
        }
        Ok(())
    }

    fn add_reading(&mut self, reading: &Reading) -> anyhow::Result<()> {
        self.found.words.extend(reading.words.iter().cloned());
        self.segments
            .extend(reading.invoked.iter().flatten().cloned());
        (self.invoked).extend(reading.invoked.iter().filter_map(|it| it.last().cloned()));
        self.invokes_argument |= reading.invokes_argument;
        let unit = &self.atlas.units[self.unit];
        for code in self
            .atlas
            .add_inputs(&mut self.found.cover, unit, reading)?
        {
            if self.included.insert(code.hash) {
                self.add_reading(&code.reading)?;
            }
        }
        Ok(())
    }

    fn follow_imports(&mut self) {
        if self.invokes_argument {
            self.segments.extend(self.found.words.iter().cloned());
            self.invoked.extend(self.found.words.iter().cloned());
        }
        let needs_glob = self.invoked.iter().any(|it| !self.is_settled(it));
        for unit in self.units.clone() {
            let unit = &self.atlas.units[unit];
            for Imported { import, .. } in &unit.imports {
                let is_followed = match import.name.as_str() {
                    GLOB => needs_glob,
                    MACRO_USE => !self.invoked.is_empty(),
                    name => self.segments.contains(name),
                };
                if is_followed {
                    self.segments.extend(import.path.iter().cloned());
                }
                if self.invoked.contains(&import.name) {
                    self.invoked.extend(import.path.last().cloned());
                }
            }
            for (name, stem) in &unit.dependencies {
                let library = self.atlas.loaded.inventory.libraries.get(stem);
                let Some(library) = library.filter(|_| self.segments.contains(name)) else {
                    continue;
                };
                match self.atlas.unit_of(stem).filter(|_| !library.is_macro) {
                    Some(read) => self.units.insert(read),
                    None => self.found.libraries.insert(stem.clone()),
                };
            }
        }
    }

    /// Whether a macro is known not to come through a glob import.
    fn is_settled(&self, name: &str) -> bool {
        is_std_macro(name) || (self.definitions(name)).any(|(unit, _)| unit == self.unit)
    }

    /// The pieces that may define a macro, each after its crate.
    fn definitions(&self, name: &str) -> impl Iterator<Item = (usize, usize)> {
        let named = self
            .atlas
            .named(name)
            .iter()
            .map(|it| &self.atlas.items[*it]);
        named
            .filter(|it| it.owner.kind == OwnerKind::Macro && self.units.contains(&it.unit))
            .flat_map(|item| item.pieces.iter().map(|piece| (item.unit, *piece)))
            .filter(|(_, piece)| {
                // One that is defined within a function serves only that.
                let piece = &self.atlas.pieces[*piece];
                piece.kind != Kind::Function || piece.reading.words.contains("macro_export")
            })
    }

    fn add_macros(&mut self) -> anyhow::Result<()> {
        let all = self.invoked.iter().flat_map(|it| self.definitions(it));
        for (unit, piece) in Vec::from_iter(all) {
            self.add_piece(unit, piece)?;
        }
        Ok(())
    }

    /// Adds what decides among macros with one name: the imports, and the order of the source.
    fn add_choices(&mut self) {
        let origin = &self.atlas.pieces[self.origin];
        let mut choices = Vec::new();
        for name in &self.invoked {
            let definitions = BTreeSet::from_iter(self.definitions(name).map(|it| it.1));
            let units = self.units.iter().map(|it| &self.atlas.units[*it]);
            let libraries = self.found.libraries.len() * usize::from(!is_std_macro(name));
            let candidates = definitions.len() + libraries;
            for unit in units.clone() {
                for Imported {
                    import,
                    module,
                    condition,
                    ..
                } in &unit.imports
                {
                    let is_near = *module == origin.module;
                    let decides = match import.name.as_str() {
                        own if own == name => {
                            (candidates > 1 && (is_near || definitions.len() > 1))
                                || import.path.last() != Some(name)
                                || (is_near && !condition.1.is_empty())
                        }
                        MACRO_USE => true,
                        GLOB => is_near && candidates > 1,
                        other => {
                            (is_near && candidates > 1 || definitions.len() > 1)
                                && self.segments.contains(other)
                                && !self.invoked.contains(other)
                        }
                    };
                    if decides {
                        choices.push(format!(
                            "{module} {} {} {}",
                            import.name,
                            import.path.join("::"),
                            condition.0
                        ));
                        self.atlas
                            .add_settings(&mut self.found.cover, unit, &condition.1);
                    }
                }
            }
            if definitions.len() > 1 {
                let orders = (units.flat_map(|it| &it.files))
                    .filter_map(|file| self.order(file, &definitions));
                choices.extend(orders);
            }
        }
        for choice in choices {
            (self.found.cover).add_meaning(origin.kind, &origin.path(), choice);
        }
    }

    /// The sequence of the definitions, the modules and the expanded piece, if it can matter.
    fn order(&self, file: &File, definitions: &BTreeSet<usize>) -> Option<String> {
        let mut marks: Vec<(LineColumn, String)> = Vec::new();
        for at in definitions.range(file.pieces.clone()) {
            let piece = &self.atlas.pieces[*at];
            marks.push((piece.extent.0, piece.path() + &piece.hash));
        }
        if marks.is_empty() && !file.modules.iter().any(|it| it.2) {
            return None;
        }
        let origin = &self.atlas.pieces[self.origin];
        if file.pieces.contains(&self.origin) {
            marks.push((origin.extent.0, origin.path()));
        }
        // Of the other modules only those around the piece count.
        let is_around = |name: &str| origin.module.split("::").any(|it| it == name);
        let modules = file.modules.iter().filter(|it| it.2 || is_around(&it.1));
        marks.extend(modules.map(|(start, name, exports)| (*start, format!("{name} {exports}"))));
        marks.sort();
        let marks = marks.iter().map(|it| &it.1);
        Some(hash_all([&file.module].into_iter().chain(marks)))
    }
}

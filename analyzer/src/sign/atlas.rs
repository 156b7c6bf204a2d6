//! Joins what the compiler says of each item to the source that it was made from.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::ops::Range;

use anyhow::{Context, ensure};
use orhalt_frontend::{Inputs, Library, Loaded, Owner, OwnerKind, Survey, Target};
use orhalt_ir::{Crate, Function, Name, Span};
use proc_macro2::LineColumn;

use super::cover::Kind;
use super::source::{Imported, Piece, Source};

/// A crate that was read.
pub struct Unit<'a> {
    pub content: &'a Crate,
    pub stem: &'a str,
    /// Without its owners, which are [`Atlas::items`].
    pub survey: Survey,
    pub inputs: Inputs,
    /// The stem of each direct dependency, after the name that this crate has for it.
    pub dependencies: Vec<(String, String)>,
    /// The stems of this crate and of all that it depends on.
    pub closure: BTreeSet<String>,
    pub imports: Vec<Imported>,
    pub files: Vec<File>,
    pub items: Range<usize>,
    /// The pieces with each kind and path. They are under different `cfg`s, or `_`, or macro calls.
    pub namesakes: HashMap<(Kind, String), Vec<usize>>,
}

/// A file that holds a module.
pub struct File {
    pub name: String,
    pub module: String,
    pub pieces: Range<usize>,
    pub modules: Vec<(LineColumn, String, bool)>,
}

/// An item of the workspace. Its owner's `parent` is a position among all items.
pub struct Item<'a> {
    pub unit: usize,
    pub owner: Owner,
    /// What it may have been made from. Empty only if that is unknown.
    pub pieces: Vec<usize>,
    pub members: Vec<usize>,
    /// It and its closures, where they have contracts. For a struct, what holds its contract.
    pub functions: Vec<&'a Function>,
}

impl Unit<'_> {
    /// Tells it from the other crates, whose names may be the same.
    pub fn label(&self) -> String {
        self.survey.root.replace('\\', "/")
    }
}

impl Item<'_> {
    /// Whether it is declared in an `extern` block.
    pub fn is_extern(&self) -> bool {
        self.owner.path.contains("::{extern#")
    }
}

pub struct Atlas<'a> {
    pub loaded: &'a Loaded,
    pub units: Vec<Unit<'a>>,
    pub items: Vec<Item<'a>>,
    pub pieces: Vec<Piece>,
    by_path: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
    by_piece: HashMap<usize, Vec<usize>>,
}

/// A path without the id of its crate, and without the numbers that shift when items move.
pub fn lasting(path: &str) -> String {
    let (name, rest) = path.split_at(path.find("::").unwrap_or(path.len()));
    let mut lasting = crate_name(name).to_owned();
    let mut parts = rest.split('#');
    lasting.extend(parts.next());
    lasting.extend(parts.map(|it| it.trim_start_matches(|it: char| it.is_ascii_digit())));
    lasting
}

pub fn start(span: &Span) -> LineColumn {
    LineColumn {
        line: span.line as usize,
        column: (span.column as usize).saturating_sub(1),
    }
}

pub fn crate_name(path: &str) -> &str {
    path.split(['[', ':']).next().unwrap_or_default()
}

impl<'a> Atlas<'a> {
    pub fn new(loaded: &'a Loaded) -> anyhow::Result<Self> {
        let mut atlas = Self {
            loaded,
            units: Vec::new(),
            items: Vec::new(),
            pieces: Vec::new(),
            by_path: HashMap::new(),
            by_name: HashMap::new(),
            by_piece: HashMap::new(),
        };
        for content in &loaded.program.crates {
            let mut nodes = loaded.graph.nodes();
            let Some(node) = nodes.find(|it| it.id.as_ref() == Some(&content.id)) else {
                continue;
            };
            if let Some((stem, library)) =
                (loaded.inventory.libraries).get_key_value(&node.record.stem)
            {
                (atlas.add_unit(content, stem, library)).with_context(|| {
                    format!("cannot compare `{}` with the sign-offs", content.name)
                })?;
            }
        }
        for (at, item) in atlas.items.iter().enumerate() {
            (atlas.by_path.entry(item.owner.path.clone()).or_default()).push(at);
            (atlas.by_name.entry(item.owner.name.clone()).or_default()).push(at);
        }
        for at in 0..atlas.items.len() {
            atlas.items[at].pieces = atlas.origin(at);
            if let [piece] = atlas.items[at].pieces[..] {
                atlas.by_piece.entry(piece).or_default().push(at);
            }
            if let Some(parent) = atlas.items[at].owner.parent {
                atlas.items[parent].members.push(at);
            }
        }
        let functions = loaded.program.crates.iter().flat_map(|it| &it.functions);
        for function in functions.filter(|it| it.contract.is_some()) {
            for at in atlas.holders(&function.name).to_vec() {
                atlas.items[at].functions.push(function);
            }
        }
        // A struct's obligations may be assumed wherever there is a value of it.
        for adt in loaded.program.crates.iter().flat_map(|it| &it.adts) {
            let holders = adt.guards.iter().flat_map(|it| atlas.holders(&it.holder));
            let functions =
                Vec::from_iter(holders.flat_map(|it| atlas.items[*it].functions.clone()));
            for at in atlas.holders(&adt.name).to_vec() {
                atlas.items[at].functions.extend(&functions);
            }
        }
        Ok(atlas)
    }

    fn add_unit(
        &mut self,
        content: &'a Crate,
        stem: &'a str,
        library: &Library,
    ) -> anyhow::Result<()> {
        let Loaded {
            workspace_root,
            target_directory,
            ..
        } = self.loaded;
        let mut survey = library.survey().with_context(|| {
            let directory = target_directory.display();
            format!("what was read of it is damaged\nhelp: delete `{directory}`")
        })?;
        let (mut files, mut imports) = (Vec::new(), Vec::new());
        let mut namesakes = HashMap::<_, Vec<_>>::new();
        let root = (Vec::new(), survey.root.clone());
        for (path, name) in [&root].into_iter().chain(&survey.modules) {
            let module = [std::slice::from_ref(&content.name), path]
                .concat()
                .join("::");
            // A module that another crate's macro wrote is placed in that macro's file.
            let Ok(text) = fs::read_to_string(workspace_root.join(name)) else {
                continue;
            };
            let (source, first) = (Source::parse(&text, &module), self.pieces.len());
            for (at, piece) in (first..).zip(&source.pieces) {
                namesakes
                    .entry((piece.kind, piece.path()))
                    .or_default()
                    .push(at);
            }
            self.pieces.extend(source.pieces);
            imports.extend(source.imports);
            files.push(File {
                name: name.clone(),
                module,
                pieces: first..self.pieces.len(),
                modules: source.modules,
            });
        }
        ensure!(
            library.is_unchanged(workspace_root),
            "its source changed while it was analysed\nhelp: run the command again"
        );
        let first = self.items.len();
        self.items.extend(survey.owners.drain(..).map(|mut owner| {
            owner.parent = owner.parent.map(|it| it + first);
            Item {
                unit: self.units.len(),
                owner,
                pieces: Vec::new(),
                members: Vec::new(),
                functions: Vec::new(),
            }
        }));
        self.units.push(Unit {
            content,
            stem,
            survey,
            inputs: library.inputs()?,
            dependencies: library.dependencies(),
            closure: self.closure(stem),
            imports,
            files,
            items: first..self.items.len(),
            namesakes,
        });
        Ok(())
    }

    /// The stems of a crate and of all that it depends on.
    pub fn closure(&self, stem: &str) -> BTreeSet<String> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![stem.to_owned()]);
        while let Some(stem) = pending.pop() {
            if let Some(library) = self.loaded.inventory.libraries.get(&stem)
                && found.insert(stem)
            {
                pending.extend(library.dependencies().into_iter().map(|it| it.1));
            }
        }
        found
    }

    /// The innermost pieces around the start of a span: one for each module that its file holds.
    pub fn around(&self, unit: usize, span: &Span) -> Vec<usize> {
        let start = start(span);
        let files = self.units[unit].files.iter();
        let innermost = |file: &File| {
            let pieces = &self.pieces[file.pieces.clone()];
            let begun = pieces.partition_point(|it| it.extent.0 <= start);
            let at = pieces[..begun].iter().rposition(|it| start < it.extent.1)?;
            Some(file.pieces.start + at)
        };
        (files
            .filter(|it| *it.name == *span.file)
            .filter_map(innermost))
        .collect()
    }

    /// The compiler does not say which call of a macro wrote an item, so it may be any that is near.
    fn origin(&self, at: usize) -> Vec<usize> {
        let Item { unit, owner, .. } = &self.items[at];
        let mut found = Vec::from_iter(owner.span.iter().flat_map(|it| self.around(*unit, it)));
        let is_template = |at: &usize| {
            let piece = &self.pieces[*at];
            let is_itself = owner.kind == OwnerKind::Macro && piece.name == owner.name;
            !is_itself
                && matches!(piece.kind, Kind::Macro | Kind::Invocation)
                && piece.reading.words.contains("macro_rules")
        };
        if !found.is_empty() && !found.iter().any(is_template) {
            return found;
        }
        let outer = owner.path.rsplit_once("::").unwrap_or_default().0;
        for &holder in self.enclosing(outer) {
            found.extend(self.origin(holder));
        }
        // Within a function or a constant, the call is part of that.
        let is_block = |it: &usize| {
            let kind = self.items[*it].owner.kind;
            matches!(kind, OwnerKind::Impl | OwnerKind::Trait)
        };
        if self.enclosing(outer).iter().all(is_block) || self.is_module(*unit, outer) {
            found.extend(self.invocations_near(*unit, &lasting(&owner.path)));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// A module can have the path of a function.
    fn is_module(&self, unit: usize, path: &str) -> bool {
        let mut modules = self.units[unit].files.iter().flat_map(|it| &it.modules);
        modules.any(|(_, name, _)| path.rsplit("::").next() == Some(name))
    }

    /// The macro calls among the items of the innermost module around a path that has any.
    fn invocations_near(&self, unit: usize, mut path: &str) -> Vec<usize> {
        let pieces = self.units[unit]
            .files
            .iter()
            .flat_map(|it| it.pieces.clone());
        let calls = Vec::from_iter(pieces.filter(|at| {
            let piece = &self.pieces[*at];
            piece.kind == Kind::Invocation && piece.name.rsplit("::").next() != Some("obligation!")
        }));
        while let Some((module, _)) = path.rsplit_once("::") {
            let near = Vec::from_iter(calls.iter().filter(|at| self.pieces[**at].module == module));
            if !near.is_empty() {
                return near.into_iter().copied().collect();
            }
            path = module;
        }
        Vec::new()
    }

    /// The items with this path, or else the nearest around it.
    pub fn enclosing(&self, mut path: &str) -> &[usize] {
        loop {
            if let Some(found) = self.by_path.get(path) {
                return found;
            }
            match path.rsplit_once("::") {
                Some((outer, _)) => path = outer,
                None => return &[],
            }
        }
    }

    /// The items that may hold a function or closure of the IR.
    pub fn holders(&self, name: &Name) -> &[usize] {
        self.enclosing(name.as_str().split("#item").next().unwrap_or_default())
    }

    /// The items that are written around a span.
    pub fn written_at(&self, span: &Span) -> Vec<usize> {
        let pieces = (0..self.units.len()).flat_map(|unit| self.around(unit, span));
        pieces
            .filter_map(|it| self.by_piece.get(&it))
            .flatten()
            .copied()
            .collect()
    }

    pub fn targets(&self, target: &Target) -> &[usize] {
        match target {
            Target::Std(_) => &[],
            Target::Item(path) => self.enclosing(path),
        }
    }

    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn unit_of(&self, stem: &str) -> Option<usize> {
        self.units.iter().position(|it| it.stem == stem)
    }

    /// Whether a `derive` on a type wrote the item.
    pub fn is_derived(&self, at: usize) -> bool {
        let Item { owner, pieces, .. } = &self.items[at];
        let owner = owner.parent.map_or(owner, |it| &self.items[it].owner);
        owner.kind == OwnerKind::Impl
            && matches!(pieces[..], [only] if self.pieces[only].kind == Kind::Type
                && self.pieces[only].reading.words.contains("derive"))
    }
}

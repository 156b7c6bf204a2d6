//! Finds the files of each crate as rustc does, for every `cfg` at once.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::function::Function;
use super::outline::{Outline, Place, Reference, Target};
use super::pattern::Part;
use super::{Crate, Package};
use crate::generate::MODULE;
use crate::{Diagnostic, FileId, Sources, Span};

/// The most times that the files of a package may be named as modules, in all.
const MODULES: usize = 100_000;

/// The source of a package, without the generated module.
#[derive(Default)]
pub struct Tree {
    /// Each once, however many modules it is.
    pub files: Vec<File>,
    /// The library comes first.
    pub crates: Vec<Root>,
    /// Those outside tests, once for each path that they have.
    pub functions: Vec<Site>,
    pub statics: Vec<Vec<Part>>,
    pub types: Vec<Vec<Part>>,
    pub impls: Vec<Site>,
    /// Each with the path of its module.
    pub exports: Vec<Site>,
}

pub struct File {
    pub path: PathBuf,
    pub text: String,
    pub outline: Outline,
}

pub struct Root {
    pub name: String,
    pub file: usize,
    pub is_library: bool,
}

/// A function, an impl of a trait or a `pub use`, under one of its paths.
pub struct Site {
    pub in_crate: usize,
    pub path: Vec<Part>,
    pub file: usize,
    /// Its position in the file's outline.
    pub index: usize,
}

impl Tree {
    pub fn read(package: &Package, sources: &mut Sources) -> Result<Self, Diagnostic> {
        let mut walker = Walker {
            tree: Self::default(),
            library: package.library.as_ref().map(|it| it.name.replace('-', "_")),
            positions: HashMap::new(),
            open: Vec::new(),
            visits: 0,
            sources,
        };
        if let Some(library) = &package.library {
            walker.add_crate(library, true)?;
        }
        for binary in &package.binaries {
            walker.add_crate(binary, false)?;
        }
        Ok(walker.tree)
    }

    pub fn library(&self) -> Option<&Root> {
        self.crates.first().filter(|it| it.is_library)
    }

    pub fn function(&self, site: &Site) -> &Function {
        &self.files[site.file].outline.functions[site.index]
    }

    pub fn span(&self, file: usize, range: &Range<usize>, sources: &mut Sources) -> Span {
        let file = &self.files[file];
        span(&file.path, &file.text, range, sources)
    }

    /// The span of a function's name.
    pub fn span_of(&self, site: &Site, sources: &mut Sources) -> Span {
        self.span(site.file, &self.function(site).place.name, sources)
    }
}

fn span(path: &Path, text: &str, range: &Range<usize>, sources: &mut Sources) -> Span {
    let known = sources
        .0
        .iter()
        .position(|it| it.path == path && it.text == text);
    let file = known.map_or_else(|| sources.add(path.to_owned(), text.to_owned()), FileId);
    Span {
        file,
        start: range.start,
        end: range.end,
    }
}

pub fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let message = format!("cannot read `{}`", path.display());
    match error.kind() {
        io::ErrorKind::InvalidData => {
            Diagnostic::new(None, format!("{message}: it is not UTF-8")).help("save it as UTF-8")
        }
        kind => Diagnostic::new(None, format!("{message}: {kind}")),
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The path without any `..`, which a diff must not have. A link at its end stays a link.
fn direct(path: &Path) -> io::Result<PathBuf> {
    match path.file_name() {
        Some(name) if path.components().any(|it| it == Component::ParentDir) => {
            Ok(folder_of(path).canonicalize()?.join(name))
        }
        _ => Ok(path.components().collect()),
    }
}

struct Walker<'a> {
    tree: Tree,
    library: Option<String>,
    /// Of the files, by their canonical paths.
    positions: HashMap<PathBuf, usize>,
    /// The files around the one that is being read.
    open: Vec<usize>,
    visits: usize,
    sources: &'a mut Sources,
}

/// A file as one module.
struct Module {
    file: PathBuf,
    /// Where the files of its own modules are.
    folder: PathBuf,
    path: Vec<Part>,
    is_for_tests: bool,
}

impl Walker<'_> {
    fn add_crate(&mut self, target: &Crate, is_library: bool) -> Result<(), Diagnostic> {
        let file = self.load(&target.root)?;
        let name = if is_library {
            self.library.clone()
        } else {
            None
        };
        let name = name.unwrap_or_else(|| target.name.clone());
        self.tree.crates.push(Root {
            name,
            file,
            is_library,
        });
        let module = Module {
            file: target.root.clone(),
            folder: folder_of(&target.root).to_owned(),
            path: Vec::new(),
            is_for_tests: false,
        };
        self.walk(file, &module)
    }

    fn load(&mut self, path: &Path) -> Result<usize, Diagnostic> {
        let unreadable = |error| unreadable(path, &error);
        let canonical = path.canonicalize().map_err(unreadable)?;
        if let Some(known) = self.positions.get(&canonical) {
            return Ok(*known);
        }
        let text = fs::read_to_string(path).map_err(unreadable)?;
        let path = direct(path).map_err(unreadable)?;
        let outline = Outline::read(&text, self.library.as_deref()).map_err(|(range, cause)| {
            let span = span(&path, &text, &range, self.sources);
            Diagnostic::new(span, format!("this file does not parse as Rust: {cause}"))
                .help("correct it first; `cargo check` may say more")
        })?;
        self.positions.insert(canonical, self.tree.files.len());
        self.tree.files.push(File {
            path,
            text,
            outline,
        });
        Ok(self.tree.files.len() - 1)
    }

    fn walk(&mut self, file: usize, module: &Module) -> Result<(), Diagnostic> {
        let (outline, in_crate) = (&self.tree.files[file].outline, self.tree.crates.len() - 1);
        let whole = |place: &Place| {
            let is_for_tests = module.is_for_tests || place.is_for_tests;
            (!is_for_tests).then(|| [&module.path[..], &place.path].concat())
        };
        let site = |(index, place)| {
            whole(place).map(|path| Site {
                in_crate,
                path,
                file,
                index,
            })
        };
        let functions = outline.functions.iter().map(|it| &it.place);
        (self.tree.functions).extend(functions.enumerate().filter_map(site));
        let impls = outline.impls.iter().map(|it| &it.0);
        self.tree.impls.extend(impls.enumerate().filter_map(site));
        let exports = outline.exports.iter().map(|it| &it.0);
        (self.tree.exports).extend(exports.enumerate().filter_map(site));
        self.tree
            .statics
            .extend(outline.statics.iter().filter_map(whole));
        self.tree
            .types
            .extend(outline.types.iter().filter_map(whole));
        self.open.push(file);
        for reference in outline.references.clone() {
            for inner in modules_of(&reference, module) {
                let result = self.follow(file, &reference, &inner);
                // Tests are read only for what a function took along when it was moved there.
                if !inner.is_for_tests {
                    result?;
                }
            }
        }
        self.open.pop();
        Ok(())
    }

    fn follow(
        &mut self,
        from: usize,
        reference: &Reference,
        module: &Module,
    ) -> Result<(), Diagnostic> {
        let refuse = |this: &mut Self, message: String| {
            let span = this.tree.span(from, &reference.place.name, this.sources);
            Err(Diagnostic::new(span, message))
        };
        if !module.file.exists() {
            return match reference.is_conditional {
                true => Ok(()),
                false => refuse(
                    self,
                    format!("there is no file `{}`", module.file.display()),
                ),
            };
        }
        let file = self.load(&module.file)?;
        self.visits += 1;
        if self.open.contains(&file) {
            return refuse(self, "this module contains itself".to_owned());
        }
        if self.visits > MODULES {
            return refuse(self, format!("the package has more than {MODULES} modules"));
        }
        self.walk(file, module)
    }
}

/// The files that a reference in `outer` may stand for.
fn modules_of(reference: &Reference, outer: &Module) -> Vec<Module> {
    let path = [&outer.path[..], &reference.place.path].concat();
    if matches!(&path[..], [only] if only.name() == MODULE) {
        return Vec::new();
    }
    // A `path` starts from the file's own folder, except inside an inline module.
    let (mut base, mut folder) = (folder_of(&outer.file).to_owned(), outer.folder.clone());
    for (name, is_path) in &reference.folders {
        folder = if *is_path {
            base.join(name)
        } else {
            folder.join(name)
        };
        base.clone_from(&folder);
    }
    let owning = |file: PathBuf| (folder_of(&file).to_owned(), file);
    let found = match &reference.target {
        Target::Include(name) => vec![owning(folder_of(&outer.file).join(name))],
        Target::Module(paths, name) => {
            let by_name = name
                .as_ref()
                .map(|name| match folder.join(name).join("mod.rs") {
                    file if file.exists() => owning(file),
                    _ => (folder.join(name), folder.join(format!("{name}.rs"))),
                });
            paths
                .iter()
                .map(|it| owning(base.join(it)))
                .chain(by_name)
                .collect()
        }
    };
    let is_for_tests = outer.is_for_tests || reference.place.is_for_tests;
    let module = |(folder, file)| Module {
        file,
        folder,
        path: path.clone(),
        is_for_tests,
    };
    found.into_iter().map(module).collect()
}

//! Asks the compiler what the printed paths into other crates mean.
//!
//! The compiler prints such an item by its shortest public path, which may lead through any crate's
//! re-export. A generated crate that mentions each path shows the item behind it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::{Compiler, each_line};
use crate::text::{Cursor, Definition, Node};
use crate::{Error, hir};

const STD_CRATES: [&str; 3] = ["core", "alloc", "std"];

/// A crate that the compiler loaded, or was offered.
#[derive(Debug)]
struct Library {
    name: String,
    /// Absent for the crates of std.
    file: Option<PathBuf>,
}

/// The other crates, and the paths into them that were printed.
#[derive(Debug, Default)]
pub(crate) struct Probe {
    libraries: Vec<Library>,
    /// Each `--extern`, with its library.
    dependencies: Vec<(String, usize)>,
    /// The printed paths that stand for a crate's root, with its library.
    roots: Vec<(Vec<String>, usize)>,
    /// A printed path, its library, and the path within that.
    questions: BTreeSet<(String, usize, String)>,
    seen: FxHashSet<String>,
}

/// What the compiler answered.
#[derive(Clone, Debug, Default)]
pub(crate) struct Foreign {
    /// The types, traits and variants that each printed path can mean.
    pub items: FxHashMap<String, Vec<Definition>>,
    pub std_crates: Vec<String>,
    /// The crate behind each name that a dependency is known by.
    pub dependencies: FxHashMap<String, String>,
}

/// The crate in a file such as `libdemo-1a2b.rmeta`.
pub(crate) fn library_name(file: &Path) -> Option<&str> {
    matches!(file.extension()?.to_str()?, "rmeta" | "rlib").then_some(())?;
    let stem = file.file_stem()?.to_str()?.strip_prefix("lib")?;
    stem.split('-').next()
}

impl Probe {
    /// `extern_crates` has the path of each `extern crate` item, and the crate that it names.
    pub fn new(
        compiler: &Compiler,
        inputs: &[PathBuf],
        core: &Path,
        extern_crates: &[(Vec<String>, String)],
    ) -> Self {
        let mut probe = Self::default();
        for file in inputs {
            match library_name(file) {
                Some(name) if file.parent() != core.parent() => probe.add(name, Some(file)),
                Some(name) if STD_CRATES.contains(&name) => probe.add(name, None),
                _ => continue,
            };
        }
        for (alias, file) in compiler.dependencies() {
            if let Some(name) = library_name(file) {
                let library = probe.add(name, Some(file));
                probe.dependencies.push((alias.to_owned(), library));
            }
        }
        for (position, library) in probe.libraries.iter().enumerate() {
            probe.roots.push((vec![library.name.clone()], position));
            for (path, target) in extern_crates {
                let mut aliases = probe.dependencies.iter();
                if *target == library.name || aliases.any(|(a, b)| a == target && *b == position) {
                    probe.roots.push((path.clone(), position));
                }
            }
        }
        probe
    }

    fn add(&mut self, name: &str, file: Option<&Path>) -> usize {
        let known = self.libraries.iter().position(|library| {
            let stem = library.file.as_deref().map(Path::file_stem);
            library.name == name && stem == file.map(Path::file_stem)
        });
        known.unwrap_or_else(|| {
            self.libraries.push(Library {
                name: name.to_owned(),
                file: file.map(Path::to_owned),
            });
            self.libraries.len() - 1
        })
    }

    /// Notes every path in the text that may lead into another crate.
    pub fn scan(&mut self, text: &str) {
        let in_path = |c: char| c.is_ascii_alphanumeric() || "_:#".contains(c) || !c.is_ascii();
        for run in text.split(|character| !in_path(character)) {
            if !run.contains("::") || self.seen.contains(run) {
                continue;
            }
            self.seen.insert(run.to_owned());
            let mut cursor = Cursor(run);
            let mut segments = Vec::new();
            while let Some(word) = cursor.word() {
                segments.push(word);
                if !cursor.eat("::") {
                    break;
                }
            }
            // The last segment may be a method or a variant of the type before it.
            self.ask(&segments);
            self.ask(&segments[..segments.len().saturating_sub(1)]);
        }
    }

    fn ask(&mut self, segments: &[&str]) {
        for (root, library) in &self.roots {
            if segments.len() > root.len() && segments[..root.len()] == root[..] {
                let inside = &segments[root.len()..];
                let reserved = ["_", "self", "Self", "super", "crate"];
                let valid = |segment: &&str| {
                    !reserved.contains(segment)
                        && segment.starts_with(|c: char| c.is_alphabetic() || c == '_')
                        && segment.chars().all(|c| c.is_alphanumeric() || c == '_')
                };
                if inside.iter().all(valid) {
                    let question = (segments.join("::"), *library, inside.join("::r#"));
                    self.questions.insert(question);
                }
            }
        }
    }

    fn source(&self) -> Result<String, std::fmt::Error> {
        let mut source = String::from("#![no_std]\n");
        for (position, library) in self.libraries.iter().enumerate() {
            if library.file.is_none() {
                writeln!(source, "extern crate {} as c{position};", library.name)?;
            }
            writeln!(source, "mod root_{position} {{ use ::c{position} as it; }}")?;
        }
        // Only an alias reaches through private modules, and only an import reaches a variant.
        for (position, (_, library, path)) in self.questions.iter().enumerate() {
            let path = format!("::c{library}::r#{path}");
            writeln!(
                source,
                "mod item_{position} {{ type Alias = {path}; use {path} as it; }}"
            )?;
        }
        Ok(source)
    }

    /// Has the compiler resolve the paths, working in `directory`.
    pub fn run(self, compiler: &Compiler, directory: &Path) -> Result<Foreign, Error> {
        let file = directory.join("probe.rs");
        std::fs::write(&file, self.source().map_err(std::io::Error::other)?)?;
        let locates = |option: &str, _: &str| matches!(option, "-L" | "--target" | "--sysroot");
        let mut command = compiler.keeping(locates).command();
        command.arg(file).args([
            "--crate-name=orhalt_probe",
            "--crate-type=lib",
            "--edition=2021",
            "--cap-lints=allow",
            "--error-format=short",
            "-Zunpretty=hir-tree",
        ]);
        for (position, library) in self.libraries.iter().enumerate() {
            if let Some(file) = &library.file {
                command.arg(format!("--extern=c{position}={}", file.display()));
            }
        }
        let mut output = hir::Collector::default();
        // Many of the paths name no type. The compiler reports those, and still prints the rest.
        let outcome = each_line(command, |line| output.push(line));

        let questions: Vec<_> = self.questions.iter().collect();
        let mut foreign = Foreign::default();
        for (item, node) in hir::owners(&Node::parse(&output.text)) {
            let Some((module, answer)) = answer(&item, node) else {
                continue;
            };
            let number = |prefix| module.strip_prefix(prefix)?.parse::<usize>().ok();
            if let Some(position) = number("root_") {
                let id = answer.crate_id();
                if self.libraries[position].file.is_none() {
                    foreign.std_crates.push(id.to_owned());
                }
                for (alias, _) in self.dependencies.iter().filter(|(_, it)| *it == position) {
                    foreign.dependencies.insert(alias.clone(), id.to_owned());
                }
            } else if let Some(position) = number("item_") {
                let printed = questions[position].0.clone();
                let meanings = foreign.items.entry(printed).or_default();
                if !meanings.contains(&answer) {
                    meanings.push(answer);
                }
            }
        }
        if foreign.std_crates.is_empty() {
            outcome?;
            return Err(Error::Compiler("it did not identify std".to_owned()));
        }
        Ok(foreign)
    }
}

/// The module of the probe that holds this item, and what the item's path resolved to.
fn answer(item: &Definition, node: &Node<'_>) -> Option<(String, Definition)> {
    let module = item.segments().next()?.to_owned();
    let kind = node.field("kind");
    let resolution = match kind.head {
        "Use" => {
            // Older compilers list the namespaces that resolve, that of types first.
            let all = kind.at(0).field("res");
            all.field("type_ns").some().unwrap_or(all.at(0))
        }
        "TyAlias" => {
            let path = kind.child("Ty").field("kind").at(0);
            path.child("Path").field("res")
        }
        _ => return None,
    };
    match resolution.at(0).head {
        "Struct" | "Enum" | "Union" | "Trait" | "Variant" => {}
        "Mod" if module.starts_with("root_") => {}
        _ => return None,
    }
    Some((module, Definition::find(resolution.at(1).text)?))
}

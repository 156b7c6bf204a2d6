//! Loads files, and follows their imports.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::cursor::{Cursor, Parsed};
use super::parse_file::File;
use super::resolve::resolve;
use super::{Library, MOST_BYTES, MOST_DEPTH, did_you_mean};
use crate::{Diagnostic, FileId, Sources, Span};

pub struct Loaded {
    pub id: FileId,
    pub file: File,
    /// Itself, and what it imports, directly or not.
    pub visible: BTreeSet<FileId>,
}

/// Reads the files and all that they import, each once. Their texts are added to `sources`.
pub fn read(files: &[PathBuf], sources: &mut Sources) -> Result<Library, Diagnostic> {
    let mut loader = Loader {
        sources,
        loaded: Vec::new(),
        positions: BTreeMap::new(),
        open: Vec::new(),
    };
    for path in files {
        loader.load(path, None)?;
    }
    resolve(loader.loaded, sources)
}

/// Reads a text that imports nothing.
pub fn parse(name: &str, text: &str, sources: &mut Sources) -> Result<Library, Diagnostic> {
    if text.len() > MOST_BYTES {
        return Err(too_large(Path::new(name), None));
    }
    let loaded = parse_text(Path::new(name), text, sources)?;
    if let Some(import) = loaded.file.imports.first() {
        return Err(Diagnostic::new(
            import.span,
            "only a file can import another",
        ));
    }
    resolve(vec![loaded], sources)
}

fn parse_text(path: &Path, text: &str, sources: &mut Sources) -> Parsed<Loaded> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    // A lone CR must end a comment too, or it would hide the rest of the file.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let id = sources.add(path.to_owned(), text);
    let file = Cursor::new(id, &sources.get(id).text).file()?;
    let visible = BTreeSet::from([id]);
    Ok(Loaded { id, file, visible })
}

struct Loader<'a> {
    sources: &'a mut Sources,
    /// Each comes after what it imports.
    loaded: Vec<Loaded>,
    /// By canonical path.
    positions: BTreeMap<PathBuf, usize>,
    /// The files being read: the canonical path, the file, and the import that is being followed.
    open: Vec<(PathBuf, FileId, Span)>,
}

impl Loader<'_> {
    fn load(&mut self, path: &Path, import: Option<Span>) -> Parsed<usize> {
        let canonical = fs::canonicalize(path).map_err(|it| unreadable(path, import, &it))?;
        if let Some(&position) = self.positions.get(&canonical) {
            return Ok(position);
        }
        if let Some(first) = self.open.iter().position(|it| it.0 == canonical) {
            return Err(self.cycle(first, import));
        }
        if self.open.len() > MOST_DEPTH {
            let message = format!("imports are nested more than {MOST_DEPTH} deep");
            return Err(Diagnostic::new(import, message).help("import the files from one place"));
        }
        let shown = tidied(path).filter(|it| fs::canonicalize(it).is_ok_and(|it| it == canonical));
        let path = shown.as_deref().unwrap_or(path);
        let mut loaded = parse_text(path, &text_of(path, import)?, self.sources)?;
        // Through a link, a file's imports are still those beside the file itself.
        let home = if path.is_symlink() { &canonical } else { path };
        for import in &loaded.file.imports {
            self.open.push((canonical.clone(), loaded.id, import.span));
            let target = home.parent().unwrap_or(home).join(&import.text);
            let position = self.load(&target, Some(import.span))?;
            self.open.pop();
            loaded.visible.extend(&self.loaded[position].visible);
        }
        self.positions.insert(canonical, self.loaded.len());
        self.loaded.push(loaded);
        Ok(self.loaded.len() - 1)
    }

    fn cycle(&self, first: usize, import: Option<Span>) -> Diagnostic {
        let cycle = &self.open[first..];
        let names = cycle.iter().chain(&cycle[..1]).map(|it| {
            let path = &self.sources.get(it.1).path;
            path.file_name().unwrap_or_default().to_string_lossy()
        });
        let names = names.collect::<Vec<_>>().join(" -> ");
        let mut error = Diagnostic::new(import, format!("the imports form a cycle: {names}"));
        for (_, _, span) in &cycle[..cycle.len() - 1] {
            error = error.note(*span, "this import is part of it");
        }
        error.help("move what the files share into one that imports none of them")
    }
}

fn text_of(path: &Path, import: Option<Span>) -> Parsed<String> {
    let shown = path.display();
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        let error = Diagnostic::new(import, format!("`{shown}` is not a file"));
        return Err(error.help("name a policy file"));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, import, &error))?;
    if bytes.len() > MOST_BYTES {
        return Err(too_large(path, import));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|it| *it == b'\n').count();
        let message = format!("`{shown}` is not UTF-8, at line {line}");
        Diagnostic::new(import, message).help("save it as UTF-8")
    })
}

fn too_large(path: &Path, import: Option<Span>) -> Diagnostic {
    let message = format!(
        "`{}` is larger than {} MiB",
        path.display(),
        MOST_BYTES >> 20
    );
    Diagnostic::new(import, message).help("split it, and `import` the parts")
}

fn unreadable(path: &Path, import: Option<Span>, error: &io::Error) -> Diagnostic {
    let shown = path.display();
    if error.kind() != io::ErrorKind::NotFound {
        return Diagnostic::new(import, format!("cannot read `{shown}`: {}", error.kind()));
    }
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names: Vec<_> = entries
        .filter_map(|it| it.file_name().into_string().ok())
        .collect();
    let stems = names.iter().filter_map(|it| it.strip_suffix(".policy"));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let nearest = did_you_mean(&stem, stems).map(|it| it.replace("`?", ".policy`?"));
    let advice = import.map(|_| "the path is relative to the file that imports it".to_owned());
    let mut error = Diagnostic::new(import, format!("there is no file `{shown}`"));
    error.help = nearest.or(advice);
    error
}

/// Without `.` and `..`, if it has any.
fn tidied(path: &Path) -> Option<PathBuf> {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(component),
        }
    }
    (tidy.as_os_str() != path.as_os_str()).then_some(tidy)
}

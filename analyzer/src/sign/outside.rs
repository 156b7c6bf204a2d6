//! What code depends on beyond the workspace's items: other crates, files, and how it is built.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::Context;
use walkdir::{DirEntry, WalkDir};

use super::atlas::{Atlas, Unit};
use super::cover::{Cover, Kind, hash, hash_all};
use super::source::{ANY_SETTING, Included, Piece, Reading};

/// A larger file is hashed as it is read, and so as it is.
const MOST_TEXT_BYTES: u64 = 64 << 20;

/// The extensions of the files that a build script may compile.
const NATIVE: [&str; 12] = [
    "S", "asm", "c", "cc", "cpp", "cxx", "h", "hh", "hpp", "inc", "m", "s",
];

/// The hash of a file, which for text is the same with any line endings and byte order mark.
pub fn document(path: &Path) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if metadata.len() > MOST_TEXT_BYTES {
        let mut hasher = blake3::Hasher::new();
        return Ok(hasher
            .update_reader(File::open(path)?)?
            .finalize()
            .to_string());
    }
    Ok(match String::from_utf8(fs::read(path)?) {
        Ok(text) => hash(text.trim_start_matches('\u{feff}').replace("\r\n", "\n")),
        Err(binary) => hash(binary.into_bytes()),
    })
}

/// The path with `/` between its parts, and without `.` and `..`.
pub fn portable(path: &Path) -> String {
    let mut parts = Vec::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if parts.last().is_some_and(|it| it != "..") => drop(parts.pop()),
            other => parts.push(other.as_os_str().to_string_lossy()),
        }
    }
    parts.join("/")
}

/// An absolute path, as into a build script's output, belongs to one machine.
fn file_label(path: &Path) -> String {
    match path.file_name().filter(|_| path.is_absolute()) {
        Some(name) => name.to_string_lossy().into_owned(),
        None => portable(path),
    }
}

fn unreadable(path: &Path) -> String {
    format!(
        "cannot read `{}` to compare it with the sign-offs",
        path.display()
    )
}

impl Atlas<'_> {
    /// The versions and features of a crate and of all below it, and the source of each that is not
    /// from a registry, where a version never changes.
    pub fn dependency(&self, stem: &str) -> anyhow::Result<String> {
        let mut facts = BTreeSet::new();
        for stem in self.closure(stem) {
            let library = &self.loaded.inventory.libraries[&stem];
            let mut own = [vec![library.name.clone()], library.features.clone()].concat();
            match library.package.split_once('+') {
                // crates.io has one id by either protocol, and under any mirror.
                Some(("registry" | "sparse", _)) => own.push(library.package.clone()),
                _ => {
                    own.extend(self.sources(&library.inputs()?.files)?);
                    own.extend(self.native(&library.directory)?);
                }
            }
            facts.insert(hash_all(own));
        }
        Ok(hash_all(facts))
    }

    /// The build script of a package that has one, and the code in other languages beside that.
    pub fn native(&self, package: &Path) -> anyhow::Result<BTreeSet<String>> {
        let mut files = vec![package.join("build.rs")];
        if !files[0].is_file() {
            return Ok(BTreeSet::new());
        }
        let is_own = |entry: &DirEntry| {
            let has = |name| entry.path().join(name).exists();
            let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
            let is_output =
                || has("CACHEDIR.TAG") || self.loaded.target_directory.starts_with(entry.path());
            entry.depth() == 0 || !(is_hidden || has("Cargo.toml") || is_output())
        };
        for entry in WalkDir::new(package)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_own)
            .flatten()
        {
            let extension = entry.path().extension().unwrap_or_default();
            if entry.file_type().is_file() && NATIVE.iter().any(|it| extension == *it) {
                files.push(entry.into_path());
            }
        }
        self.sources(&files)
    }

    pub fn sources(&self, files: &[PathBuf]) -> anyhow::Result<BTreeSet<String>> {
        let source = |file: &PathBuf| {
            let path = self.loaded.workspace_root.join(file);
            let bytes = fs::read(&path).with_context(|| unreadable(&path))?;
            let content = match str::from_utf8(&bytes) {
                Ok(text) if file.extension().is_some_and(|it| it == "rs") => {
                    Piece::of_file(text, "", "").hash
                }
                _ => document(&path)?,
            };
            // The rest of the path belongs to one machine.
            let length = if file.ends_with("mod.rs") { 2 } else { 1 };
            let names = file
                .iter()
                .rev()
                .take(length)
                .map(|it| it.as_encoded_bytes());
            Ok(hash_all(names.chain([content.as_bytes()])))
        };
        files.iter().map(source).collect()
    }

    /// Adds the settings, variables and files that some code reads when it is compiled in `unit`,
    /// and gives the code that it includes.
    pub fn add_inputs(
        &self,
        cover: &mut Cover,
        unit: &Unit<'_>,
        reading: &Reading,
    ) -> anyhow::Result<Vec<Piece>> {
        self.add_settings(cover, unit, &reading.settings);
        let root = self.loaded.workspace_root.to_string_lossy();
        for (variable, value) in &unit.inputs.variables {
            let is_read = (reading.variables.iter()).any(|it| match it {
                Some(name) => name == variable,
                None => !variable.starts_with("ORHALT_"),
            });
            if is_read && variable != "OUT_DIR" {
                let value = value.as_ref().map(|it| it.replace(&*root, ""));
                cover.add(Kind::Variable, variable, hash_all(value));
            }
        }
        let mut code = Vec::new();
        for included in &reading.included {
            for file in included_files(unit, included) {
                let (label, path) = (file_label(file), self.loaded.workspace_root.join(file));
                let bytes = fs::read(&path).with_context(|| unreadable(&path))?;
                match str::from_utf8(&bytes) {
                    Ok(text) if included.is_code => {
                        let piece = Piece::of_file(text, &unit.content.name, &label);
                        cover.add(Kind::File, &label, &piece.hash);
                        code.push(piece);
                    }
                    // These are the program's data, line endings and all.
                    _ => cover.add(Kind::File, &label, hash(bytes)),
                }
            }
        }
        Ok(code)
    }

    pub fn add_settings(&self, cover: &mut Cover, unit: &Unit<'_>, settings: &BTreeSet<String>) {
        let (name, set) = (&unit.content.name, &unit.survey.settings);
        for setting in settings {
            let value = match setting.as_str() {
                // The compiler's own settings grow from one version to the next.
                ANY_SETTING => hash_all(set.iter().filter(|it| is_lasting_setting(it))),
                _ => set.contains(setting).to_string(),
            };
            let setting = setting.replace('"', "");
            cover.add(Kind::Setting, &format!("{name}: {setting}"), value);
        }
    }

    /// Adds what decides the meaning of all code in a crate.
    pub fn add_build(&self, cover: &mut Cover, unit: &Unit<'_>) {
        let (content, target) = (unit.content, self.loaded.program.target);
        let facts = format!(
            "edition {}, overflow checks {}, fail-stop {}, unwinds {}, {} bits, big-endian {}",
            unit.survey.edition,
            content.overflow_checks,
            content.fail_stop,
            content.unwinds,
            target.pointer_bits,
            target.big_endian
        );
        cover.add(Kind::Build, &content.name, facts);
    }
}

fn is_lasting_setting(setting: &str) -> bool {
    const CHANGING: [&str; 7] = [
        "emscripten_wasm_eh",
        "fmt_debug",
        "relocation_model",
        "target_has_",
        "target_object_format",
        "target_thread_local",
        "ub_checks",
    ];
    !CHANGING.iter().any(|it| setting.starts_with(it))
}

/// The files that the compiler read which an inclusion may mean.
fn included_files<'u>(unit: &'u Unit<'_>, included: &Included) -> Vec<&'u PathBuf> {
    let all = unit.inputs.files.iter();
    // The compiler lists a file by the path that was written, after the directory of the source.
    let ends = |file: &&PathBuf| match &included.end {
        Some(end) if included.is_whole => file.ends_with(end.trim_start_matches("./")),
        Some(end) => file.to_string_lossy().ends_with(end),
        None => false,
    };
    let found = Vec::from_iter(all.clone().filter(ends));
    if !found.is_empty() || included.is_whole {
        return found;
    }
    let is_module = |file: &PathBuf| unit.files.iter().any(|it| Path::new(&it.name) == file);
    all.filter(|it| !is_module(it)).collect()
}

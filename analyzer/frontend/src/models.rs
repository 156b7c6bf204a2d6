//! Reads the models of std, once for each user, compiler and target.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use orhalt_ir::Role;

use crate::compiler::Compiler;
use crate::unit::{self, Toolchain, Unit};
use crate::{Error, read};

/// How many versions of the models the cache holds.
const KEPT: usize = 16;

/// The models as a crate. They are kept in `fallback` if the user has no cache that can be written.
pub(crate) fn load(
    files: &[(&str, &str)],
    toolchain: &Toolchain,
    fallback: &Path,
) -> Result<Unit, Error> {
    let mut hasher = DefaultHasher::new();
    (files, toolchain, unit::READER).hash(&mut hasher);
    let key = format!("{:016x}", hasher.finish());

    let shared = user_cache().map(|cache| cache.join("orhalt").join("models"));
    let cache = shared
        .filter(|cache| fs::create_dir_all(cache.join(&key)).is_ok())
        .unwrap_or_else(|| fallback.join("models"));
    let directory = cache.join(key);
    let stored = directory.join("unit");
    if let Some(unit) = Unit::load(&stored) {
        return Ok(unit);
    }

    for (name, text) in files {
        unit::replace(&directory.join(name), text.as_bytes())?;
    }
    let root = directory.join("lib.rs");
    let own = ["--crate-name=models", "--crate-type=lib", "--edition=2024"];
    let mut arguments = toolchain.arguments.clone();
    arguments.extend(own.map(str::to_owned));
    arguments.push(root.to_string_lossy().into_owned());
    let rustup = toolchain.rustup_name.iter();
    let compiler = Compiler {
        program: toolchain.compiler.clone(),
        arguments,
        environment: rustup.map(|it| ("RUSTUP_TOOLCHAIN", it.into())).collect(),
    };
    let unit = read::read_crate(&compiler, "std", Role::Models)?;
    unit.store(&stored)?;
    prune(&cache);
    Ok(unit)
}

fn user_cache() -> Option<PathBuf> {
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"].map(env::var_os);
    let named = named.into_iter().flatten().map(PathBuf::from);
    named
        .chain(env::home_dir().map(|home| home.join(".cache")))
        .find(|path| path.is_absolute())
}

/// Removes the oldest versions. A failure only leaves the cache larger.
fn prune(cache: &Path) {
    let mut entries: Vec<_> = fs::read_dir(cache)
        .into_iter()
        .flatten()
        .flatten()
        .collect();
    entries.sort_by_cached_key(|entry| Reverse(entry.metadata().and_then(|it| it.modified()).ok()));
    for entry in entries.iter().skip(KEPT) {
        let _ = fs::remove_dir_all(entry.path());
    }
}

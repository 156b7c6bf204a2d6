//! Runs the analysis again whenever one of its inputs changes.
//!
//! It polls. Notifications do not cross every container mount or network share, and a comparison
//! of contents is needed anyway: a build script may write the same source on each run.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::path::{self, Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs, thread};

use orhalt_frontend::{Loaded, Request};
use walkdir::{DirEntry, WalkDir};

use crate::arguments::Options;
use crate::cargo;
use crate::console::Console;

const SHORTEST_PAUSE: Duration = Duration::from_millis(200);

/// A pause is at least this many times as long as a scan, which bounds the load in a large tree.
const PAUSE_PER_SCAN: u32 = 20;

const LOCK: &str = "Cargo.lock";

/// Calls `run` now and after each change. It adds the files that it has read to its argument.
pub fn watch(
    options: &Options,
    console: &Console,
    mut run: impl FnMut(&mut Vec<PathBuf>),
) -> anyhow::Result<Infallible> {
    let request = options.request(None);
    let mut inputs = Inputs::default();
    let outputs = options.outputs.iter().map(|it| path::absolute(&it.file));
    inputs.ignored.extend(outputs.flatten());
    inputs.roots = roots(&request)?;
    loop {
        inputs.scan();
        let (start, mut read) = (SystemTime::now(), Vec::new());
        run(&mut read);
        let missed = inputs.learn(read, start);
        console.status("Watching", "for changes; Ctrl-C ends this");
        let changed = missed.unwrap_or_else(|| inputs.wait());
        console.clear(options.format());
        let changed = changed.strip_prefix(&inputs.roots[0]).unwrap_or(&changed);
        console.status(
            "Changed",
            &changed.display().to_string().escape_debug().to_string(),
        );
        inputs.roots = roots(&request).unwrap_or(inputs.roots);
    }
}

/// The workspace's directory, and then those of its packages and path dependencies elsewhere.
fn roots(request: &Request) -> anyhow::Result<Vec<PathBuf>> {
    // A manifest that is faulty now may be mended later.
    let root = cargo::workspace_root(request).or_else(|error| {
        let start = request.manifest_path.as_deref().unwrap_or(".".as_ref());
        let start = path::absolute(start)?;
        let outermost = (start.ancestors()).filter(|it| it.join("Cargo.toml").is_file());
        outermost.last().map(Path::to_owned).ok_or(error)
    })?;
    let members = cargo::members(request);
    let others = members.iter().flat_map(cargo::Member::directories);
    let others = BTreeSet::from_iter(others.filter(|it| !it.starts_with(&root)));
    Ok([root].into_iter().chain(others).collect())
}

/// The sources that the compiler read, but for generated and downloaded ones.
pub fn sources(loaded: &Loaded) -> impl Iterator<Item = PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let downloads = ["registry", "git"].map(|it| home.as_ref().map(|home| home.join(it)));
    (loaded.sources())
        .filter(move |file| !downloads.iter().flatten().any(|it| file.starts_with(it)))
}

/// Whether a file's name alone shows that the analysis may read it.
pub fn is_input(file: &Path) -> bool {
    const NAMES: [&str; 8] = [
        "Cargo.toml",
        LOCK,
        "obligations.toml",
        "signoffs.toml",
        "rust-toolchain",
        "rust-toolchain.toml",
        ".cargo/config",
        ".cargo/config.toml",
    ];
    file.extension()
        .is_some_and(|it| it == "rs" || it == "policy" || it == "machine")
        || NAMES.iter().any(|it| file.ends_with(it))
}

#[derive(Default)]
struct Inputs {
    roots: Vec<PathBuf>,
    /// Files that a run has read, whatever their names. They need not exist.
    learned: BTreeSet<PathBuf>,
    ignored: BTreeSet<PathBuf>,
    stamps: BTreeMap<PathBuf, Stamp>,
}

struct Stamp {
    written: Option<SystemTime>,
    length: u64,
    /// `None` if the file cannot be read.
    hash: Option<blake3::Hash>,
}

impl Stamp {
    /// `None` if there is no such file.
    fn of(file: &Path, earlier: Option<&Self>) -> Option<Self> {
        let metadata = fs::metadata(file).ok().filter(fs::Metadata::is_file)?;
        let (written, length) = (metadata.modified().ok(), metadata.len());
        let same = earlier.filter(|it| (it.written, it.length) == (written, length));
        let hash = same.and_then(|it| it.hash).or_else(|| {
            let (mut hasher, file) = (blake3::Hasher::new(), fs::File::open(file).ok()?);
            Some(hasher.update_reader(file).ok()?.finalize())
        });
        Some(Self {
            written,
            length,
            hash,
        })
    }
}

impl Inputs {
    /// Looks at every input, and gives one that differs from the last look.
    fn scan(&mut self) -> Option<PathBuf> {
        let walks = (self.roots.iter()).map(|it| WalkDir::new(it).into_iter());
        let entries = walks.flat_map(|it| it.filter_entry(is_searched)).flatten();
        let found = entries.map(DirEntry::into_path).filter(|it| is_input(it));
        let files = found.chain(self.learned.iter().cloned());
        let stamps = files.filter_map(|file| {
            let stamp = Stamp::of(&file, self.stamps.get(&file))?;
            Some((file, stamp))
        });
        let stamps = BTreeMap::from_iter(stamps);
        let earlier = std::mem::replace(&mut self.stamps, stamps);
        let hashes = |file| [&earlier, &self.stamps].map(|all| all.get(file).map(|it| it.hash));
        let mut files = self.stamps.keys().chain(earlier.keys());
        files
            .find(|file| hashes(*file)[0] != hashes(*file)[1])
            .cloned()
    }

    /// Adds what a run has read. Gives a file that is new to us and was written during that run.
    fn learn(&mut self, read: Vec<PathBuf>, start: SystemTime) -> Option<PathBuf> {
        let mut missed = None;
        for file in read.iter().filter_map(|it| path::absolute(it).ok()) {
            if !self.ignored.contains(&file)
                && self.learned.insert(file.clone())
                && !self.stamps.contains_key(&file)
                && let Some(stamp) = Stamp::of(&file, None)
            {
                missed = missed.or((stamp.written >= Some(start)).then(|| file.clone()));
                self.stamps.insert(file, stamp);
            }
        }
        // The run itself has brought the lock file up to date.
        let lock = self.roots[0].join(LOCK);
        (self.stamps).extend(Stamp::of(&lock, None).map(|stamp| (lock, stamp)));
        missed
    }

    /// Returns once something has changed and then all is still, as after a checkout.
    fn wait(&mut self) -> PathBuf {
        let mut first = None;
        loop {
            let start = Instant::now();
            match (self.scan(), first) {
                (None, Some(file)) => return file,
                (now, earlier) => first = earlier.or(now),
            }
            thread::sleep(SHORTEST_PAUSE.max(start.elapsed() * PAUSE_PER_SCAN));
        }
    }
}

/// Leaves out what is hidden, such as `.git` and editors' lock files, and cargo's target directories.
pub fn is_searched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_output = || {
        let marks = [
            "CACHEDIR.TAG",
            ".rustc_info.json",
            "obligations/CACHEDIR.TAG",
        ];
        entry.file_type().is_dir() && marks.iter().any(|it| entry.path().join(it).exists())
    };
    let is_foreign = (name.starts_with('.') && name != ".cargo") || name == "node_modules";
    entry.depth() == 0 || !(is_foreign || is_output())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_change_to_the_contents_of_an_input_counts() {
        let directory = tempfile::tempdir().unwrap();
        let path = |file: &str| directory.path().join(file);
        let write = |file: &str, text: &str| {
            fs::create_dir_all(path(file).parent().unwrap()).unwrap();
            fs::write(path(file), text).unwrap();
        };
        let mut inputs = Inputs {
            roots: vec![path("")],
            ignored: [path("report.json")].into(),
            ..Inputs::default()
        };
        write("src/lib.rs", "a");
        inputs.scan();
        let read = ["evidence.pdf", "report.json"].map(path).into();
        write(LOCK, "written by the run");
        assert_eq!(inputs.learn(read, SystemTime::now()), None);

        let others = [
            "target/CACHEDIR.TAG",
            "target/a.rs",
            ".git/a.rs",
            "src/.#lib.rs",
        ];
        for file in others
            .into_iter()
            .chain(["notes.md", "report.json", "src/lib.rs"])
        {
            write(file, "a");
            assert_eq!(inputs.scan(), None, "{file}");
        }
        let named = [
            "src/lib.rs",
            "src/new.rs",
            "a/Cargo.toml",
            ".cargo/config.toml",
            LOCK,
        ];
        let stored = ["obligations.toml", "signoffs.toml", "evidence.pdf"];
        for file in named.into_iter().chain(stored) {
            write(file, "changed");
            assert_eq!(inputs.scan(), Some(path(file)));
            fs::remove_file(path(file)).unwrap();
            assert_eq!(inputs.scan(), Some(path(file)));
        }

        write("table.csv", "edited while it was first read");
        let missed = inputs.learn(vec![path("table.csv")], SystemTime::UNIX_EPOCH);
        assert_eq!(missed, Some(path("table.csv")));
        assert_eq!(
            inputs.learn(vec![path("table.csv")], SystemTime::UNIX_EPOCH),
            None
        );
    }
}

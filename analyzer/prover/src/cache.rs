//! A content-addressed store in a directory, which any number of runs may share.
//!
//! An entry is one file: a seal, then the content. The seal is a hash of the key and the content, so
//! a file that is torn, damaged or under the wrong name is a miss. It is no signature: whoever can
//! write the directory is trusted.
//!
//! No failure here is an error. It only makes a later run slower.

use std::fmt;
use std::fs::{self, DirEntry, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The folder of this layout. Another layout gets another folder.
const LAYOUT: &str = "v1";

/// Starts the name of an entry that is being written, or whose writer was killed.
const UNFINISHED: &str = "unfinished-";

/// What the smallest file takes on a usual disk.
const BLOCK_BYTES: u64 = 4096;

/// A hash of all that an entry's content depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(blake3::Hash);

impl Key {
    /// `kind` keeps apart the entries that hold different things.
    pub fn new(kind: &str, parts: &[&str]) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in [kind].iter().chain(parts) {
            hasher.update(&(part.len() as u64).to_le_bytes());
            hasher.update(part.as_bytes());
        }
        Self(hasher.finalize())
    }

    fn seal(&self, content: &[u8]) -> [u8; blake3::OUT_LEN] {
        blake3::keyed_hash(self.0.as_bytes(), content).into()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Clone, Debug)]
pub struct Cache {
    directory: PathBuf,
    opened: SystemTime,
}

impl Cache {
    /// The directory is made when the first entry is.
    pub fn new(directory: &Path) -> Self {
        Self {
            directory: directory.join(LAYOUT),
            opened: SystemTime::now(),
        }
    }

    pub fn get(&self, key: &Key) -> Option<String> {
        let mut file = File::open(self.path(key)).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let (seal, content) = bytes.split_first_chunk()?;
        if *seal != key.seal(content) {
            return None;
        }
        // The time of an entry is that of its last use.
        let _ = file.set_modified(SystemTime::now());
        String::from_utf8(content.to_vec()).ok()
    }

    pub fn put(&self, key: &Key, content: &str) {
        if let Err(error) = self.write(key, content.as_bytes()) {
            log::warn!("cannot write to {}: {error}", self.directory.display());
        }
    }

    fn write(&self, key: &Key, content: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.directory)?;
        // Unlike a plain temporary file, this one has the permissions that the user's mask gives.
        let mut file = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .make_in(&self.directory, |path| File::create_new(path))?;
        file.write_all(&[&key.seal(content), content].concat())?;
        file.as_file().set_modified(SystemTime::now())?;
        file.persist(self.path(key))?;
        Ok(())
    }

    fn path(&self, key: &Key) -> PathBuf {
        self.directory.join(key.to_string())
    }

    /// Removes the entries that were unused for longest, until the rest fit. Those that were used
    /// since the cache was opened always stay, and so does any file that is not the cache's.
    pub fn prune(&self, most_bytes: u64) {
        let describe = |entry: DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let is_own = name.starts_with(UNFINISHED) || blake3::Hash::from_hex(&name).is_ok();
            let metadata = entry.metadata().ok().filter(|_| is_own)?;
            let bytes = metadata.len().max(1).next_multiple_of(BLOCK_BYTES);
            Some((metadata.modified().ok()?, bytes, name))
        };
        let entries = fs::read_dir(&self.directory).into_iter().flatten();
        let mut entries: Vec<_> = entries.flatten().filter_map(describe).collect();
        entries.sort_unstable();
        let mut total: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
        for (used, bytes, name) in entries {
            if total <= most_bytes || used >= self.opened {
                break;
            }
            let _ = fs::remove_file(self.directory.join(name));
            total -= bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn key(number: u64) -> Key {
        Key::new("test", &[&number.to_string()])
    }

    #[test]
    fn parts_cannot_run_into_each_other() {
        assert_ne!(Key::new("k", &["ab", "c"]), Key::new("k", &["a", "bc"]));
        assert_ne!(Key::new("k", &["a"]), Key::new("ka", &[]));
    }

    #[test]
    fn any_damage_is_a_miss() {
        let directory = tempfile::tempdir().unwrap();
        let cache = Cache::new(directory.path());
        cache.put(&key(1), "unsat\n");
        assert_eq!(cache.get(&key(1)).unwrap(), "unsat\n");
        let whole = fs::read(cache.path(&key(1))).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            for damaged in [&whole[..at], &flipped] {
                fs::write(cache.path(&key(1)), damaged).unwrap();
                assert_eq!(cache.get(&key(1)), None);
            }
        }
        fs::write(cache.path(&key(2)), whole).unwrap();
        assert_eq!(cache.get(&key(2)), None);
    }

    #[test]
    fn an_entry_of_the_first_layout_is_read() {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples/cache");
        let cache = Cache::new(&sample);
        assert_eq!(cache.get(&key(1)).unwrap(), "unsat\n");
    }

    #[test]
    fn pruning_spares_what_was_used_last_and_what_is_not_its_own() {
        let directory = tempfile::tempdir().unwrap();
        let cache = Cache::new(directory.path());
        let age = |path: PathBuf, seconds| {
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
            File::open(path).unwrap().set_modified(time).unwrap();
        };
        for number in 1..=4 {
            cache.put(&key(number), "sat\n");
            age(cache.path(&key(number)), number);
        }
        let [notes, unfinished] = ["notes", "unfinished-1"].map(|it| cache.directory.join(it));
        for path in [&notes, &unfinished] {
            fs::write(path, "").unwrap();
            age(path.clone(), 0);
        }
        cache.get(&key(1)).unwrap();
        let kept = || Vec::from_iter((1..=4).filter(|it| cache.path(&key(*it)).exists()));
        cache.prune(2 * BLOCK_BYTES);
        assert_eq!(kept(), [1, 4]);
        cache.prune(0);
        assert_eq!(kept(), [1]);
        assert!(notes.exists() && !unfinished.exists());
    }
}

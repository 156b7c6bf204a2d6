//! The key file: the seed of the station's private key, as 64 hexadecimal digits.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path};

use tempfile::NamedTempFile;
use zeroize::Zeroizing;

use super::{if_found, sync_parent};
use crate::signature::PrivateKey;

/// Room for the digits, and for any white space that an editor puts around them.
const LONGEST: usize = 256;

/// A file that is there is never replaced, however damaged: the enrolment depends on it.
pub fn read_or_make(path: &Path) -> io::Result<PrivateKey> {
    if let Some(file) = if_found(File::open(path))? {
        return read(file);
    }
    make(path)?;
    read(File::open(path)?)
}

fn read(file: File) -> io::Result<PrivateKey> {
    if file.metadata()?.permissions().mode() & 0o077 != 0 {
        return Err(io::Error::other(
            "other users have access to the key; run `chmod 600` on it",
        ));
    }
    let mut text = Zeroizing::new(Vec::with_capacity(2 * LONGEST));
    file.take(LONGEST as u64).read_to_end(&mut text)?;
    let digits = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
    let mut seed = Zeroizing::new([0; 32]);
    hex::decode_to_slice(digits.trim_ascii(), &mut *seed).map_err(|_| {
        io::Error::other(
            "the key is not 64 hexadecimal digits; restore it, or delete it and enrol again",
        )
    })?;
    Ok(PrivateKey::from_seed(&seed))
}

/// This takes no lock. If two processes make a key at once, both go on with the first.
fn make(path: &Path) -> io::Result<()> {
    let mut seed = Zeroizing::new([0; 32]);
    getrandom::fill(&mut *seed)?;
    let mut line = Zeroizing::new([b'\n'; 65]);
    hex::encode_to_slice(seed.as_slice(), &mut line[..64]).map_err(io::Error::other)?;

    // A temporary file is private from the start.
    let path = path::absolute(path)?;
    let mut draft = NamedTempFile::with_prefix_in("key.", path.parent().unwrap_or(&path))?;
    draft.write_all(&*line)?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(&path) {
        Err(refused) if refused.error.kind() != io::ErrorKind::AlreadyExists => Err(refused.error),
        _ => sync_parent(&path),
    }
}

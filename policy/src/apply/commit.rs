//! Changes several files together.
//!
//! Each new text, and a copy of each old one, is first written beside its file. What remains is
//! renaming, which needs no space and can be undone.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

use super::Edit;
use super::tree::folder_of;
use crate::generate::MODULE;

/// Makes all the edits, or none.
pub fn commit(edits: &[Edit]) -> io::Result<()> {
    let result = stage_and_rename(edits, |_| {});
    // The module's own folder goes with its file. This fails for one that is not empty.
    for folder in edits.iter().map(|it| folder_of(&it.path)) {
        if folder.ends_with(MODULE) {
            let _ = fs::remove_dir(folder);
        }
    }
    result
}

/// `before_rename` lets a test get in the way.
fn stage_and_rename(edits: &[Edit], before_rename: impl Fn(&Edit)) -> io::Result<()> {
    let mut staged = Vec::new();
    for edit in edits {
        let stage = || {
            let metadata = inspect(edit)?;
            let copy = |text: &Option<String>| {
                text.as_ref()
                    .map(|it| write_beside(&edit.path, it, metadata.as_ref()))
                    .transpose()
            };
            Ok((edit, copy(&edit.before)?, copy(&edit.after)?))
        };
        staged.push(stage().map_err(|it| failure(edit, &it, "no file was changed"))?);
    }
    let mut done = Vec::new();
    for (edit, old, new) in staged {
        before_rename(edit);
        if let Err(error) = inspect(edit).and_then(|_| replace(&edit.path, new)) {
            return Err(failure(edit, &error, &undo(done)));
        }
        done.push((edit, old));
    }
    Ok(())
}

/// Says how it went.
fn undo(done: Vec<(&Edit, Option<TempPath>)>) -> String {
    let mut left = Vec::new();
    for (edit, old) in done {
        if replace(&edit.path, old).is_err() {
            left.push(format!("`{}`", edit.path.display()));
        }
    }
    match left.is_empty() {
        true => "no file was changed".to_owned(),
        false => format!("the changes to {} could not be undone", left.join(", ")),
    }
}

fn failure(edit: &Edit, error: &io::Error, outcome: &str) -> io::Error {
    let message = format!("cannot write `{}`: {error}; {outcome}", edit.path.display());
    io::Error::new(error.kind(), message)
}

/// The file's metadata, if it is as it was read and may be replaced.
fn inspect(edit: &Edit) -> io::Result<Option<Metadata>> {
    let metadata = match fs::symlink_metadata(&edit.path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        other => Some(other?),
    };
    if metadata.as_ref().is_some_and(Metadata::is_symlink) {
        return Err(io::Error::other("it is a symbolic link"));
    }
    if metadata
        .as_ref()
        .is_some_and(|it| it.permissions().readonly())
    {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only",
        ));
    }
    let present = metadata
        .as_ref()
        .map(|_| fs::read(&edit.path))
        .transpose()?;
    if present.as_deref() != edit.before.as_ref().map(String::as_bytes) {
        return Err(io::Error::other("it has changed since it was read"));
    }
    Ok(metadata)
}

fn write_beside(path: &Path, text: &str, like: Option<&Metadata>) -> io::Result<TempPath> {
    let folder = folder_of(path);
    if folder.ends_with(MODULE) {
        fs::create_dir_all(folder)?;
    }
    // The default would be a file that only its owner can read.
    let mut file = tempfile::Builder::new().make_in(folder, |it| fs::File::create_new(it))?;
    if let Some(like) = like {
        // Only a privileged user can give a file away, and only that one needs to.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(file.as_file(), Some(like.uid()), Some(like.gid()));
        }
        file.as_file().set_permissions(like.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    Ok(file.into_temp_path())
}

fn replace(path: &Path, with: Option<TempPath>) -> io::Result<()> {
    match with {
        Some(new) => Ok(new.persist(path)?),
        None => fs::remove_file(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_at_the_last_file_undoes_the_others() {
        let folder = tempfile::tempdir().unwrap();
        let edit = |name: &str, before: Option<&str>, after: Option<&str>| {
            let path = folder.path().join(name);
            before.inspect(|it| fs::write(&path, it).unwrap());
            let (before, after) = (before.map(String::from), after.map(String::from));
            Edit {
                path,
                before,
                after,
            }
        };
        let edits = [
            edit("changed", Some("old"), Some("new")),
            edit("created", None, Some("new")),
            edit("deleted", Some("old"), None),
            edit("last", Some("old"), Some("new")),
        ];
        let error = stage_and_rename(&edits, |edit| {
            if edit.path.ends_with("last") {
                assert!(edits[1].path.exists());
                fs::write(&edit.path, "saved meanwhile").unwrap();
            }
        });
        assert!(
            error
                .unwrap_err()
                .to_string()
                .ends_with("no file was changed")
        );
        let texts = edits.map(|it| fs::read_to_string(it.path).unwrap_or_default());
        assert_eq!(texts, ["old", "", "old", "saved meanwhile"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}

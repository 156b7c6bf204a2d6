//! Puts an entry into `signoffs.toml`, and loses nothing that is there, whatever happens meanwhile.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use fs4::FileExt;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

use super::file::{self, Entry, NAME};
use crate::console::Console;
use crate::stored::Stored;

const START: &str = "\
# Written by `cargo obligations sign`. Review a change here as you would a change to the code.
format = 1
";

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Adds the entry, or replaces that of its row. Says whether there was one.
pub fn record(root: &Path, entry: &Entry, console: &Console) -> anyhow::Result<bool> {
    let _lock = lock(root, console).with_context(|| format!("cannot lock `{NAME}`"))?;
    // Another command may have written since this one began.
    let stored = Stored::read(root, NAME)?.unwrap_or_else(|| Stored {
        name: NAME.to_owned(),
        text: START.to_owned(),
    });
    let (mut text, replaces) = with_entry(&stored, entry)?;
    let path = root.join(NAME);
    if fs::read(&path).is_ok_and(|it| it.starts_with(BYTE_ORDER_MARK.as_bytes())) {
        text.insert_str(0, BYTE_ORDER_MARK);
    }
    replace(&path, &text).with_context(|| format!("cannot write `{NAME}`"))?;
    Ok(replaces)
}

/// The system lets go of the lock when the process ends, however it ends. The file itself cannot
/// hold it, since that is replaced.
fn lock(root: &Path, console: &Console) -> io::Result<File> {
    let file = match cfg!(unix) {
        true => File::open(root)?,
        false => File::create(root.join(format!(".{NAME}.lock")))?,
    };
    if FileExt::try_lock(&file).is_err() {
        console.status("Blocking", &format!("waiting for the lock on {NAME}"));
        FileExt::lock(&file)?;
    }
    Ok(file)
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A link stays a link.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let permissions = fs::metadata(&path).map(|it| it.permissions()).ok();
    if permissions.as_ref().is_some_and(|it| it.readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    // The lock makes one name enough, so the next command clears up after one that was killed.
    let draft = path.with_file_name(format!(".{NAME}.new"));
    fs::remove_file(&draft).ok();
    let write = || {
        let mut file = File::create_new(&draft)?;
        permissions.map_or(Ok(()), |it| file.set_permissions(it))?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(&draft, &path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))?;
    // Not every system can sync a directory, and the file is whole either way.
    if let Some(Ok(directory)) = path.parent().map(File::open) {
        directory.sync_all().ok();
    }
    Ok(())
}

/// The new text, and whether an entry was replaced.
fn with_entry(stored: &Stored, entry: &Entry) -> anyhow::Result<(String, bool)> {
    let subjects = file::entries(stored)?.into_iter();
    let subjects = Vec::from_iter(subjects.map(|it| it.get_ref().subject()));
    let mut document: DocumentMut = stored.text.replace("\r\n", "\n").parse()?;
    let subject = entry.subject();
    let existing = subjects.iter().position(|it| *it == subject);
    // Entries in order are added at different places, so two branches seldom conflict.
    let next = subjects.iter().position(|it| *it > subject);
    let mut fresh = Table::new();
    if existing.or(next).is_none() {
        let closing = document.trailing().as_str().unwrap_or_default().trim_end();
        let end = if closing.is_empty() { "" } else { "\n" };
        fresh.decor_mut().set_prefix(format!("{closing}{end}\n"));
        document.set_trailing("");
    }
    let list = document
        .entry("signoff")
        .or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    if list.as_array().is_some() {
        let tables = std::mem::take(list).into_array_of_tables();
        *list = Item::ArrayOfTables(tables.unwrap_or_default());
    }
    let list = list
        .as_array_of_tables_mut()
        .context("`signoff` is not a list")?;
    let at = existing.or(next).unwrap_or(list.len());
    if existing.is_none() {
        list.insert(at, fresh);
    }
    fill(
        list.get_mut(at).expect("it was there or was just added"),
        entry,
    );

    let mut text = document.to_string();
    if stored.text.matches("\r\n").count() * 2 > stored.text.matches('\n').count() {
        text = text.replace('\n', "\r\n");
    }
    Ok((text, existing.is_some()))
}

fn fill(table: &mut Table, entry: &Entry) {
    set(table, "package", &entry.package);
    set(table, "function", &entry.function);
    set(table, "obligation", &entry.obligation);
    set(table, "by", &entry.by);
    set(table, "date", entry.date);
    set(table, "reason", &entry.reason);
    match &entry.evidence {
        Some(evidence) => set(table, "evidence", evidence),
        None => remove(table, |key| key == "evidence"),
    }
    match entry.lemmas.is_empty() {
        true => remove(table, |key| key == "lemmas"),
        false => set(table, "lemmas", Value::from_iter(&entry.lemmas)),
    }
    if !table.get("covers").is_some_and(Item::is_table) {
        table.insert("covers", toml_edit::table());
    }
    if let Some(covers) = table["covers"].as_table_mut() {
        remove(covers, |key| !entry.covers.contains_key(key));
        (entry.covers.iter()).for_each(|(key, digest)| set(covers, key, digest));
        covers.sort_values();
    }
}

/// Keeps the comments above the key and after its value.
fn set(table: &mut Table, key: &str, value: impl Into<Value>) {
    let mut value = value.into();
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, value.into())),
    }
}

/// The comments of the keys that go move above the table.
fn remove(table: &mut Table, goes: impl Fn(&str) -> bool) {
    let mut comments = String::new();
    for (key, item) in table.iter_mut().filter(|(key, _)| goes(key.get())) {
        let after = item.as_value().and_then(|it| it.decor().suffix());
        let around = [key.leaf_decor().prefix(), after].into_iter().flatten();
        for line in around.filter_map(|it| it.as_str()).flat_map(str::lines) {
            comments.extend(line.contains('#').then(|| format!("{}\n", line.trim())));
        }
    }
    table.retain(|key, _| !goes(key));
    if !comments.is_empty() {
        let above = table.decor().prefix().and_then(|it| it.as_str());
        let above = format!("{}{comments}", above.unwrap_or("\n"));
        table.decor_mut().set_prefix(above);
    }
}

#[cfg(test)]
mod tests;

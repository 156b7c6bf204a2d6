//! Puts the generated module into the package, and takes it out again.
//!
//! It goes into the library, so that a binary and the library that it links have the same monitors.
//! Without a library each binary has it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use proc_macro2::{TokenStream, TokenTree};

use super::Edit;
use super::outline::TopItem;
use super::text::{self, BOM, Splice};
use super::tree::{File, Root, Tree, folder_of, unreadable};
use crate::bind::{Enforcement, Fact};
use crate::generate::{self, HEADER, MODULE};
use crate::syntax::Rust;
use crate::{Diagnostic, Sources};

/// Changes to the roots of crates, by the positions of their files.
type Declarations = BTreeMap<usize, Vec<Splice>>;

pub fn place(
    tree: &Tree,
    enforcements: &[Enforcement],
    runtime: &str,
    sources: &mut Sources,
) -> Result<(Vec<Edit>, Declarations), Diagnostic> {
    let generated = (!enforcements.is_empty()).then(|| generate::module(enforcements, runtime));
    let (mut edits, mut declarations) = (BTreeMap::new(), Declarations::new());
    for root in &tree.crates {
        let file = &tree.files[root.file];
        let wanted = generated.as_ref().filter(|_| root.is_library || tree.library().is_none());
        let mut items = file.outline.items.iter();
        let declared = items.find(|it| it.module.as_ref().is_some_and(|it| it.0 == MODULE));
        let is_elsewhere = declared.is_some_and(|it| it.module.as_ref().is_some_and(|it| !it.1));
        let mut is_users = is_elsewhere;
        if let (Some(item), Some(_), true) = (declared, wanted, is_elsewhere) {
            let message = format!("this module has the name `{MODULE}`, and `apply` did not write it");
            let span = tree.span(root.file, &item.range, sources);
            return Err(Diagnostic::new(span, message).help("rename it"));
        }
        for (rank, path) in paths_beside(&file.path).into_iter().enumerate() {
            let before = read(&path)?;
            if before.as_ref().is_some_and(|it| !it.trim_start_matches(BOM).starts_with(HEADER.trim_end())) {
                if wanted.is_some() {
                    let message = format!("`{}` is there already, and `apply` did not write it", path.display());
                    return Err(Diagnostic::new(None, message).help("rename it, or delete it"));
                }
                is_users = true;
                continue;
            }
            let after = wanted.filter(|_| rank == 0).map(|it| saved_like(it, before.as_deref(), file));
            // Crates in one folder share the file.
            let edit = edits.entry(path.clone()).or_insert(Edit { path, before, after: None });
            edit.after = edit.after.take().or(after);
        }
        let splice = match (declared, wanted) {
            (None, Some(_)) => Some(declare(&file.text, &file.outline.items)),
            (Some(item), None) if !is_users => Some((undeclare(&file.text, &item.range), String::new())),
            _ => None,
        };
        declarations.entry(root.file).or_insert(Vec::from_iter(splice));
        if wanted.is_some() {
            require_reachable(tree, root, enforcements)?;
        }
    }
    Ok((edits.into_values().filter(|it| it.before != it.after).collect(), declarations))
}

/// Where rustc looks for the module. The first is the one to write.
fn paths_beside(root: &Path) -> [PathBuf; 2] {
    let folder = folder_of(root);
    let (file, nested) = (folder.join(format!("{MODULE}.rs")), folder.join(MODULE).join("mod.rs"));
    // Cargo takes each file in these folders for a program.
    match ["bin", "examples", "tests", "benches"].iter().any(|it| folder.ends_with(it)) {
        true => [nested, file],
        false => [file, nested],
    }
}

fn read(path: &Path) -> Result<Option<String>, Diagnostic> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Err(error) => Err(unreadable(path, &error)),
    }
}

/// The text with the line endings of its earlier version, which git or an editor may have changed.
fn saved_like(generated: &str, before: Option<&str>, root: &File) -> String {
    let plain = |text: &str| text.trim_start_matches(BOM).replace("\r\n", "\n").trim_end().to_owned();
    match before {
        Some(before) if plain(before) == plain(generated) => before.to_owned(),
        _ => generated.replace("\r\n", "\n").replace('\n', text::newline(before.unwrap_or(&root.text), 0)),
    }
}

/// The declaration is a paragraph of its own, since rustfmt sorts those that touch.
fn declare(text: &str, items: &[TopItem]) -> Splice {
    let after_imports = items.iter().take_while(|it| it.is_import).last().and_then(|last| {
        let rest = text::line_after(text, last.range.end);
        let is_free = rest.trim().is_empty() || rest.trim().starts_with("//") && !rest.trim().starts_with("///");
        is_free.then_some(last.range.end + rest.len())
    });
    let (at, follows) = match (after_imports, items.first()) {
        (Some(end), _) => (end, true),
        (None, Some(first)) => (above_comments(text, first.range.start), false),
        (None, None) => (text.trim_end_matches(['\r', '\n']).len(), true),
    };
    let gap = text::newline(text, at).repeat(2);
    let new = if follows { format!("{gap}mod {MODULE};") } else { format!("mod {MODULE};{gap}") };
    (at..at, new)
}

/// The start of the plain comments that belong to the item at this byte.
fn above_comments(text: &str, mut at: usize) -> usize {
    while text[..at].ends_with('\n') {
        let line = text::line_before(text, at - 1);
        if !line.starts_with("//") || line.starts_with("//!") || line.contains("*/") {
            break;
        }
        at -= line.len() + 1;
    }
    at
}

fn undeclare(text: &str, item: &Range<usize>) -> Range<usize> {
    let (before, after) = (&text[..item.start], &text[item.end..]);
    let gaps = ["\r\n\r\n", "\n\n"];
    let is_alone = text::line_after(text, item.end).is_empty();
    let has_neighbour = after.lines().nth(1).is_some_and(|it| it.starts_with("mod ") && it.ends_with(';'));
    if let Some(gap) = gaps.iter().find(|it| is_alone && !has_neighbour && before.ends_with(**it)) {
        return item.start - gap.len()..item.end;
    }
    let gap = gaps.iter().chain(&["\r\n", "\n", " "]).find(|it| after.starts_with(**it));
    item.start..item.end + gap.map_or(0, |it| it.len())
}

/// Refuses a `crate::name` that means an item of another crate than the one with the module.
fn require_reachable(tree: &Tree, home: &Root, enforcements: &[Enforcement]) -> Result<(), Diagnostic> {
    let outline = |root: &Root| &tree.files[root.file].outline;
    if outline(home).has_unseen_names {
        return Ok(());
    }
    for rust in enforcements.iter().flat_map(rust_of) {
        let mut names = Vec::new();
        find_root_names(rust.text.parse().unwrap_or_default(), &mut names);
        for name in names.iter().filter(|it| !outline(home).names.contains(it)) {
            let Some(owner) = tree.crates.iter().find(|it| outline(it).names.contains(name)) else {
                continue;
            };
            let kind = if home.is_library { "library" } else { "binary" };
            let message = format!(
                "`crate::{name}` is in the binary `{}`, but the policy's checkers go into the {kind} `{}`",
                owner.name, home.name
            );
            return Err(Diagnostic::new(rust.span, message).help(format!("move `{name}` into the package's library")));
        }
    }
    Ok(())
}

fn rust_of(enforcement: &Enforcement) -> Vec<&Rust> {
    let mut all = Vec::from_iter(&enforcement.uses);
    for bound in &enforcement.triggers {
        let trigger = &bound.trigger;
        all.extend(trigger.variables.iter().map(|it| &it.ty));
        all.extend(trigger.guard.iter().chain(&trigger.arguments));
        all.extend(bound.facts.iter().map(|(Fact::Is(_, _, it) | Fact::Holds(it, _))| it));
    }
    for machine in &enforcement.machines {
        all.extend(machine.keys.iter().flat_map(|it| &it.1));
        all.extend(machine.sets.iter().map(|it| &it.1));
    }
    all
}

/// Each `a` of `crate::a` and of `crate::{a::b, ..}`.
fn find_root_names(tokens: TokenStream, names: &mut Vec<String>) {
    let tokens = Vec::from_iter(tokens);
    for (at, token) in tokens.iter().enumerate() {
        match (token, tokens.get(at + 3)) {
            (TokenTree::Group(group), _) => find_root_names(group.stream(), names),
            (TokenTree::Ident(word), Some(TokenTree::Group(list))) if word == "crate" => {
                let list = Vec::from_iter(list.stream());
                let entries = list.split(|it| matches!(it, TokenTree::Punct(it) if it.as_char() == ','));
                names.extend(entries.filter_map(|it| Some(it.first()?.to_string())));
            }
            (TokenTree::Ident(word), Some(name)) if word == "crate" => names.push(name.to_string()),
            _ => {}
        }
    }
}

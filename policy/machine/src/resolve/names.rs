//! What each name stands for, and which names a specification may use.

use orhalt_policy::syntax::did_you_mean;
use orhalt_policy::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Resolved;
use crate::finding::Finding;
use crate::model::{Machine, VariableId};
use crate::syntax::{File, Item, Name};
use crate::value::Type;

/// Beside Rust's keywords: the words of this language, and the names that generated Rust uses.
const RESERVED: [&str; 19] = [
    "when",
    "on",
    "otherwise",
    "initially",
    "old",
    "emit",
    "gen",
    "Option",
    "Some",
    "None",
    "Ok",
    "Err",
    "String",
    "usize",
    "str",
    "std",
    "orhalt",
    "old_self",
    "new_self",
];

#[derive(Clone, Copy)]
pub enum Meaning {
    Constant(usize),
    Variable(VariableId),
}

#[derive(Default)]
pub struct Names {
    pub values: FxHashMap<String, Meaning>,
    pub types: FxHashMap<String, Type>,
    /// Several enums may have a variant of one name.
    pub variants: FxHashMap<String, Vec<(Type, i128)>>,
}

impl Names {
    pub fn of(machine: &Machine) -> Self {
        let mut names = Self::default();
        for (id, it) in machine.enums.iter().enumerate() {
            let variants = it.variants.len();
            let ty = Type::Enum { id, variants };
            names.types.insert(it.name.clone(), ty);
            for (value, (name, _)) in (0..).zip(&it.variants) {
                let meanings = names.variants.entry(name.clone()).or_default();
                meanings.push((ty, value));
            }
        }
        for (at, it) in machine.constants.iter().enumerate() {
            names.values.insert(it.name.clone(), Meaning::Constant(at));
        }
        for (id, it) in machine.variables.iter().enumerate() {
            names.values.insert(it.name.clone(), Meaning::Variable(id));
        }
        names
    }

    pub fn ty(&self, name: &Name) -> Resolved<Type> {
        let ty = Type::primitive(&name.text).or_else(|| self.types.get(&name.text).copied());
        let advice = "the types are `bool`, `u8` to `u64`, `i8` to `i64`, and the file's enums";
        ty.ok_or_else(|| unknown("type", name, self.types.keys(), advice))
    }
}

pub fn unknown<'a>(
    what: &str,
    name: &Name,
    known: impl IntoIterator<Item = &'a String>,
    advice: &str,
) -> Box<Finding> {
    let help = did_you_mean(&name.text, known.into_iter().map(String::as_str));
    let error = Diagnostic::new(name.span, format!("unknown {what} `{}`", name.text));
    let error = error.help(help.unwrap_or_else(|| advice.to_owned()));
    Box::new(Finding::error("unknown-name", error))
}

pub fn duplicate(span: Span, first: Span, message: String) -> Finding {
    let error = Diagnostic::new(span, message).note(first, "the other is here");
    Finding::error("duplicate-name", error.help("rename or remove one of them"))
}

/// Finds the names that are reserved, declared twice, or alike in generated Rust.
pub fn faults(file: &File) -> Vec<Finding> {
    let (mut faults, mut declared) = (Vec::new(), Vec::new());
    let mut variants = Vec::new();
    for (_, item) in &file.items {
        match item {
            Item::Enum(name, own) => {
                declared.push((name.text.clone(), name));
                faults.extend(repeats(own.iter().map(|it| (it.text.clone(), it))));
                variants.extend(own);
            }
            Item::Constant(name, ..) | Item::Assume(name, _) | Item::Assert(name, _) => {
                declared.push((name.text.clone(), name));
            }
            Item::Variable(_, it, _) => {
                declared.push((it.name.text.clone(), &it.name));
                declared.push((format!("old_{}", it.name.text), &it.name));
            }
            Item::Event(_, name, arguments) => {
                declared.push((name.text.clone(), name));
                for argument in arguments.iter().map(|it| &it.name) {
                    declared.push((format!("{}_{}", name.text, argument.text), argument));
                }
            }
            Item::OneInput(_) => {}
        }
    }
    let own = declared.iter().map(|it| (it.1, true));
    for (name, is_own) in own.chain(variants.iter().map(|it| (*it, false))) {
        let text = name.text.as_str();
        // A variant is always written after its enum's name in Rust.
        let words = if is_own { &RESERVED } else { &RESERVED[..7] };
        if words.contains(&text)
            || Type::primitive(text).is_some()
            || syn::parse_str::<syn::Ident>(text).is_err()
        {
            let error = Diagnostic::new(name.span, format!("the name `{text}` is reserved"));
            faults.push(Finding::error("reserved-name", error.help("rename it")));
        }
    }
    let values = FxHashMap::from_iter(file.items.iter().filter_map(|it| match &it.1 {
        Item::Constant(name, ..) | Item::Event(_, name, _) => Some((&name.text, name.span)),
        Item::Variable(_, it, _) => Some((&it.name.text, it.name.span)),
        _ => None,
    }));
    // A constant would turn a predicate's parameter into a pattern.
    let is_result =
        |it: &&(String, Item)| matches!(&it.1, Item::Constant(name, ..) if name.text == "result");
    if let Some((_, Item::Constant(name, ..))) = file.items.iter().find(is_result) {
        let error = Diagnostic::new(name.span, "a constant cannot be named `result`");
        faults.push(Finding::error("reserved-name", error.help("rename it")));
    }
    if !file.name.text.starts_with(char::is_alphabetic) {
        let error = Diagnostic::new(file.name.span, "a machine's name begins with a letter");
        faults.push(Finding::error("reserved-name", error.help("rename it")));
    }
    for variant in variants {
        if let Some(other) = values.get(&variant.text) {
            let message = format!("`{}` is a variant, and also a value", variant.text);
            faults.push(duplicate(variant.span, *other, message));
        }
    }
    faults.extend(repeats(declared));
    faults.sort_by_key(|it| it.diagnostic.span);
    faults.dedup_by_key(|it| it.diagnostic.span);
    faults
}

/// Takes each name with what Rust calls it.
fn repeats<'a>(names: impl IntoIterator<Item = (String, &'a Name)>) -> Vec<Finding> {
    let mut seen: FxHashMap<String, &Name> = FxHashMap::default();
    let mut faults = Vec::new();
    for (rust, name) in names {
        let first = *seen.entry(rust.clone()).or_insert(name);
        if first.span != name.span {
            let message = match first.text == name.text {
                true => format!("`{}` is declared twice", name.text),
                false => format!("generated Rust would have two things named `{rust}`"),
            };
            faults.push(duplicate(name.span, first.span, message));
        }
    }
    faults
}

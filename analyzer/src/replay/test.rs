//! Writes a counterexample as a `#[test]`.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, ensure};
use orhalt_ir::{
    Body, Crate, DeclarationKind, Function, Moment, Mutability, Path, Predicate, Program, Type,
};
use orhalt_obligations::{Kind, Outcome, Row};
use proc_macro2::{TokenStream, TokenTree};
use serde::Serialize;

use super::place;

/// How the test says that a definition is false.
pub const DENIAL: &str = "the definition returns false";

/// A test that fails as long as the counterexample is one.
#[derive(Serialize)]
pub struct Test {
    #[serde(skip)]
    pub name: String,
    pub file: String,
    /// It belongs after this line.
    pub line: usize,
    #[serde(skip)]
    pub offset: usize,
    pub text: String,
    /// `no_panic` counts overflow in every profile.
    pub needs_overflow_checks: bool,
    /// What the failure must say.
    #[serde(skip)]
    pub expected: &'static str,
}

/// One parameter, as a local of the test.
struct Argument<'a> {
    name: String,
    value: &'a str,
    ty: &'a Type,
    needs_old: bool,
}

impl Test {
    /// An error says why there can be no test. `root` is the workspace's.
    pub fn new(
        program: &Program,
        row: &Row,
        root: &std::path::Path,
        earlier: &[&Self],
    ) -> anyhow::Result<Self> {
        let (finding, example) = (
            &row.finding,
            row.counterexample().context("it has no counterexample")?,
        );
        ensure!(
            !crate::case::is_split(finding),
            "it is about a requirement's split, and there is no function to call"
        );
        ensure!(
            example.failure.code != "breach",
            "the obligation is a struct's, which is not replayed"
        );
        let (owner, function, body) = function(program, &finding.id.function)?;
        let file = finding.location.file.clone();
        ensure!(
            std::path::Path::new(&file).is_relative(),
            "its file is outside the workspace"
        );
        let source = fs::read_to_string(root.join(&file)).context("its file cannot be read")?;
        let place = place::find(&source, &finding.location)?;

        // Any const parameters come first, and are left to inference.
        let values = &example.inputs[example.inputs.len() - body.parameters().len()..];
        let (mut arguments, mut words) = (Vec::new(), BTreeSet::new());
        for (at, ((name, value), parameter)) in values.iter().zip(body.parameters()).enumerate() {
            words.extend(identifiers(
                value.parse().ok().context("an input is not valid Rust")?,
            ));
            ensure!(
                !words.contains("_"),
                "a value of `{name}` cannot be written"
            );
            let is_usable = syn::parse_str::<syn::Ident>(name).is_ok() && name != "result";
            let name = if is_usable {
                name.clone()
            } else if name == "self" {
                "receiver".to_owned()
            } else {
                format!("argument_{at}")
            };
            arguments.push(Argument {
                name,
                value,
                ty: &parameter.ty,
                needs_old: false,
            });
        }
        let mut clauses = function.contract.iter().flat_map(|it| &it.clauses);
        let is_about_panics = finding.kind == Kind::NoPanic
            || (clauses.nth(finding.id.clause)).is_some_and(|it| it.obligation.is_pure());
        let is_denied = matches!(finding.outcome, Outcome::Broken(_))
            && finding.kind == Kind::Satisfies
            && !is_about_panics;
        let claim = is_denied
            .then(|| {
                claim(
                    program,
                    (owner, function),
                    finding.id.clause,
                    &mut arguments,
                )
            })
            .transpose()?;

        let mut lines = imports(program, (owner, function), body, &words);
        lines.extend(arguments.iter().map(Argument::declaration));
        let call = format!(
            "{}({})",
            place.callee,
            arguments
                .iter()
                .map(Argument::passed)
                .collect::<Vec<_>>()
                .join(", ")
        );
        lines.push(match &claim {
            Some(claim) if claim.contains("result") => format!("let result = {call};"),
            _ => format!("let _ = {call};"),
        });
        lines.extend(claim.map(|claim| format!("::core::assert!({claim}, {DENIAL:?});")));

        let own_name = finding.function.rsplit("::").next().unwrap_or_default();
        let stem = format!("{own_name}_meets_{}", finding.obligation)
            .replace(|it: char| !it.is_ascii_alphanumeric(), "_")
            .to_lowercase();
        let names = [stem.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{stem}_{number}")));
        let name = { names }
            .find(|name| earlier.iter().all(|it| it.name != *name))
            .expect("names do not run out");
        let lines: String = lines.iter().map(|line| format!("    {line}\n")).collect();
        Ok(Self {
            // The module may have imported another `test`, as `use orhalt::*` does.
            text: format!("#[::core::prelude::v1::test]\nfn {name}() {{\n{lines}}}\n"),
            name,
            file,
            line: place.line,
            offset: place.offset,
            needs_overflow_checks: is_about_panics
                || (is_denied && example.failure.code == "overflow"),
            expected: match (&finding.outcome, example.failure.code.as_str()) {
                (Outcome::Halts(_), _) | (_, "halt") => "orhalt: halting",
                (_, "false") => DENIAL,
                _ => "panicked at",
            },
        })
    }
}

impl Argument<'_> {
    fn declaration(&self) -> String {
        let Self { name, value, .. } = self;
        let mutable = if matches!(self.ty, Type::Reference(Mutability::Mutable, _)) {
            "mut "
        } else {
            ""
        };
        match self.needs_old {
            true => format!("let [{mutable}{name}, old_{name}] = [{value}, {value}];"),
            false => format!("let {mutable}{name} = {value};"),
        }
    }

    fn passed(&self) -> String {
        match self.ty {
            Type::Reference(Mutability::Mutable, _) => format!("&mut {}", self.name),
            Type::Reference(_, target) if **target != Type::Str => format!("&{}", self.name),
            _ => self.name.clone(),
        }
    }
}

fn function<'p>(
    program: &'p Program,
    name: &str,
) -> anyhow::Result<(&'p Crate, &'p Function, &'p Body)> {
    let mut all = program
        .crates
        .iter()
        .flat_map(|owner| owner.functions.iter().map(move |it| (owner, it)));
    let (owner, function) = all
        .find(|(_, it)| it.name.as_str() == name)
        .context("it is not in the program")?;
    Ok((
        owner,
        function,
        function.body.as_ref().ok().context("it was not read")?,
    ))
}

/// A path that begins with a crate's name, as the crate `user` must write it.
fn path_from(user: &Crate, path: &str) -> String {
    match path.split_once("::") {
        Some((first, rest)) if first == user.name || first == user.id.as_str() => {
            format!("crate::{rest}")
        }
        _ => path.to_owned(),
    }
}

/// The call of a clause's definition, which is true when the clause holds.
fn claim(
    program: &Program,
    (owner, subject): (&Crate, &Function),
    clause: usize,
    arguments: &mut [Argument<'_>],
) -> anyhow::Result<String> {
    let contract = subject.contract.as_ref().context("it has no annotations")?;
    let declarations = program.crates.iter().flat_map(|it| &it.declarations);
    let mut declarations =
        declarations.filter(|it| it.obligation == contract.clauses[clause].obligation);
    let definition = declarations.find_map(|it| match &it.kind {
        DeclarationKind::Definition(Predicate {
            callable: Type::Function(path),
            inputs,
            ..
        }) => match &**path {
            Path::Item(name, _) => Some((name, inputs)),
            _ => None,
        },
        _ => None,
    });
    let (name, inputs) = definition.context("it has no definition")?;
    let (home, definition, body) = function(program, name.as_str())?;
    let (variables, result) = contract.variables_of(clause);
    let mut passed = Vec::new();
    for (input, parameter) in inputs.iter().zip(body.parameters()) {
        ensure!(
            input.snapshot.is_none(),
            "a test cannot take the definition's snapshot"
        );
        let position = variables
            .iter()
            .position(|it| it.as_ref().is_some_and(|it| it.is_read_by(input)));
        let value = match position.map(|at| &mut arguments[at]) {
            None if result.is_reference => "*result".to_owned(),
            None => "result".to_owned(),
            Some(it)
                if input.moment == Moment::Exit
                    || matches!(it.ty, Type::Reference(Mutability::Shared, _)) =>
            {
                it.name.clone()
            }
            Some(it) => {
                it.needs_old = true;
                format!("old_{}", it.name)
            }
        };
        passed.push(if matches!(parameter.ty, Type::Reference(..)) {
            format!("&{value}")
        } else {
            value
        });
    }
    let path = if home.id == owner.id {
        path_from(owner, &definition.path)
    } else {
        definition.path.clone()
    };
    let answer = if *body.result_type() == Type::Bool {
        ""
    } else {
        ".is_ok()"
    };
    Ok(format!("{path}({}){answer}", passed.join(", ")))
}

fn identifiers(tokens: TokenStream) -> Vec<String> {
    let of = |tree| match tree {
        TokenTree::Ident(word) => vec![word.to_string()],
        TokenTree::Group(group) => identifiers(group.stream()),
        _ => Vec::new(),
    };
    tokens.into_iter().flat_map(of).collect()
}

/// A `use` for each type of std or of this crate that the inputs name, and that is defined elsewhere.
fn imports(
    program: &Program,
    (owner, subject): (&Crate, &Function),
    body: &Body,
    words: &BTreeSet<String>,
) -> Vec<String> {
    let (mut waiting, mut names) = (
        Vec::from_iter(body.parameters().iter().map(|it| it.ty.clone())),
        BTreeSet::new(),
    );
    while let Some(ty) = waiting.pop() {
        ty.map(&mut |inner| {
            waiting.push(inner.clone());
            Type::Never
        });
        if let Type::Adt(name, _) = ty
            && names.insert(name.clone())
        {
            let definitions = program
                .crates
                .iter()
                .flat_map(|it| &it.adts)
                .filter(|it| it.name == name);
            waiting.extend(
                definitions
                    .flat_map(|it| &it.variants)
                    .flat_map(|it| &it.fields)
                    .map(|it| it.ty.clone()),
            );
        }
    }
    let module = subject
        .name
        .as_str()
        .split("::{")
        .next()
        .filter(|it| *it != subject.name.as_str());
    let module = module.or_else(|| Some(subject.name.as_str().rsplit_once("::")?.0));
    let is_needed = |name: &&orhalt_ir::Name| {
        let is_at_hand = name.as_str().rsplit_once("::").map(|(own, _)| own) == module
            || matches!(name.last(), "Box" | "String");
        words.contains(name.last()) && !is_at_hand
    };
    let paths = names
        .iter()
        .filter(is_needed)
        .map(|name| path_from(owner, name.as_str()));
    paths
        .filter(|it| it.starts_with("crate::") || it.starts_with("std::"))
        .map(|it| format!("use {it};"))
        .collect()
}

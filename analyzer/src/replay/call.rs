//! Writes a `#[test]` that calls a function on given inputs, and asserts its definitions.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, bail, ensure};
use orhalt_ir::{Body, Crate, Function, Input, Moment, Mutability, Name, Path, Program, Type};
use orhalt_obligations::Finding;
use orhalt_prover::index::{Index, Item};
use proc_macro2::{TokenStream, TokenTree};

use super::place::{self, Place};
use super::test::Test;

/// A function, as a test in its module calls it.
pub struct Call<'p> {
    program: &'p Program,
    index: &'p Index<'p>,
    pub item: Item<'p>,
    body: &'p Body,
    file: String,
    place: Place,
}

/// One parameter, as a local of the test.
struct Argument<'a> {
    name: String,
    value: &'a str,
    ty: &'a Type,
    needs_old: bool,
}

impl<'p> Call<'p> {
    /// The function of a row. An error says why no test can call it. `root` is the workspace's.
    pub fn of(
        (program, index): (&'p Program, &'p Index<'p>),
        row: &Finding,
        root: &std::path::Path,
    ) -> anyhow::Result<Self> {
        let (item, body) = function(index, &Name::new(row.id.function.as_str()))?;
        let file = row.location.file.clone();
        ensure!(
            std::path::Path::new(&file).is_relative(),
            "its file is outside the workspace"
        );
        let source = fs::read_to_string(root.join(&file)).context("its file cannot be read")?;
        Ok(Self {
            program,
            index,
            item,
            body,
            file,
            place: place::find(&source, &row.location)?,
        })
    }

    /// `claims` are the clauses whose definitions are asserted, each with what a failure says.
    pub fn test(
        &self,
        name: String,
        inputs: &[(String, String)],
        claims: &[(usize, String)],
    ) -> anyhow::Result<Test> {
        let (Item { owner, function }, body) = (self.item, self.body);
        // Any const parameters come first, and are left to inference.
        let values = &inputs[inputs.len() - body.parameters().len()..];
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
        let mut assertions = Vec::new();
        for (clause, denial) in claims {
            let claim = self.claim(*clause, &mut arguments)?;
            assertions.push((claim, denial.replace('{', "{{").replace('}', "}}")));
        }

        let mut lines = imports(self.program, (owner, function), body, &words);
        lines.extend(arguments.iter().map(Argument::declaration));
        let passed = Vec::from_iter(arguments.iter().map(Argument::passed));
        let call = format!("{}({})", self.place.callee, passed.join(", "));
        lines.push(
            match assertions.iter().any(|(it, _)| it.contains("result")) {
                true => format!("let result = {call};"),
                false => format!("let _ = {call};"),
            },
        );
        let assertion =
            |(claim, denial): &(String, String)| format!("::core::assert!({claim}, {denial:?});");
        lines.extend(assertions.iter().map(assertion));
        let lines: String = lines.iter().map(|line| format!("    {line}\n")).collect();
        Ok(Test {
            // The module may have imported another `test`, as `use orhalt::*` does.
            text: format!("#[::core::prelude::v1::test]\nfn {name}() {{\n{lines}}}\n"),
            name,
            file: self.file.clone(),
            line: self.place.line,
            offset: self.place.offset,
            needs_overflow_checks: true,
        })
    }

    /// An error says why a test cannot assert the clause's definition.
    pub fn can_assert(&self, clause: usize) -> anyhow::Result<()> {
        self.definition(clause).map(drop)
    }

    fn definition(&self, clause: usize) -> anyhow::Result<(Item<'p>, &'p Body, &'p [Input])> {
        let meaning = self
            .index
            .meaning(&self.item.clauses()[clause], self.item.owner);
        let predicate = meaning.definition.context("it has no definition")?;
        ensure!(
            predicate.inputs.iter().all(|it| it.snapshot.is_none()),
            "a test cannot take the definition's snapshot"
        );
        if let Type::Function(path) = &predicate.callable
            && let Path::Item(name, _) = &**path
        {
            let (item, body) = function(self.index, name)?;
            return Ok((item, body, &predicate.inputs));
        }
        bail!("a test cannot name its predicate")
    }

    /// The call of a clause's definition, which is true when the clause holds.
    fn claim(&self, clause: usize, arguments: &mut [Argument<'_>]) -> anyhow::Result<String> {
        let contract = self
            .item
            .function
            .contract
            .as_ref()
            .context("it has no annotations")?;
        let (definition, body, inputs) = self.definition(clause)?;
        let (owner, home, definition) = (self.item.owner, definition.owner, definition.function);
        let (variables, result) = contract.variables_of(clause);
        let mut passed = Vec::new();
        for (input, parameter) in inputs.iter().zip(body.parameters()) {
            let position = variables
                .iter()
                .position(|it| it.as_ref().is_some_and(|it| it.is_read_by(input)));
            let value = match position.map(|at| &mut arguments[at]) {
                None if result.is_reference => "*result".to_owned(),
                None => "result".to_owned(),
                Some(it) if input.moment == Moment::Exit || it.outlasts_the_call() => {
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
}

impl Argument<'_> {
    /// Whether the local is sure to have its entry value afterwards.
    fn outlasts_the_call(&self) -> bool {
        use Type::{Bool, Char, Float, Int, Reference};
        matches!(
            self.ty,
            Reference(Mutability::Shared, _) | Bool | Char | Float(_) | Int(_)
        )
    }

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

fn function<'p>(index: &Index<'p>, name: &Name) -> anyhow::Result<(Item<'p>, &'p Body)> {
    let item = index.function(name).context("it is not in the program")?;
    let body = item
        .function
        .body
        .as_ref()
        .ok()
        .context("it was not read")?;
    Ok((item, body))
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

//! Checks a mapping file against its machine.

use std::collections::BTreeMap;

use orhalt_policy::syntax::{Cursor, did_you_mean};
use orhalt_policy::{Diagnostic, FileId, Span};
use proc_macro2::TokenStream;
use syn::parse::Parse;

use super::file::{self, File, Kind, Text};
use super::{Code, Difference, Driver, Mapping, Occasion, Predicate};
use crate::expression::{Expression, Read, Time};
use crate::model::{Machine, VariableId};
use crate::resolve::{Names, Place, Typing};
use crate::value::Type;

/// Of one piece of Rust. The parser of Rust recurses, so this bounds its stack too.
const MOST_BYTES: usize = 4096;

type Checked<T> = Result<T, Diagnostic>;

struct Reader<'a> {
    machine: &'a Machine,
    file: FileId,
}

pub fn read(machine: &Machine, file: FileId, written: &File) -> Checked<Mapping> {
    let reader = Reader { machine, file };
    let mut predicates: Vec<Predicate> = Vec::new();
    for it in &written.predicate {
        let predicate = reader.predicate(it)?;
        if let Some(first) = predicates.iter().find(|it| it.name == predicate.name) {
            let error = Diagnostic::new(
                predicate.span,
                format!("`{}` is declared twice", first.name),
            );
            return Err(error.note(first.span, "the other is here"));
        }
        predicates.push(predicate);
    }
    Ok(Mapping {
        types: reader.types(&written.types)?,
        uses: reader.uses(&written.code.r#use)?,
        wants_step: written.code.step,
        predicates,
        tests: written
            .tests
            .as_ref()
            .map(|it| reader.driver(it))
            .transpose()?,
    })
}

impl Reader<'_> {
    fn span<T>(&self, item: &toml::Spanned<T>) -> Span {
        let (file, range) = (self.file, item.span());
        Span {
            file,
            start: range.start,
            end: range.end,
        }
    }

    fn fault<T>(&self, text: &Text, message: impl Into<String>) -> Checked<T> {
        Err(Diagnostic::new(self.span(text), message))
    }

    fn position<'a>(
        &self,
        what: &str,
        name: &Text,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Checked<usize> {
        known
            .clone()
            .position(|it| it == name.get_ref())
            .ok_or_else(|| {
                let mut error =
                    Diagnostic::new(self.span(name), format!("unknown {what} `{name}`"));
                error.help = did_you_mean(name.get_ref(), known);
                error
            })
    }

    fn variable(&self, name: &Text) -> Checked<VariableId> {
        self.position(
            "variable",
            name,
            self.machine.variables.iter().map(|it| it.name.as_str()),
        )
    }

    /// The text without comments, if it is a `T` between `before` and `after`.
    fn rust<T: Parse>(&self, text: &Text, before: &str, after: &str) -> Checked<String> {
        if text.get_ref().len() > MOST_BYTES {
            let error = self.fault(text, format!("this has more than {MOST_BYTES} bytes"));
            return error.map_err(|it| it.help("move it into a function"));
        }
        // As tokens its brackets are balanced, so it cannot end what it is put into.
        let Ok(tokens) = text.get_ref().parse::<TokenStream>() else {
            return self.fault(
                text,
                "this is not valid Rust: a bracket or a quote is not closed",
            );
        };
        match syn::parse_str::<T>(&format!("{before}{tokens}{after}")) {
            Ok(_) => Ok(tokens.to_string()),
            Err(error) => self.fault(text, format!("this is not valid Rust: {error}")),
        }
    }

    fn types(&self, paths: &BTreeMap<Text, Text>) -> Checked<BTreeMap<usize, String>> {
        let each = paths.iter().map(|(name, path)| {
            let id = self.position("enum", name, self.machine.enums.iter().map(|it| &*it.name))?;
            self.rust::<syn::ItemUse>(path, "use ", " as Name;")
                .map(|path| (id, path))
        });
        each.collect()
    }

    fn uses(&self, paths: &[Text]) -> Checked<Vec<String>> {
        (paths
            .iter()
            .map(|it| self.rust::<syn::ItemUse>(it, "use ", ";")))
        .collect()
    }

    /// Statements, which something can follow.
    fn statements(&self, text: Option<&Text>) -> Checked<String> {
        let Some(text) = text else {
            return Ok(String::new());
        };
        let mut code = self.rust::<syn::Block>(text, "{", ";}")?;
        code.extend((!code.is_empty() && !code.ends_with(';')).then_some(';'));
        Ok(code)
    }

    /// `x` or `old(x)`.
    fn key(&self, key: &Text) -> Checked<Read> {
        let inner = key
            .get_ref()
            .strip_prefix("old(")
            .and_then(|it| it.strip_suffix(')'));
        let Some(name) = inner else {
            return Ok((self.variable(key)?, Time::Now));
        };
        let id = self.variable(&Text::new(key.span(), name.trim().to_owned()))?;
        match self.machine.variables[id].role.is_event() {
            true => self.fault(key, "an event has no old value"),
            false => Ok((id, Time::Old)),
        }
    }

    fn predicate(&self, written: &file::Predicate) -> Checked<Predicate> {
        let (machine, name) = (self.machine, &written.name);
        let is_word = (name.get_ref().chars()).all(|it| it.is_ascii_alphanumeric() || it == '_');
        if !is_word || syn::parse_str::<syn::Ident>(name.get_ref()).is_err() {
            return self.fault(name, "the name of a predicate is that of a Rust function");
        }
        let occasion = match &written.event {
            Some(event) if written.start => {
                return self.fault(event, "no event occurs at the start");
            }
            Some(event) => {
                let names = machine
                    .input_events()
                    .map(|it| machine.variables[it].name.as_str());
                Occasion::Step(machine.input_events().nth(self.position(
                    "input event",
                    event,
                    names,
                )?))
            }
            None if written.start => Occasion::Start,
            None => Occasion::Step(None),
        };
        let (mut variables, mut claims) = (Vec::new(), Vec::new());
        for said in &written.says {
            let all = machine.assumptions.iter().chain(&machine.assertions);
            let defined = machine
                .find(said.get_ref())
                .filter(|it| !machine.variables[*it].role.is_given());
            if let Some(id) = defined {
                variables.extend([id].into_iter().chain(machine.arguments(id)));
                continue;
            }
            let defined = machine.variables.iter().filter(|it| !it.role.is_given());
            let known = all
                .clone()
                .map(|it| it.name.as_str())
                .chain(defined.map(|it| it.name.as_str()));
            claims.extend(
                all.clone()
                    .nth(self.position("table, assertion or assumption", said, known)?)
                    .cloned(),
            );
        }
        if written.says.is_empty() {
            return self.fault(name, "this predicate says nothing");
        }
        let mut values = BTreeMap::new();
        for (key, value) in &written.values {
            values.insert(
                self.key(key)?,
                (self.rust::<syn::Expr>(value, "", "")?, self.span(key)),
            );
        }
        Ok(Predicate {
            name: name.get_ref().clone(),
            span: self.span(name),
            is_definition: written.kind == Kind::Defines,
            is_checker: written.kind == Kind::Checks,
            parameters: self.rust::<syn::Signature>(&written.parameters, "fn f(", ")")?,
            occasion,
            variables,
            claims,
            also: Vec::new(),
            values,
        })
    }

    fn driver(&self, tests: &toml::Spanned<file::Tests>) -> Checked<Driver> {
        let (machine, written) = (self.machine, tests.get_ref());
        let mut reads = BTreeMap::new();
        for (name, value) in &written.read {
            let id = self.variable(name)?;
            if machine.variables[id].role.is_given() {
                return self.fault(name, format!("`{name}` is an input, so a test gives it"));
            }
            reads.insert(id, self.rust::<syn::Expr>(value, "", "")?);
        }
        let (start, step) = (written.start.as_ref(), written.step.as_ref());
        if let Some(code) = start.or(step).filter(|_| reads.is_empty()) {
            let error = self.fault(code, "these tests would compare nothing");
            return error.map_err(|it| it.help("say in `[tests.read]` how to read each result"));
        }
        let differences = written.difference.iter().map(|it| {
            let variable = self.variable(&it.variable)?;
            let declared = &machine.variables[variable];
            if declared.role.is_given() || !(reads.is_empty() || reads.contains_key(&variable)) {
                return self.fault(&it.variable, format!("no test reads `{}`", declared.name));
            }
            let words = Vec::from_iter(it.reason.get_ref().split_whitespace());
            if words.is_empty() {
                return self.fault(&it.reason, "a difference needs a reason");
            }
            Ok(Difference {
                variable,
                span: self.span(&it.when),
                condition: self.expression(&it.when, Type::Bool)?,
                value: self.expression(&it.value, declared.ty)?,
                reason: words.join(" "),
            })
        });
        Ok(Driver {
            differences: differences.collect::<Checked<_>>()?,
            uses: self.uses(&written.r#use)?,
            types: self.types(&written.types)?,
            skip: (written
                .skip
                .as_ref()
                .map(|it| self.rust::<syn::Expr>(it, "", "")))
            .transpose()?,
            code: match reads.is_empty() {
                true => None,
                false => Some(Code {
                    start: self.statements(start)?,
                    step: self.statements(step)?,
                    reads,
                }),
            },
        })
    }

    /// An expression in the machine's own language.
    fn expression(&self, text: &Text, ty: Type) -> Checked<Expression> {
        let (names, mut cursor) = (
            Names::of(self.machine),
            Cursor::new(self.file, text.get_ref()),
        );
        let term =
            crate::syntax::expression(&mut cursor).and_then(|term| match cursor.is_at_end() {
                true => Ok(term),
                false => Err(cursor.expected("an operator")),
            });
        let typed = |term| {
            Typing::new(self.machine, &names)
                .check(&term, ty, Place::DIFFERENCE)
                .map_err(|it| it.diagnostic)
        };
        // Positions in the string are not positions in the file.
        term.and_then(typed).map_err(|error| Diagnostic {
            span: Some(self.span(text)),
            notes: Vec::new(),
            ..error
        })
    }
}

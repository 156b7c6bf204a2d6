//! One policy, and the compiled program that it is about.

use std::collections::HashMap;

use orhalt_frontend::Loaded;
use orhalt_ir::{Clause, Crate, Function, FunctionKind, Role, Span};
use orhalt_obligations::{Location, Remark, RowId};
use orhalt_policy::bind::Enforcement;
use orhalt_policy::generate::{self, MODULE, Purpose};

use super::files::Files;

pub struct Subject<'a> {
    pub loaded: &'a Loaded,
    pub files: &'a Files,
    pub enforcement: &'a Enforcement,
    /// The package's library and binaries, as far as they were read.
    pub crates: Vec<&'a Crate>,
    /// Why each of its `satisfies` clauses that has no proof has none. Their rows are not listed.
    pub lapses: HashMap<RowId, Remark>,
}

/// A clause on a function.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub function: &'a Function,
    pub at: usize,
    pub clause: &'a Clause,
}

impl Site<'_> {
    pub fn row(&self) -> RowId {
        RowId {
            function: self.function.name.to_string(),
            clause: self.at,
        }
    }
}

/// Without the name of its crate.
pub fn local_path(function: &Function) -> &str {
    function.path.split_once("::").unwrap_or_default().1
}

pub fn span(location: &Location) -> Span {
    Span {
        file: location.file.as_str().into(),
        line: location.line,
        column: location.column,
        end_line: location.end_line,
        end_column: location.end_column,
    }
}

impl<'a> Subject<'a> {
    pub fn new(loaded: &'a Loaded, files: &'a Files, enforcement: &'a Enforcement) -> Self {
        let is_own = |it: &&Crate| {
            (it.package == files.member.name && it.role == Role::Selected)
                && files.member.crates.contains(&it.name)
        };
        Self {
            crates: loaded.program.crates.iter().filter(is_own).collect(),
            lapses: HashMap::new(),
            loaded,
            files,
            enforcement,
        }
    }

    /// Where its `enforce` is.
    pub fn location(&self) -> Location {
        self.files.locate(self.enforcement.refinement.policy.span)
    }

    pub fn remark(&self, code: &str, message: String, span: Option<&Span>) -> Remark {
        Remark {
            code: code.to_owned(),
            message,
            location: span.map_or_else(|| self.location(), orhalt_prover::location),
            help: None,
        }
    }

    pub fn functions(&self) -> impl Iterator<Item = &'a Function> {
        self.crates.iter().flat_map(|it| &it.functions)
    }

    /// The functions that a pattern may stand for.
    pub fn bindable(&self) -> impl Iterator<Item = &'a Function> {
        self.functions().filter(|it| {
            matches!(it.kind, FunctionKind::Function | FunctionKind::Async)
                && it.contract.as_ref().is_none_or(|it| !it.is_abstract)
                && local_path(it)
                    .split("::")
                    .all(|it| it != MODULE && !it.starts_with('{'))
        })
    }

    pub fn is_derived(&self, function: &Function) -> bool {
        let impls = self.crates.iter().flat_map(|it| &it.impls);
        (impls.filter(|it| it.derived))
            .any(|it| it.functions.values().any(|it| *it == function.name))
    }

    /// Wherever a generated obligation is owed.
    pub fn sites(&self, name: &str) -> Vec<Site<'a>> {
        let all = self.functions().flat_map(|function| {
            let clauses = function.contract.iter().flat_map(|it| &it.clauses);
            (clauses.enumerate()).map(move |(at, clause)| Site {
                function,
                at,
                clause,
            })
        });
        all.filter(|it| it.clause.obligation.name == name).collect()
    }

    /// The name of the generated obligation that passes the test.
    pub fn clause(&self, test: impl Fn(Purpose) -> bool) -> Option<String> {
        let mut all = generate::clauses(self.enforcement).into_iter();
        all.find(|it| test(it.purpose)).map(|it| it.name)
    }

    pub fn is_binary(&self, own: &Crate) -> bool {
        let mut nodes = self.loaded.graph.nodes();
        nodes.any(|it| it.id.as_ref() == Some(&own.id) && it.record.is_program)
    }

    /// The `main` of each binary, if nothing else can start the package's code.
    pub fn mains(&self) -> Result<Vec<&'a Function>, Remark> {
        let outside = |message| Err(self.remark("open-program", message, None));
        let member = &self.files.member;
        if member.roots.iter().any(|it| it.is_exported) {
            return outside("other programs may load its library, and call anything".to_owned());
        }
        let is_own = |id| self.crates.iter().any(|it| it.id == id);
        let graph = &self.loaded.graph;
        for user in graph
            .nodes()
            .filter(|it| !it.id.clone().is_some_and(is_own))
        {
            let mut used = graph.closure(user).into_iter();
            if used.any(|it| it.id.clone().is_some_and(is_own)) {
                let name = &user.record.name;
                return outside(format!(
                    "`{name}` uses its library too, and is not followed"
                ));
            }
        }
        let mut mains = Vec::new();
        for binary in self.crates.iter().filter(|it| self.is_binary(it)) {
            let is_main = |it: &&Function| local_path(it) == "main";
            match binary.functions.iter().find(is_main) {
                Some(main) => mains.push(main),
                None => return outside(format!("`{}` has no `fn main` in its root", binary.name)),
            }
        }
        match mains.is_empty() {
            true => outside("without a binary, its callers are not known".to_owned()),
            false => Ok(mains),
        }
    }
}

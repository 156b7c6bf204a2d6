//! Finds what the names in a file stand for in the program.

use std::collections::{BTreeMap, BTreeSet};

use orhalt_ir::{
    Clause, ClauseKind, Crate, Declaration, DeclarationKind, Function, FunctionKind, Obligation,
    Program,
};
use orhalt_obligations::{Remark, RowId};
use toml::Spanned;

use super::file::{Entry, File};
use super::packages::{Packages, Scope};
use super::quoted;
use crate::policy;
use crate::stored::suggest;

/// A clause that has a row.
#[derive(Clone, Copy)]
pub struct Site<'p> {
    /// The position of `owner` in the program.
    pub unit: usize,
    pub owner: &'p Crate,
    pub function: &'p Function,
    /// The position of `clause` in the function's contract.
    pub at: usize,
    pub clause: &'p Clause,
}

impl Site<'_> {
    pub fn row(&self) -> RowId {
        RowId {
            function: self.function.name.to_string(),
            clause: self.at,
        }
    }
}

/// A declaration, in the crate at this position.
pub type Declared<'p> = (usize, &'p Declaration);

/// What the packages of one file's scope have.
pub struct Names<'p> {
    program: &'p Program,
    packages: &'p Packages,
    scope: &'p Scope,
    /// Both are by the obligation's name, without its crate.
    pub sites: BTreeMap<&'p str, Vec<Site<'p>>>,
    declarations: BTreeMap<&'p str, Vec<Declared<'p>>>,
    functions: Vec<&'p Function>,
}

/// Whether an entry of a file asks for this clause. A `requires` satisfies nothing.
pub fn covers(
    packages: &Packages,
    scope: &Scope,
    entry: &Spanned<Entry>,
    (owner, function, clause): (&Crate, &Function, &Clause),
) -> bool {
    let Entry { name, functions } = entry.get_ref();
    let is_listed = |all: &Vec<_>| all.iter().any(|it| has_path(function, it));
    clause.kind == ClauseKind::Satisfies
        && is_named(packages, scope, name, &clause.obligation)
        && scope.packages.contains(&owner.package)
        && functions.as_ref().is_none_or(is_listed)
}

fn is_named(packages: &Packages, scope: &Scope, name: &str, obligation: &Obligation) -> bool {
    match (name.split_once("::"), scope.home.as_deref()) {
        (Some(path), _) => path == (crate_name(obligation), &obligation.name),
        (None, None) => name == obligation.name,
        (None, home) => name == obligation.name && packages.of_crate(&obligation.owner) == home,
    }
}

fn has_path(function: &Function, end: &Spanned<String>) -> bool {
    let start = function.path.strip_suffix(end.get_ref());
    start.is_some_and(|it| it.is_empty() || it.ends_with("::"))
}

fn crate_name(obligation: &Obligation) -> &str {
    let id = obligation.owner.as_str();
    id.split_once('[').map_or(id, |it| it.0)
}

fn qualified(obligation: &Obligation) -> String {
    format!("{}::{}", crate_name(obligation), obligation.name)
}

fn unqualified(name: &str) -> &str {
    name.split_once("::").map_or(name, |it| it.1)
}

impl<'p> Names<'p> {
    pub fn new(program: &'p Program, packages: &'p Packages, scope: &'p Scope) -> Self {
        let mut names = Self {
            program,
            packages,
            scope,
            sites: BTreeMap::new(),
            declarations: BTreeMap::new(),
            functions: Vec::new(),
        };
        for (unit, owner) in program.crates.iter().enumerate() {
            if packages.is_original(owner) && scope.packages.contains(&owner.package) {
                names.add(unit, owner);
            }
        }
        names
    }

    fn add(&mut self, unit: usize, owner: &'p Crate) {
        for declaration in &owner.declarations {
            if policy::is_part(&declaration.obligation) {
                continue;
            }
            let known = self.declarations.entry(&declaration.obligation.name);
            known.or_default().push((unit, declaration));
        }
        for function in &owner.functions {
            let is_abstract = function.contract.as_ref().is_some_and(|it| it.is_abstract);
            if is_abstract || function.path.ends_with(super::split::FUNCTION) {
                continue;
            }
            if matches!(function.kind, FunctionKind::Function | FunctionKind::Async) {
                self.functions.push(function);
            }
            let clauses = function.contract.iter().flat_map(|it| &it.clauses);
            for (at, clause) in
                (clauses.enumerate()).filter(|it| !policy::is_part(&it.1.obligation))
            {
                let known = self.sites.entry(&clause.obligation.name);
                known.or_default().push(Site {
                    unit,
                    owner,
                    function,
                    at,
                    clause,
                });
            }
        }
    }

    /// Each obligation of this name, whichever crate it belongs to.
    fn namesakes(&self, name: &str) -> BTreeSet<&'p Obligation> {
        let used = self.sites.get(name).into_iter().flatten();
        let declared = self.declarations.get(name).into_iter().flatten();
        (used.map(|it| &it.clause.obligation))
            .chain(declared.map(|(_, it)| &it.obligation))
            .collect()
    }

    /// The obligations that a name in the file stands for.
    fn meant(&self, name: &str) -> BTreeSet<&'p Obligation> {
        let mut found = self.namesakes(unqualified(name));
        found.retain(|it| is_named(self.packages, self.scope, name, it));
        found
    }

    /// A package's library and binaries count as one owner.
    fn is_ambiguous(&self, name: &str) -> bool {
        let owner = |it: &'p Obligation| self.packages.of_crate(&it.owner).ok_or(crate_name(it));
        let owners = BTreeSet::from_iter(self.meant(name).into_iter().map(owner));
        owners.len() > 1 && !Obligation::OWNERLESS.contains(&name) && !name.contains("::")
    }

    /// The shortest name by which the file can mean this obligation.
    pub fn spelling(&self, obligation: &Obligation) -> String {
        let name = &obligation.name;
        match is_named(self.packages, self.scope, name, obligation) && !self.is_ambiguous(name) {
            true => name.clone(),
            false => qualified(obligation),
        }
    }

    pub fn declarations_of(
        &self,
        obligation: &Obligation,
    ) -> impl Iterator<Item = &'p Declaration> {
        let all = self.declarations.get(&*obligation.name).into_iter();
        (all.flatten().map(|it| it.1)).filter(move |it| it.obligation == *obligation)
    }

    /// The clauses that an entry asks for. Adds an error for each function that it asks in vain.
    pub fn resolve(
        &self,
        file: &File,
        entry: &Spanned<Entry>,
        errors: &mut Vec<Remark>,
    ) -> anyhow::Result<Vec<Site<'p>>> {
        let Entry { name, functions } = entry.get_ref();
        // What is missing from a part of the program may be in the rest.
        let is_complete = self.scope.unread.is_empty();
        if self.is_ambiguous(name) {
            let choices = quoted(self.meant(name).into_iter().map(qualified));
            let cause = format!("several packages have an obligation `{name}`");
            return Err(file.fault(entry, &cause, Some(&format!("choose among {choices}"))));
        }
        if is_complete && self.meant(name).is_empty() && !self.is_built_in(name) {
            let cause = format!("the program has no obligation `{}`", name.escape_debug());
            return Err(file.fault(entry, &cause, Some(&self.advice(file, name))));
        }
        let candidates = || self.sites.get(unqualified(name)).into_iter().flatten();
        let asks_for = |it: &&Site<'_>| {
            let clause = (it.owner, it.function, it.clause);
            covers(self.packages, self.scope, entry, clause)
        };
        let sites: Vec<Site<'p>> = candidates().filter(asks_for).copied().collect();
        let mut report = |location, message, help: String| {
            errors.push(Remark {
                code: "unsatisfied-obligation".to_owned(),
                message,
                location,
                help: Some(help),
            });
        };
        if functions.is_none() && sites.is_empty() && is_complete {
            let help = match candidates().any(|it| it.clause.kind == ClauseKind::Requires) {
                true => "a `requires` satisfies nothing; name it in a `#[satisfies]`",
                false => "name it in the `#[satisfies]` of the functions that must meet it",
            };
            let message = format!("no function satisfies `{name}`");
            report(file.locate(entry), message, help.to_owned());
        }
        for end in functions.iter().flatten() {
            let named = Vec::from_iter(self.functions.iter().filter(|it| has_path(it, end)));
            if named.is_empty() && is_complete {
                return Err(self.unknown_function(file, end));
            }
            let help = match named.len() {
                1 => "name the obligation in its `#[satisfies]`",
                _ => "name the obligation in its `#[satisfies]`, or write more of the path",
            };
            for function in named {
                if sites.iter().all(|it| it.function.name != function.name) {
                    let message = format!("`{}` does not satisfy `{name}`", function.path);
                    report(file.locate(end), message, help.to_owned());
                }
            }
        }
        Ok(sites)
    }

    fn is_built_in(&self, name: &str) -> bool {
        let is_crate = |owner: &str| self.program.crates.iter().any(|it| it.name == owner);
        let own = name.split_once("::").filter(|(owner, _)| is_crate(owner));
        Obligation::OWNERLESS.contains(&own.map_or(name, |(_, own)| own))
    }

    fn advice(&self, file: &File, wrong: &str) -> String {
        let spell = |name: &str| self.namesakes(name).into_iter().map(|it| self.spelling(it));
        let names = self.sites.keys().chain(self.declarations.keys());
        let known = BTreeSet::from_iter(names.flat_map(|it| spell(it)));
        let nearest = suggest(
            wrong,
            known
                .iter()
                .map(String::as_str)
                .chain(Obligation::OWNERLESS),
        );
        if let Some(elsewhere) = spell(unqualified(wrong)).next() {
            format!("did you mean `{elsewhere}`?")
        } else if file.requirements.iter().any(|it| it.id.get_ref() == wrong) {
            "a requirement belongs in `parts`".to_owned()
        } else {
            let how = "declare it with `#[defines]`, `#[checks]` or `orhalt::obligation!`, or turn \
                       on the feature that has it";
            nearest.unwrap_or_else(|| how.to_owned())
        }
    }

    fn unknown_function(&self, file: &File, end: &Spanned<String>) -> anyhow::Error {
        let ends = self.functions.iter().flat_map(|it| {
            let starts = it.path.match_indices("::").map(|(at, _)| at + 2);
            starts.chain([0]).map(|start| &it.path[start..])
        });
        let shown = end.get_ref().escape_debug();
        let cause = format!("the program has no function `{shown}`");
        file.fault(end, &cause, suggest(end.get_ref(), ends).as_deref())
    }

    /// The clauses that satisfy a declaration's obligation.
    pub fn sites_of(&self, Declaration { obligation, .. }: &Declaration) -> Vec<Site<'p>> {
        let all = self
            .sites
            .get(&*obligation.name)
            .into_iter()
            .flatten()
            .copied();
        let satisfying = all.filter(|it| it.clause.kind == ClauseKind::Satisfies);
        satisfying
            .filter(|it| it.clause.obligation == *obligation)
            .collect()
    }

    /// A warning if an id just misses a definition that nothing uses, and so has no split to prove.
    pub fn near_definition(&self, file: &File, id: &Spanned<String>) -> Option<Remark> {
        // Neighbours in a numbered series are not misspellings of each other.
        let digits = |name: &str| name.replace(|it: char| !it.is_ascii_digit(), "");
        let is_near = |name: &str| {
            let distance = strsim::osa_distance(&id.get_ref().to_lowercase(), &name.to_lowercase());
            digits(name) == digits(id.get_ref()) && distance <= (name.len() / 4).min(2)
        };
        let unused = (self.declarations.iter()).filter(|it| !self.sites.contains_key(it.0));
        let (name, _) = { unused }.find(|(name, all)| {
            let defines = |(unit, it): &Declared<'_>| {
                matches!(it.kind, DeclarationKind::Definition(_))
                    && self
                        .scope
                        .governed
                        .contains(&self.program.crates[*unit].package)
            };
            all.iter().any(defines)
                && is_near(name)
                && file.requirements.iter().all(|it| it.id.get_ref() != *name)
        })?;
        Some(Remark {
            code: "misspelt-definition".to_owned(),
            message: format!("`{id}` has no definition, and nothing uses that of `{name}`"),
            location: file.locate(id),
            help: Some("give the two one name, so that the split is proved".to_owned()),
        })
    }

    /// The `#[defines]` of a requirement, unless it is that of a package in `taken`.
    pub fn definition(
        &self,
        file: &File,
        id: &Spanned<String>,
        taken: &[&str],
    ) -> anyhow::Result<Option<Declared<'p>>> {
        let all = self.declarations.get(id.get_ref().as_str()).into_iter();
        let mut found: Vec<Declared<'p>> = all.flatten().copied().collect();
        found.retain(|(unit, it)| {
            let package = &self.program.crates[*unit].package;
            matches!(it.kind, DeclarationKind::Definition(_))
                && self.scope.governed.contains(package)
                && !taken.contains(&package.as_str())
        });
        // A module may be compiled into several binaries.
        found.dedup_by_key(|(_, it)| &it.span);
        if found.len() > 1 {
            let places = (found.iter()).map(|(_, it)| format!("{}:{}", it.span.file, it.span.line));
            let cause = format!("`{id}` has several definitions, at {}", super::list(places));
            return Err(file.fault(id, &cause, Some("rename all but one")));
        }
        Ok(found.pop())
    }
}

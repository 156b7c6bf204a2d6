//! The requirements with the rows that they ask for, before those have statuses.

use std::collections::BTreeSet;

use orhalt_ir::{Program, Role};
use orhalt_obligations::{Finding, Location, Remark, RowId};
use serde::{Deserialize, Serialize};

use super::assumptions;
use super::certificates::Certificate;
use super::file::File;
use super::names::{Names, Site};
use super::packages::{Packages, Scope};
use super::premises::{self, Resolved};
use super::split::Implication;

/// All that the theorem needs beside the rows. It is the same on every machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// How the program is built, as a phrase.
    pub(super) configuration: String,
    pub(super) left_out: Vec<String>,
    /// Whether some struct has obligations.
    pub(super) has_guards: bool,
    /// The selected packages that have a file. The theorem is over every row of the others.
    pub(super) governed: BTreeSet<String>,
    /// Those of them in which a row that serves no requirement here serves none at all.
    pub(super) traced: BTreeSet<String>,
    pub(super) requirements: Vec<Node>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) certificates: Vec<Certificate>,
    pub(super) errors: Vec<Remark>,
    pub(super) warnings: Vec<Remark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Node {
    pub id: String,
    pub text: String,
    pub source: Option<String>,
    pub location: Location,
    pub parts: Vec<usize>,
    pub obligations: Vec<(String, Vec<Key>)>,
    pub split: Option<Key>,
    /// The functions that owe some of the premises of its split, but not all.
    pub partial_debtors: Vec<String>,
    /// The packages without which it cannot be assessed.
    pub lacking: BTreeSet<String>,
    /// Whether one of the errors is about it.
    pub has_error: bool,
}

/// A row, by the position of its crate instead of that crate's id.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Key(usize, String, usize);

impl Key {
    pub fn new(unit: usize, function: &str, clause: usize) -> Self {
        let within = function.split_once("::").map_or(function, |it| it.1);
        Self(unit, within.to_owned(), clause)
    }

    pub fn of(finding: &Finding) -> Self {
        Self::new(finding.code.unit, &finding.id.function, finding.id.clause)
    }

    fn at(site: &Site<'_>) -> Self {
        Self::new(site.unit, site.function.name.as_str(), site.at)
    }
}

impl Outline {
    /// For shards that carry no outline.
    pub fn without_requirements(flags: &str, compiler: &str) -> Self {
        Self {
            configuration: assumptions::configuration(flags, None, &compiler),
            ..Self::default()
        }
    }

    /// The same run, without its requirements.
    pub fn bare(&self) -> Self {
        Self {
            configuration: self.configuration.clone(),
            left_out: self.left_out.clone(),
            ..Self::default()
        }
    }

    pub(super) fn new(
        program: &Program,
        packages: &Packages,
        files: &[(File, Scope)],
    ) -> anyhow::Result<(Self, Vec<Implication>)> {
        let mut outline = Self {
            left_out: packages.left_out(),
            has_guards: (program.crates.iter().flat_map(|it| &it.adts))
                .any(|it| !it.guards.is_empty()),
            ..Self::default()
        };
        let (mut implications, mut doubtful) = (Vec::new(), BTreeSet::new());
        for (file, scope) in files.iter().filter(|(_, scope)| scope.applies) {
            let others = Vec::from_iter(files.iter().filter(|(_, it)| it.file != scope.file));
            let names = Names::new(program, packages, scope);
            let resolved = outline.add(program, &names, (file, scope), &others)?;
            let first = outline.requirements.len() - resolved.len();
            let mut splits: Vec<Option<RowId>> = vec![None; resolved.len()];
            for (at, node) in outline.requirements[first..].iter_mut().enumerate().rev() {
                let Some(claim) = premises::of(program, &names, &resolved, at, scope) else {
                    continue;
                };
                if let Some(site) = claim.owed_outright() {
                    (node.split, splits[at]) = (Some(Key::at(&site)), Some(site.row()));
                    continue;
                }
                let parts = claim
                    .defined_parts
                    .iter()
                    .flat_map(|it| splits[*it].clone());
                let implication = Implication::new(program, &claim, node, first + at, parts);
                (node.split, splits[at]) = (Some(implication.key()), Some(implication.row()));
                node.partial_debtors = claim.partial_debtors();
                implications.push(implication);
            }
            outline.governed.extend(scope.governed.iter().cloned());
            doubtful.extend(scope.governed.iter().filter(|_| !scope.unread.is_empty()));
        }
        let is_traced = |it: &&String| !doubtful.contains(it) && packages.sees_all_users_of(it);
        outline.traced = outline.governed.iter().filter(is_traced).cloned().collect();
        Ok((outline, implications))
    }

    /// Adds the requirements of one file, without their splits.
    fn add<'p>(
        &mut self,
        program: &'p Program,
        names: &Names<'p>,
        (file, scope): (&'p File, &Scope),
        others: &[&(File, Scope)],
    ) -> anyhow::Result<Vec<Resolved<'p>>> {
        let (first, mut resolved) = (self.requirements.len(), Vec::new());
        for written in &file.requirements {
            let id = written.id.get_ref();
            let has_id = |file: &File| file.requirements.iter().any(|it| it.id == written.id);
            let rivals = others.iter().filter(|it| has_id(&it.0)).map(|it| &it.1);
            let rivals = Vec::from_iter(rivals);
            // A package's own file has the first claim on that package's definitions.
            let taken = rivals.iter().filter(|it| it.file != super::file::NAME);
            let taken = Vec::from_iter(taken.filter_map(|it| it.home.as_deref()));
            let definition = names.definition(file, &written.id, &taken)?;

            if definition.is_none() {
                self.warnings
                    .extend(names.near_definition(file, &written.id));
            }

            let (location, errors) = (file.locate(&written.id), self.errors.len());
            let mut owed = Vec::new();
            for entry in &written.obligations {
                let sites = names.resolve(file, entry, &mut self.errors)?;
                owed.push((entry.get_ref().name.as_str(), sites));
            }
            if owed.is_empty() && written.parts.is_empty() {
                self.errors.push(Remark {
                    code: "empty-requirement".to_owned(),
                    message: format!("the requirement `{id}` has no obligation"),
                    location: location.clone(),
                    help: Some("give it `obligations`, or split it into `parts`".to_owned()),
                });
            }
            // A function that claims the requirement itself is no premise, but must not break it.
            let mut claims = definition.map_or(Vec::new(), |it| names.sites_of(it.1));
            claims.retain(|site| {
                owed.iter()
                    .flat_map(|it| &it.1)
                    .all(|it| it.row() != site.row())
            });
            let claims = (!claims.is_empty()).then_some((id.as_str(), claims));
            let listed = || owed.iter().chain(&claims);
            let owners = listed().flat_map(|it| &it.1).map(|it| it.owner);
            let unselected = (owners.chain(definition.map(|it| &program.crates[it.0])))
                .filter(|it| it.role != Role::Selected)
                .map(|it| &it.package);
            let keys = |sites: &[Site<'_>]| {
                let selected = sites.iter().filter(|it| it.owner.role == Role::Selected);
                selected.map(Key::at).collect()
            };
            let is_shared = scope.file != super::file::NAME && rivals.iter().any(|it| it.applies);
            self.requirements.push(Node {
                id: match scope.home.as_ref().filter(|_| is_shared) {
                    Some(package) => format!("{package}::{id}"),
                    None => id.clone(),
                },
                text: written.text.clone(),
                source: written.source.clone(),
                location,
                parts: written.parts.iter().map(|at| first + at).collect(),
                obligations: (listed().map(|it| (it.0.to_owned(), keys(&it.1)))).collect(),
                split: None,
                partial_debtors: Vec::new(),
                lacking: unselected.chain(&scope.unread).cloned().collect(),
                has_error: self.errors.len() > errors,
            });
            resolved.push(Resolved {
                id,
                parts: &written.parts,
                owed,
                definition,
            });
        }
        Ok(resolved)
    }
}

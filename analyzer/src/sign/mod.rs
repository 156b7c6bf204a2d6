//! Sign-offs: the file that holds them, and whether each still stands.
//!
//! An entry holds a digest of each thing that its row depends on. The digests are of the source's
//! tokens, which no compiler changes. The compiler only says which items are reached, and what
//! their names mean. Wherever that is in doubt, more is taken in.

mod atlas;
mod command;
mod cover;
mod describe;
mod expansion;
mod file;
mod lemmas;
mod outside;
mod reach;
mod source;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use orhalt_frontend::Loaded;
use orhalt_ir::{ClauseKind, Program, Role};
use orhalt_obligations::{Basis, Finding, Location, Remark, RowId, Signoff, Status};
use orhalt_prover::Analysis;

use crate::case::Requirements;
use crate::report::Report;
use crate::stored::{self, Stored};
use atlas::Atlas;
pub use command::{Arguments, run};
use cover::{Cover, Kind};
use describe::Describer;
use file::{Entry, Subject};
pub use lemmas::decide;

const UNUSED: &str = "unused-sign-off";

/// The positions of a crate in the program, of a function in that, and of a clause in its contract.
type Place = (usize, usize, usize);

/// The sign-offs, compared with the program.
#[derive(Default)]
pub struct Review {
    signoffs: BTreeMap<RowId, Signoff>,
    /// For each sign-off whose row is gone.
    warnings: Vec<Remark>,
}

impl Review {
    /// Sets `is_signed` on each clause whose sign-off is current.
    pub fn of(loaded: &mut Loaded, requirements: &Requirements) -> anyhow::Result<Self> {
        let mut review = Self::default();
        let Some(stored) = Stored::read(&loaded.workspace_root, file::NAME)? else {
            return Ok(review);
        };
        let (entries, clauses) = (file::entries(&stored)?, clauses(&loaded.program));
        let (mut describer, mut compared) = (None, Vec::new());
        for entry in entries {
            let start = entry.span().start;
            let header = stored.text[start..].lines().next().unwrap_or_default();
            let (location, entry) = (
                stored.locate(start..start + header.len()),
                entry.into_inner(),
            );
            let Some(places) = clauses.get(&entry.subject()) else {
                (review.warnings).extend(without_row(&entry, location, loaded, &clauses));
                continue;
            };
            let describer = match &mut describer {
                Some(describer) => describer,
                none => none.insert(Describer::new(Atlas::new(loaded)?)),
            };
            let signoff = Signoff {
                changes: changes(
                    &entry,
                    cover(describer, requirements, places)?,
                    &describer.atlas,
                ),
                by: entry.by,
                date: entry.date.to_string(),
                reason: entry.reason.replace("\r\n", "\n"),
                evidence: entry.evidence,
                lemmas: entry.lemmas,
                location,
            };
            compared.extend(places.iter().map(|place| (*place, signoff.clone())));
        }
        for ((owner, function, clause), signoff) in compared {
            let function = &mut loaded.program.crates[owner].functions[function];
            if let Some(contract) = &mut function.contract {
                contract.clauses[clause].is_signed = signoff.is_current();
            }
            let function = function.name.to_string();
            review.signoffs.insert(RowId { function, clause }, signoff);
        }
        Ok(review)
    }

    /// Gives the findings their sign-offs.
    pub fn complete(&self, analysis: &mut Analysis) {
        for finding in &mut analysis.findings {
            finding.signoff = self.signoffs.get(&finding.id).cloned();
        }
        analysis.warnings.extend(self.warnings.iter().cloned());
    }
}

fn subject_of(finding: &Finding) -> Subject {
    Subject::new(&finding.package, &finding.function, &finding.obligation)
}

/// The clauses that can be signed.
fn clauses(program: &Program) -> BTreeMap<Subject, Vec<Place>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for (unit, owner) in program.crates.iter().enumerate() {
        for (position, function) in owner.functions.iter().enumerate() {
            let contract = function.contract.iter().filter(|it| !it.is_abstract);
            for (at, clause) in contract.flat_map(|it| &it.clauses).enumerate() {
                if clause.kind == ClauseKind::Satisfies && owner.role != Role::Models {
                    let subject = Subject::new(&owner.package, &function.path, &clause.written);
                    found.entry(subject).or_default().push((unit, position, at));
                }
            }
        }
    }
    found
}

/// All that some rows depend on, but for their evidence.
fn cover(
    describer: &Describer<'_>,
    requirements: &Requirements,
    places: &[Place],
) -> anyhow::Result<Cover> {
    let mut all = Cover::default();
    for &(owner, function, clause) in places {
        let owner = &describer.atlas.loaded.program.crates[owner];
        let function = &owner.functions[function];
        let clause = &function.contract.as_ref().expect("it has a clause").clauses[clause];
        all.extend(&reach::cover(describer, owner, function, clause)?);
        for (id, text) in requirements.texts(owner, function, clause) {
            all.add(Kind::Requirement, &id, cover::prose(&text));
        }
    }
    Ok(all)
}

fn add_evidence(cover: &mut Cover, root: &Path, name: &str) -> io::Result<()> {
    cover.add(Kind::Evidence, name, outside::document(&root.join(name))?);
    Ok(())
}

fn changes(entry: &Entry, mut cover: Cover, atlas: &Atlas<'_>) -> Vec<String> {
    let (mut changes, mut stored) = (Vec::new(), entry.covers.clone());
    if let Some(name) = &entry.evidence
        && let Err(error) = add_evidence(&mut cover, &atlas.loaded.workspace_root, name)
    {
        stored.remove(&cover::key(Kind::Evidence, name));
        changes.push(match error.kind() {
            io::ErrorKind::NotFound => format!("the evidence `{name}` is missing"),
            _ => format!("the evidence `{name}` cannot be read: {error}"),
        });
    }
    let is_absent = |label: &str| !atlas.units.iter().any(|it| it.label() == label);
    changes.extend(cover.changes(&stored, is_absent));
    changes
}

/// The warning for an entry that matches no row, unless its package is not selected.
fn without_row(
    entry: &Entry,
    location: Location,
    loaded: &Loaded,
    clauses: &BTreeMap<Subject, Vec<Place>>,
) -> Option<Remark> {
    let subject = entry.subject();
    let members = loaded.members.iter().map(|it| it.name.as_str());
    let mut crates = loaded.program.crates.iter();
    let rows = clauses.keys().filter(|it| it.package == subject.package);
    let (cause, suggestion) = if !members.clone().any(|it| it == subject.package) {
        let package = file::printable(&subject.package);
        let suggestion = stored::suggest(&subject.package, members);
        (
            format!("the workspace has no package `{package}`"),
            suggestion,
        )
    } else if crates.any(|it| it.package == subject.package && it.role == Role::Selected) {
        let functions = rows
            .clone()
            .filter(|it| it.obligation == subject.obligation);
        let obligations = rows.filter(|it| it.function == subject.function);
        let suggestion =
            stored::suggest(&subject.obligation, obligations.map(|it| &*it.obligation))
                .or_else(|| stored::suggest(&subject.function, functions.map(|it| &*it.function)));
        ("there is no such row".to_owned(), suggestion)
    } else {
        return None;
    };
    let advice = "delete the entry, unless other features or another target have the row";
    Some(Remark {
        code: UNUSED.to_owned(),
        message: format!("the sign-off of {subject} is unused: {cause}"),
        location,
        help: Some(suggestion.map_or(advice.to_owned(), |it| format!("{it} If not, {advice}"))),
    })
}

/// Warns of the sign-offs that no row needs.
pub fn add_unused(report: &mut Report) {
    let lemmas = report.rows.all().iter().flat_map(|it| &it.relies_on);
    let lemmas = BTreeSet::from_iter(
        lemmas
            .filter(|it| it.basis == Basis::Signoff)
            .map(|it| &it.row),
    );
    let (mut unused, others): (Vec<_>, _) =
        (std::mem::take(&mut report.warnings).into_iter()).partition(|it| it.code == UNUSED);
    let mut needed = BTreeSet::new();
    for row in report.rows.selected() {
        let Some(Signoff { location, .. }) = &row.finding.signoff else {
            continue;
        };
        // An `extra` checker makes a row checked, but is no lemma.
        let is_lemma = row.status == Status::Checked && lemmas.contains(&row.finding.id);
        if is_lemma || matches!(row.status, Status::Signed | Status::Stale) {
            needed.insert((location.line, location.column));
            continue;
        }
        let subject = subject_of(&row.finding);
        unused.push(Remark {
            code: UNUSED.to_owned(),
            message: format!(
                "the sign-off of {subject} is unused: the row is {}",
                row.status
            ),
            location: location.clone(),
            help: Some("delete the entry".to_owned()),
        });
    }
    // In the order of the file, whether or not the rows came from shards.
    let position = |it: &Remark| (it.location.line, it.location.column);
    unused.retain(|it| !needed.contains(&position(it)));
    unused.sort_by_key(position);
    unused.dedup_by_key(|it| position(it));
    report.warnings = [others, unused].concat();
}

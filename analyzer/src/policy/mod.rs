//! Gives each policy that is enforced a row in the report.
//!
//! A policy is stated as an empty function with an obligation in prose, so that requirements and
//! shards treat it like any row. Its back ends then supply the evidence.

mod back_ends;
mod command;
mod drift;
mod files;
mod prover;
mod row;
mod subject;

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use orhalt_frontend::Loaded;
use orhalt_ir::{Obligation, Program, Role};
use orhalt_obligations::{Kept, Remark, RowId};
use orhalt_policy::generate::{self, MODULE, PREFIX, Purpose};
use orhalt_prover::Analysis;

pub use command::Command;
use files::Files;
use subject::Subject;

/// The code of the warning on a policy that has no row.
const UNENFORCED: &str = "unenforced-policy";

/// The prover's options, and the SPIN program.
pub type Tools<'a> = (&'a orhalt_prover::Options, &'a Path);

/// The policies of the selected packages.
pub struct Policies {
    packages: Vec<Package>,
    warnings: Vec<Remark>,
}

struct Package {
    files: Files,
    /// Why its source is not as the files ask.
    drift: Option<Remark>,
    /// By enforcement.
    rows: Vec<RowId>,
}

fn none_enforced() -> anyhow::Error {
    anyhow!(
        "no selected package enforces a policy\n\
         help: write `enforce POLICY by CONFIGURATION;` in `{}/NAME.policy`, beside a Cargo.toml",
        files::FOLDER
    )
}

/// Whether `apply` wrote it. A policy's own name has no second dot.
pub fn is_part(obligation: &Obligation) -> bool {
    (obligation.name.strip_prefix(PREFIX)).is_some_and(|it| it.contains('.'))
}

/// Leaves only the policies' rows to be listed.
pub fn narrow(analysis: &mut Analysis) {
    analysis.warnings.retain(|it| it.code == UNENFORCED);
    for finding in &mut analysis.findings {
        finding.selected &= finding.meaning.policy.is_some();
    }
}

impl Policies {
    /// Adds the files to `read`. Fails if one is faulty.
    pub fn read(loaded: &Loaded, read: &mut Vec<PathBuf>) -> anyhow::Result<Self> {
        let (mut packages, mut warnings) = (Vec::new(), Vec::new());
        for member in loaded.members.iter().filter(|it| it.is_selected) {
            let mut files = Files::read(&loaded.workspace_root, member, read)?;
            warnings.append(&mut files.unenforced);
            let crates = loaded.program.crates.iter();
            let own = crates.filter(|it| it.package == member.name && it.role == Role::Selected);
            let has_module = (own.clone().flat_map(|it| &it.functions))
                .any(|it| it.path.split("::").nth(1) == Some(MODULE));
            if own.count() > 0 && (has_module || !files.enforcements.is_empty()) {
                let (drift, rows) = (drift::of_source(&mut files)?, Vec::new());
                packages.push(Package { files, drift, rows });
            }
        }
        if loaded.members.iter().all(|it| it.is_selected) {
            warnings.extend(files::unread(&loaded.workspace_root, read));
        }
        Ok(Self { packages, warnings })
    }

    pub fn expect_some(&self) -> anyhow::Result<()> {
        ensure!(!self.packages.is_empty(), none_enforced());
        Ok(())
    }

    /// Adds a function for each policy.
    pub fn extend(&mut self, program: &mut Program) {
        for Package { files, rows, .. } in &mut self.packages {
            rows.extend((files.enforcements.iter()).map(|it| row::add(program, files, it)));
        }
    }

    /// Judges each policy whose row is among the findings, and puts that row in the place of those
    /// of its clauses.
    pub fn complete(&self, analysis: &mut Analysis, loaded: &Loaded, tools: Tools<'_>) {
        // A clause of `main` has no use in a library, nor has one whose functions are not compiled.
        let generated = format!("{MODULE}.rs");
        (analysis.warnings)
            .retain(|it| it.code != "unused-checker" || !it.location.file.ends_with(&generated));
        analysis.warnings.extend(self.warnings.iter().cloned());
        for Package { files, drift, rows } in &self.packages {
            if rows.is_empty() {
                analysis.errors.extend(drift.clone());
            }
            for (enforcement, id) in files.enforcements.iter().zip(rows) {
                let mut subject = Subject::new(loaded, files, enforcement);
                claim(analysis, &mut subject, id);
                if let Some(finding) = analysis.findings.iter_mut().find(|it| it.id == *id) {
                    let drift = drift.clone().or_else(|| drift::of_program(&subject));
                    row::restate(finding, &subject, drift, tools);
                }
            }
        }
    }
}

/// Ties the findings on a policy's clauses to its row.
fn claim(analysis: &mut Analysis, subject: &mut Subject<'_>, policy: &RowId) {
    let clauses = generate::clauses(subject.enforcement);
    let mut findings = std::collections::HashMap::new();
    findings.extend(analysis.findings.iter_mut().map(|it| (it.id.clone(), it)));
    for clause in &clauses {
        for site in subject.sites(&clause.name) {
            let Some(finding) = findings.get_mut(&site.row()) else {
                continue;
            };
            finding.selected = false;
            let lapse = prover::lapse(site.function, &finding.outcome);
            subject.lapses.extend(lapse.map(|it| (site.row(), it)));
            finding.code.policy = Some(policy.clone());
            finding.code.is_idle = matches!(clause.purpose, Purpose::Fact { .. });
            // The macros remove nothing from an `async fn`.
            if site.function.kind == orhalt_ir::FunctionKind::Async {
                finding.code.obstacle = Some(Kept::Observable);
            }
        }
    }
}

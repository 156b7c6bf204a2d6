//! Reads `obligations.toml`, and states the theorem.
//!
//! The files are matched with the program before anything is proved. That gives an [`Outline`],
//! which is all that the theorem needs beside the rows, and so all that a shard has to carry.

mod assumptions;
mod certificates;
mod file;
mod init;
mod names;
mod outline;
mod packages;
mod premises;
mod split;
mod theorem;
mod variables;

use std::collections::BTreeSet;

use orhalt_frontend::{Loaded, Request};
use orhalt_ir::{Clause, Crate, Function, Program};
use orhalt_obligations::Finding;
use orhalt_prover::Analysis;

use file::File;
use packages::{Packages, Scope};
use split::Implication;

pub use certificates::Certificate;
pub use init::{Init, init};
pub use outline::Outline;

/// The requirements of a workspace, matched with its program.
pub struct Requirements {
    packages: Packages,
    /// Each file that may name a function of the program, whether or not the run assesses it.
    files: Vec<(File, Scope)>,
    implications: Vec<Implication>,
    pub outline: Outline,
}

impl Requirements {
    /// `flags` say how the program is built. Fails if a file is faulty.
    pub fn read(loaded: &Loaded, request: &Request, flags: &str) -> anyhow::Result<Self> {
        let packages = Packages::new(&loaded.members, &loaded.program, request);
        let (mut files, mut certificates) = (Vec::new(), Vec::new());
        for scope in packages.scopes() {
            let file = File::read(&loaded.workspace_root, &scope.file)?;
            if let Some(file) = file.as_ref().filter(|_| scope.applies) {
                let root = &loaded.workspace_root;
                certificates.extend(certificates::verify(root, &scope.file, file));
            }
            // A file without requirements is like none.
            let file = file.filter(|it| !it.requirements.is_empty());
            files.extend(file.map(|it| (it, scope)));
        }
        let (mut outline, implications) = Outline::new(&loaded.program, &packages, &files)?;
        for (certificate, error) in certificates {
            outline.certificates.push(certificate);
            outline.errors.extend(error);
        }
        let host = (request.target.is_none()).then_some(env!("ORHALT_HOST"));
        outline.configuration = assumptions::configuration(flags, host, &loaded.compiler);
        Ok(Self {
            packages,
            files,
            implications,
            outline,
        })
    }

    /// Adds a function for each split that must be shown.
    pub fn extend(&self, program: &mut Program) {
        self.implications.iter().for_each(|it| it.add_to(program));
    }

    /// Makes one row of the findings on each function that [`extend`](Self::extend) added.
    pub fn complete(&self, analysis: &mut Analysis) {
        (self.implications.iter()).for_each(|it| it.restate(&mut analysis.findings));
    }

    /// The id and text of each requirement that a clause of a function of `owner` serves, directly
    /// or through a part. They do not depend on which packages are selected.
    pub fn texts(
        &self,
        owner: &Crate,
        function: &Function,
        clause: &Clause,
    ) -> Vec<(String, String)> {
        let split = (self.implications.iter()).find(|it| it.name() == &function.name);
        let mut texts = BTreeSet::new();
        for (file, scope) in &self.files {
            let covers = |it| names::covers(&self.packages, scope, it, (owner, function, clause));
            let home = self.packages.of_crate(&clause.obligation.owner);
            let is_claimed = |id: &String| {
                *id == clause.obligation.name
                    && scope.packages.contains(&owner.package)
                    && home.is_some_and(|it| scope.governed.contains(it))
            };
            let mut served = vec![false; file.requirements.len()];
            for (at, it) in file.requirements.iter().enumerate().rev() {
                served[at] = it.parts.iter().any(|part| served[*part])
                    || match split {
                        Some(split) => *split.location() == file.locate(&it.id),
                        None => is_claimed(it.id.get_ref()) || it.obligations.iter().any(covers),
                    };
                let mut names = it.obligations.iter().map(|it| &it.get_ref().name);
                if served[at] && !names.any(|name| it.text == init::placeholder(name)) {
                    texts.insert((it.id.get_ref().clone(), it.text.clone()));
                }
            }
        }
        texts.into_iter().collect()
    }
}

/// Whether the row is that of a requirement's split, and so of no function that can be called.
pub fn is_split(finding: &Finding) -> bool {
    finding.function.ends_with(split::FUNCTION)
}

/// `a`, `a and b`, or `a, b and c`. A long list ends with a count.
fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 8;
    let mut items: Vec<String> = items.into_iter().map(|it| it.as_ref().into()).collect();
    if items.len() > MOST {
        let rest = items.split_off(MOST - 1).len();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// A [`list`] of names in backquotes.
fn quoted(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list(names.into_iter().map(|it| format!("`{}`", it.as_ref())))
}

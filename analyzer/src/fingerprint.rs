//! What a program is, apart from the machine on which it was read.
//!
//! Two things in the IR belong to the machine: the id of each crate, which cargo derives from paths,
//! and the directory of the models. The hash leaves out both. What is stored for another machine
//! names a crate by its number instead.

use std::collections::HashMap;

use orhalt_frontend::digest::{digest, split};
use orhalt_ir::{Program, Role};
use orhalt_obligations::{Outcome, RowId};
use orhalt_prover::Analysis;

/// Identifies the sources from which this command was built.
pub const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("ORHALT_BUILD"));

pub struct Fingerprint {
    /// Equal for two programs only if they are the same but for the ids of their crates.
    pub hash: String,
    /// Each crate's id on this machine, with the one that any machine gives it.
    ids: Vec<(String, String)>,
}

/// Orders the crates without regard to their ids. A library and a binary may share all their names.
pub fn order_crates(program: &mut Program) {
    program.crates.sort_by_cached_key(|it| {
        let places = it.functions.iter().map(|function| &function.span.file);
        let names = (it.name.clone(), it.package.clone(), places.min().cloned());
        (it.role == Role::Models, names)
    });
}

impl Fingerprint {
    pub fn of(program: &Program) -> Self {
        let ids = (program.crates.iter().enumerate())
            .map(|(at, it)| (it.id.to_string(), format!("{}[#{at}]", it.name)));
        Self {
            hash: digest(program),
            ids: ids.collect(),
        }
    }

    /// Gives the rows ids that every machine with this program understands.
    pub fn export(&self, analysis: &mut Analysis) {
        let ids = self.ids.iter().map(|(own, common)| (&**own, &**common));
        rename(analysis, &ids.collect());
    }

    /// Undoes [`export`](Self::export).
    pub fn import(&self, analysis: &mut Analysis) {
        let ids = self.ids.iter().map(|(own, common)| (&**common, &**own));
        rename(analysis, &ids.collect());
    }
}

fn rename(analysis: &mut Analysis, ids: &HashMap<&str, &str>) {
    let rename = |row: &mut RowId| {
        if let Some((id, rest)) = split(&row.function)
            && let Some(other) = ids.get(id)
        {
            row.function = format!("{other}{rest}");
        }
    };
    for finding in &mut analysis.findings {
        rename(&mut finding.id);
        finding.available.iter_mut().for_each(rename);
        finding.code.policy.iter_mut().for_each(rename);
        if let Outcome::Holds(lemmas) = &mut finding.outcome {
            lemmas.iter_mut().for_each(|lemma| rename(&mut lemma.row));
        }
        if let Some(seal) = &mut finding.seal {
            rename(&mut seal.invariant);
            (seal.proof.iter_mut().flatten()).for_each(|lemma| rename(&mut lemma.row));
        }
    }
}

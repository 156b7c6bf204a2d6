//! When a struct's invariant is a lemma: only if no function lets a broken value be seen.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Finding, Lemma, Outcome, Remark, RowId};

/// What a function that builds or writes a struct contributes to its invariant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seal {
    /// The row of the invariant itself.
    pub invariant: RowId,
    /// The lemmas under which it holds at the function's returns, calls and panics.
    pub proof: Result<Vec<Lemma>, Remark>,
}

/// An invariant's finding comes with a lemma for each writer. This puts their seals in its place.
pub(crate) fn gather(findings: &mut [Finding], positions: &BTreeMap<RowId, usize>) {
    for at in 0..findings.len() {
        let invariant = &findings[at];
        let (Outcome::Holds(writers), true) = (&invariant.outcome, invariant.meaning.is_invariant)
        else {
            continue;
        };
        let proofs = writers.iter().map(|writer| {
            let seal = positions
                .get(&writer.row)
                .and_then(|at| findings[*at].seal.as_ref());
            match seal.filter(|it| it.invariant == invariant.id) {
                Some(seal) => seal.proof.clone(),
                None => Err(Remark {
                    code: "unknown-lemma".to_owned(),
                    message: "a function that writes the struct was not analysed".to_owned(),
                    location: invariant.location.clone(),
                    help: None,
                }),
            }
        });
        findings[at].outcome = match proofs.collect::<Result<Vec<_>, _>>() {
            Ok(lemmas) => Outcome::Holds(lemmas.concat()),
            Err(reason) => Outcome::Undecided(reason),
        };
    }
}
